/** What is kept of a run that the person has left alone. Secrets have been removed from every text. */
import type { BudgetLine, BudgetUse, Limits } from './budget.ts'
import type { Bilingual, InSession } from './common.ts'

export type AwayStopCause =
  /** The person pressed Stop, archived the session, or paused the goal. */
  | 'person'
  | 'archived'
  | 'goal-paused'
  /** The goal is blocked, or has no rounds left. */
  | 'goal'
  /** Waiting cannot cure it. */
  | 'error'
  /** Two nudges in a row were answered with no call, or a plan waits for approval. */
  | 'needs-person'
  | 'no-progress'
  | 'limit'
  | 'clock'
  /** It was resumed three times with no progress between. */
  | 'restarts'
  /** A handoff waits for the person. */
  | 'handoff'
  /** `--until` cannot be started. */
  | 'check'

/** A model request that failed. `code` is dsh's, such as `SERVER` or `QUOTA`, and `message` is the provider's. */
export interface RequestFailure {
  code: string
  message: string
}

export interface CheckResult {
  at: number
  outcome: 'passed' | 'failed' | 'timed-out' | 'not-started'
  exitCode?: number | undefined
  /** The end of its output, or why it did not start. */
  output: string
}

export type NudgeReason = 'todos' | 'check' | 'job' | 'output-cap' | 'goal' | 'cut-off'

interface Withdrawal {
  what: 'approval' | 'question' | 'plan'
  tool: string
  /** The session's log has the call, with the whole command, question or plan. */
  callId?: string | undefined
  waitMs: number
  /** How many notices of withdrawals that log had. This one's is owed until it has more. */
  noticesBefore: number
}

export type AwayHappening =
  | ({ kind: 'outage'; turn: number } & RequestFailure)
  | { kind: 'restart' }
  | { kind: 'nudge'; reason: NudgeReason }
  | ({ kind: 'withdrawn' } & Withdrawal)
  /** What the agent decided in the person's place, in its own words. */
  | { kind: 'choice'; text: string }
  | { kind: 'stop'; cause: AwayStopCause }

/** Repeats in a row are one entry, which happened `count` times from `at` to `lastAt`. */
export type AwayEntry = AwayHappening & InSession & { at: number; lastAt: number; count: number }

export interface AwayRecord {
  /** The session in which it was switched on. It covers that session's successors, and their subagents. */
  sessionId: string
  since: number
  /** As they were set. The run's budget has the limits that hold now, and their use. */
  limits: Limits
  /** The budget that the session had before, which it gets back at the end. Its `used` is what the run's limits do not count. */
  budgetBefore?: BudgetUse | undefined
  /** Its limits and their use, if they were lifted when it ended. */
  budgetAtEnd?: BudgetUse | undefined
  /** An agent that was idle when the person left is not driven before its next turn. */
  hasBegun?: boolean | undefined
  /** Something was withdrawn, and the person has shown no sign since. */
  isUnanswered?: boolean | undefined
  /** When its clock time is up. */
  deadline: number
  /** `command` is for showing only. */
  until?: { command: string; last?: CheckResult | undefined } | undefined
  /** It is in force until it has ended. */
  ended?: { at: number; by: 'person' | 'finished' | 'clock' } | undefined
  /** Why nothing goes on. The person's next message clears it, since a stop does not end being away. */
  stop?: { at: number; cause: AwayStopCause; detail?: string | undefined } | undefined
  /** The wait for the provider that is under way. */
  wait?: (RequestFailure & { since: number; nextTryAt: number }) | undefined
  /** When each notification about a wait was last sent, by its event. */
  toldAt?: Record<string, number> | undefined
  /** How often it has been resumed after a restart since it last made progress. */
  resumes: number
  /** Oldest first. `dropped` older entries have made room, those that ask nothing of the person first. */
  timeline: AwayEntry[]
  dropped: number
}

export interface AwayView {
  /** Null unless the run is away. */
  record: Omit<AwayRecord, 'timeline'> | null
  budget: BudgetLine[]
  /** Our words for the cause of `record.stop`. */
  stopCause?: Bilingual | undefined
  /** For Chat: how often a request of this session's turn was waited out. They stay when the run has ended. */
  retries: { turn: number; count: number; cause: string }[]
  /** What `/away` answers. */
  lines: Bilingual[]
  /** What would spoil the night. They are given also before the run is away. */
  warnings: Bilingual[]
}

export interface AwayEndpoints {
  away: [InSession, AwayView]
  /** `limits` is as it is typed after `/away`. With `until`, the answer waits for a trial of that command. */
  'away-start': [InSession & { limits?: string; until?: string }, AwayView]
  'away-off': [InSession, AwayView]
}
