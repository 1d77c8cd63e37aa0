/** A session, and the two things that features exchange with one: its events and their own messages. */
import type { PacerEvent } from '../log/events.ts'
import type { Answer, Attachment } from '../log/content.ts'

/** One object for as long as dsh keeps the session loaded, so it can key a WeakMap. */
export interface Session {
  readonly id: string
  readonly isSubagent: boolean
  /** The session that started it, if it is a subagent. */
  readonly parentId: string | undefined
  /** The session whose log this one began with, and when it was copied. */
  readonly forkOf: { sessionId: string; time: number } | undefined
  /** The directory in which the session was created. */
  readonly directory: string | undefined
  /** The events from the start, with no pause. It is for a reader that stops early. */
  readEvents(): Iterable<PacerEvent>
  /** Visits the events from position `from` in the log, each with its position, and lets dsh run every few milliseconds. */
  visitEvents(visit: (event: PacerEvent, index: number) => void, from: number, signal?: AbortSignal): Promise<void>
  /**
   * Every text in the log from a position on, also those that make no event. The person's answers, and their replies
   * of one word, come a second time with their questions. `end` is where the next read starts.
   */
  textsFrom(position: number, signal?: AbortSignal): Promise<{ texts: Iterable<string | Answer>; end: number }>
}

export interface Fold {
  /** `live` is false while the session's past is read. */
  apply(event: PacerEvent, live: boolean): void
}

export interface FoldOf<F> {
  (session: Session): F
  /** Reads the session's past with pauses. Await it first for a session that may have no agent, such as a stored one. */
  catchUp(this: void, session: Session): Promise<void>
}

/** A message for the model. `summary` is the line that people see on its collapsed row. */
export interface Notice {
  summary: string
  text: string
  /** They follow the text. For a model that takes no images, dsh puts a line in each one's place. */
  attachments?: readonly Attachment[]
}

export interface SessionListPorts {
  isArchived(id: string): boolean
  /** The folder that holds a loaded session's log. Undefined until the log is on disk, and in a store with no folders. */
  logFolderOf(this: void, id: string): string | undefined
  /** Whether that folder is gone from a store that still has others. It throws if the disk cannot say. */
  isLogFolderGone(folder: string): boolean
  /**
   * The title is null until the session has one. A subagent's is the label by which dsh lists it, and for a stored one
   * the caller has to say `isSubagent`. `unreadable`: dsh refuses its log. It resumes nothing.
   */
  titleOf(id: string, isSubagent?: boolean): Promise<{ title: string | null } | 'missing' | 'unreadable'>
}
