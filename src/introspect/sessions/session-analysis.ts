import type { Language } from '../../shared/language.ts'
import { type PacerEvent, sumTokens } from '../../shared/log/events.ts'
import { startsSubagent } from '../../shared/log/tools.ts'
import type { BilledCall } from '../../shared/ports/model.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { UnloggedTime } from '../../shared/run/unlogged/unlogged-time.ts'
import { runInSlices, type Work } from '../../shared/slices.ts'
import { Bill } from '../../shared/spend/bill.ts'
import type { Prices } from '../../shared/spend/prices.ts'
import { addSpends, noSpend } from '../../shared/spend/spend.ts'
import type { Spend, TimeSummary } from '../../shared/wire.ts'
import { addSummary, emptySummary, mergeSummaries } from '../findings/summary.ts'
import { explain } from '../findings/turn-analysis.ts'
import { Ledger } from '../ledger/ledger.ts'
import type { Turn } from '../ledger/turn.ts'
import { rawOpening } from './prompts.ts'

/** Some of a session's work on one local date, such as `2026-01-31`. The prompts of its slowest turns are as typed. */
export interface DayPart {
  day: string
  /** Of turns that ended on that day. */
  summary?: TimeSummary
  /** Of requests that were answered on that day. */
  spend?: Spend
}

export interface SessionSummary {
  /** The finished turns that a fork took over from its source. A report over several sessions leaves them out. */
  inherited: TimeSummary
  /** Its own finished turns, and what its own log was billed. */
  parts: DayPart[]
  running: { turn: Turn; summary: TimeSummary } | undefined
}

interface Sums {
  inherited: TimeSummary
  days: Map<string, { summary: TimeSummary; spend: Spend }>
}

const CALLS_PRICED_AT_ONCE = 200

/** Nearly every time that is asked for lies in the same day as the one before. */
let lastDay = { name: '', from: 0, to: 0 }

export function dayOf(time: number): string {
  if (time >= lastDay.from && time < lastDay.to) return lastDay.name
  const date = new Date(time)
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()]
  const name = parts.map((part) => String(part).padStart(2, '0')).join('-')
  lastDay = { name, from: date.setHours(0, 0, 0, 0), to: date.setHours(24, 0, 0, 0) }
  return name
}

export const spendByDay = (calls: readonly BilledCall[], prices: Prices): { day: string; spend: Spend }[] =>
  [...Map.groupBy(calls, ({ at }) => dayOf(at))].map(([day, ofDay]) => ({ day, spend: prices.spendOf(ofDay) }))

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
  readonly #prices: Prices
  readonly #isOwn: (turn: Turn) => boolean
  readonly #ledger: Ledger
  readonly #bill = new Bill()
  /** The turns that can no longer change are added up once. The others are added to a copy at each read. */
  readonly #sums: Sums = { inherited: emptySummary(), days: new Map() }
  readonly #notAdded = new Set<Turn>()
  #eventsRead = 0

  constructor(
    session: Session,
    unlogged: UnloggedTime,
    language: Language,
    prices: Prices,
    isOwn = (turn: Turn): boolean => !turn.inherited,
  ) {
    this.#session = session
    this.#ledger = new Ledger(unlogged, 1)
    this.#language = language
    this.#prices = prices
    this.#isOwn = isOwn
  }

  /**
   * Reads the rest of the log, with pauses. Calls may overlap, and one that is cancelled loses nothing. A running turn
   * counts up to `now`, or up to its last event.
   */
  async read(signal?: AbortSignal, now?: () => number | undefined): Promise<SessionSummary> {
    const visit = (event: PacerEvent, index: number): void => {
      if (index < this.#eventsRead) return
      this.#eventsRead = index + 1
      this.delegates ||= event.kind === 'subagent-start' || (event.kind === 'call' && startsSubagent(event.name))
      this.#ledger.apply(event)
      this.#bill.apply(event)
      if (event.kind === 'compaction-end') this.#takeOwnCompaction()
      const turn = event.kind === 'turn-start' || event.kind === 'input' ? this.#ledger.running?.turn : undefined
      if (!turn) return
      this.#notAdded.add(turn)
      this.firstTurnAt ??= turn.startedAt
      if (this.#isOwn(turn)) this.firstPrompt ??= turn.prompt
    }
    await this.#session.visitEvents(visit, this.#eventsRead, signal)
    return runInSlices(this.#addUp(now), signal)
  }

  /** A compaction between turns belongs to the turn before, but a fork's own must not count as inherited with that. */
  #takeOwnCompaction(): void {
    const turn = this.#ledger.latest
    const span = turn?.spans.at(-1)
    if (!turn || this.#isOwn(turn) || span?.kind !== 'compaction') return
    if (span.startedAt < (this.#session.forkOf?.time ?? Infinity)) return
    const { summary } = this.#day(this.#sums, dayOf(span.endedAt))
    summary.tokens = sumTokens(summary.tokens, span.tokens)
    turn.spans.pop()
  }

  *#addUp(now?: () => number | undefined): Work<SessionSummary> {
    const { calls } = this.#bill
    while (calls.length > 0) {
      for (const { day, spend } of spendByDay(calls.splice(-CALLS_PRICED_AT_ONCE), this.#prices)) {
        const sum = this.#day(this.#sums, day)
        sum.spend = addSpends(sum.spend, spend)
      }
      yield
    }
    for (const turn of this.#notAdded) {
      const summary = turn.pending === 0 && (yield* explain(turn, this.#session.id, this.#prices))
      if (summary && this.#notAdded.delete(turn)) yield this.#add(this.#sums, turn, summary)
    }
    const days = [...this.#sums.days].map(
      ([day, sum]) => [day, { ...sum, summary: mergeSummaries([sum.summary]) }] as const,
    )
    const sums = { inherited: mergeSummaries([this.#sums.inherited]), days: new Map(days) }
    const turn = this.#ledger.running && this.#ledger.peek(now?.())
    for (const ended of [...this.#notAdded].filter((one) => one !== this.#ledger.running?.turn))
      this.#add(sums, ended, yield* explain(ended, this.#session.id, this.#prices))
    const running = turn && { turn, summary: yield* explain(turn, this.#session.id, this.#prices) }
    if (running) this.#name(running.summary, running.turn)
    return { inherited: sums.inherited, parts: [...sums.days].map(([day, sum]) => ({ day, ...sum })), running }
  }

  #add(sums: Sums, turn: Turn, summary: TimeSummary): void {
    const into = this.#isOwn(turn) ? this.#day(sums, dayOf(turn.endedAt)).summary : sums.inherited
    addSummary(into, summary)
    if (into.slowestTurns.some((slow) => slow.turn === turn.turn)) this.#name(summary, turn)
  }

  #name({ slowestTurns }: TimeSummary, turn: Turn): void {
    for (const slow of slowestTurns) slow.prompt = rawOpening(turn, this.#language)
  }

  #day({ days }: Sums, day: string): { summary: TimeSummary; spend: Spend } {
    let sum = days.get(day)
    if (!sum) days.set(day, (sum = { summary: emptySummary(), spend: noSpend(this.#prices.currency) }))
    return sum
  }
}
