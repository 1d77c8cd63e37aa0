/** What the browser is told about where time went. */
import type { InSession } from './common.ts'
import type { Buckets, ToolCost } from './time-summary.ts'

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
  /** Both lie inside `modelMs`. */
  retryMs: number
  compactionMs: number
  /** It lies inside `humanMs`. */
  asleepMs: number
  /** It was cut off, and nothing recorded when. */
  mayMissTime: boolean
  waits: number
  tools: ToolCost[]
  /** How `introspectMs` splits. */
  reflection: { modelMs: number; tools: ToolCost[] }
  wakenReason: string | null
}

export interface Calibration {
  turns: number
  /** Active time divided by the estimate: below 1, the model guesses too long. */
  medianRatio: number
}

export interface Overview {
  /** Closed turns of the whole session; `totals` and `tools` cover all of them. */
  turns: number
  totals: Buckets
  /** The costliest tools, at most 10. */
  tools: ToolCost[]
  calibration: Calibration | null
  /** Of all closed turns, those with an estimate and those that stayed within it. */
  estimates: { made: number; held: number }
  dormant: boolean
  dormantBy: 'model' | 'person' | null
  budget: { totalMs: number; usedMs: number } | null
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

interface Paged extends InSession {
  before?: number | undefined
  limit: number
}

export interface TimeEndpoints {
  overview: [InSession, Overview]
  turns: [Paged, Page<TurnView>]
  reports: [Paged, Page<Injection>]
  /** The archive file's content. */
  archive: [InSession, object]
  /** Where a call of one of our tools sits. `time` is any time during the call, since providers reuse ids. */
  call: [InSession & { callId: string; time: number }, { turn: number; windowMs: number | null }]
}
