import { sumTokens } from '../../shared/log/events.ts'
import { commandOf, subjectOf } from '../../shared/shell/subject.ts'
import type { Evidence, FindingKind, TimeSummary } from '../../shared/wire.ts'
import type { CacheMiss, CallSpan, JobSpan, Span, StepSpan } from '../ledger/spans.ts'
import { bucketsOf, heldEstimate, totalMs, type Turn } from '../ledger/turn.ts'
import { CallPatterns, describeCall } from './evidence.ts'
import { addCommand, addEvidence, emptySummary, evidenceOf, mergeSummaries } from './summary.ts'

export interface TurnDetail {
  figures: Turn
  summary: TimeSummary
  misses: readonly CacheMiss[]
}

/** Explains one turn from its spans. Neither adding a span nor asking costs more as the turn grows. */
export class TurnAnalysis {
  readonly #sessionId: string
  /** The steps, tokens and commands so far, and the evidence that a single span gives. */
  readonly #sum = emptySummary()
  readonly #patterns = new CallPatterns()
  readonly #misses: CacheMiss[] = []
  #compactions = 0

  constructor(sessionId: string) {
    this.#sessionId = sessionId
  }

  add(span: Span): void {
    if (span.kind === 'step') this.#addStep(span)
    else if (span.kind === 'call') this.#addCall(span)
    else if (span.kind === 'job') this.#addJob(span)
    else if (span.kind === 'wait' && span.approval?.byPerson) {
      const subject = subjectOf(span.tool, commandOf(span.tool, span.args))
      this.#note('repeated-approval', { subject, ms: span.ms })
    } else if (span.kind === 'compaction') {
      this.#sum.tokens = sumTokens(this.#sum.tokens, span.tokens)
      if (span.inTurn) this.#compactions++
    }
  }

  /** The commands and tokens alone, which suits spans that came after their turn was summed up. */
  costs(): TimeSummary {
    return { ...this.#sum, evidence: [] }
  }

  /** A new summary of this turn, with its lists ranked and its prompt left empty. */
  detail(figures: Turn): TurnDetail {
    const view = this.view(figures)
    return { ...view, summary: mergeSummaries([view.summary]) }
  }

  /** The same with no copy and no ranking, to be added to another summary at once. */
  view(figures: Turn): TurnDetail {
    const { turn, work, gapMs, wokenByBackground, stalledRounds } = figures
    const evidence: Evidence[] = []
    const others = [
      evidenceOf('compaction', { count: this.#compactions, ms: work.compactionMs }),
      evidenceOf('no-progress', stalledRounds),
    ]
    for (const row of [...this.#sum.evidence, ...this.#patterns.rows(), ...others])
      if (row.count > 0) addEvidence(evidence, row)
    const sessionId = this.#sessionId
    for (const row of evidence) row.turns = [{ sessionId, turn, ms: row.ms }]
    const summary: TimeSummary = {
      ...this.#sum,
      turns: 1,
      buckets: bucketsOf(figures),
      model: work.modelSplit(),
      asleepMs: figures.asleepMs,
      between: { backgroundMs: wokenByBackground ? gapMs : 0, idleMs: wokenByBackground ? 0 : gapMs },
      incompleteTurns: Number(figures.mayMissTime),
      estimates: { made: Number(figures.estimateMs !== undefined), held: Number(heldEstimate(figures)) },
      tools: work.rankedTools(),
      evidence,
      slowestTurns: [{ sessionId, turn, ms: totalMs(figures), prompt: '' }],
    }
    return { figures, summary, misses: this.#misses }
  }

  #note(kind: FindingKind, seen: Partial<Evidence>): void {
    addEvidence(this.#sum.evidence, evidenceOf(kind, { count: 1, ...seen }))
  }

  #addStep(span: StepSpan): void {
    const { firstTokenMs, thinkingMs, retries, retryMs, contextTokens, cacheMiss } = span
    this.#sum.steps++
    this.#sum.tokens = sumTokens(this.#sum.tokens, span.tokens)
    this.#patterns.addStep(span)
    if (firstTokenMs > 0) {
      // Contexts are told apart by the steps of 1,000, 2,000, 4,000 tokens and so on.
      const size = 1000 * 2 ** Math.floor(Math.log2(contextTokens / 1000))
      this.#note('first-token', { ms: firstTokenMs, parts: size > 0 ? { [size]: { count: 1, ms: firstTokenMs } } : {} })
    }
    if (thinkingMs > 0) this.#note('thinking', { ms: thinkingMs })
    if (retries > 0) this.#note('retries', { count: retries, ms: retryMs })
    if (cacheMiss) {
      this.#misses.push(cacheMiss)
      const { tokens, extraMs: ms, after } = cacheMiss
      this.#note('cache-miss', { ms, tokens, parts: after ? { [after]: { count: 1, ms } } : {} })
    }
  }

  #addCall(span: CallSpan): void {
    const call = describeCall(span)
    const { command, label } = call
    this.#patterns.addCall(call)
    if (!command) return
    // A timeout is the fault of the only program that takes time, whatever sets the exit code.
    const isOwn =
      command.ownsFailure || command.purpose === 'setup' || (call.ending === 'timed-out' && call.subject === label)
    const failed = call.failed && isOwn
    addCommand(this.#sum.commands, {
      label,
      calls: 1,
      failed: Number(failed),
      ms: span.ran ? span.ms : 0,
      waitMs: span.waitMs,
    })
  }

  #addJob(span: JobSpan): void {
    const call = describeCall(span.call)
    const failed = span.failed && !call.failed && call.command?.ownsFailure === true
    this.#patterns.addJob(span, call)
    addCommand(this.#sum.commands, { label: call.label, calls: 0, failed: Number(failed), ms: span.ms, waitMs: 0 })
  }
}
