/** A run's state, its cause and what to do next. It is pure, and the command, the page and a headless run all use it. */
import type { EventOf } from '../shared/log/events.ts'
import { shellOf } from '../shared/log/tools.ts'
import { asText, parseObject } from '../shared/json.ts'
import { type IdleFacts, whatNext } from '../shared/run/idle/next.ts'
import type { Turns, WorkLeft } from '../shared/run/turns.ts'
import type { AwayRecord, AwayStopCause, RunStatus } from '../shared/wire.ts'
import { TEXT } from './text/index.ts'

export type Cause = keyof typeof TEXT.en.causes

/** What is known of the session that has a run's work. */
export interface Situation extends Pick<IdleFacts, 'isHeld'> {
  turns: Turns
  work: WorkLeft
  /** Only a session that this dsh has loaded can be seen to work. */
  log: 'loaded' | 'stored' | 'missing'
  /** `between-turns` is work of ours that holds the agent. */
  activity: 'turn' | 'between-turns' | 'none'
  activeAt: number
  isStranded: boolean
  /** dsh is exiting, so nothing goes on. */
  isExiting: boolean
  /** The record, if it covers the latest turn. */
  away: AwayRecord | undefined
}

const NEEDS_YOU = new Set<Cause>(['approval', 'question', 'todos', 'goal-blocked', 'handoff-offered', 'needs-person'])
const WORKING = new Set<Cause>(['model', 'call', 'outage', 'between-turns', 'next-turn', 'subagent', 'job'])

/** The other stops of `/away` can be read from the log, which tells them more exactly. */
const AWAY_STOPS: Partial<Record<AwayStopCause, Cause>> = {
  person: 'person',
  archived: 'archived',
  'needs-person': 'needs-person',
  'no-progress': 'no-progress',
  limit: 'limit',
  clock: 'clock',
  restarts: 'restarts',
  handoff: 'handoff-offered',
  check: 'check',
}

/** With these, `whatNext` describes the agent and asks for no action. */
const AT_REST = {
  moment: 'reloaded',
  isSettled: true,
  wasCancelled: false,
  isDelegate: false,
  // A message that starts a turn does so at once, so one that is still queued waits for the next.
  hasInput: false,
  hasKeptInput: false,
} as const

type Found = [cause: Cause, detail?: string | undefined, since?: number]

const failureText = ({ code, message }: { code: string; message: string }): string =>
  [code, message].filter(Boolean).join(': ')

function inTurn({ turns, away }: Situation): Found {
  const [wait] = turns.waits.all.values()
  const call = [...turns.openCalls].find(({ hasChildren }) => !hasChildren)
  if (wait) return [wait.kind, wait.tool, wait.since]
  if (away?.wait) return ['outage', failureText(away.wait), away.wait.since]
  if (!call) return ['model']
  return ['call', (shellOf(call.name) && asText(parseObject(call.args).command)) || call.name, call.time]
}

function goalCause({ goal }: WorkLeft): Found {
  if (goal?.phase === 'paused') return ['goal-paused', goal.objective]
  return [goal?.phase === 'blocked' ? 'goal-blocked' : 'goal-idle', goal?.objective]
}

/** To `whatNext`, `aborted` means the person's Stop. */
function endingOf(end: EventOf<'turn-end'> | undefined): string {
  if (!end || end.atShutdown) return 'interrupted'
  return end.cancelledBy && end.cancelledBy !== 'user' ? `${end.reason}: ${end.cancelledBy}` : end.reason
}

/** Where `/away` has stopped or finished the run, a job that is left over does not make it a working one. */
function factsOf({ work, away, isStranded, isHeld }: Situation, ending: string): IdleFacts {
  const isFinished = away?.ended?.by === 'finished'
  const hasRunningJob = work.hasRunningJob && !isFinished && !away?.stop
  return { ...AT_REST, ...work, ending, isStranded, hasRunningJob, isHeld: isHeld && !isFinished }
}

function afterTurn(now: Situation): Found {
  const { work, away, log } = now
  const { end } = now.turns.counted
  const ending = endingOf(end)
  const next = whatNext(factsOf(now, ending))
  const stop = away?.stop && AWAY_STOPS[away.stop.cause]
  if (stop) return [stop, away.stop?.detail, away.stop?.at ?? 0]
  if (next.kind === 'wait') return [work.hasRunningChild ? 'subagent' : next.on === 'job' ? 'job' : 'next-turn']
  if (next.kind === 'hold') return ['limit']
  if (next.kind === 'finished') {
    if (!away?.until) return ['completed']
    const { command, last } = away.until
    // A check that passed before the turn ended says nothing of what the turn did.
    if (!last || last.at < now.activeAt) return ['completed']
    return [last.outcome === 'passed' ? 'confirmed' : 'check-failed', command]
  }
  if (next.kind !== 'stop') return ['between-turns']
  if (next.cause === 'error') return ['error', end?.failure && failureText(end.failure)]
  if (next.cause === 'goal') return goalCause(work)
  if (next.cause !== 'cut-off') return [next.cause as Cause]
  if (ending !== 'interrupted') return ['ended-early', ending]
  return [log === 'stored' && !end?.atShutdown ? 'no-end' : 'cut-off']
}

function causeOf(now: Situation): Found {
  if (now.log === 'missing') return ['log-missing']
  if (now.isExiting) {
    const found = afterTurn(now)
    return WORKING.has(found[0]) ? ['exited'] : found
  }
  if (now.activity === 'turn') return inTurn(now)
  return now.activity === 'between-turns' ? ['between-turns'] : afterTurn(now)
}

function stateOf(cause: Cause): RunStatus['state'] {
  if (cause === 'completed' || cause === 'confirmed') return 'finished'
  return WORKING.has(cause) ? 'working' : NEEDS_YOU.has(cause) ? 'needs-you' : 'stopped'
}

/** Its `detail` is whole, and may hold secrets. */
export function statusOf(now: Situation): RunStatus & { cause: Cause } {
  const [cause, detail = '', since = now.activeAt] = causeOf(now)
  const [reason, next] = [TEXT.both((t) => t.causes[cause][0]), TEXT.both((t) => t.causes[cause][1])]
  return { state: stateOf(cause), cause, reason, detail, next, since }
}

/** Whether the run waits for the person, who did not bring that about. */
export const callsPerson = ({ state, cause }: RunStatus): boolean =>
  (state === 'needs-you' || state === 'stopped') && cause !== 'person' && cause !== 'goal-paused'
