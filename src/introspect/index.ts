/** introspect: tells the model where an overrun turn's time went, and people too. */
import { asList, asObject } from '../shared/json.ts'
import type { Language } from '../shared/language.ts'
import type { Handlers, Host, Subsystem } from '../shared/ports/host.ts'
import type { Notice, Session } from '../shared/ports/session.ts'
import type { SecretPorts } from '../shared/secrets/redactor.ts'
import { runInSlices } from '../shared/slices.ts'
import type { RunPorts } from '../shared/run/index.ts'
import { linesOf } from '../shared/run/limits.ts'
import { type Finding, TOOL_PREFIX, TOOL_VERBS, type WorkEndpoints } from '../shared/wire.ts'
import { Analyses } from './sessions/analyses.ts'
import { findingsForModel } from './findings/findings.ts'
import { SessionFiles } from '../shared/session-files.ts'
import { wholeSession } from './many-sessions/whole-session.ts'
import { introspectNotes, statusLines } from './reports/pacer-lines.ts'
import { type IntrospectConfig, limitsIn } from './config.ts'
import type { Ledger } from './ledger/ledger.ts'
import { LiveSession } from './sessions/live-session.ts'
import { reportNotice } from './notices/overrun-report.ts'
import { HeadlessLines } from './reports/headless-lines.ts'
import { type TabRoute, tabRoutes } from './reports/tab-routes.ts'
import { timeCommand } from './command/time-command.ts'
import { introspectTools } from './tools.ts'
import { traceOf } from './trace/trace.ts'
import { triggerOf } from './ledger/turn.ts'
import { TEXT } from './text/index.ts'
import { shownReason } from './sessions/prompts.ts'
import { SessionView } from './sessions/session-view.ts'
import { Digests } from './many-sessions/digests.ts'
import { WorkReports } from './many-sessions/readings.ts'

export interface Introspect extends Subsystem {
  handlers: Handlers<TabRoute | 'archive' | keyof WorkEndpoints>
  /** The findings of the session's whole chain. */
  findingsOfChain(session: Session): Promise<Finding[]>
  /** The lines that end a headless run. There are none in another profile. */
  runTime(successorIds: readonly string[]): Promise<string[]>
}

