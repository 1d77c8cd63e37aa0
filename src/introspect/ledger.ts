import type { PacerEvent } from '../shared/events.ts'
import { asCount, asText, parseObject } from '../shared/json.ts'
import type { Fold } from '../shared/ports/session.ts'
import { keepStart } from '../shared/text.ts'
import { type Injection, TOOL_PREFIX, TOOL_VERBS, type ToolVerb } from '../shared/wire.ts'
import { type Budget, budgetArgument, markIn, readBudget } from './budget.ts'
import { History } from './history.ts'
import type { OpenCall } from './open-calls.ts'
import { RunningTurn } from './running-turn.ts'
import { isEstimate, MAX_REASON_CHARS, type Turn } from './turn.ts'

export const REPORT_TYPE = 'time_introspect'

const VERBS = new Map(TOOL_VERBS.map((verb) => [TOOL_PREFIX + verb, verb]))
const STOP = `${TOOL_PREFIX}stop`

/**
 * Where a session's time went: a fold of logged events and nothing else, so a replay equals watching live. It holds
 * no config and reads no clock.
 */
export class Ledger implements Fold {
  readonly history = new History()
  running: RunningTurn | undefined
  /** The report that the running turn opened with. */
  injection: Injection | undefined
  dormant = false
  budget: Budget | undefined

  readonly #onClose: ((turn: Turn) => void) | undefined
  #time = 0
  #activeMs = 0
  /** `/time budget` counts only once dsh has logged that the command succeeded. */
  #proposed: { commandId: string; totalMs: number | 'off' } | undefined

  constructor(onClose?: (turn: Turn) => void) {
    this.#onClose = onClose
  }

  apply(event: PacerEvent): void {
    const { running } = this
    const { kind, time } = event
    // A clock that steps back adds nothing, and neither does the gap after a turn whose end was never logged.
    const ms = time - this.#time
    this.#time = time
    if (running && ms > 0 && kind !== 'turn-start') {
      if (!running.waitsForPerson) this.#activeMs += ms
      running.pass(ms)
    }
    if (kind === 'call') running?.startCall(event.id, event.name, event.args, event.parentId, event.name === STOP)
    else if (kind === 'result') {
      const call = running?.endCall(event.id)
      // The length is a cheap test that spares most calls the look-up.
      const verb = call && call.name.length >= STOP.length ? VERBS.get(call.name) : undefined
      if (running && call && verb) this.#settle(running, verb, call, event.failed)
    } else if (kind !== 'step-start' && kind !== 'usage') this.#applyRare(event)
  }

  /** The running turn up to `now`, or up to its last event. */
  peek(now = this.#time): Turn | undefined {
    return this.running?.peek(Math.max(0, now - this.#time))
  }

  budgetUsedMs({ fromMs }: Budget, now = this.#time): number {
    const pendingMs = this.running && !this.running.waitsForPerson ? Math.max(0, now - this.#time) : 0
    return this.#activeMs + pendingMs - fromMs
  }

  #applyRare(event: PacerEvent): void {
    const { running } = this
    switch (event.kind) {
      case 'turn-start':
        this.#close('interrupted')
        this.running = new RunningTurn(event.turn, event.time)
        return
      case 'turn-end':
        return this.#close(event.reason)
      case 'asked':
        return running?.ask(event.id)
      case 'decided':
        return running?.decide(event.id)
      case 'retry-start':
      case 'retry-end':
        if (running) running.retrying = event.kind === 'retry-start'
        return
      case 'compaction-start':
      case 'compaction-end':
        if (running) running.compacting = event.kind === 'compaction-start'
        return
      case 'notice':
        return this.#readNotice(event.summary, event.text, event.time)
      case 'command': {
        const totalMs = event.name === 'time' ? readBudget(budgetArgument(event.args) ?? '') : undefined
        if (totalMs !== undefined) this.#proposed = { commandId: event.id, totalMs }
        return
      }
      case 'command-done': {
        if (this.#proposed?.commandId !== event.id) return
        const { totalMs } = this.#proposed
        this.#proposed = undefined
        if (!event.failed) this.budget = totalMs === 'off' ? undefined : { totalMs, fromMs: this.#activeMs, told: -1 }
        return
      }
      default:
    }
  }

  #settle(running: RunningTurn, verb: ToolVerb, call: OpenCall, failed: boolean): void {
    const { injection } = this
    if (verb === 'stop' && running.settleStop(call, failed) && injection) {
      Object.assign(injection, { completed: true, outcome: 'completed', introspection_ms: running.introspectMs })
    }
    if (failed) return
    if (verb === 'estimate') {
      const { estimateMs } = parseObject(call.args)
      if (isEstimate(estimateMs)) running.estimateMs = estimateMs
    } else if (verb === 'start') {
      running.openWindow()
      if (injection) Object.assign(injection, { started: true, outcome: 'open' })
    } else if (verb === 'shut') {
      if (injection?.outcome === 'open') injection.outcome = injection.completed ? 'completed' : 'aborted'
      running.dropWindow()
      this.dormant = true
    } else if (verb === 'waken' && this.dormant) {
      running.wakenReason = keepStart(asText(parseObject(call.args).reason).trim(), MAX_REASON_CHARS)
      this.dormant = false
    }
  }

  #readNotice(summary: string, text: string, time: number): void {
    const mark = markIn(summary)
    if (this.budget && mark !== undefined) this.budget.told = Math.max(this.budget.told, mark)
    if (!this.running || this.injection || !text.startsWith('{')) return
    const report = parseObject(text)
    const { turns } = this.history
    const about = turns.findLast(({ turn }) => turn === report.turn) ?? turns.at(-1)
    if (report.type !== REPORT_TYPE || !about) return
    // The figures are the report's own: it is what the model was told, whoever wrote it.
    const [estimateMs, overrunMs, ratio] = [
      asCount(report.estimate_ms),
      asCount(report.overrun_ms),
      asCount(report.overrun_ratio),
    ]
    about.reported = { estimateMs, overrunMs, ratio }
    this.injection = {
      turn: this.running.turn,
      time,
      aboutTurn: about.turn,
      estimate_ms: estimateMs,
      actual_ms: estimateMs + overrunMs,
      overrun_ms: overrunMs,
      overrun_ratio: ratio,
      started: false,
      completed: false,
      introspection_ms: 0,
      outcome: 'pending',
    }
    this.history.addInjection(this.injection)
  }

  #close(reason: string): void {
    const { running, injection } = this
    if (!running) return
    if (injection?.outcome === 'pending') injection.outcome = 'not_started'
    if (injection?.outcome === 'open') injection.outcome = injection.completed ? 'completed' : 'incomplete'
    this.running = this.injection = undefined
    const turn = running.close(reason, this.dormant)
    this.history.addTurn(turn)
    this.#onClose?.(turn)
  }
}
