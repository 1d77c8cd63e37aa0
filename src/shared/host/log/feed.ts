/** The one `session/event` subscriber. No fold's fault reaches another or dsh. */
import type { PacerEvent } from '../../log/events.ts'
import { contained, orNothing, type Reporter } from '../../health.ts'
import type { Fold, FoldOf, Session } from '../../ports/session.ts'
import { type Pausable, runInSlices } from '../../slices.ts'
import { TEXT } from '../dsh/text.ts'
import { optional } from '../dsh/services.ts'
import type { DshContext, DshEvent, DshSession } from '../dsh/shapes.ts'
import { type HostSession, loadPast, sessionOf } from './session.ts'

/** Folds are brought up to date in steps of this many events. A shorter log is read on a fold's first use. */
const EVENTS_AT_ONCE = 1000

/** An event with no usable time or position would put made-up figures before the model. */
function isPlaced({ type, time, seq }: DshEvent, reporter: Reporter): boolean {
  if (Number.isSafeInteger(time) && Number.isSafeInteger(seq)) return true
  reporter.limit(
    'events',
    TEXT.both((t) => t.unknownEvent(type)),
  )
  return false
}

/** Keeps one kind of fold for each session. Each fold gets every event once, in order. */
class Follower<F extends Fold> {
  readonly #cursors = new WeakMap<Session, { fold: F; next: number }>()
  readonly #create: (session: Session) => F
  readonly #reporter: Reporter

  constructor(create: (session: Session) => F, reporter: Reporter) {
    this.#create = create
    this.#reporter = reporter
  }

  isFarBehindIn(session: HostSession): boolean {
    return this.#positionIn(session) + EVENTS_AT_ONCE < session.copy.events.length
  }

  /** It starts where the fold is, since a budget asks for this at every step. */
  *catchUp(session: HostSession): Pausable<void> {
    while (this.isFarBehindIn(session)) {
      this.foldUpTo(session, this.#positionIn(session) + EVENTS_AT_ONCE)
      yield
    }
  }

  /** How many of the session's events its fold has had. */
  #positionIn(session: HostSession): number {
    return this.#cursors.get(session)?.next ?? 0
  }

