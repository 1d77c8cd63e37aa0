import {
  type ApprovalOutcome,
  type Call,
  type EventOf,
  type PacerEvent,
  POLICY_DECISION_MS,
} from '../shared/log/events.ts'
import type { Fold } from '../shared/ports/session.ts'
import { commandOf, subjectOf } from '../shared/shell/subject.ts'
import type { Thresholds } from '../shared/wire.ts'
import type { ApprovalConfig } from './config.ts'
import type { Pace } from './pace.ts'
import { type Burden, TurnApprovals } from './turn-approvals.ts'

/** After a call that ran this long, the wait before it explains nothing. */
const MAX_RUN_MS = 6 * 3_600_000

export interface ApprovalWait {
  tool: string
  waitMs: number
  outcome: ApprovalOutcome
  decidedAt: number
}

/** What an open call has waited. The thresholds are those from before its first answer, so a wait cannot excuse itself. */
interface Waited {
  waitMs: number
  thresholds: Thresholds
  /** The burden that its approval brought to light. */
  burden?: Burden | undefined
}

/** Adds up how long each of a session's open calls has waited for approval, and samples the person's pace. */
export class Waits implements Fold {
  readonly #waited = new Map<Call, Waited>()
  readonly #pace: Pace
  readonly #config: () => ApprovalConfig
  #turn: TurnApprovals | undefined

  constructor(pace: Pace, config: () => ApprovalConfig) {
    this.#pace = pace
    this.#config = config
  }

  apply(event: PacerEvent, live: boolean): void {
    if (event.kind === 'decided') this.#decide(event, live)
    else if (event.kind === 'result' && event.call) this.#waited.delete(event.call)
    else if (event.kind === 'turn-end') this.#waited.clear()
    else if (event.kind === 'turn-start') this.#turn = undefined
  }

  /** What the open call deserves a notice of, given out once. Undefined for a call that has not waited. */
  claim(callId: string, now: number): { wait: ApprovalWait | undefined; burden: Burden | undefined } | undefined {
    for (const [call, { waitMs, thresholds, burden }] of this.#waited) {
      if (call.id !== callId || !call.approval) continue
      this.#waited.delete(call)
      const { tool, outcome, decidedAt } = call.approval
      const isReported = now - decidedAt <= MAX_RUN_MS && (outcome === 'granted' || this.#config().reportDenials)
      const thresholdMs = outcome === 'rejected' ? thresholds.rejectedMs : thresholds.grantedMs
      return { wait: isReported && waitMs >= thresholdMs ? { tool, waitMs, outcome, decidedAt } : undefined, burden }
    }
    return undefined
  }

  #decide({ call, approval }: EventOf<'decided'>, live: boolean): void {
    if (!approval) return
    const { outcome, byPerson } = approval
    const waitMs = approval.decidedAt - approval.askedAt
    // A prompt that stayed open until nobody could answer it is not the person's wait, but it still explains a gap.
    if (waitMs <= POLICY_DECISION_MS || !(byPerson || outcome === 'unavailable')) return
    if (call) this.#addWait(call, outcome, waitMs)
    // The past is read only to find what is still open after a reload. The pace starts cold.
    if (live && (outcome === 'granted' || outcome === 'rejected')) this.#pace.sample(waitMs, this.#config())
  }

  #addWait(call: Call, outcome: ApprovalOutcome, waitMs: number): void {
    const waited = this.#waited.get(call) ?? { waitMs: 0, thresholds: this.#pace.thresholds(this.#config()) }
    this.#waited.set(call, waited)
    waited.waitMs += waitMs
    if (outcome !== 'granted' && !(outcome === 'rejected' && this.#config().reportDenials)) return
    this.#turn ??= new TurnApprovals()
    waited.burden = this.#turn.add(subjectOf(call.name, commandOf(call.name, call.args)), waitMs) ?? waited.burden
  }
}
