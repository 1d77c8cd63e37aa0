/** An open approval or question. `since` is epoch ms on the server's clock. */
export interface Wait {
  kind: 'approval' | 'question'
  tool: string
  since: number
}

/** A wait that the server vouches for. */
export interface SessionWait extends Wait {
  sessionId: string
}

/** The projection's view. It says when to fetch again, and what the session is waiting for. */
export interface Pulse {
  /** Changes when a turn starts or ends, and when `/time`, `/handoff` or `/away` starts or ends. */
  revision: number
  running: boolean
  /** The oldest open wait. A browser keeps the last view that it got, which may be from before a reload or a crash. */
  wait: Wait | null
  /** When the last turn began or ended, unless the log shows that the run cannot be waiting for the person. */
  unfinishedAt: number | null
  /** The run is away or has a budget, so the log alone does not tell how it ended. */
  isLimited: boolean
}
