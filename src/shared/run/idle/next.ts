/** What an idle agent does next. It is pure: `IdleOwner` gathers the facts and acts. */
import type { Goal } from '../../ports/agent.ts'
import type { AwayStopCause, CheckResult, NudgeReason } from '../../wire.ts'
import type { WorkLeft } from '../turns.ts'

/** Why the agent is looked at. `work-ended` follows work that held it, and `person-resumed` the Go on button. */
export type Moment = 'turn-ended' | 'work-ended' | 'budget-set' | 'reloaded' | 'person-resumed'

/** What the run model knows by itself. */
export interface RunFacts extends WorkLeft {
  moment: Moment
  /** dsh's reason for the end of the last turn, such as `completed`, `error`, `max-tokens`, `aborted` or `blocked`. */
  ending: string | undefined
  /**
   * Nothing is owed for the last turn: it has led to a stop already, or it ended before dsh was started. So a case that
   * wakes the agent must not apply.
   */
  isSettled: boolean
  /** The person has cancelled the work that followed the turn. */
  wasCancelled: boolean
  /** A subagent that works for another agent. One that has taken over from a main session does not. */
  isDelegate: boolean
  /** A message is queued that will start a turn. */
  hasInput: boolean
  /** The budget is used up, and nothing but the person may start a turn. */
  isHeld: boolean
  /** Messages arrived while the run was held, and no turn has had them. */
  hasKeptInput: boolean
}

/** What is known of the agent that has the work of a run that is away. */
export interface AwayFacts {
  /** The run has stopped already, or the person has just stopped it. */
  stop: AwayStopCause | undefined
  /** dsh has cancelled the turn, and the next boot will take the run up. */
  isShuttingDown: boolean
  /** dsh has restarted in the middle of a turn, or of background work. */
  wasCutOff: boolean
  isOutOfTime: boolean
  /** The turn ended on an error that waiting can cure. */
  isCurable: boolean
  isPlanning: boolean
  /** Of the last list that the agent wrote, in whichever turn. */
  openTodos: number
  /** That list or the goal is complete. */
  saysDone: boolean
  /** What `--until` gave after the last turn. Undefined if the run has none. */
  check: CheckResult['outcome'] | 'due' | undefined
  /** Whether the last turn did. */
  madeProgress: boolean
  hasWaitedForJob: boolean
  /** Of the jobs that outlived a handoff. They have `ended` until the agent has been told so. */
  earlierJobs: 'running' | 'ended' | undefined
  /** These count those in a row. An idle nudge was answered with no call, and a slight one with next to no work. */
  idleNudges: number
  slightNudges: number
  turnsWithoutProgress: number
}

/** What subsystems add. One that is switched off adds nothing. */
export interface GivenFacts {
  /** False keeps such messages for the person's next turn, even if a budget is set. */
  hasKeptInput?: boolean
  /** `needs-person` is an offer that only the person can settle. `made` holds for the turn that was handed off. */
  handoff?: 'due' | 'under-way' | 'made' | 'needs-person' | undefined
  /** The turn ended because we asked for that, and no successor has or may have taken its work. */
  isStranded?: boolean
  /** A headless run stays up for a goal's rounds and for background work, and exits 0 only if it has finished. */
  mustFinish?: boolean
  away?: AwayFacts
  /** The run was away when this decision began. away then raises the alert for its ending, and notify raises none. */
  isAway?: boolean
}

export type IdleFacts = RunFacts & GivenFacts

export type StopCause = 'person' | 'handoff-offered' | 'error' | 'output-cap' | 'cut-off' | 'goal' | 'todos'

/** The steps that a subsystem carries out. */
export type Action =
  /** `go-on` follows a handoff that did not happen, and `resume` the person's Go on. */
  | { kind: 'hand-off' | 'go-on' | 'resume' | 'resume-goal' | 'check' }
  | { kind: 'nudge'; reason: Exclude<NudgeReason, 'goal'> | 'restart' | 'job-ended' }

export type Next =
  | Action
  /** Something else will start the next turn, here or in a successor. */
  | { kind: 'wait'; on: 'handoff' | 'successor' | 'input' | 'goal' | 'subagent' | 'job' | 'boot' }
  /** Block the goal until the budget is raised. */
  | { kind: 'hold' }
  /** Start a turn with the messages that were kept. */
  | { kind: 'take-up' }
  /** A run that is away tells its causes apart in `away`. */
  | { kind: 'stop'; cause: StopCause; away?: AwayStopCause }
  | { kind: 'finished' }

export const hasRoundsLeft = (goal: Goal | undefined): boolean => goal?.armed === true && goal.roundsLeft > 0

export const MAX_IDLE_NUDGES = 2
const MAX_SLIGHT_NUDGES = 10
export const MAX_TURNS_WITHOUT_PROGRESS = 3

const stopAway = (away: AwayStopCause): Next => ({ kind: 'stop', cause: away === 'person' ? away : 'cut-off', away })

