/** Away's part in what an idle agent does next: its facts for `whatNext`, and what it does about the answer. */
import type { EventOf } from '../shared/log/events.ts'
import { Pending } from '../shared/pending.ts'
import type { Agent } from '../shared/ports/agent.ts'
import type { Session } from '../shared/ports/session.ts'
import { currentOf } from '../shared/run/chain.ts'
import type { Participant } from '../shared/run/idle/idle-owner.ts'
import {
  type AwayFacts,
  MAX_IDLE_NUDGES,
  MAX_TURNS_WITHOUT_PROGRESS,
  type Next,
  type RunFacts,
} from '../shared/run/idle/next.ts'
import { CHECK_MS, runCheck } from './check.ts'
import type { AwayContext } from './context.ts'
import { hasEarlierJob } from './earlier-jobs.ts'
import { endRun, finishRun, stopRun, tellOfWait } from './endings.ts'
import { nudgeFor, type WakeReason } from './nudges.ts'
import { decideAfterRestart } from './restart.ts'
import type { AwayRun } from './runs.ts'
import type { SessionLog } from './session-log.ts'
import { TEXT } from './text/index.ts'

/** dsh cancels a turn as it shuts down: as `disposed`, or as `parent` if it is a goal's round. */
const isByHost = (end: EventOf<'turn-end'> | undefined): boolean =>
  end?.cancelledBy === 'disposed' || end?.cancelledBy === 'parent'

/** A run with no job would stop here. */
const isStalled = ({ idleNudges, quietTurns }: SessionLog): boolean =>
  idleNudges >= MAX_IDLE_NUDGES || quietTurns >= MAX_TURNS_WITHOUT_PROGRESS

/**
 * Nothing tells a long job from a server that never ends. So the wait for one has an end, and doubles with each idle turn.
 * Once the agent has stalled, only the job's end starts another turn.
 */
function jobWaitEnd({ host, config, logOf }: AwayContext, session: Session, run: AwayRun): number {
  const [{ end: lastEnd }, { quietTurns }] = [host.run.turnsOf(session).latest, logOf(session)]
  if (isStalled(logOf(session))) return run.record.deadline
  return Math.min((lastEnd?.time ?? 0) + config().waitMs * 2 ** quietTurns, run.record.deadline)
}

function factsOf(context: AwayContext, agent: Agent, run: AwayRun, known: RunFacts): AwayFacts {
  const { host } = context
  const { session } = agent
  const log = context.logOf(session)
  const turns = host.run.turnsOf(session)
  const [lastEnd, { progress }] = [turns.latest.end, log]
  const { since, stop, until } = run.record
  const todos = turns.todosSince(since)
  const openTodos = todos.filter(({ status }) => status !== 'completed').length
  const byPerson = known.wasCancelled || log.wasDismissed || (known.ending === 'aborted' && !isByHost(lastEnd))
  const failure = host.kindOfFailure(lastEnd?.failure?.code ?? '')
  const saysDone = openTodos === 0 && (todos.length > 0 || known.goal?.phase === 'complete')
  const wasWaiting = known.hasInput || (progress.hasBackgroundWork && !saysDone)
  return {
    stop: stop?.cause ?? (host.isArchived(session.id) ? 'archived' : byPerson ? 'person' : undefined),
    isShuttingDown: isByHost(lastEnd) && !run.isResuming,
    wasCutOff: run.isResuming && (known.ending !== 'completed' || wasWaiting),
    isOutOfTime: run.isOutOfTime,
    isCurable: failure === 'outage' || failure === 'no-credit',
    isPlanning: agent.isPlanning(),
    openTodos,
    saysDone,
    check: until && ((run.checkedAfter === lastEnd && until.last?.outcome) || 'due'),
    madeProgress: log.quietTurns === 0,
    hasWaitedForJob: Date.now() >= jobWaitEnd(context, session, run),
    earlierJobs: hasEarlierJob(context, session) ? 'running' : log.knowsEarlierJob ? 'ended' : undefined,
    idleNudges: log.idleNudges,
    slightNudges: log.slightNudges,
    turnsWithoutProgress: progress.turnsWithoutProgress,
  }
}