export function startIntrospect(
  host: Host & SecretPorts & RunPorts,
  config: () => IntrospectConfig,
  language: Language,
): Introspect {
  const { run } = host
  const { links, budgets, prices: priceBook, recorder } = run
  const { store: unlogged, now } = recorder
  // The log is the truth, so an archive file is only ever written, never read.
  const archives = new SessionFiles(host, {
    folder: ['time-introspect'],
    problem: (cause) => TEXT.both((t) => t.status.archiveUnwritten(cause)),
    contentOf: archiveOf,
  })
  host.onUnload(() => archives.close())
  const runTime = new HeadlessLines(priceBook, links)
  const liveOf = host.follow((session): LiveSession => {
    if (host.headless.isRunning()) runTime.watch(session)
    return new LiveSession(session, {
      unlogged: unlogged.of(session),
      onTurnEnd: (live) => turnEnded(session, live),
    })
  })
  const ledgerOf = (session: Session): Ledger => liveOf(session).ledger
  const analyses = new Analyses(host, unlogged, language, priceBook)
  const digests = new Digests(host, analyses, links, now)
  const whole = wholeSession(analyses, digests, run)
  const work = new WorkReports(links, digests)
  const hasTools = config().tools ? host.addTools(introspectTools(viewOf, config, language)) : () => false

  function turnEnded(session: Session, live: boolean): void {
    if (!session.isSubagent) archives.touch(session)
    const turn = live && host.headless.isRunning() && liveOf(session).lastTurn()
    if (turn) runTime.add(session, turn)
  }

  function viewOf(session: Session): SessionView {
    const time = host.liveSession(session.id) === session ? now() : undefined
    const use = budgets.of(session)
    return new SessionView(liveOf(session), config(), time, {
      budget: use ? linesOf(use) : null,
      isPaused: use !== undefined && budgets.isHeld(session),
      hasRunningChild: host.agentOf(session)?.hasRunningChild() ?? false,
    })
  }

  /** Like `viewOf`, for a session whose log may not have been read yet. */
  async function storedViewOf(session: Session): Promise<SessionView> {
    await liveOf.catchUp(session)
    await budgets.load(session)
    return viewOf(session)
  }

  /** The model's reason for waking is the only free text in it, so most sessions need no search for secrets. */
  async function archiveOf(session: Session): Promise<object> {
    const archive = (await storedViewOf(session)).archive(session.id, language)
    for (const waken of asList(archive.archive).map((turn) => asObject(asObject(turn).waken)))
      if (typeof waken.reason === 'string')
        Object.assign(waken, { reason: await shownReason(waken.reason, await host.secrets.of(session)) })
    return archive
  }

  async function dueReport(session: Session): Promise<Notice | undefined> {
    const { history, dormant } = ledgerOf(session)
    const turn = history.turns.at(-1)
    // A report names our tools. If their names are taken, their owner is sending reports of its own.
    const overrun = turn && !dormant && hasTools() ? triggerOf(turn, config()) : undefined
    const explain = overrun && liveOf(session).lastTurn()
    const last = explain && (await runInSlices(explain))
    if (!overrun || !last) return undefined
    const reason = last.figures.wakenReason
    const wakenReason = reason && (await shownReason(reason, await host.secrets.of(session)))
    return reportNotice({ ...last.figures, wakenReason }, overrun, language, findingsForModel(last.summary))
  }

  async function checkOf(live: LiveSession, time: number, activeMs: number): Promise<Notice | undefined> {
    const estimateMs = live.ledger.running?.estimateMs
    const turn = await live.runningTurn(time)
    const findings = turn && findingsForModel(turn.summary)
    return findings && live.checks.due({ activeMs, estimateMs, findings }, config(), language)
  }

  /** Undefined at nearly every step, which then waits for nothing. */
  function dueCheck(live: LiveSession): Promise<Notice | undefined> | undefined {
    const { ledger, checks } = live
    const time = now()
    const activeMs = ledger.runningActiveMs(time)
    const mayBeDue = checks.mayBeDue(activeMs, ledger.running?.estimateMs) && !ledger.dormant && config().midTurn
    return mayBeDue ? checkOf(live, time, activeMs) : undefined
  }

  host.watchReviews({
    // Our tools only read the ledger. Another plugin's tools of the same names might do anything.
    needsNoReview: (tool) => hasTools() && TOOL_VERBS.some((verb) => tool === TOOL_PREFIX + verb),
    started: (session) => recorder.startReview(session),
    ended: (session) => recorder.endReview(session),
  })

  host.beforeStep((session, step) => {
    const live = liveOf(session)
    // Only the log says what has been told, so a notice that an error kept us from reading would be sent at every step.
    if (live.awaitsNotice && step > 1) return []
    live.awaitsNotice = false
    const due = session.isSubagent ? undefined : step === 1 ? dueReport(session) : dueCheck(live)
    if (!due) return []
    return due.then((notice) => {
      live.awaitsNotice = notice !== undefined
      return notice ? [notice] : []
    })
  })
  budgets.addRules(host, () => ({ first: limitsIn(config()), holds: config().pauseAtBudget }))

  host.addCommand(timeCommand({ run, viewOf: storedViewOf, analyses, whole, work, language }))
  host.onUnload(async () => void work.cancel())

  return {
    handlers: {
      ...tabRoutes({ viewOf: storedViewOf, analyses, whole, unlogged, language }),
      archive: archiveOf,
      work: ({ id }, { scope }) => work.summarize(scope, id),
      'work-progress': ({ id }) => work.progressOf(id),
      'work-cancel'({ id }) {
        work.cancel(id)
        return null
      },
      archived: ({ id }) => host.isArchived(id),
      trace: (session) => traceOf({ host, analyses, now }, session, language),
    },
    describe: async (session) => statusLines(config(), (await storedViewOf(session)).overview()),
    notes: () => introspectNotes(config()),
    findingsOfChain: async ({ id }) => (await work.summarize('chain', id, undefined, () => [])).findings,
    runTime: (successorIds) => runTime.lines(successorIds, language),
  }
}