  /** The fold, after it has had the events before index `end` as past ones. */
  foldUpTo(session: HostSession, end: number): { fold: F; next: number } {
    let cursor = this.#cursors.get(session)
    if (!cursor) this.#cursors.set(session, (cursor = { fold: this.#create(session), next: 0 }))
    while (cursor.next < end) {
      const index = cursor.next++
      try {
        const event = session.reader.at(index)
        if (event && isPlaced(session.copy.events[index] as DshEvent, this.#reporter)) cursor.fold.apply(event, false)
      } catch (error) {
        this.#reporter.fault(error)
      }
    }
    return cursor
  }

  deliver(session: HostSession, event: PacerEvent, index: number): void {
    try {
      const cursor = this.foldUpTo(session, index)
      if (cursor.next > index) return
      cursor.next++
      cursor.fold.apply(event, true)
    } catch (error) {
      this.#reporter.fault(error)
    }
  }
}

/** `event` is the logged one as folds get it. It is undefined if they get none. */
type EventListener = (session: DshSession, logged: DshEvent, event: PacerEvent | undefined) => void

export class Feed {
  readonly #followers = new Set<Follower<Fold>>()
  readonly #listeners = new Set<EventListener>()
  readonly #ctx: DshContext
  readonly #reporter: Reporter
  #started: Promise<unknown> | undefined
  #isStarting = true
  /** The event that folds are being given. One that asks another for its state must not make it pass for a past event. */
  #delivering: { session: HostSession; index: number } | undefined

  constructor(ctx: DshContext, reporter: Reporter) {
    this.#ctx = ctx
    this.#reporter = reporter
  }

  /** Subscribes until the bundle unloads, and resolves once the past of each loaded session is there. It never rejects. */
  start(): Promise<unknown> {
    return (this.#started ??= this.#subscribe().catch(this.#reporter.fault))
  }

  async #subscribe(): Promise<unknown> {
    this.#ctx.on('session/event', contained(this.#reporter, this.#dispatch))
    this.#ctx.on(
      'session/created',
      contained(this.#reporter, (raw) => void this.#load(sessionOf(raw)).catch(this.#reporter.fault)),
    )
    // dsh awaits this listener, so no turn starts before the past is there.
    const onCreated = async ({ agent }: { agent: { session: DshSession } }): Promise<void> => {
      try {
        await this.#load(sessionOf(agent.session))
        await this.catchUpOn(sessionOf(agent.session))
      } catch (error) {
        this.#reporter.fault(error)
      }
    }
    this.#ctx.on('agent/created', onCreated, { prepend: true })
    const loaded = this.#loadedSessions()
    for (const { copy } of loaded) copy.forget()
    return Promise.all(loaded.map((session) => this.#load(session)))
  }

  #loadedSessions(): HostSession[] {
    return (optional(this.#ctx, 'sessions')?.list() ?? []).map(sessionOf)
  }

  async #load(session: HostSession): Promise<void> {
    await loadPast(this.#ctx, session)
    const { lostPast } = session.copy
    if (lostPast === undefined) return
    this.#reporter.limit(
      'history',
      TEXT.both((t) => t.lostPast(lostPast)),
    )
  }

  /** Call it once all folds are there. It brings each long loaded session up to date, with pauses, and never rejects. */
  async catchUp(): Promise<void> {
    try {
      if (this.#started) for (const session of this.#loadedSessions()) await this.catchUpOn(session)
    } catch (error) {
      this.#reporter.fault(error)
    }
    this.#isStarting = false
  }

  /**
   * True for a long session after a reload, until its folds have caught up. Asking one of them would stall dsh, so the
   * events that come meanwhile count as past ones, like those of the reload itself.
   */
  isBehind(raw: DshSession): boolean {
    return this.#isStarting && [...this.#followers].some((follower) => follower.isFarBehindIn(sessionOf(raw)))
  }

  /** Gives every fold the past of one session. A short one is left for each fold's first use. */
  async catchUpOn(session: Session): Promise<void> {
    const own = session as HostSession
    if (own.copy.events.length > EVENTS_AT_ONCE) await runInSlices(this.#catchUpWork(own))
  }

  *#catchUpWork(session: HostSession): Pausable<void> {
    for (const follower of this.#followers) yield* follower.catchUp(session)
  }

  /** Follows until `owner` unloads. */
  follow<F extends Fold>(owner: DshContext, reporter: Reporter, create: (session: Session) => F): FoldOf<F> {
    const follower = new Follower(create, reporter)
    owner.effect(() => {
      this.#followers.add(follower)
      return () => this.#followers.delete(follower)
    })
    const foldOf = (session: Session): F => {
      // Features only ever hold sessions that this seam made.
      const own = session as HostSession
      const end = this.#delivering?.session === own ? this.#delivering.index : own.copy.events.length
      return follower.foldUpTo(own, end).fold
    }
    const catchUp = (session: Session): Promise<void> => runInSlices(follower.catchUp(session as HostSession))
    return Object.assign(foldOf, { catchUp })
  }

  /** For the seam's own use of dsh's events as they are. It returns the way to stop. */
  listen(listener: EventListener): () => void {
    const safe = contained(this.#reporter, listener)
    this.#listeners.add(safe)
    return () => void this.#listeners.delete(safe)
  }

  readonly #dispatch = (raw: DshSession, logged: DshEvent): void => {
    const session = sessionOf(raw)
    const { copy } = session
    copy.add(logged)
    const index = copy.events.length - 1
    const isLive = copy.events[index] === logged && !this.isBehind(raw)
    const translated = isLive ? orNothing(this.#reporter, () => session.reader.at(index)) : undefined
    const event = translated && isPlaced(logged, this.#reporter) ? translated : undefined
    for (const listener of this.#listeners) listener(raw, logged, event)
    if (!event) return
    const outer = this.#delivering
    this.#delivering = { session, index }
    for (const follower of this.#followers) follower.deliver(session, event, index)
    this.#delivering = outer
  }
}
