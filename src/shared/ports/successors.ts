/** Starting the agent that takes over from another. */
import type { SessionLink } from '../wire.ts'
import type { Agent } from './agent.ts'
import type { Notice } from './session.ts'

export type SuccessorKind =
  | { target: 'session' }
  | { target: 'subagent'; provider: string; delivery: 'parent' | 'caller' }

/** A successor that exists, or is ready to, and has not been given its brief. */
export interface Prepared {
  /** The id that was asked for, unless the host chose another. */
  readonly id: string
  /** Gives it the brief, unless `signal` aborts first. */
  start(brief: Notice, signal: AbortSignal): Promise<Started>
}

export interface Started {
  link: SessionLink
  /** Never rejects. */
  firstTurnEnded: Promise<void>
}

export interface Successors {
  /** Whether the host keeps top-level sessions running by itself, as the web and desktop profiles do. */
  hostsSessions(): boolean
  /** Whether a successor of this kind gets the id that we choose. */
  takesId(kind: SuccessorKind): boolean
  /** Throws when this kind of successor cannot be started. */
  check(kind: SuccessorKind): void
  /** The window of the model that a successor would get, if the person has picked it since the last request. */
  pickedWindow(source: Agent): Promise<number | undefined>
  prepare(source: Agent, kind: SuccessorKind, id: string, label: string): Promise<Prepared>
  /** Takes a session that never got its brief out of the person's sight. Its id can be used again. */
  withdraw(id: string): Promise<void>
}
