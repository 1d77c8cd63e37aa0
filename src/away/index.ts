/** away: keeps a run going, inside its limits, while the person is gone. */
import { contained } from '../shared/health.ts'
import type { Language } from '../shared/language.ts'
import type { PacerEvent } from '../shared/log/events.ts'
import type { Handlers, NextStep, Subsystem } from '../shared/ports/host.ts'
import type { Notice, Session } from '../shared/ports/session.ts'
import type { AwayEndpoints } from '../shared/wire.ts'
import { writeSummary } from '../shared/wire/notices.ts'
import { withdrawAsks } from './asks.ts'
import { awayCommand, awayRoutes } from './command.ts'
import type { AwayConfig } from './config.ts'
import type { AwayContext, AwayHost } from './context.ts'
import { clockMsOf, goAway, viewOf } from './controls.ts'
import { earlierJobNotices } from './earlier-jobs.ts'
import { followEvent } from './follow.ts'
import { joinIdleOwner } from './idle.ts'
import { waitOut } from './outages.ts'
import { loadRuns, takeRunOf } from './restart.ts'
import { Runs } from './runs.ts'
import { SessionLog } from './session-log.ts'
import { TEXT } from './text/index.ts'

/** From this share of a limit on, the run's turns are ended. */
const ENDS_TURNS_AT = 1.1

export interface Away extends Subsystem {
  handlers: Handlers<keyof AwayEndpoints>
  /** Takes up the runs that an earlier dsh left. Call it once the other subsystems have started. */
  resume(): void
}

/** The processes whose headless run has been sent away. A reload must not give it new limits. */
const sentAway = new WeakSet<object>()

/** Undefined unless this is the first step of a headless run that the config sends away. */
function sendHeadlessRunAway(context: AwayContext, session: Session): Promise<void> | undefined {
  const { host, config, language } = context
  const { always, until = '' } = config()
  if (!(always || until) || sentAway.has(host.process) || session.isSubagent || !host.headless.isRunning())
    return undefined
  sentAway.add(host.process)
  return goAway(context, session, { limits: '', until }).then((warning) => warning && host.say(warning[language]))
}

/** Tells the model when the person has gone, and when that no longer holds, as in a fork. */
function standingNotices({ host, runs, language }: AwayContext, session: Session): Notice[] {
  const told = host.run.turnsOf(session).toldAway
  const text = TEXT[language].notice
  const run = runs.ledBy(session)
  if (run && told !== true) {
    // A successor, or an agent whose context was compacted, has lost the notices of what was withdrawn.
    const before = run.record.timeline.some(({ kind }) => kind === 'withdrawn') ? `\n${text.withdrawnBefore}` : ''
    return [{ summary: writeSummary('away', {})[language], text: text.away + before }]
  }
  return !run && told ? [{ summary: writeSummary('awayOver', {})[language], text: text.over }] : []
}

/** Whether the step must not happen. Its messages are then kept for the session's next turn. */
function forbids({ host, runs }: AwayContext, session: Session, next: NextStep): boolean {
  if (next.fromPerson || next.isGoalRound) return false
  const run = runs.of(session)
  const startsTurn = next.step === 1 && !session.isSubagent
  const isWoken = startsTurn && next.fromBackground
  // A job can end after the run, and wake a session that was handed off or stopped by the clock. Until the person works
  // there again, its agent has not been told that they are back.
  if (!run) {
    if (!isWoken || host.run.turnsOf(session).toldAway === false) return false
    const { links, away } = host.run
    const isSession = (id: string): boolean => !links.handoverTo(id)?.link.subagent
    return links.successorsOf(session.id).some(isSession) || away.of(session.id)?.ended?.by === 'clock'
  }
  const { stop, deadline, limits } = run.record
  if (Date.now() >= deadline + clockMsOf(limits) * (ENDS_TURNS_AT - 1)) return true
  if (run.isDriven) return startsTurn && !runs.ledBy(session)
  // The budget holds a run that is at its limit, and lets it go when it is raised.
  return isWoken && stop !== undefined && stop.cause !== 'limit'
}

export function startAway(host: AwayHost, config: () => AwayConfig, language: Language): Away {
  const runs = new Runs(host)
  const unload = new AbortController()
  const foldOf = host.follow((session) => {
    const log = new SessionLog()
    log.isFollowed = !!runs.ledBy(session) || runs.untaken().some(({ currentId }) => currentId === session.id)
    const apply = (event: PacerEvent, live: boolean): void => {
      if (live && event.kind === 'turn-start') log.isFollowed = runs.ledBy(session) !== undefined
      const before = log.progress.turnsWithProgress
      log.apply(event)
      if (!live || !log.isFollowed) return
      if (event.kind === 'turn-start') onTurnStart(session)
      followEvent(context, session, event, log.progress.turnsWithProgress > before)
    }
    return { log, apply }
  })
  const logOf = (session: Session): SessionLog => foldOf(session).log
  const context: AwayContext = { host, config, language, runs, logOf, unloading: unload.signal }

  const onTurnStart = joinIdleOwner(context)
  withdrawAsks(context)
  for (const agent of host.agents()) takeRunOf(context, agent, false)
  host.onLoad((agent) => takeRunOf(context, agent, true))
  host.run.budgets.addRules(host, (session) => runs.of(session) && { holds: true, endsTurnsAt: ENDS_TURNS_AT })
  host.retryRequests((failed) => waitOut(context, failed))
  host.holdSteps((session, step) => forbids(context, session, step))
  host.beforeStep((session) => {
    const notices = (): Notice[] => [...standingNotices(context, session), ...earlierJobNotices(context, session)]
    return sendHeadlessRunAway(context, session)?.then(notices) ?? notices()
  })
  host.addCommand(awayCommand(context))

  host.run.away.drive(host, (session) => {
    if (!runs.ledBy(session)?.isDriven) return undefined
    const failure = host.kindOfFailure(host.run.turnsOf(session).latest.end?.failure?.code ?? '')
    return { hasProgress: logOf(session).progress.turnsWithProgress > 0, hasOverflowed: failure === 'overflow' }
  })
  host.onUnload(async () => {
    unload.abort()
    await runs.work.done()
  })

  return {
    handlers: awayRoutes(context),
    describe: (session) => viewOf(context, session).lines,
    resume: contained(host, () => loadRuns(context)),
  }
}
