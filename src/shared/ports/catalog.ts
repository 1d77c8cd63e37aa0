/** All of the profile's sessions, for the reports that cover more than one. */
import type { BudgetUse, SessionLink } from '../wire.ts'
import type { BilledCall } from './model.ts'
import type { Session } from './session.ts'
import type { Workspace } from './workspace.ts'

/** What is known of a session without reading its log. */
export interface ListedSession {
  id: string
  workspace: string | null
  /** The session that started it, if it is a subagent. */
  parentId: string | undefined
  /** The session whose log it began with, if it is a fork. */
  sourceId: string | undefined
  /** It changes whenever the stored log does. Undefined for a session that dsh has loaded. */
  revision: string | undefined
  /** No event of its log is later than this. Infinity when that is not known. */
  changedAt: number
}

/** By id. */
export type Listed = ReadonlyMap<string, ListedSession>

export interface CatalogPorts {
  /** Every live and stored session whose header dsh can read. */
  listSessions(signal?: AbortSignal): Promise<Listed>
  /** A session of that list, without resuming it. It rejects if dsh cannot read the log. */
  readListed(id: string): Promise<Session>
  /**
   * The title is unredacted. It is empty when there is none, or when dsh has only cut it from the first prompt.
   * Ask after a stored log has been read through or searched for secrets, or this walks all of it with no pause.
   */
  captionOf(session: Session): { title: string; link: SessionLink }
  /** For a stored session too, whose workspace does not know its `directory`. */
  workspaceOf(session: Session): Workspace
}

/** The links that handoffs have made between sessions. Each reads a small file, and none throws. */
export interface HandoffLinks {
  predecessorOf(sessionId: string): string | undefined
  /** What a successor took over, and from whom. Its `budget` is undefined if its predecessor had none. */
  handoverTo(sessionId: string): { link: SessionLink; budget: BudgetUse | undefined } | undefined
  /** Oldest first. */
  successorsOf(sessionId: string): string[]
  /** The calls that wrote the session's summaries, which are in no log. */
  summaryCallsOf(sessionId: string): readonly BilledCall[]
}
