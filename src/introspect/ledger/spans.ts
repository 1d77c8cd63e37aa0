/** The things that a turn did. The ledger adds each to its turn when it has ended, and every analysis reads them. */
import type { ApprovalOutcome, Call, EventOf } from '../../shared/log/events.ts'
import type { BilledCall } from '../../shared/ports/model.ts'
import type { Tokens } from '../../shared/wire.ts'

interface Placed {
  startedAt: number
  endedAt: number
}

/** One answer of the model, with the failed tries before it. It comes before the spans of the calls that it made. */
export interface StepSpan extends Placed {
  kind: 'step'
  firstTokenMs: number
  thinkingMs: number
  answerMs: number
  toolArgsMs: number
  retries: number
  /** The failed tries, and the pauses after them. */
  retryMs: number
  tokens: Tokens
  /** The size of the prompt that was answered. */
  contextTokens: number
  cacheMiss: CacheMiss | undefined
}

export interface CacheMiss {
  call: BilledCall
  /** What the step before had sent too, and this one did not read from the cache. */
  tokens: number
  /** How much later the first token came than at the latest step that did use the cache. */
  extraMs: number
  /** What the log shows between the two requests that can empty a cache. */
  after: 'change' | 'pause' | undefined
}

export interface CallSpan extends Placed {
  kind: 'call'
  call: Call
  /** Undefined if its turn ended first. */
  result: EventOf<'result'> | undefined
  /** How long it ran: without waits for the person, auto review and sleep. */
  ms: number
  /** dsh logs parallel results in call order. When this is false, `ms` and `endedAt` are only upper bounds. */
  endIsExact: boolean
  /** How long it waited for the person's approval. */
  waitMs: number
  /** False when its approval was not granted. */
  ran: boolean
  /** Whether its job failed, if that ended before the call did. `ms` is then the job's. */
  jobFailed: boolean | undefined
  /** For a call that waits for a running job, the call that started the job. */
  awaited: CallSpan | undefined
  /** For our tool `stop`, the length of the reflection that it completed. */
  reflectedMs?: number
}

/** A wait for an approval, or for the answer to a question. */
export interface WaitSpan extends Placed {
  kind: 'wait'
  tool: string
  args: unknown
  /** Without the time in which the machine was asleep. */
  ms: number
  /** Undefined for a question. It has no outcome if its turn ended first. */
  approval: { byPerson: boolean; outcome?: ApprovalOutcome } | undefined
}

/** A command that ended after its call had returned. It belongs to the call's turn, however much later it ends. */
export interface JobSpan extends Placed {
  kind: 'job'
  startedBy: CallSpan
  /** How long it ran beyond `startedBy.ms`. */
  ms: number
  failed: boolean
}

export interface CompactionSpan extends Placed {
  kind: 'compaction'
  /** False for one between turns, such as `/compact`. It belongs to the turn before, and its time is in no bucket. */
  inTurn: boolean
  tokens: Tokens
}

export type Span = StepSpan | CallSpan | WaitSpan | JobSpan | CompactionSpan
