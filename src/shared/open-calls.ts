/** Pairs each call with its approvals and its result. Everything that needs the pairing gets it from here. */
import { type ApprovalOutcome, type EventOf, POLICY_DECISION_MS } from './events.ts'

export interface OpenCall<T> {
  readonly id: string
  readonly name: string
  readonly args: unknown
  readonly startedAt: number
  /** The `run_code` call that this one is nested in. */
  readonly parent: OpenCall<T> | undefined
  hasChildren: boolean
  /** The latest of the call's approvals to be decided. */
  approval: Approval | undefined
  /** Whatever the caller keeps about the call. */
  readonly data: T
}

export interface Approval {
  tool: string
  outcome: ApprovalOutcome
  askedAt: number
  decidedAt: number
  /** False when there was nobody to ask, as in a headless run, or when a policy refused without asking. */
  answerable: boolean
  /** It was answerable, and took longer than a policy takes. */
  byPerson: boolean
}

/** Give it one session's events in order. Calls of one reply may share an id; their results come in the same order. */
export class OpenCalls<T> {
  /** Oldest first. */
  readonly calls: OpenCall<T>[] = []
  readonly #prompts = new Map<string, { tool: string; askedAt: number; call: OpenCall<T> | undefined }>()
  #policyAsks = true

  /** The latest open call with this id. */
  find(id: string | undefined): OpenCall<T> | undefined {
    return id === undefined ? undefined : this.calls.findLast((call) => call.id === id)
  }

  setPolicy({ asks }: EventOf<'approval-policy'>): void {
    this.#policyAsks = asks
  }

  start({ id, name, args, parentId, time }: EventOf<'call'>, data: T): OpenCall<T> {
    const parent = this.find(parentId)
    if (parent) parent.hasChildren = true
    const call = { id, name, args, startedAt: time, parent, hasChildren: false, approval: undefined, data }
    this.calls.push(call)
    return call
  }

  /** Returns false for a prompt that is open already. */
  ask({ id, tool, callId, time }: EventOf<'asked'>): boolean {
    if (this.#prompts.has(id)) return false
    this.#prompts.set(id, { tool, askedAt: time, call: this.find(callId) })
    return true
  }

  /** Undefined for a prompt that is not open. `call` is undefined for a prompt that named no open call. */
  decide({ id, outcome, time }: EventOf<'decided'>): { approval: Approval; call: OpenCall<T> | undefined } | undefined {
    const prompt = this.#prompts.get(id)
    if (!prompt) return undefined
    this.#prompts.delete(id)
    const { tool, askedAt, call } = prompt
    // A wait below zero means that the clock stepped back, which takes longer than a policy does.
    const isInstant = time >= askedAt && time - askedAt <= POLICY_DECISION_MS
    const answerable = outcome !== 'unavailable' && !(outcome === 'rejected' && (isInstant || !this.#policyAsks))
    const approval = { tool, outcome, askedAt, decidedAt: time, answerable, byPerson: answerable && !isInstant }
    if (call) call.approval = approval
    return { approval, call }
  }

  /** Undefined for a result whose call is not open. */
  finish(id: string): OpenCall<T> | undefined {
    const { calls } = this
    // Mostly one call is open, and `pop` is several times as fast as `shift`.
    if (calls[0]?.id === id) return calls.length === 1 ? calls.pop() : calls.shift()
    const at = calls.findIndex((call) => call.id === id)
    return at < 0 ? undefined : calls.splice(at, 1)[0]
  }

  /** Ends the prompts and calls that a turn left open, and returns those calls. */
  abandon(): OpenCall<T>[] {
    this.#prompts.clear()
    return this.calls.splice(0)
  }
}
