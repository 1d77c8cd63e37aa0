import type { Call } from '../../shared/log/events.ts'
import { addFigures } from './figures.ts'
import type { StepSpan } from './spans.ts'
import { ActiveTime, activeMs, type Turn } from './turn.ts'

/** A step whose request is under way. What `requestMs` was spent on is known only when dsh logs the reply. */
export interface RunningStep {
  requestMs: number
  /** What `requestMs` was when the request failed, if dsh has since logged no retry and no compaction. */
  failedAtMs?: number | undefined
  readonly span: StepSpan
}

/**
 * Gives each millisecond of a turn to exactly one bucket. Two things are known only afterwards, so their time is held
 * apart until then: whether a reflection is completed by its `stop` call, and whether anybody could answer an approval.
 */
export class TurnClock {
  retrying = false
  compacting = false
  step: RunningStep | undefined
  /** Where time goes now: to the work, or to the open reflection. */
  current: ActiveTime
  /** The time in which calls could run. The difference between two readings is how long a call ran. */
  runMs = 0
  /** The time in which something waited for the person while the machine was awake. */
  waitedMs = 0

  readonly #turn: Turn
  /** The turn's open calls, oldest first. */
  readonly #calls: readonly { call: Call }[]
  #window: ActiveTime | undefined
  /** From the `stop` call to its result: outside the reflection if the call succeeds, inside if it fails. */
  #stopping: { call: Call; time: ActiveTime } | undefined
  #openWaits = 0
  /** The part of the turn's `humanMs` since the open waits began or the last answerable one ended. */
  #unconfirmedMs = 0

  constructor(turn: Turn, calls: readonly { call: Call }[]) {
    this.#turn = turn
    this.#calls = calls
    this.current = turn.work
  }

  get windowOpen(): boolean {
    return this.#window !== undefined
  }

  get activeMs(): number {
    return activeMs(this.#turn) + (this.#window?.totalMs ?? 0) + (this.#stopping?.time.totalMs ?? 0)
  }

  get waitsForPerson(): boolean {
    return this.#openWaits > 0
  }

  pass(ms: number): void {
    if (this.#openWaits === 0) {
      this.runMs += ms
      return this.#charge(this.current, ms, this.step)
    }
    this.#turn.humanMs += ms
    this.#unconfirmedMs += ms
    this.waitedMs += ms
  }

  passAsleep(ms: number): void {
    this.#turn.humanMs += ms
    this.#turn.asleepMs += ms
  }

  /** The reviewer is a model, and the call has not begun. */
  passInReview(ms: number): void {
    if (this.#openWaits > 0) return this.pass(ms)
    this.current.modelMs += ms
    this.current.model.reviewMs += ms
  }

  startWait(): void {
    this.#openWaits++
    this.#turn.waits++
  }

  /** A wait that nobody could answer is taken back, and its time goes to the call that it held up. */
  endWait(answerable: boolean): void {
    this.#openWaits--
    if (!answerable) this.#turn.waits--
    if (!answerable && this.#openWaits > 0) return
    if (!answerable) {
      this.#turn.humanMs -= this.#unconfirmedMs
      this.#charge(this.current, this.#unconfirmedMs, undefined)
    }
    this.#unconfirmedMs = 0
  }

  countCall(call: Call, isStop: boolean): void {
    if (isStop && this.#window && !this.#stopping) this.#stopping = { call, time: (this.current = new ActiveTime()) }
    this.current.row(call.name).calls++
  }

  openWindow(): void {
    if (!this.#window) this.current = this.#window = new ActiveTime()
  }

  /**
   * Settles a `stop` call, and returns the length of the reflection that it completed. Inside `run_code`, a slow plugin
   * can delay the logged result of `start` past this call, so a success counts even if none was open at the call.
   */
  settleStop(call: Call, failed: boolean): number | undefined {
    const window = this.#window
    if (window && !failed) {
      this.#turn.reflection = (this.#turn.reflection ?? new ActiveTime()).add(window)
      this.#window = undefined
      this.dropWindow()
      return window.totalMs
    }
    if (window && this.#stopping?.call === call) {
      this.current = window.add(this.#stopping.time)
      this.#stopping = undefined
    }
    return undefined
  }

  /** An unfinished reflection counts as ordinary work. */
  dropWindow(): void {
    this.current = this.#turn.work.add(this.#window).add(this.#stopping?.time)
    this.#window = this.#stopping = undefined
  }

  /** A copy of the turn as it would be after `awakeMs` more of the same and `asleepMs` of sleep. */
  peek(awakeMs: number, asleepMs: number): Turn {
    const work = new ActiveTime().add(this.#turn.work).add(this.#window).add(this.#stopping?.time)
    const turn: Turn = Object.assign({}, this.#turn, { work })
    addFigures(turn, { asleepMs, humanMs: asleepMs + (this.waitsForPerson ? awakeMs : 0) })
    if (!this.waitsForPerson) this.#charge(work, awakeMs, undefined)
    return turn
  }

  /** The call that the turn is waiting for: the oldest, or the oldest one nested in it. */
  #awaitedCall(): Call | undefined {
    let awaited = this.#calls[0]?.call
    if (awaited?.hasChildren) for (const { call } of this.#calls) if (call.parent === awaited) awaited = call
    return awaited
  }

  #charge(into: ActiveTime, ms: number, step: RunningStep | undefined): void {
    const call = this.#awaitedCall()
    if (call) {
      into.row(call.name).ms += ms
      into.toolMs += ms
      return
    }
    into.modelMs += ms
    into.model.otherMs += ms
    if (this.compacting) {
      into.explain('compactionMs', ms)
      if (step) step.failedAtMs = undefined
    } else if (this.retrying) {
      into.explain('retryMs', ms)
      into.backoffMs += ms
      if (step) step.span.retryMs += ms
    } else if (step) step.requestMs += ms
  }
}
