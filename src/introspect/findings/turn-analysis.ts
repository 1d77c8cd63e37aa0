/** Explains one turn from its spans. */
import { NO_TOKENS, sumTokens } from '../../shared/log/events.ts'
import { commandOf, subjectOf } from '../../shared/shell/subject.ts'
import type { Pausable } from '../../shared/slices.ts'
import type { Prices } from '../../shared/spend/prices.ts'
import type { CommandCost, Evidence, TimeSummary } from '../../shared/wire.ts'
import { byTime } from '../ledger/figures.ts'
import type { CacheMiss, CallSpan, JobSpan, Span, StepSpan } from '../ledger/spans.ts'
import { bucketsOf, estimatesOf, totalMs, type Turn } from '../ledger/turn.ts'
import { CallPatterns, describeCall } from './evidence.ts'
import { addEvidence, addRow, evidenceOf } from './summary.ts'

/** NaN if the model has no price. Where a provider bills for writing to the cache, the missed tokens were written. */
function extraCostOf({ tokens: missed, call }: CacheMiss, prices: Prices): number {
  const { input, output, cacheRead, cacheWrite } = call.tokens
  const written = Math.min(missed, cacheWrite)
  const tokens = {
    input: input - (missed - written),
    output,
    cacheRead: cacheRead + missed,
    cacheWrite: cacheWrite - written,
  }
  return (prices.costOf(call) ?? NaN) - (prices.costOf({ ...call, tokens }) ?? NaN)
}

/** What a turn's spans have shown so far. Neither adding a span nor asking costs more as the turn grows. */
class TurnAnalysis {
  spansRead = 0
  readonly #prices: Prices | undefined
  readonly #commands: CommandCost[] = []
  /** What single spans give. */
  readonly #evidence: Evidence[] = []
  readonly #patterns = new CallPatterns()
  #tokens = NO_TOKENS
  #steps = 0
  #compactions = 0

  constructor(prices: Prices | undefined) {
    this.#prices = prices
  }

  add(span: Span): void {
    this.spansRead++
    if (span.kind === 'step') this.#addStep(span)
    else if (span.kind === 'call') this.#addCall(span)
    else if (span.kind === 'job') this.#addJob(span)
    else if (span.kind === 'wait' && span.approval?.byPerson) {
      const subject = subjectOf(span.tool, commandOf(span.tool, span.args))
      this.#note(evidenceOf('repeated-approval', subject, 1, span.ms))
    } else if (span.kind === 'compaction') {
      this.#tokens = sumTokens(this.#tokens, span.tokens)
      if (span.inTurn) this.#compactions++
    }
  }

  summary(figures: Turn, sessionId: string): TimeSummary {
    const { turn, work, gapMs, wokenByBackground, stalledRounds } = figures
    const evidence: Evidence[] = []
    const rows = this.#evidence.concat(this.#patterns.rows())
    if (this.#compactions > 0) rows.push(evidenceOf('compaction', '', this.#compactions, work.model.compactionMs))
    if (stalledRounds) rows.push(evidenceOf('no-progress', '', stalledRounds.count, stalledRounds.ms))
    for (const row of rows) addEvidence(evidence, row)
    for (const row of evidence) row.turns = [{ sessionId, turn, ms: row.ms }]
    return {
      turns: 1,
      steps: this.#steps,
      buckets: bucketsOf(figures),
      model: work.model,
      tokens: this.#tokens,
      asleepMs: figures.asleepMs,
      between: { backgroundMs: wokenByBackground ? gapMs : 0, idleMs: wokenByBackground ? 0 : gapMs },
      incompleteTurns: Number(figures.mayMissTime),
      estimates: estimatesOf(figures),
      tools: work.rankedTools(),
      commands: this.#commands.map((row) => ({ ...row })).sort(byTime),
      evidence,
      slowestTurns: [{ sessionId, turn, ms: totalMs(figures), prompt: '' }],
      subagents: [],
    }
  }

  #note(row: Evidence): void {
    addEvidence(this.#evidence, row)
  }

  #addStep(span: StepSpan): void {
    const { firstTokenMs, thinkingMs, retries, retryMs, contextTokens, cacheMiss } = span
    this.#steps++
    this.#tokens = sumTokens(this.#tokens, span.tokens)
    this.#patterns.addStep(span)
    if (firstTokenMs > 0) {
      // Contexts are told apart by the steps of 1,000, 2,000, 4,000 tokens and so on.
      const size = 1000 * 2 ** Math.floor(Math.log2(contextTokens / 1000))
      this.#note(evidenceOf('first-token', '', 1, firstTokenMs, size > 0 ? String(size) : ''))
    }
    if (thinkingMs > 0) this.#note(evidenceOf('thinking', '', 1, thinkingMs))
    if (retries > 0) this.#note(evidenceOf('retries', '', retries, retryMs))
    if (!cacheMiss) return
    const { tokens, extraMs, after } = cacheMiss
    const cost = this.#prices && { amount: extraCostOf(cacheMiss, this.#prices), currency: this.#prices.currency }
    const extraCost = Number.isNaN(cost?.amount) ? undefined : cost
    this.#note({ ...evidenceOf('cache-miss', '', 1, extraMs, after), tokens, extraCost })
  }

  #addCall(span: CallSpan): void {
    const call = describeCall(span)
    const { command, label } = call
    this.#patterns.addCall(call)
    if (!command) return
    // A timeout is the fault of the only program that takes time, whatever sets the exit code.
    const isOwn =
      command.ownsFailure || command.purpose === 'setup' || (call.ending === 'timed-out' && call.subject === label)
    const failed = Number(call.failed && isOwn)
    addRow(this.#commands, 'label', { label, calls: 1, failed, ms: span.ran ? span.ms : 0, waitMs: span.waitMs })
  }

  #addJob(span: JobSpan): void {
    const call = describeCall(span.startedBy)
    const failed = Number(span.failed && !call.failed && call.command?.ownsFailure === true)
    this.#patterns.addJob(span, call)
    addRow(this.#commands, 'label', { label: call.label, calls: 0, failed, ms: span.ms, waitMs: 0 })
  }
}

/** By a turn's list of spans, which its copies share. */
const unfinished = new WeakMap<Span[], TurnAnalysis>()

/**
 * The summary of a turn, with its prompt left empty. While a turn can get more spans, each call goes on from where the
 * last one stopped, and calls may overlap. With `prices`, cache misses have a cost; give the same at each call.
 */
export function* explain(turn: Turn, sessionId: string, prices?: Prices): Pausable<TimeSummary> {
  const { spans } = turn
  const analysis = unfinished.get(spans) ?? new TurnAnalysis(prices)
  if (turn.pending > 0) unfinished.set(spans, analysis)
  for (let span = spans[analysis.spansRead]; span; span = spans[analysis.spansRead]) {
    analysis.add(span)
    if (span.kind !== 'step') yield
  }
  return analysis.summary(turn, sessionId)
}
