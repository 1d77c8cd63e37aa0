import type { Language } from '../../shared/language.ts'
import { type PacerEvent, sumTokens } from '../../shared/log/events.ts'
import { startsSubagent } from '../../shared/log/tools.ts'
import type { BilledCall } from '../../shared/ports/model.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { UnloggedTime } from '../../shared/run/unlogged/unlogged-time.ts'
import { type Pausable, runInSlices } from '../../shared/slices.ts'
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

/** The `day` of the turns that a fork took over from its source. A report over several sessions leaves them out. */
export const INHERITED = 'inherited'

export interface SessionSummary {
  /** Its finished turns, and what its own log was billed. */
  parts: DayPart[]
  running: { turn: Turn; summary: TimeSummary } | undefined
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
  /** The turns that can no longer change are added up once, by day. The others are explained again at each read. */
  readonly #days = new Map<string, Required<DayPart>>()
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

  get lastTurn(): Turn | undefined {
    return this.#ledger.latest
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
    const { summary } = this.#day(dayOf(span.endedAt))
    summary.tokens = sumTokens(summary.tokens, span.tokens)
    turn.spans.pop()
  }

  *#addUp(now?: () => number | undefined): Pausable<SessionSummary> {
    const { calls } = this.#bill
    while (calls.length > 0) {
      for (const { day, spend } of spendByDay(calls.splice(-CALLS_PRICED_AT_ONCE), this.#prices)) {
        const sum = this.#day(day)
        sum.spend = addSpends(sum.spend, spend)
      }
      yield
    }
    for (const turn of this.#notAdded) {
      const summary = turn.pending === 0 && (yield* explain(turn, this.#session.id, this.#prices))
      if (!summary || !this.#notAdded.delete(turn)) continue
      const sum = this.#day(this.#dayOf(turn)).summary
      addSummary(sum, summary)
      // Reading a prompt costs too much to do for every turn.
      if (sum.slowestTurns.some((slow) => slow.turn === turn.turn)) this.#name(summary, turn)
      yield
    }
    const parts: DayPart[] = [...this.#days.values()].map((sum) => ({ ...sum, summary: mergeSummaries([sum.summary]) }))
    const { running } = this.#ledger
    const current = running && this.#ledger.peek(now?.())
    const explained = (turn: Turn): Pausable<TimeSummary> => explain(turn, this.#session.id, this.#prices)
    for (const turn of [...this.#notAdded].filter((one) => one !== running?.turn))
      parts.push({ day: this.#dayOf(turn), summary: this.#name(yield* explained(turn), turn) })
    return { parts, running: current && { turn: current, summary: this.#name(yield* explained(current), current) } }
  }

  #dayOf(turn: Turn): string {
    return this.#isOwn(turn) ? dayOf(turn.endedAt) : INHERITED
  }

  /** Gives a turn's own summary its prompt, and returns it. */
  #name(summary: TimeSummary, turn: Turn): TimeSummary {
    for (const slow of summary.slowestTurns) slow.prompt = rawOpening(turn, this.#language)
    return summary
  }

  #day(day: string): Required<DayPart> {
    let sum = this.#days.get(day)
    if (!sum) this.#days.set(day, (sum = { day, summary: emptySummary(), spend: noSpend(this.#prices.currency) }))
    return sum
  }
}
