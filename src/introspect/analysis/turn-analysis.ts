import { NO_TOKENS } from '../../shared/events.ts'
import type { CommandCost, Evidence, TimeSummary, Tokens } from '../../shared/wire.ts'
import type { Span } from '../spans.ts'
import { bucketsOf, heldEstimate, totalMs, type Turn } from '../turn.ts'
import { describeCall } from './described-call.ts'
import { type EvidenceFold, evidenceFolds } from './evidence.ts'
import { addCommand, addNumbers, emptySummary, mergeSummaries } from './summary.ts'

export interface TurnDetail {
  figures: Turn
  summary: TimeSummary
}

/**
 * Explains one turn from its spans. Adding a span only queues it, so a turn that nobody asks about costs no parsing.
 * Asking folds the spans that have come since, so it can be asked at each step of a long turn.
 */
export class TurnAnalysis {
  readonly #sessionId: string
  #queued: Span[] = []
  #folds: EvidenceFold[] | undefined
  readonly #commands: CommandCost[] = []
  readonly #tokens: Tokens = { ...NO_TOKENS }
  #steps = 0

  constructor(sessionId: string) {
    this.#sessionId = sessionId
  }

  add(span: Span): void {
    this.#queued.push(span)
  }

  /**
   * The spans so far, with the turn's figures. Without figures it has only the commands and tokens, which suits spans
   * that came after their turn was summed up. Prompts are left empty, and lists are not ranked.
   */
  summary(figures?: Turn): TimeSummary {
    const folds = (this.#folds ??= evidenceFolds())
    for (const span of this.#queued.splice(0)) this.#fold(span, folds)
    const commands = this.#commands.map((row) => ({ ...row }))
    const summary = { ...emptySummary(), steps: this.#steps, tokens: { ...this.#tokens }, commands }
    if (!figures) return summary
    const { turn, work, gapMs, estimateMs } = figures
    const backgroundMs = figures.wokenByBackground ? gapMs : 0
    return {
      ...summary,
      turns: 1,
      buckets: bucketsOf(figures),
      model: work.modelSplit(),
      asleepMs: figures.asleepMs,
      between: { backgroundMs, idleMs: gapMs - backgroundMs },
      incompleteTurns: Number(figures.mayMissTime),
      estimates: { made: Number(estimateMs !== undefined), held: Number(heldEstimate(figures)) },
      tools: work.rankedTools(),
      evidence: this.#evidence(folds, figures),
      slowestTurns: [{ sessionId: this.#sessionId, turn, ms: totalMs(figures), prompt: '' }],
    }
  }

  /** Like `summary`, with its lists ranked. */
  detail(figures: Turn): TurnDetail {
    return { figures, summary: mergeSummaries([this.summary(figures)]) }
  }

  /** Rows of one kind and subject become one, so that the turn is listed once under it. */
  #evidence(folds: EvidenceFold[], figures: Turn): Evidence[] {
    const rows: Evidence[] = []
    for (const found of folds.flatMap((fold) => fold.found(figures))) {
      if (found.count === 0) continue
      const row = rows.find(({ kind, subject }) => kind === found.kind && subject === found.subject)
      if (!row) rows.push({ ...found, turns: [] })
      else for (const key of ['ms', 'count', 'failed'] as const) row[key] += found[key]
    }
    for (const row of rows) row.turns.push({ sessionId: this.#sessionId, turn: figures.turn, ms: row.ms })
    return rows
  }

  #fold(span: Span, folds: EvidenceFold[]): void {
    if (span.kind === 'step') {
      this.#steps++
      addNumbers(this.#tokens, span.tokens)
      for (const fold of folds) fold.step?.(span)
    } else if (span.kind === 'call') {
      const call = describeCall(span)
      const ms = span.ran ? span.ms : 0
      if (call.command)
        addCommand(this.#commands, {
          label: call.subject,
          calls: 1,
          failed: Number(call.failed),
          ms,
          waitMs: span.waitMs,
        })
      for (const fold of folds) fold.call?.(call)
    } else if (span.kind === 'job') {
      const call = describeCall(span.call)
      addCommand(this.#commands, {
        label: call.subject,
        calls: 0,
        failed: Number(span.failed && !call.failed),
        ms: span.ms,
        waitMs: 0,
      })
      for (const fold of folds) fold.job?.(span, call)
    } else if (span.kind === 'wait') {
      for (const fold of folds) fold.wait?.(span)
    } else if (span.kind === 'compaction') {
      addNumbers(this.#tokens, span.tokens)
      for (const fold of folds) fold.compaction?.(span)
    }
  }
}
