/** Answers the tab about one session. The ledger holds the latest turns; older ones are read from the log each time. */
import type { Handlers } from '../../shared/ports/host.ts'
import type { Session } from '../../shared/ports/session.ts'
import { commandOf, subjectOf } from '../../shared/shell/subject.ts'
import { type Injection, LIMITS, type ListedTurn, type Page, type WaitCost } from '../../shared/wire.ts'
import { ARCHIVE_SIZE } from '../config.ts'
import { findingsOf } from '../findings/findings.ts'
import { mergeSummaries } from '../findings/summary.ts'
import { byTime } from '../ledger/figures.ts'
import type { TurnHistory } from '../ledger/history.ts'
import type { WaitSpan } from '../ledger/spans.ts'
import { totalMs, type Turn } from '../ledger/turn.ts'
import { shownOpening, shownReason } from '../sessions/prompts.ts'
import { replay, replayTurn } from '../sessions/replay.ts'
import type { Sources } from '../sessions/sources.ts'
import { wholeSession } from '../sessions/whole-session.ts'
import { TEXT } from '../text/index.ts'

export type TabRoute = 'overview' | 'explanation' | 'bars' | 'turn' | 'turns' | 'reports' | 'call'

interface Paging {
  before?: number | undefined
  limit: number
}

const OPEN_TURN_PROMPT_CHARS = 400

function outcomeOf({ approval }: WaitSpan): WaitCost['outcome'] {
  if (!approval) return 'question'
  if (approval.outcome === 'granted') return 'allowed'
  return approval.outcome === 'rejected' ? 'rejected' : 'unanswered'
}

/** What the person was asked for, the longest wait first. An approval that a policy gave was no wait. */
function waitCosts({ spans }: Turn): WaitCost[] {
  const rows = new Map<string, WaitCost>()
  for (const span of spans) {
    if (span.kind !== 'wait' || span.ms === 0 || span.approval?.byPerson === false) continue
    const [subject, outcome] = [subjectOf(span.tool, commandOf(span.tool, span.args)), outcomeOf(span)]
    const key = `${outcome} ${subject}`
    const { count = 0, ms = 0 } = rows.get(key) ?? {}
    rows.set(key, { subject, outcome, count: count + 1, ms: ms + span.ms })
  }
  return [...rows.values()].toSorted(byTime)
}

export function tabRoutes(sources: Sources): Handlers<TabRoute> {
  const { host, viewOf, language } = sources

  /** One page of a list of the history. The log is read only if the page reaches past what the ledger holds. */
  async function pageOf<T extends { turn: number }>(
    session: Session,
    listIn: (history: TurnHistory) => T[],
    { before = Infinity, limit }: Paging,
  ): Promise<Page<T>> {
    const kept = listIn((await viewOf(session)).ledger.history)
    const isEnough = kept.length < ARCHIVE_SIZE || (kept[limit]?.turn ?? Infinity) < before
    const all = (isEnough ? kept : listIn((await replay(host, session)).history)).filter(({ turn }) => turn < before)
    return { items: all.slice(-limit).toReversed(), more: all.length > limit }
  }

  /** Gives a function that shows the session's turns with their texts. */
  async function showerOf(session: Session): Promise<(turn: Turn, chars?: number) => Promise<ListedTurn>> {
    const [view, secrets] = [await viewOf(session), await host.secrets.of(session)]
    return async (turn, chars) => ({
      ...view.turn(turn),
      wakenReason: turn.wakenReason === undefined ? null : await shownReason(turn.wakenReason, secrets),
      prompt: await shownOpening(turn, secrets, language, chars),
    })
  }

  async function turns(session: Session, paging: Paging): Promise<Page<ListedTurn>> {
    const { items, more } = await pageOf(session, (history) => history.turns, paging)
    const [show, listed] = [await showerOf(session), [] as ListedTurn[]]
    for (const turn of items) listed.push(await show(turn))
    return { items: listed, more }
  }

  const reports = (session: Session, paging: Paging): Promise<Page<Injection>> =>
    pageOf(session, (history) => history.injections, paging)

  return {
    turns,
    reports,

    async overview(session) {
      const overview = (await viewOf(session)).overview()
      const { running } = overview
      if (running?.wakenReason)
        running.wakenReason = await shownReason(running.wakenReason, await host.secrets.of(session))
      return overview
    },

    async explanation(session) {
      const { running, ...whole } = await wholeSession(sources, session)
      const summary = mergeSummaries([whole.summary, running?.summary])
      const first = { limit: (await viewOf(session)).overview().pageSize }
      const lists = { turns: await turns(session, first), reports: await reports(session, first) }
      return { ...whole, summary, findings: findingsOf(summary), ...lists }
    },

    async turn(session, { turn: number }) {
      const { turn, summary } = await replayTurn(host, session, number)
      const shown = await (await showerOf(session))(turn, OPEN_TURN_PROMPT_CHARS)
      return { ...shown, model: summary.model, commands: summary.commands, waitCosts: waitCosts(turn) }
    },

    async bars(session) {
      const [view, { history }] = [await viewOf(session), await replay(host, session)]
      const turnsPerBar = Math.ceil((history.turns.at(-1)?.turn ?? 1) / LIMITS.pageSize)
      const groups = [...Map.groupBy(history.turns, ({ turn }) => Math.ceil(turn / turnsPerBar)).values()]
      const slowest = groups.map((group) => group.reduce((a, b) => (totalMs(b) > totalMs(a) ? b : a)))
      return { bars: slowest.map((turn) => view.bar(turn)), turnsPerBar }
    },

    /** Providers reuse call ids, so this is the last call with the id that had started by `time`, or else the first. */
    async call(session, { callId, time }) {
      const ledger = await replay(host, session)
      ledger.endRunningTurn(time)
      const found = ledger.history.turns.flatMap(({ turn, spans }) =>
        spans.filter((span) => span.kind === 'call' && span.call.id === callId).map((span) => ({ turn, span })),
      )
      const { turn, span } = found.findLast((one) => one.span.startedAt <= time) ?? found[0] ?? {}
      if (turn === undefined || span?.kind !== 'call') throw TEXT.refusal((t) => t.session.noSuchCall, 'not-found')
      return { turn, windowMs: span.reflectedMs ?? null }
    },
  }
}
