/** Where time went over several sessions: a handoff chain, today or the last seven days. */
import type { InSession, SessionLink } from './common.ts'
import type { Spend } from './spend.ts'
import type { Buckets, Finding, TimeSummary } from './time-summary.ts'

/** `week` is today and the six days before it, by the calendar of the machine that runs dsh. */
export type WorkScope = 'chain' | 'today' | 'week'

/** One row of a table. Subagents run beside their parent, so their time and tokens are in `subagents` alone. */
export interface WorkShare extends Buckets {
  turns: number
  tokens: number
  subagents: { count: number; ms: number; tokens: number }
  /** With the subagents and the summary calls. A request belongs to the day on which it was answered. */
  spend: Spend
}

export interface DayShare extends WorkShare {
  /** Such as `2026-01-31`. A turn belongs to the day on which it ended, and a running one to today. */
  day: string
}

export interface WorkspaceShare extends WorkShare {
  /** Null for sessions that have no folder. */
  path: string | null
  sessions: number
}

export interface SessionShare extends WorkShare, SessionLink {
  /** Its title, or else the start of its first prompt: on one line and with secrets redacted. It can be empty. */
  title: string
  workspace: string | null
}

/** The approvals of one command or tool that a person answered. */
export interface ApprovalCost {
  label: string
  count: number
  ms: number
}

export interface SkippedLog {
  sessionId: string
  /** `missing`: a session of the chain has no log any more. `unreadable`: the log is damaged, or dsh refuses it. */
  reason: 'missing' | 'unreadable'
}

/** Running turns count up to now. A turn that a fork inherited counts once. */
export interface WorkSummary {
  scope: WorkScope
  /** All of `sessions` added up. `between` is zero outside a chain, since sessions are idle at the same time. */
  summary: TimeSummary
  spend: Spend
  /** Ranked. Each turn that one names is in a session of `sessions`. */
  findings: Finding[]
  /** Oldest first. A week has all its seven days, and a chain the days with work. */
  days: DayShare[]
  /** Most time first. */
  workspaces: WorkspaceShare[]
  /** A chain has all its readable sessions, in order. Other scopes have those with work, most time first. */
  sessions: SessionShare[]
  /** Most time first. */
  approvals: ApprovalCost[]
  /** How many of the turns have not ended yet. */
  runningTurns: number
  skipped: SkippedLog[]
}

/** Counted in logs. `total` is 0 until the sessions have been listed. */
export interface WorkProgress {
  read: number
  total: number
}

export interface WorkEndpoints {
  /** Answers when every log has been read, or refuses with `cancelled`. What has been read is kept for the next time. */
  work: [InSession & { scope: WorkScope }, WorkSummary]
  /** Of the read that this session's tab or command began. Null when none is running. It is cheap enough to poll. */
  'work-progress': [InSession, WorkProgress | null]
  /** Stops the reads that this session began. It is safe to repeat. */
  'work-cancel': [InSession, null]
  /** The session and its subagents as Chrome trace JSON, to be saved as it is. */
  trace: [InSession, object]
}
