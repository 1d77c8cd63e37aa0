/** What the browser and the server say to each other. This file is shared with `client/` and imports nothing. */

/** The package name: the channel is `/dsh-pacer` on rc.8 and `/api/dsh-pacer/<endpoint>` on 0.2. */
export const BUNDLE_NAME = 'dsh-pacer'

/** The patch row, the settings namespace and the projection key. */
export const ROW_ID = 'pacer'

export const TOOL_PREFIX = 'time_introspect_'
export const TOOL_VERBS = ['estimate', 'start', 'stop', 'shut', 'waken', 'status'] as const
export type ToolVerb = (typeof TOOL_VERBS)[number]

/** Input past these sizes is refused. Text is counted in UTF-16 units. */
export const LIMITS = { goalChars: 20_000, briefChars: 1_000_000, templateChars: 20_000, pageSize: 200 } as const

/** One sentence in both languages, so that each reader picks its own. */
export interface Bilingual {
  en: string
  zh: string
}

/** The projection's view. It says when to fetch again, and what the session is waiting for. */
export interface Pulse {
  /** Changes when a turn starts or ends, and when `/time` or `/handoff` starts or ends. */
  revision: number
  running: boolean
  /** The oldest open approval or question; `since` is epoch ms on the server's clock. */
  wait: { kind: 'approval' | 'question'; tool: string; since: number } | null
}

/** The keys that the settings card writes. They have the same paths in the patch file. */
export interface Tunables {
  introspect: { minOverrunRatio: number; minOverrunMs: number }
  approval: { mode: 'auto' | 'fixed'; fixedMs: number }
  summary: {
    metric: 'total' | 'context'
    /** Absent while nobody has written it. */
    thresholdTokens?: number | undefined
    dryRun: boolean
    handoff: { confirm: boolean }
  }
}

export interface Thresholds {
  basis: 'fixed' | 'cold' | 'learned'
  grantedMs: number
  rejectedMs: number
  samples: number
}

/** The values in force. A subsystem that is off is null. */
export interface Status {
  version: string
  /** The server's clock, to correct a live timer in a browser whose own clock differs. */
  now: number
  locale: 'auto' | 'zh-CN' | 'en-US'
  introspect: Tunables['introspect'] | null
  approval: (Tunables['approval'] & { thresholds: Thresholds; reportDenials: boolean }) | null
  /** Without `thresholdTokens`, `total` uses `defaultTokens` and `context` uses `thresholdRatio` of the window. */
  summary: (Tunables['summary'] & { defaultTokens: number; thresholdRatio: number }) | null
}

/** The four buckets. They sum to the total exactly. */
export interface Buckets {
  modelMs: number
  toolMs: number
  introspectMs: number
  humanMs: number
}

export interface ToolCost {
  name: string
  calls: number
  ms: number
}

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
  dormant: boolean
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

export interface SessionLink {
  sessionId: string
  /** Set when that session is a subagent, which dsh opens by this address. */
  subagent: { parentSessionId: string; mode: 'one-shot' | 'continuable' } | null
}

export interface HandoffView {
  metric: 'total' | 'context'
  /** Null while the metric or the model's window is unknown. A crossing is `used >= armedAt`. */
  progress: { used: number; armedAt: number } | null
  /** With `context`: this crossing is spent, and the context must drop below the threshold first. */
  spent: boolean
  dryRun: boolean
  /** Why the crossing only raised an offer. */
  offer: Bilingual | null
  /** The pass under way. Poll while this is set. */
  pass: 'writing' | 'starting' | null
  last: { kind: 'done' | 'failed' | 'dropped' | 'dry-run'; at: number; text: Bilingual } | null
  /** Why automatic handoff is stopped for this session. */
  blocked: Bilingual | null
  from: SessionLink | null
  /** The latest successor. */
  to: SessionLink | null
}

export interface Draft {
  text: string
  /** The last turn that the draft covers. A draft is refused once the session has moved past it. */
  turn: number
  /** Set when the draft holds the facts alone, or its summary was cut off. */
  warning: Bilingual | null
}

interface InSession {
  sessionId: string
}

interface Paged extends InSession {
  before?: number | undefined
  limit: number
}

/** Each endpoint's payload and answer. */
export interface Endpoints {
  status: [Record<string, never>, Status]
  overview: [InSession, Overview]
  turns: [Paged, Page<TurnView>]
  reports: [Paged, Page<Injection>]
  /** The archive file's content. */
  archive: [InSession, object]
  /** Where a call of one of our tools sits. `time` is any time during the call, since providers reuse ids. */
  call: [InSession & { callId: string; time: number }, { turn: number; windowMs: number | null }]
  handoff: [InSession, HandoffView]
  /** Writes a brief and starts nothing. It answers when the brief is ready; `goal` may be empty. */
  'handoff-draft': [InSession & { goal: string }, Draft]
  /** Starts the successor on `text`, which is `draft` as the person left it. */
  'handoff-start': [InSession & { goal: string; turn: number; draft: string; text: string }, SessionLink]
  'handoff-cancel': [InSession, null]
  'handoff-dismiss': [InSession, null]
}

export type Endpoint = keyof Endpoints

/** `off`: that subsystem is switched off. `refused`: the request was sound, but cannot be done now. */
export type RefusalCode = 'bad-request' | 'not-found' | 'off' | 'refused' | 'cancelled' | 'failed'

/** On rc.8 this is the `value` of dsh's own RPC result; on 0.2 it is the response body. */
export type Reply<T> = { ok: true; value: T } | { ok: false; code: RefusalCode; message: Bilingual }
