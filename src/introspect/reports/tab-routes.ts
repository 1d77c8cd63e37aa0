/** Answers the tab about one session. The ledger holds the latest turns; older ones are read from the log each time. */
import type { Language } from '../../shared/language.ts'
import type { Handlers } from '../../shared/ports/host.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { Secrets } from '../../shared/secrets/secrets.ts'
import { commandOf, subjectOf } from '../../shared/shell/subject.ts'
import {
  type Endpoints,
  type ExplainedTurn,
  type Injection,
  LIMITS,
  type ListedTurn,
  type Page,
  type SessionBars,
  type TabContent,
  type WaitCost,
} from '../../shared/wire.ts'
import { ARCHIVE_SIZE } from '../config.ts'
import { findingsOf } from '../findings/findings.ts'
import { byTime, mergeSummaries } from '../findings/summary.ts'
import { Ledger } from '../ledger/ledger.ts'
import type { WaitSpan } from '../ledger/spans.ts'
import { totalMs, type Turn } from '../ledger/turn.ts'
import type { WholeSession } from '../many-sessions/whole-session.ts'
import type { Analyses } from '../sessions/analyses.ts'
import { shownOpening, shownReason } from '../sessions/prompts.ts'
import type { SessionView } from '../sessions/session-view.ts'
import { TEXT } from '../text/index.ts'
import type { UnloggedStore } from '../../shared/run/unlogged/store.ts'

export type TabRoute = 'overview' | 'explanation' | 'bars' | 'turn' | 'turns' | 'reports' | 'call'

interface Sources {
  viewOf: (session: Session) => Promise<SessionView>
  analyses: Analyses
  whole: WholeSession
  unlogged: UnloggedStore
  language: Language
}

interface Paging {
  before?: number | undefined
  limit: number
}

const OPEN_TURN_PROMPT_CHARS = 400

