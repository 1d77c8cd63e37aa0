import { waitsForPerson } from '../shared/events.ts'
import { Layer } from './layer.ts'
import { OpenCall, OpenCalls } from './open-calls.ts'
import type { Turn } from './turn.ts'

/**
 * Gives each millisecond of a turn to exactly one bucket. Whether a window counts is known only once its `stop` call
 * has succeeded, so time gathers in layers that are merged when the answer is in.
 */
export class RunningTurn {
  readonly turn: number
  readonly startedAt: number
  estimateMs: number | undefined
  wakenReason: string | undefined
  retrying = false
  compacting = false

  readonly #calls = new OpenCalls()
  readonly #work = new Layer()
  #reflection: Layer | undefined
  #window: Layer | undefined
  /** From the `stop` call to its result: outside the window if the call succeeds, inside if it fails. */
  #stopping: { call: OpenCall; layer: Layer } | undefined
  #current = this.#work
  #approvals: Set<string> | undefined
  #openWaits = 0
  #waits = 0
  #humanMs = 0

  constructor(turn: number, startedAt: number) {
    this.turn = turn
    this.startedAt = startedAt
  }

  get windowOpen(): boolean {
    return this.#window !== undefined
  }

  /** The time in completed windows. */
  get introspectMs(): number {
    return this.#reflection?.totalMs ?? 0
  }

  get waitsForPerson(): boolean {
    return this.#openWaits > 0
  }

  pass(ms: number): void {
    if (this.#openWaits > 0) this.#humanMs += ms
    else this.#charge(this.#current, ms)
  }

  startCall(id: string, name: string, args: unknown, parentId: string | undefined, isStop: boolean): void {
    const closes = isStop && this.#window !== undefined && !this.#stopping
    if (closes) this.#current = new Layer()
    const call = new OpenCall(id, name, args, this.#current)
    if (closes) this.#stopping = { call, layer: this.#current }
    call.row.calls++
    this.#calls.add(call, parentId)
    if (waitsForPerson(name)) this.#startWait()
  }

  endCall(id: string): OpenCall | undefined {
    const call = this.#calls.close(id)
    if (call && waitsForPerson(call.name)) this.#openWaits--
    return call
  }

  ask(id: string): void {
    this.#approvals ??= new Set()
    if (!this.#approvals.has(id)) this.#startWait()
    this.#approvals.add(id)
  }

  decide(id: string): void {
    if (this.#approvals?.delete(id)) this.#openWaits--
  }

  openWindow(): void {
    if (!this.#window) this.#current = this.#window = new Layer()
  }

  /**
   * Settles a `stop` call, and returns whether it completed a window. Inside `run_code`, a slow plugin can delay the
   * logged result of `start` past this call, so a success counts even if no window was open at the call.
   */
  settleStop(call: OpenCall, failed: boolean): boolean {
    if (!this.#window) return false
    if (failed) {
      if (this.#stopping?.call !== call) return false
      this.#current = this.#window.absorb(this.#stopping.layer)
      this.#stopping = undefined
      return false
    }
    this.#reflection = (this.#reflection ?? new Layer()).absorb(this.#window)
    this.#window = undefined
    this.dropWindow()
    return true
  }

  /** An unfinished window counts as no window. */
  dropWindow(): void {
    this.#current = this.#work.absorb(this.#window).absorb(this.#stopping?.layer)
    this.#window = this.#stopping = undefined
  }

  close(reason: string, dormant: boolean): Turn {
    this.dropWindow()
    return this.#figures(reason, dormant, this.#work, this.#humanMs)
  }

  /** The turn as it would be after `ms` more of the same. It changes nothing. */
  peek(ms: number): Turn {
    const work = new Layer().absorb(this.#work).absorb(this.#window).absorb(this.#stopping?.layer)
    if (!this.waitsForPerson) this.#charge(work, ms)
    return this.#figures('running', false, work, this.#humanMs + (this.waitsForPerson ? ms : 0))
  }

  #startWait(): void {
    this.#openWaits++
    this.#waits++
  }

  #charge(layer: Layer, ms: number): void {
    const call = this.#calls.charged()
    if (call) {
      if (call.layer !== layer) {
        call.layer = layer
        call.row = layer.row(call.name)
      }
      call.row.ms += ms
      layer.toolMs += ms
      return
    }
    layer.modelMs += ms
    if (this.compacting) layer.compactionMs += ms
    else if (this.retrying) layer.retryMs += ms
  }

  #figures(reason: string, endedDormant: boolean, work: Layer, humanMs: number): Turn {
    const { turn, startedAt, estimateMs, wakenReason } = this
    const [reflection, waits] = [this.#reflection, this.#waits]
    return {
      turn,
      startedAt,
      reason,
      work,
      reflection,
      humanMs,
      waits,
      estimateMs,
      wakenReason,
      endedDormant,
      reported: undefined,
    }
  }
}
