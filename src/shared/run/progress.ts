/** Judges from a session's log alone whether its agent is getting anywhere. */
import type { Call, EventOf, PacerEvent } from '../log/events.ts'
import { messagedAgent, onlyReadsGoal, shellOf } from '../log/tools.ts'
import { asText, parseObject } from '../json.ts'
import type { Fold } from '../ports/session.ts'
import { TOOL_PREFIX } from '../wire.ts'

/** A result counts as seen before if one of this many calls gave it, which keeps the cost of a step constant. */
const REMEMBERED_CALLS = 64

type Result = EventOf<'result'>

/** Equal for two calls that ask for the same thing. A command's description and timeout do not count. */
export function requestOf({ name, args }: Call): string {
  if (!shellOf(name)) return `${name}\n${typeof args === 'string' ? args : JSON.stringify(args)}`
  const { command, workdir } = parseObject(args)
  return `${name}\n${asText(workdir)}\n${asText(command)}`
}

/** Reading the clock or the goal is no work, though its answer is new each time. */
export const isBookkeeping = (tool: string): boolean => tool.startsWith(TOOL_PREFIX) || onlyReadsGoal(tool)

function hasSucceeded(result: Result): boolean {
  const ended = result.ending()
  return ended === 'ok' || ended === 'dismissed' || ended === 'moved-to-background' || ended === 'started-in-background'
}

/** The results of the latest calls. It only holds them, and reads them when it is asked. */
export class RecentCalls {
  readonly #results: Result[] = []

  add(result: Result): void {
    if (this.#results.push(result) > REMEMBERED_CALLS) this.#results.shift()
  }

  /** A call makes progress if it succeeds, unless a recent call asked for the same thing and got the same result. */
  isProgress(result: Result): boolean {
    const { call } = result
    if (!call || !hasSucceeded(result)) return false
    const output = result.output()
    let request: string | undefined
    const isSame = (seen: Result): boolean =>
      seen.call?.name === call.name &&
      seen.output() === output &&
      requestOf(seen.call) === (request ??= requestOf(call))
    return !this.#results.some(isSame)
  }
}

/**
 * Give it one session's events in order. The counts cover the turns that have ended, back to the last one with progress
 * or the person's last message. A turn in which no call fails and that ends while a job or a subagent runs is waiting:
 * it leaves the counts as they are.
 */
export class Progress implements Fold {
  turnsWithoutProgress = 0
  /** How many of those turns were rounds of a goal. */
  roundsWithoutProgress = 0
  /** How many turns have made progress in all, the running one included. */
  turnsWithProgress = 0

  readonly #background = new Set<string>()
  readonly #subagents = new Set<string>()
  #recent = new RecentCalls()
  #turn = { isGoalRound: false, madeProgress: false, hadFailure: false }

  /** Whether the log shows a job or a subagent that has begun and not ended. */
  get hasBackgroundWork(): boolean {
    return this.#background.size > 0
  }

  /** Counts background work that the log has no events for, until it is said to have ended or dsh restarts. */
  noteBackground(id: string, isRunning: boolean): void {
    this.#background[isRunning ? 'add' : 'delete'](id)
  }

  apply(event: PacerEvent): void {
    switch (event.kind) {
      case 'turn-start':
        this.#turn = { isGoalRound: false, madeProgress: false, hadFailure: false }
        return
      case 'goal-round':
        this.#turn.isGoalRound = true
        return
      case 'input':
        if (!event.fromPerson) return
        this.#recent = new RecentCalls()
        return this.#startAfresh()
      case 'result':
        return this.#judge(event)
      case 'turn-end':
        return this.#endTurn()
      default:
        return this.#followBackground(event)
    }
  }

  #followBackground(event: PacerEvent): void {
    if (event.kind === 'subagent-start') this.#subagents.add(event.id)
    if (event.kind === 'job-start' || (event.kind === 'subagent-start' && event.inBackground))
      this.#background.add(event.id)
    else if (event.kind === 'job-end' || event.kind === 'background-news') this.#background.delete(event.id)
    // Nothing logs the end of what died with dsh.
    else if (event.kind === 'agent-resumed') this.#background.clear()
  }

  #judge(result: Result): void {
    const { call, failed } = result
    // A script is judged by the calls in it.
    if (!call || call.hasChildren || isBookkeeping(call.name)) return
    const wokenId = failed ? undefined : messagedAgent(call.name, call.args)
    if (wokenId && this.#subagents.has(wokenId)) this.#background.add(wokenId)
    const turn = this.#turn
    if (!turn.madeProgress && this.#recent.isProgress(result)) {
      turn.madeProgress = true
      this.turnsWithProgress++
    }
    if (!turn.madeProgress) turn.hadFailure ||= !hasSucceeded(result)
    this.#recent.add(result)
  }

  #endTurn(): void {
    const { isGoalRound, madeProgress, hadFailure } = this.#turn
    if (madeProgress) return this.#startAfresh()
    if (this.hasBackgroundWork && !hadFailure) return
    this.turnsWithoutProgress++
    if (isGoalRound) this.roundsWithoutProgress++
  }

  #startAfresh(): void {
    this.turnsWithoutProgress = this.roundsWithoutProgress = 0
  }
}
