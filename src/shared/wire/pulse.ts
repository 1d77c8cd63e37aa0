/** The projection's view. It says when to fetch again, and what the session is waiting for. */
export interface Pulse {
  /** Changes when a turn starts or ends, and when `/time` or `/handoff` starts or ends. */
  revision: number
  running: boolean
  /** The oldest open approval or question; `since` is epoch ms on the server's clock. */
  wait: { kind: 'approval' | 'question'; tool: string; since: number } | null
}