/** `visit` gets each finished turn of the whole log, and the report that it opened with. */
async function visitTurns(
  { analyses }: Sources,
  session: Session,
  visit: (turn: Turn, report: Injection | undefined) => void,
): Promise<void> {
  await analyses.visitSpans(session, (span, { history }) => {
    const report = history.injections.at(-1)
    if (span.kind === 'turn') visit(span.figures, report?.turn === span.turn ? report : undefined)
  })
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

async function shownTurn(
  view: SessionView,
  turn: Turn,
  secrets: Secrets,
  language: Language,
  chars?: number,
): Promise<ListedTurn> {
  const shown = view.turn(turn)
  const prompt = await shownOpening(turn, secrets, language, chars)
  return { ...shown, wakenReason: shown.wakenReason && (await shownReason(shown.wakenReason, secrets)), prompt }
}

async function listTurns(sources: Sources, session: Session, paging: Paging): Promise<Page<ListedTurn>> {
  const view = await sources.viewOf(session)
  const { items, more } = await pageOf(view.ledger.history.turns, paging, (add) => visitTurns(sources, session, add))
  const secrets = await sources.analyses.secretsOf(session)
  const listed: ListedTurn[] = []
  for (const turn of items) {
    listed.push(await shownTurn(view, turn, secrets, sources.language))
  }
  return { items: listed, more }
}

async function listReports(sources: Sources, session: Session, paging: Paging): Promise<Page<Injection>> {
  const { injections } = (await sources.viewOf(session)).ledger.history
  const page = await pageOf(injections, paging, (add) => visitTurns(sources, session, (_turn, report) => add(report)))
  return (await sources.analyses.secretsOf(session)).clean(page)
}

async function sessionBars(sources: Sources, session: Session): Promise<SessionBars> {
  const view = await sources.viewOf(session)
  const turnsPerBar = Math.ceil((view.ledger.history.turns.at(-1)?.turn ?? 1) / LIMITS.pageSize)
  const slowest = new Map<number, Turn>()
  await visitTurns(sources, session, (turn) => {
    const place = Math.ceil(turn.turn / turnsPerBar)
    const known = slowest.get(place)
    if (!known || totalMs(turn) > totalMs(known)) slowest.set(place, turn)
  })
  return { bars: [...slowest.values()].map((turn) => view.bar(turn)), turnsPerBar }
}

async function explainSession(sources: Sources, session: Session): Promise<TabContent> {
  const { viewOf, analyses, whole, language } = sources
  const finished = await whole(session)
  const view = await viewOf(session)
  const running = await view.runningTurn().then((turn) => turn && analyses.priced(turn))
  if (running)
    for (const slow of running.summary.slowestTurns)
      slow.prompt = await shownOpening(running.figures, await analyses.secretsOf(session), language)
  const summary = running ? mergeSummaries([finished.summary, running.summary]) : finished.summary
  const first = { limit: view.overview().pageSize }
  const [turns, reports] = [await listTurns(sources, session, first), await listReports(sources, session, first)]
  return { ...finished, summary, findings: findingsOf(summary), turns, reports }
}

function outcomeOf({ approval }: WaitSpan): WaitCost['outcome'] {
  if (!approval) return 'question'
  if (approval.outcome === 'granted') return 'allowed'
  return approval.outcome === 'rejected' ? 'rejected' : 'unanswered'
}

/** What the person was asked for, the longest wait first. An approval that a policy gave was no wait. */
function waitCosts(spans: readonly WaitSpan[]): WaitCost[] {
  const rows = new Map<string, WaitCost>()
  for (const span of spans) {
    if (span.ms === 0 || span.approval?.byPerson === false) continue
    const [subject, outcome] = [subjectOf(span.tool, commandOf(span.tool, span.args)), outcomeOf(span)]
    const key = `${outcome} ${subject}`
    const { count = 0, ms = 0 } = rows.get(key) ?? {}
    rows.set(key, { subject, outcome, count: count + 1, ms: ms + span.ms })
  }
  return [...rows.values()].toSorted(byTime)
}

async function explainTurn(
  { viewOf, analyses, language }: Sources,
  session: Session,
  number: number,
): Promise<ExplainedTurn> {
  const view = await viewOf(session)
  const { figures, summary, waits } = await analyses.turn(session, number, view.now)
  const shown = await shownTurn(view, figures, await analyses.secretsOf(session), language, OPEN_TURN_PROMPT_CHARS)
  return { ...shown, model: summary.model, commands: summary.commands, waitCosts: waitCosts(waits) }
}

/** Providers reuse call ids, so this is the last call with the id that had started by `time`, or else the first. */
async function findCall(
  { unlogged }: Sources,
  session: Session,
  { callId, time }: Endpoints['call'][0],
): Promise<Endpoints['call'][1]> {
  const ledger = new Ledger(undefined, unlogged.of(session))
  let found: Endpoints['call'][1] | undefined
  let open = false
  await session.visitEvents((event) => {
    const { running } = ledger
    const beforeMs = running?.clock.introspectMs ?? 0
    const windowWasOpen = running?.clock.windowOpen
    ledger.apply(event)
    if (running && event.kind === 'call' && event.id === callId && (!found || event.time <= time)) {
      found = { turn: running.turn, windowMs: null }
      open = event.name.endsWith('_stop')
    } else if (running && found && open && event.kind === 'result' && event.id === callId) {
      if (windowWasOpen && !running.clock.windowOpen) found.windowMs = running.clock.introspectMs - beforeMs
      open = false
    }
  }, 0)
  if (found) return found
  throw TEXT.refusal((t) => t.session.noSuchCall, 'not-found')
}

export function tabRoutes(sources: Sources): Handlers<TabRoute> {
  return {
    async overview(session) {
      const overview = (await sources.viewOf(session)).overview()
      const { running } = overview
      if (running?.wakenReason)
        running.wakenReason = await shownReason(running.wakenReason, await sources.analyses.secretsOf(session))
      return overview
    },
    explanation: (session) => explainSession(sources, session),
    call: (session, payload) => findCall(sources, session, payload),
    bars: (session) => sessionBars(sources, session),
    turn: (session, { turn }) => explainTurn(sources, session, turn),
    turns: (session, paging) => listTurns(sources, session, paging),
    reports: (session, paging) => listReports(sources, session, paging),
  }
}
