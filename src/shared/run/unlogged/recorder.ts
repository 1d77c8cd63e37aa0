/** Records what dsh does not log about a running turn: that the machine slept, an auto review, and how long dsh lived. */
import type { PacerEvent } from '../../log/events.ts'
import { contained } from '../../health.ts'
import { waitBegunBy } from '../../log/open-waits.ts'
import type { Host } from '../../ports/host.ts'
import type { Session } from '../../ports/session.ts'
import { UnloggedStore } from './store.ts'

/** While any turn runs, a timer reads the clocks this often. */
const TICK_MS = 2000

/** A turn that logs nothing for this many ticks is noted as alive, so a killed dsh loses no more of it. */
const TICKS_PER_NOTE = 5

/** A process that has not run for this long was suspended. No ordinary stall comes near it. */
const MIN_SLEEP_MS = 30_000

/**
 * A virtual machine, such as WSL 2, stops all its clocks while its host sleeps, and then sets the date forward. A
 * smaller jump of the date is taken for a correction of the clock.
 */
const MIN_DATE_JUMP_MS = 300_000

interface Reading {
  dateMs: number
  /** Goes on while the machine sleeps, and ignores changes of the date. */
  uptimeMs: number
  monotonicMs: number
}

interface RunningTurn {
  startedAt: number
  lastEventAt: number
  /** The ticks since that event. A wait for the person uses no budget and can last all night, so it is not noted. */
  quietTicks: number | undefined
}

type Ports = Pick<Host, 'uptimeMs' | 'onUnload' | 'agentOf' | 'fault' | 'files' | 'limit'>

export class UnloggedRecorder {
  readonly store: UnloggedStore
  readonly #onTick: (session: Session) => void
  readonly #host: Ports
  readonly #running = new Map<Session, RunningTurn>()
  readonly #openReviews = new WeakMap<Session, number>()
  #last: Reading = { dateMs: 0, uptimeMs: 0, monotonicMs: 0 }
  #timer: NodeJS.Timeout | undefined
  #unloaded = false

  /** `onTick` is called every few seconds for each session that is in a turn. */
  constructor(host: Ports, onTick: (session: Session) => void) {
    this.#onTick = onTick
    this.store = new UnloggedStore(host)
    this.#host = host
    host.onUnload(() => {
      this.catchUp(Date.now())
      this.#unloaded = true
      for (const session of this.#running.keys()) this.#leave(session, true)
      return this.store.files.close()
    })
  }

  /** The time, once any sleep that has just ended is on record. */
  readonly now = (): number => {
    this.catchUp(Date.now())
    return Date.now()
  }

  /** Call it with each live event before any fold sees that event, with the start of the open turn. */
  observe(session: Session, event: PacerEvent, turnStartedAt: number | undefined): void {
    this.catchUp(event.time)
    const running = this.#running.get(session)
    if (event.kind === 'turn-end') {
      this.#leave(session, event.atShutdown)
      void this.store.files.save()
    } else if (event.kind === 'turn-start') this.#enter(session, event.time, event.time)
    else if (running) {
      running.lastEventAt = event.time
      running.quietTicks = waitBegunBy(event) ? undefined : 0
    } else if (turnStartedAt !== undefined) this.#enter(session, turnStartedAt, event.time)
  }

  /** Reviews of parallel calls share one interval. It is open while they run, so a live ledger agrees with a replay. */
  startReview(session: Session): void {
    if (this.#countReviews(session, 1) === 1) this.store.of(session).reviews.add(Date.now(), Infinity)
  }

  endReview(session: Session): void {
    if (this.#countReviews(session, -1) > 0) return
    const { reviews } = this.store.change(session)
    const open = reviews.list.pop()
    if (open) reviews.add(open[0], Date.now())
  }

  /** After a sleep, an event or a question can come before the timer does. This makes sure that the sleep is known. */
  catchUp(now: number): void {
    if (this.#timer && now - this.#last.dateMs >= MIN_SLEEP_MS) this.#check(false)
  }

  #enter(session: Session, startedAt: number, lastEventAt: number): void {
    if (this.#unloaded) return
    this.#running.set(session, { startedAt, lastEventAt, quietTicks: 0 })
    if (this.#timer) return
    this.#last = this.#read()
    const tick = contained(this.#host, () => this.#tick())
    this.#timer = setInterval(tick, TICK_MS).unref()
  }

  /** An idle session is only still here if an error made us miss the end of its turn. */
  #tick(): void {
    for (const session of this.#running.keys()) if (this.#host.agentOf(session)?.isIdle()) this.#leave(session, false)
    this.#check(true)
    for (const [session, turn] of this.#running)
      if (turn.quietTicks !== undefined && ++turn.quietTicks % TICKS_PER_NOTE === 0)
        this.store.change(session).noteAlive(turn.startedAt, Date.now())
    void this.store.files.save()
    for (const session of this.#running.keys()) this.#onTick(session)
  }

  #read(): Reading {
    return { dateMs: Date.now(), uptimeMs: this.#host.uptimeMs(), monotonicMs: performance.now() }
  }

  /** A jump of the date alone counts only on the timer: with an event right behind it, the machine was at work. */
  #check(onTimer: boolean): void {
    const [before, now] = [this.#last, this.#read()]
    this.#last = now
    const suspendedMs = now.uptimeMs - before.uptimeMs
    const dateJumpMs = now.dateMs - before.dateMs - (now.monotonicMs - before.monotonicMs)
    const sleptMs = Math.max(
      suspendedMs >= MIN_SLEEP_MS ? suspendedMs : 0,
      onTimer && dateJumpMs >= MIN_DATE_JUMP_MS ? dateJumpMs : 0,
    )
    if (sleptMs === 0) return
    const from = Math.max(before.dateMs, now.dateMs - Math.round(sleptMs))
    for (const [session, { lastEventAt }] of this.#running)
      this.store.change(session).sleeps.add(Math.max(from, lastEventAt), now.dateMs)
    void this.store.files.save()
  }

  /** dsh can end a turn as it shuts down, after it has stopped writing the log, so that counts as a shutdown too. */
  #leave(session: Session, atShutdown: boolean): void {
    const running = this.#running.get(session)
    if (running && atShutdown) this.store.change(session).noteAlive(running.startedAt, Date.now())
    this.#running.delete(session)
    if (this.#running.size > 0) return
    clearInterval(this.#timer)
    this.#timer = undefined
  }

  #countReviews(session: Session, change: number): number {
    const open = (this.#openReviews.get(session) ?? 0) + change
    this.#openReviews.set(session, open)
    return open
  }
}
