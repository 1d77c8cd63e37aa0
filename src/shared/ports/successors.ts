/** Starting the agent that takes over from another. */
import type { Todo } from '../log/content.ts'
import type { SessionLink } from '../wire.ts'
import type { Agent } from './agent.ts'
import type { ModelFailure } from './model.ts'
import type { Notice } from './session.ts'

export type SuccessorKind =
  | { target: 'session' }
  | { target: 'subagent'; provider: string; delivery: 'parent' | 'caller' }

/** dsh cuts a title to this many bytes of UTF-8. */
export const MAX_TITLE_BYTES = 80

export interface SuccessorOrder {
  id: string
  title: string
  /** Set as the successor's own list in its first step. */
  todos: readonly Todo[]
}

/** What a successor will be like, for its brief to say. */
export interface Outlook {
  takesReminders: boolean
  /** False for a subagent that runs in another program, which has none of our tools. */
  canRecall: boolean
}

/** Something that the source has and the successor cannot have, and what it gets instead. */
export interface Substitute {
  wanted: string
  used: string
}

export interface Substitutes {
  model: Substitute | undefined
  directory: Substitute | undefined
}

/** A successor that exists, or is ready to, and has not been given its brief. */
export interface Prepared {
  /** The id that was asked for, unless the host chose another. */
  readonly id: string
  /** Gives it the brief, unless `signal` aborts first. */
  start(brief: Notice, signal: AbortSignal): Promise<Started>
}

export interface Ending {
  /** The successor's last text. It is empty if it wrote none. */
  answer: string
  /** Why its last turn did not complete. */
  failure: string | undefined
}

export interface Started {
  link: SessionLink
  /** Resolves once it has nothing left to do, which includes a goal's rounds and a handoff of its own. Never rejects. */
  ending(this: void): Promise<Ending>
  /** Never rejects. */
  firstTurnEnded: Promise<void>
}

/** A brief that is about to be sent. */
export interface ExpectedBrief {
  sourceId: string
  successorId: string
  text: string
  /**
   * Called when the request with the brief overflows. It resolves with true to have the request sent again, once `replace`
   * has succeeded. `replace` changes nothing, and returns false, if the turn has been stopped meanwhile.
   */
  shorten(this: void, overflow: ModelFailure, replace: (shorter: Notice) => boolean): Promise<boolean>
}

export interface FirstRequestWatch {
  /** Resolves at the model's first reply, or with the failure that ended the turn before one. It never rejects. */
  ended: Promise<ModelFailure | undefined>
  /** Resolves `ended`, if nothing has. */
  stop(this: void): void
}

export interface Successors {
  /** Whether the host keeps top-level sessions running by itself, as the web and desktop profiles do. */
  hostsSessions(): boolean
  /** Whether another program drives the sessions, as in the SDK and ACP profiles. It would not know of a successor. */
  callerOwnsSessions(): boolean
  /** Whether a successor of this kind gets the id that we choose. */
  takesId(kind: SuccessorKind): boolean
  outlook(kind: SuccessorKind): Outlook
  /**
   * Rejects when this kind of successor cannot be started, and creates nothing. If the source's working directory is
   * gone, the source returns to the one that it began in, as it would at its next step.
   */
  check(source: Agent, kind: SuccessorKind): Promise<Substitutes>
  /** The window of the model that a successor would get, if that is not the model of the last request. */
  pickedWindow(source: Agent, kind: SuccessorKind): Promise<number | undefined>
  prepare(source: Agent, kind: SuccessorKind, order: SuccessorOrder): Promise<Prepared>
  watchFirstRequest(brief: ExpectedBrief): FirstRequestWatch
  /** Safe to repeat. It rejects if any reminder stayed behind. */
  moveReminders(fromId: string, toId: string): Promise<void>
  /** Takes a session that never got its brief out of the person's sight. Its id can be used again. */
  withdraw(id: string): Promise<void>
}