/** Returns what to call when a session that is followed begins a turn. */
export function joinIdleOwner(context: AwayContext): (session: Session) => void {
  const { host, runs, logOf, unloading } = context
  const { idle } = host.run
  /** The check or the wait for a job that each session is in. New input ends either. */
  const underWay = new WeakMap<Session, AbortController>()
  const checks = new Pending(host)
  const interrupt = (session: Session): void => underWay.get(session)?.abort()

  function begin(session: Session): AbortSignal {
    const controller = new AbortController()
    interrupt(session)
    underWay.set(session, controller)
    return controller.signal
  }

  function resumeGoal(agent: Agent): void {
    if (agent.goal()?.phase === 'active') host.resumeGoal(agent)
  }

  function nudge(agent: Agent, run: AwayRun, reason: WakeReason): void {
    const { id } = agent.session
    if (!agent.wake(nudgeFor(context, agent, run, reason))) return stopRun(context, run, id, { cause: 'error' })
    if (reason !== 'restart' && reason !== 'job-ended') void run.note(id, { kind: 'nudge', reason })
    resumeGoal(agent)
  }

  function check(agent: Agent, run: AwayRun): void {
    const lastEnd = host.run.turnsOf(agent.session).latest.end
    const held = idle.hold(agent, async ({ byPerson, byHost }) => {
      // Any error must stop the run. Otherwise the check would be due again at once, for ever, and dsh would freeze.
      try {
        if (await runCheck(context, agent, run, CHECK_MS, byPerson, byHost, begin(agent.session)))
          run.checkedAfter = lastEnd
      } catch (error) {
        host.fault(error)
        stopRun(context, run, agent.session.id, { cause: 'check' })
      }
    })
    if (held) void checks.add(held)
  }

  function waitForJob(agent: Agent, run: AwayRun): void {
    // A goal's rounds would otherwise follow one another for as long as the job runs.
    agent.holdGoal()
    if (isStalled(logOf(agent.session)))
      tellOfWait(context, run, agent.session, { event: 'long-turn', text: TEXT.both((t) => t.alert.stalled) })
    host
      .sleepUntil(jobWaitEnd(context, agent.session, run), begin(agent.session), unloading)
      .then((isDue) => isDue && runs.ledBy(agent.session) && idle.decide(agent, 'work-ended'))
      .catch(host.fault)
  }

  /** Carries out a decision about the session that has the run's work, or stores how the run has stopped or ended. */
  function follow(agent: Agent, run: AwayRun, next: Next): void {
    const { session } = agent
    switch (next.kind) {
      case 'nudge':
        return nudge(agent, run, next.reason)
      case 'check':
        return check(agent, run)
      case 'resume-goal':
        void run.note(session.id, { kind: 'nudge', reason: 'goal' })
        return resumeGoal(agent)
      case 'wait':
        return next.on === 'job' ? waitForJob(agent, run) : undefined
      case 'hold':
        return stopRun(context, run, session.id, { cause: 'limit' })
      case 'finished':
        return finishRun(context, run, session)
      case 'stop': {
        if (!next.away) return
        agent.holdGoal()
        stopRun(context, run, session.id, { cause: next.away, failure: host.run.turnsOf(session).latest.end?.failure })
        // A headless run keeps its stop, by which it exits with 1.
        if (next.away === 'clock' && !host.headless.isRunning()) void endRun(context, run, session, 'clock')
        return
      }
      default:
    }
  }

  /** The end of a job wakes the session that began it. If the work has moved on, its agent may be waiting for that. */
  function tellLead(run: AwayRun): void {
    const agent = host.agentOf({ id: currentOf(run.record.sessionId, host.run.links) })
    if (agent && logOf(agent.session).knowsEarlierJob && !hasEarlierJob(context, agent.session))
      idle.decide(agent, 'work-ended')
  }

  /** The person's Go on takes a stop back, as their message would. */
  function goOn(session: Session): void {
    const run = runs.of(session)
    if (run?.isOutOfTime) void endRun(context, run, session, 'clock')
    else void run?.change({ stop: undefined, resumes: 0, isUnanswered: false })
  }

  const participant: Participant = {
    facts(agent, known) {
      if (known.moment === 'person-resumed') goOn(agent.session)
      const run = known.isDelegate ? undefined : runs.of(agent.session)
      if (!run) return {}
      // A turn for old news would begin the run, and finish it before the person has given the task.
      if (!run.record.hasBegun) return { hasKeptInput: false }
      if (!runs.ledBy(agent.session)) return { isAway: true }
      if (run.record.stop?.cause === 'limit' && !known.isHeld) void run.change({ stop: undefined })
      return { isAway: true, mustFinish: true, away: factsOf(context, agent, run, known) }
    },
    observe(agent, next, { isAway, away }) {
      const run = isAway ? runs.of(agent.session) : undefined
      if (run?.isResuming && next.kind === 'wait' && next.on === 'successor')
        void runs.work.add(decideAfterRestart(context, run))
      else if (run && away) follow(agent, run, next)
      else if (run?.isDriven) tellLead(run)
    },
    stop({ session }) {
      const run = runs.of(session)
      if (run) stopRun(context, run, session.id, { cause: 'person' })
    },
    pending: () => runs.work.done(),
  }

  idle.join(host, participant)
  host.onInput((session) => underWay.has(session), interrupt)
  // The next load of the bundle can hold the agent only once this one has let it go.
  host.onUnload(async () => checks.done())
  return interrupt
}