/** What the work of a run that is away calls for, if no limit is in the way. */
function workAway(now: IdleFacts, away: AwayFacts): Next {
  const { goal, ending } = now
  const isGoalOpen = goal !== undefined && goal.phase !== 'complete'
  if (goal?.phase === 'paused') return stopAway('goal-paused')
  if (isGoalOpen && (goal.phase !== 'active' || goal.roundsLeft <= 0)) return stopAway('goal')
  if (now.handoff === 'due') return { kind: 'hand-off' }
  if (away.wasCutOff) return { kind: 'nudge', reason: 'restart' }
  if (now.hasInput) return { kind: 'wait', on: 'input' }
  if (ending === 'error' && !away.isCurable) return stopAway('error')
  if (now.isStranded) return now.handoff === 'needs-person' ? stopAway('handoff') : { kind: 'go-on' }
  if (ending === 'max-tokens') return { kind: 'nudge', reason: 'output-cap' }
  if (ending !== 'completed' && ending !== undefined && !goal?.armed) return { kind: 'nudge', reason: 'cut-off' }
  if (now.hasRunningChild) return { kind: 'wait', on: 'subagent' }
  if (away.isPlanning) return stopAway('needs-person')
  if (away.earlierJobs === 'ended' && !away.saysDone) return { kind: 'nudge', reason: 'job-ended' }
  const hasRunningJob = now.hasRunningJob || away.earlierJobs === 'running'
  if (hasRunningJob && !away.hasWaitedForJob && !(isGoalOpen && away.madeProgress)) return { kind: 'wait', on: 'job' }
  if (isGoalOpen) return goal.armed ? { kind: 'wait', on: 'goal' } : { kind: 'resume-goal' }
  if (away.openTodos > 0) return { kind: 'nudge', reason: 'todos' }
  if (away.check === 'due') return { kind: 'check' }
  if (away.check === 'not-started') return stopAway('check')
  if (away.check && away.check !== 'passed') return { kind: 'nudge', reason: 'check' }
  return hasRunningJob && !away.check && !away.saysDone ? { kind: 'nudge', reason: 'job' } : { kind: 'finished' }
}

function whileAway(now: IdleFacts, away: AwayFacts): Next {
  // The handoff's own rules hold for a run that has stopped, and the person may have asked for it.
  if (away.stop && now.handoff === 'due') return { kind: 'hand-off' }
  if (away.stop) return away.stop === 'limit' ? { kind: 'hold' } : stopAway(away.stop)
  if (away.isShuttingDown) return { kind: 'wait', on: 'boot' }
  const next = workAway(now, away)
  const isEnding = next.kind === 'finished' || next.kind === 'check'
  // An agent that was told to wrap up ends its turn whether or not the work is done.
  if (now.isHeld && !(isEnding && (away.saysDone || away.check))) return { kind: 'hold' }
  if (isEnding || (next.kind === 'wait' && (next.on === 'input' || next.on === 'subagent'))) return next
  if (away.isOutOfTime) return stopAway('clock')
  if (next.kind === 'stop' || (next.kind === 'wait' && next.on === 'job') || away.wasCutOff) return next
  if (next.kind === 'nudge' && next.reason === 'job-ended') return next
  if (away.idleNudges >= MAX_IDLE_NUDGES) return stopAway('needs-person')
  if (away.turnsWithoutProgress >= MAX_TURNS_WITHOUT_PROGRESS) return stopAway('no-progress')
  if (away.slightNudges >= MAX_SLIGHT_NUDGES) return stopAway('no-progress')
  return next.kind === 'nudge' && now.handoff === 'needs-person' ? stopAway('handoff') : next
}

/** The first case that applies decides. */
export function whatNext(now: IdleFacts): Next {
  if (now.handoff === 'under-way') return { kind: 'wait', on: 'handoff' }
  if (now.moment === 'person-resumed') return { kind: now.isHeld ? 'hold' : 'resume' }
  if (now.handoff === 'made') return { kind: 'wait', on: 'successor' }
  if (now.away) return whileAway(now, now.away)
  if (now.handoff === 'due') return { kind: 'hand-off' }

  if (now.ending === 'aborted' && !now.hasInput) return { kind: 'stop', cause: 'person' }
  if (now.isHeld) return { kind: 'hold' }
  if (now.hasKeptInput && now.moment === 'budget-set') return { kind: 'take-up' }
  if (now.hasInput) return { kind: 'wait', on: 'input' }

  const personDecides = now.wasCancelled || now.handoff === 'needs-person'
  if (now.isStranded && !now.isSettled && !personDecides) return { kind: 'go-on' }
  if (hasRoundsLeft(now.goal)) return { kind: 'wait', on: 'goal' }
  if (now.wasCancelled) return { kind: 'stop', cause: 'person' }
  if (now.isStranded) return { kind: 'stop', cause: 'handoff-offered' }
  if (now.hasRunningChild) return { kind: 'wait', on: 'subagent' }

  // A job may be a server that never ends, so it does not hide a turn that went wrong.
  if (now.ending === 'error') return { kind: 'stop', cause: 'error' }
  if (now.ending === 'max-tokens') return { kind: 'stop', cause: 'output-cap' }
  if (now.ending !== 'completed') return { kind: 'stop', cause: 'cut-off' }
  if (now.hasRunningJob) return { kind: 'wait', on: 'job' }

  if (now.goal && now.goal.phase !== 'complete') return { kind: 'stop', cause: 'goal' }
  if (now.openTodos > 0) return { kind: 'stop', cause: 'todos' }
  return { kind: 'finished' }
}
