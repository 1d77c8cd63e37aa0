/** How runs went, for `/pacer report` and the Runs page. Secrets have been removed from every text. */
import type { Bilingual, InSession, SessionLink } from './common.ts'
import type { Spend } from './spend.ts'

/** The page lists the runs of this many days. */
export const LISTED_DAYS = 7

export interface RunStatus {
  state: 'working' | 'needs-you' | 'stopped' | 'finished'
  /** A fixed name, such as `error` or `approval`. */
  cause: string
  /** Our words for the cause. */
  reason: Bilingual
  /** Words that are not ours, such as the provider's error or the running command. It may be empty. */
  detail: string
  next: Bilingual
  /** Since when the cause holds. */
  since: number
}

export interface RunRow extends RunStatus {
  /** The session at the end of the chain, which stands for the run. */
  sessionId: string
  /** The session that has the work now. Null if its log is gone. */
  link: SessionLink | null
  workspace: string | null
  /** That of the chain's first session. It may be empty. */
  title: string
  /** The chain, oldest first. */
  sessionIds: string[]
  todos: { done: number; total: number }
  workedMs: number
  spend: Spend
  isAway: boolean
  canStop: boolean
  canGoOn: boolean
}

export interface RunList {
  /** Those that need the person or have stopped come first, and then the newest. */
  rows: RunRow[]
  /** How many runs are still to be read. The next request reads on. */
  unread: number
  /** The server's time when it began the list. */
  at: number
}

export interface RunCalls {
  /** The sessions whose runs need the person or have stopped, unless the person stopped them. */
  calls: { sessionId: string; since: number }[]
  /** A handoff or a check is under way, whose end dsh will not push to the browser. */
  isSettling: boolean
}

/** A session whose projection, as the browser has it, has an `unfinishedAt`. */
export interface Unfinished {
  sessionId: string
  since: number
  /** The projection cannot tell whether the run waits for the person, or since when. */
  needsReading?: boolean
}

export interface RunEndpoints {
  runs: [Record<string, never>, RunList]
  /**
   * It reads a log only for a stored session that `needsReading`, and only once.
   * With `awaitsSettling` the answer waits for the end of a handoff or a check that is under way.
   */
  'run-calls': [{ unfinished: Unfinished[]; awaitsSettling?: boolean }, RunCalls]
  /** What `/pacer report` prints below the state. */
  'run-report': [InSession, Bilingual]
  'run-stop': [InSession, null]
  'run-go-on': [InSession, null]
}
