/** introspect: tells the model where an overrun turn's time went, and people too. */
import { asList, asObject } from '../shared/json.ts'
import type { Language } from '../shared/language.ts'
import type { Handlers, Subsystem } from '../shared/ports/host.ts'
import type { Notice, Session } from '../shared/ports/session.ts'
import type { RunHost } from '../shared/run/index.ts'
import { linesOf } from '../shared/run/limits.ts'
import { SessionFiles } from '../shared/session-files.ts'
import { runInSlices } from '../shared/slices.ts'
import { type Finding, TOOL_PREFIX, TOOL_VERBS, type WorkEndpoints } from '../shared/wire.ts'
import { timeCommand } from './command/time-command.ts'
import { type IntrospectConfig, limitsIn } from './config.ts'
import { findingsForModel } from './findings/findings.ts'
import { explain } from './findings/turn-analysis.ts'
import { type Overrun, triggerOf, type Turn } from './ledger/turn.ts'
import { WorkReports } from './many-sessions/readings.ts'
import { reportNotice } from './notices/overrun-report.ts'
import { headlessLines } from './reports/headless-lines.ts'
import { introspectNotes, describeIntrospect } from './reports/pacer-lines.ts'
import { type TabRoute, tabRoutes } from './reports/tab-routes.ts'
import { Digests } from './sessions/digests.ts'
import { LiveSession } from './sessions/live-session.ts'
import { shownReason } from './sessions/prompts.ts'
import { nowFor } from './sessions/replay.ts'
import { SessionView } from './sessions/session-view.ts'
import { TEXT } from './text/index.ts'
import { introspectTools } from './tools.ts'
import { traceOf } from './trace/trace.ts'

export interface Introspect extends Subsystem {
  handlers: Handlers<TabRoute | 'archive' | keyof WorkEndpoints>
  /** The findings of the session's whole chain. Like a run's time and spend, they leave out what a fork inherited. */
  findingsOfChain(session: Session): Promise<Finding[]>
  /** The lines that end a headless run. There are none in another profile. */
  runTime(successorIds: readonly string[]): Promise<string[]>
}

export function startIntrospect(host: RunHost, config: () => IntrospectConfig, language: Language): Introspect {
  const { budgets, recorder } = host.run
  // The log is the truth, so an archive file is only ever written, never read.
  const archives = new SessionFiles(host, {
    folder: ['time-introspect'],
    problem: (cause) => TEXT.both((t) => t.status.archiveUnwritten(cause)),
    contentOf: archiveOf,
  })
  host.onUnload(() => archives.close())
  const headlessRun = { sessions: new Map<string, Session>(), startedAt: Date.now() }
  const liveOf = host.follow((session): LiveSession => {
    if (host.headless.isRunning()) headlessRun.sessions.set(session.id, session)
    return new LiveSession(recorder.store.of(session), () => session.isSubagent || archives.touch(session))
  })
  const sources = { host, language, digests: new Digests(host, language), viewOf: storedViewOf }
  const work = new WorkReports(sources)
  const hasTools = config().tools ? host.addTools(introspectTools(viewOf, config, language)) : () => false

  function viewOf(session: Session): SessionView {
    const use = budgets.of(session)
    return new SessionView(liveOf(session).ledger, config(), nowFor(host, session), {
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

  const findingsIn = async (turn: Turn): Promise<Finding[]> => findingsForModel(await runInSlices(explain(turn, '')))

  async function reportOn(session: Session, turn: Turn, overrun: Overrun): Promise<Notice> {
    const wakenReason = turn.wakenReason && (await shownReason(turn.wakenReason, await host.secrets.of(session)))
    return reportNotice(Object.assign({}, turn, { wakenReason }), overrun, language, await findingsIn(turn))
  }

  /** Undefined at nearly every step, which then waits for nothing. */
  function dueNotice(
    session: Session,
    { ledger, checks }: LiveSession,
    step: number,
  ): Promise<Notice | undefined> | undefined {
    if (session.isSubagent || ledger.dormant) return undefined
    if (step === 1) {
      const last = ledger.history.turns.at(-1)
      // A report names our tools. If their names are taken, their owner is sending reports of its own.
      const overrun = last?.estimateMs && hasTools() && triggerOf(last, config())
      return overrun ? reportOn(session, last, overrun) : undefined
    }
    const time = recorder.now()
    const [activeMs, estimateMs] = [ledger.runningActiveMs(time), ledger.latest?.estimateMs]
    const turn = checks.mayBeDue(activeMs, estimateMs) && config().midTurn ? ledger.peek(time) : undefined
    return (
      turn && findingsIn(turn).then((findings) => checks.due({ activeMs, estimateMs, findings }, config(), language))
    )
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
    const due = dueNotice(session, live, step)
    if (!due) return []
    return due.then((notice) => {
      live.awaitsNotice = notice !== undefined
      return notice ? [notice] : []
    })
  })
  budgets.addRules(host, () => ({ first: limitsIn(config()), holds: config().pauseAtBudget }))

  host.addCommand(timeCommand(sources, work))
  host.onUnload(async () => void work.cancel())

  return {
    handlers: {
      ...tabRoutes(sources),
      archive: archiveOf,
      work: ({ id }, { scope }) => work.summarize(scope, id),
      'work-progress': ({ id }) => work.progressOf(id),
      'work-cancel'({ id }) {
        work.cancel(id)
        return null
      },
      trace: (session) => traceOf(sources, session),
    },
    describe: async (session) => describeIntrospect(config(), (await storedViewOf(session)).overview()),
    notes: () => introspectNotes(config()),
    findingsOfChain: async ({ id }) =>
      (await work.summarize('chain', id, { shownIds: () => [], ownTurnsOnly: true })).findings,
    runTime: (successorIds) => headlessLines(sources, headlessRun, successorIds),
  }
}
