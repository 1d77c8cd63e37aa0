/** Pairs each call of a log with its approval and its result. */
import { POLICY_DECISION_MS, type PacerEvent } from '../../events.ts'
import { asObject, asText } from '../../json.ts'
import type { Outcome } from '../../log-entry.ts'
import type { DshEvent } from '../shapes.ts'
import { resultBody } from './events.ts'
import { textOf } from './messages.ts'
import type { FinishedCall } from './stock-tools.ts'

type EventOf<Kind> = Extract<PacerEvent, { kind: Kind }>

interface OpenCall extends Pick<FinishedCall, 'name' | 'args' | 'directory'> {
  id: string
  refused: boolean
}

/** The error codes of the results that dsh writes for the calls of a turn that was cancelled, or lost in a crash. */
const CUT_OFF = new Map<unknown, Outcome>([
  ['ABORTED', 'unknown'],
  ['TOOL_OUTCOME_UNKNOWN', 'unknown'],
  ['ABORTED_BEFORE_DISPATCH', 'stopped'],
  ['TOOL_NOT_STARTED', 'stopped'],
])

/** Give it a log's events in order. Calls of one reply may share an id; dsh logs their results in the same order. */
export class OpenCalls {
  readonly #calls: OpenCall[] = []
  readonly #approvals = new Map<string, { call: OpenCall; askedAt: number }>()

  start({ id, name, args }: EventOf<'call'>, directory: string | undefined): void {
    this.#calls.push({ id, name, args, directory, refused: false })
  }

  ask({ id, callId, time }: EventOf<'asked'>): void {
    const call = this.#calls.findLast((open) => open.id === callId)
    if (call) this.#approvals.set(id, { call, askedAt: time })
  }

  decide({ id, outcome, time }: EventOf<'decided'>): void {
    const approval = this.#approvals.get(id)
    if (!approval) return
    this.#approvals.delete(id)
    // A wait below zero means that the clock stepped back, which takes longer than a policy does.
    const waitMs = time - approval.askedAt
    approval.call.refused = outcome === 'rejected' && (waitMs < 0 || waitMs > POLICY_DECISION_MS)
  }

  /** Undefined for a result whose call is not in the log. */
  finish({ id, failed, time }: EventOf<'result'>, raw: DshEvent): FinishedCall | undefined {
    const at = this.#calls.findIndex((open) => open.id === id)
    const [call] = at < 0 ? [] : this.#calls.splice(at, 1)
    if (!call) return undefined
    const data = asObject(raw.data)
    const message = asObject(data.message)
    const { content } = raw.type === 'tool/result' ? resultBody(message) : data
    const outcome = call.refused ? 'refused' : failed ? (CUT_OFF.get(asObject(data.error).code) ?? 'failed') : 'ok'
    return { ...call, resultId: asText(message.id) || `${id}@${time}`, output: textOf(content), outcome }
  }

  /** Ends the calls that a turn left with no result, such as those nested in a `run_code` that was cut off. */
  abandon(): FinishedCall[] {
    this.#approvals.clear()
    return this.#calls.splice(0).map((call) => ({ ...call, resultId: call.id, output: '', outcome: 'unknown' }))
  }
}
