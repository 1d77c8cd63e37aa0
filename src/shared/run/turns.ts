/** Where one session's log stands: its latest turn, what that waits for, and the work that it has left. */
import type { Todo } from '../log/content.ts'
import type { Call, EventOf, PacerEvent } from '../log/events.ts'
import { OpenWaits } from '../log/open-waits.ts'
import type { Agent, Goal } from '../ports/agent.ts'
import type { Fold } from '../ports/session.ts'
import { readSummary } from '../wire/notices.ts'

export interface TurnState {
  /** Undefined before the session's first turn. */
  startedAt?: number
  /** Undefined during the turn. */
  end?: EventOf<'turn-end'>
  /** When the agent last began a request or a call, or ended one. */
  activeAt: number
  /** The turn's own list, since dsh empties it as a turn starts. */
  todos?: EventOf<'todos'>
  /** We asked for the turn's end, for a handoff, and the agent has not since marked every todo completed. */
  wasAskedToEnd?: boolean
}

export interface WorkLeft {
  /** How many of the last turn's todos are not completed. */
  openTodos: number
  goal: Goal | undefined
  hasRunningJob: boolean
  hasRunningChild: boolean
}

/** It holds events and reads their texts only when asked, so it costs a step next to nothing. */
export class Turns implements Fold {
  /** When the first turn began that the session did not take over as a fork. */
  firstStartedAt: number | undefined
  latest: TurnState = { activeAt: 0 }
  /** The same, except that a turn does not count which `/away` kept from its first step. */
  counted = this.latest
  readonly waits = new OpenWaits()
  /** Oldest first. */
  readonly openCalls = new Set<Call>()
  /** When the model last replied or the person last wrote, or else `firstStartedAt`. */
  heardAt = 0
  /** Whether the model was last told that the person is away. `compacted` is a yes that it may have lost. */
  toldAway: boolean | 'compacted' = false

  #goal: EventOf<'goal'>['goal']
  #todos: { list: EventOf<'todos'>; hasPersonWritten: boolean } | undefined
  /** The turn that counted before the latest one, until that has had a step. */
  #before: TurnState | undefined

  /** Undefined between turns. */
  get runningSince(): number | undefined {
    return this.latest.end ? undefined : this.latest.startedAt
  }

  /** A session that has no agent runs nothing, and its goal starts no rounds. */
  workLeft(agent: Agent | undefined): WorkLeft {
    return {
      openTodos: this.counted.todos?.open ?? 0,
      goal: agent ? agent.goal() : this.#goal && { ...this.#goal, armed: false, roundsLeft: 0 },
      hasRunningJob: agent?.hasRunningJob() ?? false,
      hasRunningChild: agent?.hasRunningChild() ?? false,
    }
  }

  /**
   * The last list of whichever turn, unless it is from before `since` and the person has written in a later turn. By a
   * turn's own list, a nudge that is answered with words alone would look like finished work.
   */
  todosSince(since: number): Todo[] {
    const last = this.#todos
    return last && (last.list.time >= since || !last.hasPersonWritten) ? last.list.todos() : []
  }

  apply(event: PacerEvent): void {
    const turn = this.latest
    this.waits.apply(event)
    switch (event.kind) {
      case 'turn-start':
        if (!event.inherited && this.firstStartedAt === undefined) this.firstStartedAt = this.heardAt = event.time
        this.#before = this.toldAway ? this.counted : undefined
        this.latest = this.counted = { startedAt: event.time, activeAt: event.time }
        return this.openCalls.clear()
      case 'turn-end':
        turn.end = event
        turn.activeAt = event.time
        if (event.reason === 'blocked') this.counted = this.#before ?? turn
        return this.openCalls.clear()
      case 'step-start':
        this.#before = undefined
        turn.activeAt = event.time
        return
      case 'call':
        turn.activeAt = event.time
        return void this.openCalls.add(event)
      case 'result':
        turn.activeAt = event.time
        return void (event.call && this.openCalls.delete(event.call))
      case 'usage':
        if (event.source === 'reply') this.heardAt = event.time
        return
      case 'input':
        if (!event.fromPerson) return
        this.heardAt = event.time
        if (this.#todos && !turn.todos) this.#todos.hasPersonWritten = true
        return
      case 'todos':
        turn.todos = event
        turn.wasAskedToEnd &&= event.open > 0
        this.#todos = { list: event, hasPersonWritten: false }
        return
      case 'goal':
        this.#goal = event.goal
        return
      case 'compaction-end':
        if (!event.failed) this.toldAway &&= 'compacted'
        return
      case 'notice': {
        const kind = readSummary(event.summary)?.kind
        if (kind === 'wrapUp') turn.wasAskedToEnd = true
        if (kind === 'away' || kind === 'awayOver') this.toldAway = kind === 'away'
        return
      }
      default:
    }
  }
}
