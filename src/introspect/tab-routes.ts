/** Answers the tab about one session. The ledger holds the latest turns; older ones are read from the log each time. */
import { type Language, Refusal } from '../shared/language.ts'
import type { Handlers } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import {
  type ExplainedSession,
  type ExplainedTurn,
  type Injection,
  LIMITS,
  type ListedTurn,
  type Page,
  type SessionBars,
} from '../shared/wire.ts'
import type { Analyses } from './analysis/analyses.ts'
import { findingsOf } from './analysis/findings.ts'
import { shownOpening } from './analysis/prompts.ts'
import { mergeSummaries } from './analysis/summary.ts'
import { TurnAnalysis } from './analysis/turn-analysis.ts'
import { waitCosts } from './analysis/waits.ts'
import { ARCHIVE_SIZE } from './config.ts'
import { Ledger } from './ledger.ts'
import type { WaitSpan } from './spans.ts'
import { COMMAND_TEXT } from './time-command-text.ts'
import { totalMs, type Turn } from './turn.ts'
import type { UnloggedStore } from './unlogged/store.ts'
import type { LedgerView } from './views.ts'

export type TabRoute = 'overview' | 'explanation' | 'bars' | 'turn' | 'turns' | 'reports'

interface Sources {
  viewOf: (session: Session) => LedgerView
  analyses: Analyses
  unlogged: UnloggedStore
  language: Language
}

interface Paging {
  before?: number | undefined
  limit: number
}

const OPEN_TURN_PROMPT_CHARS = 400

/** Folds the whole log again, with pauses. `visit` gets each finished turn, and the report that it opened with. */
async function visitTurns(
  { unlogged }: Sources,
  session: Session,
  visit: (turn: Turn, report: Injection | undefined) => void,
): Promise<void> {
  const ledger: Ledger = new Ledger((span) => {
    if (span.kind !== 'turn') return
    const report = ledger.history.injections.at(-1)
    visit(span.figures, report?.turn === span.turn ? report : undefined)
  }, unlogged.of(session))
  await session.visitEvents((event) => ledger.apply(event), 0)
}

/**
 * One page of a list of which `kept` is the end, oldest first. A page that reaches past the start of `kept` is filled
 * by `readAll`, which must give the whole list in order.
 */
async function pageOf<T extends { turn: number }>(
  kept: readonly T[],
  { before = Infinity, limit }: Paging,
  readAll: (add: (item: T | undefined) => void) => Promise<void>,
): Promise<Page<T>> {
  const recent = kept.filter(({ turn }) => turn < before)
  const older: T[] = []
  if (recent.length <= limit && kept.length === ARCHIVE_SIZE) {
    const olderThan = recent[0]?.turn ?? before
    await readAll((item) => {
      if (item && item.turn < olderThan && older.push(item) > limit + 1) older.shift()
    })
  }
  const all = [...older, ...recent]
  return { items: all.slice(-limit).toReversed(), more: all.length > limit }
}

async function listTurns(sources: Sources, session: Session, paging: Paging): Promise<Page<ListedTurn>> {
  const view = sources.viewOf(session)
  const { items, more } = await pageOf(view.ledger.history.turns, paging, (add) => visitTurns(sources, session, add))
  const listed: ListedTurn[] = []
  for (const turn of items) {
    listed.push({ ...view.turn(turn), prompt: await shownOpening(turn, sources.language) })
  }
  return { items: listed, more }
}

async function sessionBars(sources: Sources, session: Session): Promise<SessionBars> {
  const view = sources.viewOf(session)
  const turnsPerBar = Math.ceil((view.ledger.history.turns.at(-1)?.turn ?? 1) / LIMITS.pageSize)
  const slowest = new Map<number, Turn>()
  await visitTurns(sources, session, (turn) => {
    const place = Math.ceil(turn.turn / turnsPerBar)
    const known = slowest.get(place)
    if (!known || totalMs(turn) > totalMs(known)) slowest.set(place, turn)
  })
  return { bars: [...slowest.values()].map((turn) => view.bar(turn)), turnsPerBar }
}

async function explainSession({ viewOf, analyses, language }: Sources, session: Session): Promise<ExplainedSession> {
  const finished = await analyses.whole(session)
  const running = viewOf(session).runningTurn()
  if (running)
    for (const slow of running.summary.slowestTurns) slow.prompt = await shownOpening(running.figures, language)
  const summary = running ? mergeSummaries([finished.summary, running.summary]) : finished.summary
  return { summary, findings: findingsOf(summary), unreadSubagents: finished.unreadSubagents }
}

async function explainTurn(
  { viewOf, analyses, language }: Sources,
  session: Session,
  number: number,
): Promise<ExplainedTurn> {
  const analysis = new TurnAnalysis(session.id)
  const waits: WaitSpan[] = []
  let finished: Turn | undefined
  await analyses.visitSpans(session, (span) => {
    if (span.turn !== number) return
    if (span.kind === 'turn') finished = span.figures
    else analysis.add(span)
    if (span.kind === 'wait') waits.push(span)
  })
  const view = viewOf(session)
  const latest = view.runningTurn()?.figures ?? view.ledger.history.turns.at(-1)
  const figures = finished ?? latest
  if (figures?.turn !== number) {
    const [{ en, zh }, last] = [COMMAND_TEXT, latest?.turn ?? 0]
    throw new Refusal({ en: en.noSuchTurn(number, last), zh: zh.noSuchTurn(number, last) }, 'not-found')
  }
  const { model, commands } = analysis.detail(figures).summary
  const prompt = await shownOpening(figures, language, OPEN_TURN_PROMPT_CHARS)
  return { ...view.turn(figures), prompt, model, commands, waitCosts: waitCosts(waits) }
}

export function tabRoutes(sources: Sources): Handlers<TabRoute> {
  return {
    overview: (session) => sources.viewOf(session).overview(),
    explanation: (session) => explainSession(sources, session),
    bars: (session) => sessionBars(sources, session),
    turn: (session, { turn }) => explainTurn(sources, session, turn),
    turns: (session, paging) => listTurns(sources, session, paging),
    reports: (session, paging) =>
      pageOf(sources.viewOf(session).ledger.history.injections, paging, (add) =>
        visitTurns(sources, session, (_turn, report) => add(report)),
      ),
  }
}
