/** The one `session/event` subscriber. It translates each event once, and no fold's fault reaches another or dsh. */
import type { PacerEvent } from '../../events.ts'
import { contained, type Reporter } from '../../health.ts'
import type { Fold, Session } from '../../ports/session.ts'
import { causeOf } from '../../text.ts'
import type { DshContext, DshEvent, DshSession } from '../shapes.ts'
import { translate } from './events.ts'
import { type HostSession, sessionOf } from './session.ts'

/** An event with no usable time or position would put made-up figures before the model. */
function isPlaced({ type, time, seq }: DshEvent, reporter: Reporter): boolean {
  if (Number.isSafeInteger(time) && Number.isSafeInteger(seq)) return true
  reporter.limit('events', {
    en: `events of a shape that dsh-pacer does not know are not counted, such as ${type}`,
    zh: `dsh-pacer 不认识其格式的事件不会计入，例如 ${type}`,
  })
  return false
}

class Follower<F extends Fold> {
  readonly #cursors = new WeakMap<Session, { fold: F; nextSeq: number }>()
  readonly #create: (session: Session) => F
  readonly #reporter: Reporter

  constructor(create: (session: Session) => F, reporter: Reporter) {
    this.#create = create
    this.#reporter = reporter
  }

  foldOf(session: HostSession): F {
    return (this.#cursors.get(session) ?? this.#catchUp(session, Infinity)).fold
  }

  deliver(session: HostSession, event: PacerEvent, seq: number): void {
    try {
      const cursor = this.#cursors.get(session) ?? this.#catchUp(session, seq)
      // An event is in the log before it is published, so a read may have got to it first.
      if (seq >= cursor.nextSeq) cursor.fold.apply(event, true)
    } catch (error) {
      this.#reporter.fault(error)
    }
  }

  #catchUp(session: HostSession, endSeq: number): { fold: F; nextSeq: number } {
    const cursor = { fold: this.#create(session), nextSeq: 0 }
    this.#cursors.set(session, cursor)
    for (const raw of this.#past(session)) {
      if (cursor.nextSeq >= endSeq) break
      cursor.nextSeq++
      try {
        const event = translate(raw, session.forkPoint)
        if (event && isPlaced(raw, this.#reporter)) cursor.fold.apply(event, false)
      } catch (error) {
        this.#reporter.fault(error)
      }
    }
    return cursor
  }

  #past(session: HostSession): readonly DshEvent[] {
    try {
      return session.events()
    } catch (error) {
      this.#reporter.limit('history', {
        en: `turns from before dsh-pacer was loaded are not counted: ${causeOf(error)}`,
        zh: `dsh-pacer 加载之前的轮次不会计入：${causeOf(error)}`,
      })
      return []
    }
  }
}

export class Feed {
  readonly #followers = new Set<Follower<Fold>>()
  readonly #ctx: DshContext
  readonly #reporter: Reporter
  #unsubscribe: (() => unknown) | undefined

  constructor(ctx: DshContext, reporter: Reporter) {
    this.#ctx = ctx
    this.#reporter = reporter
  }

  /** The subscription exists only while someone follows. */
  follow<F extends Fold>(
    owner: DshContext,
    reporter: Reporter,
    create: (session: Session) => F,
  ): (session: Session) => F {
    const follower = new Follower(create, reporter)
    owner.effect(() => {
      this.#followers.add(follower)
      this.#unsubscribe ??= this.#ctx.on('session/event', contained(this.#reporter, this.#dispatch))
      return () => {
        this.#followers.delete(follower)
        if (this.#followers.size > 0) return
        this.#unsubscribe?.()
        this.#unsubscribe = undefined
      }
    })
    // Features only ever hold sessions that this seam made.
    return (session) => follower.foldOf(session as HostSession)
  }

  readonly #dispatch = (raw: DshSession, logged: DshEvent): void => {
    const session = sessionOf(raw)
    const event = translate(logged, session.forkPoint)
    if (!event || !isPlaced(logged, this.#reporter)) return
    for (const follower of this.#followers) follower.deliver(session, event, logged.seq)
  }
}
