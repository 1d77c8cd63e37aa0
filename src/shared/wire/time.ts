/** What the browser is told about where time went. */
import type { BudgetLine } from './budget.ts'
import type { InSession } from './common.ts'
import type { Spend } from './spend.ts'
import type { Buckets, CommandCost, Finding, ModelSplit, TimeSummary, ToolCost } from './time-summary.ts'

/** Enough of a turn to draw its bar. */
export interface TurnBar extends Buckets {
  turn: number
  estimateMs: number | null
  /** Set when the turn triggered a report. */
  overrunMs: number | null
}

export interface TurnView extends TurnBar {
  startedAt: number
  /** dsh's reason for the turn's end (`completed`, `aborted`, `error`, ...), or `running`. */
  reason: string
  /** It lies inside `humanMs`. */
  asleepMs: number
  /** It was cut off, and nothing recorded when. */
  mayMissTime: boolean
  waits: number
  /** The approvals that a running turn is waiting for. `subject` is a command's label or a tool's name. */
  openApprovals: { subject: string; ms: number }[]
  tools: ToolCost[]
  /** How `introspectMs` splits. */
  reflection: { modelMs: number; tools: ToolCost[] }
  wakenReason: string | null
}

export interface ListedTurn extends TurnView {
  /** The start of what the person asked, on one line and with secrets redacted. Empty if nobody asked. */
  prompt: string
}

/** A turn's finished waits for the person that share a subject and an outcome. */
export interface WaitCost {
  /** A command's label or a tool's name. */
  subject: string
  outcome: 'allowed' | 'rejected' | 'unanswered' | 'question'
  count: number
  ms: number
}

/** What a turn's spans add to its figures. Its prompt is longer than the one in a list. */
export interface ExplainedTurn extends ListedTurn {
  model: ModelSplit
  commands: CommandCost[]
  waitCosts: WaitCost[]
}

/** All of a session's turns, the running one too. */
export interface ExplainedSession {
  summary: TimeSummary
  /** Ranked by the time at stake. */
  findings: Finding[]
  unreadSubagents: number
  /** With its subagents and its summary calls. */
  spend: Spend
  /** Null if no handoff leads to or from the session, or if a log of the chain cannot be read. */
  chainSpend: Spend | null
}

/** A whole session in at most 200 bars, oldest first. Each is the slowest of `turnsPerBar` turns in a row. */
export interface SessionBars {
  bars: TurnBar[]
  turnsPerBar: number
}

export interface Calibration {
  turns: number
  /** Active time divided by the estimate: below 1, the model guesses too long. */
  medianRatio: number
}

export interface Overview {
  /** Closed turns of the whole session; `totals` covers all of them. */
  turns: number
  totals: Buckets
  calibration: Calibration | null
  /** Of all closed turns, those with an estimate and those that stayed within it. */
  estimates: { made: number; held: number }
  dormantBy: 'model' | 'person' | null
  budget: BudgetLine[] | null
  /** The budget is used up, and holds goal rounds and automatic handoffs. */
  isPaused: boolean
  /** The spend and the budget then move with no event in this session's log. */
  hasRunningChild: boolean
  /** The archived turns, at most 200, oldest first. */
  bars: TurnBar[]
  running: TurnView | null
  /** `introspect.maxTurnHistory`: the size of the first page. */
  pageSize: number
}

export type ReportOutcome = 'pending' | 'open' | 'completed' | 'incomplete' | 'not_started' | 'aborted'

/** One report that the model was sent. The names are those of the archive file. */
export interface Injection {
  turn: number
  time: number
  aboutTurn: number
  estimate_ms: number
  actual_ms: number
  overrun_ms: number
  overrun_ratio: number
  started: boolean
  completed: boolean
  introspection_ms: number
  outcome: ReportOutcome
}

/** Newest first. For the next page, pass the last item's `turn` as `before`. */
export interface Page<T> {
  items: T[]
  more: boolean
}

/** The first page of each list comes with the explanation, so that the tab is drawn once and not again for each list. */
export interface TabContent extends ExplainedSession {
  turns: Page<ListedTurn>
  reports: Page<Injection>
}

interface Paged extends InSession {
  before?: number | undefined
  limit: number
}

export interface TimeEndpoints {
  overview: [InSession, Overview]
  explanation: [InSession, TabContent]
  bars: [InSession, SessionBars]
  turn: [InSession & { turn: number }, ExplainedTurn]
  /** Both reach back to the session's start. */
  turns: [Paged, Page<ListedTurn>]
  reports: [Paged, Page<Injection>]
  /** The archive file's content. */
  archive: [InSession, object]
  /** Where a call of one of our tools sits. `time` is any time during the call, since providers reuse ids. */
  call: [InSession & { callId: string; time: number }, { turn: number; windowMs: number | null }]
}
