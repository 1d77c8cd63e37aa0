/** Where the time of any span of work went: a turn, a session, a chain or a week. All of it is plain JSON. */
import type { Bilingual } from './common.ts'
import type { Spend } from './spend.ts'

/** The four kinds do not overlap: `input` is the part of a prompt that was neither read from the cache nor written to it. */
export interface Tokens {
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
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

/** The parts of the model bucket. They sum to it exactly. */
export interface ModelSplit {
  firstTokenMs: number
  thinkingMs: number
  answerMs: number
  toolArgsMs: number
  /** Requests that failed and were tried again, and the pauses between them. */
  retryMs: number
  compactionMs: number
  /** dsh's auto review of calls. */
  reviewMs: number
  otherMs: number
}

/** The shell calls that share a label. */
export interface CommandCost {
  label: string
  calls: number
  /** Failures that are the labelled program's own. */
  failed: number
  /** How long they ran, also after a move to the background. */
  ms: number
  /** How long they waited for the person's approval. */
  waitMs: number
  /** The part of `ms` that subagents ran, which is in none of the buckets. */
  subagentMs?: number
}

export type FindingKind =
  | 'repeated-command'
  | 'no-progress'
  | 'sleeping'
  | 'timeout'
  | 'slow-call'
  | 'serial-reads'
  | 'first-token'
  | 'thinking'
  | 'cache-miss'
  | 'retries'
  | 'compaction'
  | 'repeated-approval'

export interface TurnShare {
  sessionId: string
  turn: number
  ms: number
}

/** What was seen of one kind and subject. Evidence adds up over turns, and becomes a finding once it passes a floor. */
export interface Evidence {
  kind: FindingKind
  /** A command's label or a tool's name. It is empty for a kind that has no subject. */
  subject: string
  /** The time at stake. */
  ms: number
  /** Runs, calls, steps, retries, compactions or prompts, as the kind says. */
  count: number
  failed: number
  /** For `cache-miss`, the tokens that were not read from the cache. */
  tokens: number
  /** For `cache-miss`, what those tokens cost more than from the cache, if all of them have a price. */
  extraCost?: { amount: number; currency: string } | undefined
  /** Parts of `count` and `ms`, by a key that depends on the kind, such as what came before a cache miss. */
  parts: { key: string; count: number; ms: number }[]
  /** The turns with the most time at stake, at most 10, most first. */
  turns: TurnShare[]
}

export interface Finding extends Evidence {
  /** One sentence that states the evidence. */
  text: Bilingual
  /** One sentence on what may help. It is empty where no advice is safe in every case. */
  advice: Bilingual
  /** Whether it is about what the model itself chose to do. */
  modelCanAct: boolean
}

export interface SlowTurn extends TurnShare {
  /** The start of what the person asked, on one line and with secrets redacted. Empty if nobody asked. */
  prompt: string
}

export interface SubagentCost {
  sessionId: string
  /** The start of its task, like `SlowTurn.prompt`. */
  task: string
  /** These include its own subagents. */
  ms: number
  tokens: number
  spend: Spend
}

/** Two summaries add up to the summary of both spans; see `addSummary`. Lists are ranked by time, most first. */
export interface TimeSummary {
  turns: number
  steps: number
  buckets: Buckets
  model: ModelSplit
  tokens: Tokens
  /** The time inside `humanMs` in which the machine was asleep. */
  asleepMs: number
  /** The time between turns. With the buckets, these two make up the wall clock. */
  between: { backgroundMs: number; idleMs: number }
  /** Turns that were cut off at a time that nothing recorded, so that some of their time may be missing. */
  incompleteTurns: number
  /** Turns that had an estimate, and those of them whose active time stayed within it. */
  estimates: { made: number; held: number }
  tools: ToolCost[]
  commands: CommandCost[]
  evidence: Evidence[]
  /** At most three. */
  slowestTurns: SlowTurn[]
  /** Their time runs beside the parent's, and is in none of the figures above. */
  subagents: SubagentCost[]
}
