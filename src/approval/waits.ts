import { type ApprovalOutcome, type PacerEvent, POLICY_DECISION_MS } from '../shared/events.ts'
import type { Fold } from '../shared/ports/session.ts'
import type { Thresholds } from '../shared/wire.ts'
import type { ApprovalConfig } from './config.ts'
import type { Pace } from './pace.ts'

const MAX_UNCLAIMED = 64
const UNCLAIMED_LIFE_MS = 6 * 3_600_000

export interface Wait {
  tool: string
  waitMs: number
  outcome: ApprovalOutcome
  decidedAt: number
}

/** Pairs one session's approval prompts with their calls, until each call ends. */
export class Waits implements Fold {
  readonly #prompts = new Map<string, { tool: string; callId: string | undefined; askedAt: number }>()
  /** The thresholds are those from before the call's first answer, so that a wait cannot excuse itself. */
  readonly #unclaimed = new Map<string, Wait & { thresholds: Thresholds }>()
  readonly #pace: Pace
  readonly #config: () => ApprovalConfig

  constructor(pace: Pace, config: () => ApprovalConfig) {
    this.#pace = pace
    this.#config = config
  }

  apply(event: PacerEvent, live: boolean): void {
    if (event.kind === 'asked') {
      this.#prompts.set(event.id, { tool: event.tool, callId: event.callId, askedAt: event.time })
    } else if (event.kind === 'decided') {
      this.#decide(event.id, event.outcome, event.time, live)
    } else if (event.kind === 'result') {
      if (this.#unclaimed.size > 0) this.#unclaimed.delete(event.id)
    } else if (event.kind === 'turn-end') {
      this.#prompts.clear()
      this.#unclaimed.clear()
    }
  }

  /** The call's wait if it deserves a notice. A wait is given out once. */
  claim(callId: string, now: number): Wait | undefined {
    const wait = this.#unclaimed.get(callId)
    this.#unclaimed.delete(callId)
    if (!wait || now - wait.decidedAt > UNCLAIMED_LIFE_MS) return undefined
    if (wait.outcome !== 'granted' && !this.#config().reportDenials) return undefined
    const { grantedMs, rejectedMs } = wait.thresholds
    return wait.waitMs >= (wait.outcome === 'rejected' ? rejectedMs : grantedMs) ? wait : undefined
  }

  #decide(id: string, outcome: ApprovalOutcome, decidedAt: number, live: boolean): void {
    const prompt = this.#prompts.get(id)
    if (!prompt) return
    this.#prompts.delete(id)
    const { tool, callId, askedAt } = prompt
    const byPerson = decidedAt - askedAt > POLICY_DECISION_MS
    const earlier = callId === undefined ? undefined : this.#unclaimed.get(callId)
    if (callId !== undefined && (byPerson || earlier)) {
      const waitMs = (earlier?.waitMs ?? 0) + (byPerson ? decidedAt - askedAt : 0)
      const thresholds = earlier?.thresholds ?? this.#pace.thresholds(this.#config())
      this.#unclaimed.set(callId, { tool, waitMs, outcome, decidedAt, thresholds })
      const [oldest = callId] = this.#unclaimed.keys()
      if (this.#unclaimed.size > MAX_UNCLAIMED) this.#unclaimed.delete(oldest)
    }
    // The past is read only to find what is still open after a reload. The pace starts cold.
    if (live && byPerson && (outcome === 'granted' || outcome === 'rejected')) {
      this.#pace.sample(decidedAt - askedAt, this.#config())
    }
  }
}
