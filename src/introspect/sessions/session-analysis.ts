import type { PacerEvent } from '../../shared/log/events.ts'
import { startsSubagent } from '../../shared/log/tools.ts'
import type { Language } from '../../shared/language.ts'
import type { BilledCall } from '../../shared/ports/model.ts'
import type { Session } from '../../shared/ports/session.ts'
import { Bill } from '../../shared/spend/bill.ts'
import type { PriceBook, Prices } from '../../shared/spend/prices.ts'
import { addSpends } from '../../shared/spend/spend.ts'
import type { Spend, TimeSummary } from '../../shared/wire.ts'
import { Ledger } from '../ledger/ledger.ts'
import type { Span, TurnSpan } from '../ledger/spans.ts'
import type { Turn } from '../ledger/turn.ts'
import type { UnloggedTime } from '../../shared/run/unlogged/unlogged-time.ts'
import { rawOpening } from './prompts.ts'
import { withMissCost } from '../findings/miss-cost.ts'
import { addSummary, emptySummary, mergeSummaries } from '../findings/summary.ts'
import { TurnAnalysis } from '../findings/turn-analysis.ts'

/** A session's turns, in parts that add up. The prompts of the slowest turns are as typed: show them with `shownLine`. */
export interface SessionSummary {
  /** What a fork took over from its source. A report over several sessions leaves it out. */
  inherited: TimeSummary
  /** The session's own turns, by the local date on which they ended, such as `2026-01-31`. */
  days: Record<string, TimeSummary>
  /** What its own log was billed, by the local date of each request. */
  spendByDay: Record<string, Spend>
  /** Whether today has a turn that has not ended yet. */
  hasRunningTurn: boolean
}

const CALLS_PRICED_AT_ONCE = 200

const twoDigits = (part: number): string => String(part).padStart(2, '0')

export function dayOf(time: number): string {
  const date = new Date(time)
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`
}

/** Changes `byDay`. */
export function addByDay(byDay: Record<string, Spend>, calls: readonly BilledCall[], prices: Prices): void {
  for (const [day, ofDay] of Map.groupBy(calls, ({ at }) => dayOf(at))) {
    const spend = prices.spendOf(ofDay)
    byDay[day] = byDay[day] ? addSpends(byDay[day], spend) : spend
  }
}

/**
 * Explains a whole session. It folds the log with a ledger of its own when somebody asks, and the next time goes on
 * from where it stopped, so a session that nobody looks at costs nothing.
 */
export class SessionAnalysis {
  /** The first thing that the session itself was asked. For a subagent that is its task. */
  firstPrompt: Turn['prompt']
  /** When the log's first turn began, even if it is inherited. */
  firstTurnAt: number | undefined
  /** Whether the log shows any sign of a subagent. */
  delegates = false

  readonly #session: Session
  readonly #language: Language
  readonly #ownFrom: number
  readonly #ledger: Ledger
  readonly #summary: Omit<SessionSummary, 'hasRunningTurn'> = { inherited: emptySummary(), days: {}, spendByDay: {} }
  readonly #priceBook: PriceBook
  readonly #bill = new Bill()
  #turn: TurnAnalysis
  #eventsRead = 0
  #lastTurnEndedAt: number | undefined

  /** Inherited turns that began at `ownFrom` or later count as the session's own. */
  constructor(session: Session, unlogged: UnloggedTime, language: Language, priceBook: PriceBook, ownFrom = Infinity) {
    this.#priceBook = priceBook
    this.#language = language
    this.#session = session
    this.#ownFrom = ownFrom
    this.#ledger = new Ledger((span) => this.#addSpan(span), unlogged)
    this.#turn = new TurnAnalysis(session.id)
  }

  /**
   * Reads the rest of the log, with pauses. Calls may overlap, and one that is cancelled loses nothing. With `now`, a
   * running turn counts as if it ended then.
   */
  async read(signal?: AbortSignal, now?: () => number): Promise<SessionSummary> {
    const prices = await this.#priceBook.load()
    const priceCalls = (): void => addByDay(this.#summary.spendByDay, this.#bill.calls.splice(0), prices)
    const visit = (event: PacerEvent, index: number): void => {
      if (index < this.#eventsRead) return
      this.#eventsRead = index + 1
      this.delegates ||= event.kind === 'subagent-start' || (event.kind === 'call' && startsSubagent(event.name))
      this.#ledger.apply(event)
      this.#bill.apply(event)
      if (this.#bill.calls.length >= CALLS_PRICED_AT_ONCE) priceCalls()
    }
    await this.#session.visitEvents(visit, this.#eventsRead, signal)
    priceCalls()
    const { inherited } = this.#summary
    const running = now && this.#ledger.running && this.#runningDay(now())
    const days = { ...this.#summary.days, ...running }
    const copy = (part: TimeSummary): TimeSummary => mergeSummaries([part])
    return {
      inherited: copy(inherited),
      days: Object.fromEntries(Object.entries(days).map(([day, part]) => [day, copy(part)])),
      spendByDay: { ...this.#summary.spendByDay },
      hasRunningTurn: running !== undefined,
    }
  }

  /** The day of `time`, with the running turn added to a copy of it. Its estimate has not yet held or failed. */
  #runningDay(time: number): SessionSummary['days'] | undefined {
    const figures = this.#ledger.peek(time)
    if (!figures) return undefined
    this.firstPrompt ??= figures.prompt
    const day = dayOf(time)
    const summary = mergeSummaries([this.#summary.days[day] ?? emptySummary()])
    this.#addTurnTo(summary, { ...figures, estimateMs: undefined })
    return { [day]: summary }
  }

  #addTurnTo(summary: TimeSummary, figures: Turn): void {
    const detail = this.#turn.view(figures)
    const prices = this.#priceBook.loaded
    addSummary(summary, prices ? withMissCost(detail, prices) : detail.summary)
    for (const slow of summary.slowestTurns)
      if (slow.turn === figures.turn) slow.prompt = rawOpening(figures, this.#language)
  }

  #addSpan(span: Span): void {
    if (span.kind === 'turn') return this.#addTurn(span)
    if (span.turn === this.#ledger.running?.turn || (span.kind !== 'job' && span.kind !== 'compaction'))
      return this.#turn.add(span)
    const late = new TurnAnalysis(this.#session.id)
    late.add(span)
    const isOwn = span.endedAt >= Math.min(this.#session.forkOf?.time ?? 0, this.#ownFrom)
    addSummary(isOwn ? this.#day(this.#lastTurnEndedAt ?? span.endedAt) : this.#summary.inherited, late.costs())
  }

  #addTurn({ figures, endedAt }: TurnSpan): void {
    this.#lastTurnEndedAt = endedAt
    const isOwn = !figures.inherited || figures.startedAt >= this.#ownFrom
    if (isOwn) this.firstPrompt ??= figures.prompt
    this.#addTurnTo(isOwn ? this.#day(endedAt) : this.#summary.inherited, figures)
    this.#turn = new TurnAnalysis(this.#session.id)
    this.firstTurnAt ??= figures.startedAt
  }

  #day(time: number): TimeSummary {
    return (this.#summary.days[dayOf(time)] ??= emptySummary())
  }
}
