/** dsh's sessions as ours, live or stored. */
import type { PacerEvent } from '../../log/events.ts'
import { asObject } from '../../json.ts'
import type { Session } from '../../ports/session.ts'
import { type Pausable, runInSlices } from '../../slices.ts'
import type { SessionLink } from '../../wire.ts'
import { optional, required } from '../dsh/services.ts'
import type { DshContext, DshEvent, DshHeader, DshLog, StoredLog } from '../dsh/shapes.ts'
import { LogCopy } from './log-copy.ts'
import { isFromGuest } from './messages.ts'
import { LogReader } from './reader.ts'
import { skipTo, textsOf } from './texts.ts'

/** Reading the clock after each event would cost more than the event. */
const EVENTS_BETWEEN_PAUSES = 64

/** `parentSession` does not tell, since a person's fork has one too. */
export const isSubagentHeader = (header: DshHeader): boolean =>
  header.origin === 'subagent' || (header.delegationDepth ?? 0) > 0

export class HostSession implements Session {
  readonly id: string
  readonly isSubagent: boolean
  readonly parentId: string | undefined
  /** How many events a fork took over from its source. */
  readonly forkPoint: number
  readonly forkOf: Session['forkOf']
  readonly copy = new LogCopy()
  readonly log: DshLog
  readonly directory: string | undefined
  #reader: LogReader | undefined
  /** How many of the first messages are known not to be a guest's. */
  #ownersMessages = 0

  constructor(log: DshLog) {
    const { header } = log
    this.log = log
    this.id = header.id
    this.directory = header.cwd
    this.isSubagent = isSubagentHeader(header)
    this.parentId = this.isSubagent ? header.parentSession : undefined
    this.forkPoint = log.inheritedEventCount ?? 0
    const { parentSession, createdAt: time } = header
    this.forkOf = this.forkPoint > 0 && parentSession ? { sessionId: parentSession, time } : undefined
  }

  /** An event's seq is its index. The list grows with the log. It throws if the past could not be read. */
  events(): readonly DshEvent[] {
    const { events, lostPast, isLoaded } = this.copy
    if (lostPast !== undefined || !isLoaded)
      throw new Error(`the session's log cannot be read: ${lostPast ?? 'it is still loading'}`)
    return events
  }

  /** It reads what there is of the log, also when the past is lost. */
  get reader(): LogReader {
    const { events } = this.copy
    return this.#reader?.raw === events ? this.#reader : (this.#reader = new LogReader(events, this.forkPoint))
  }

  /** dsh's events of one type, oldest first. It throws as `events` does. */
  ofType(type: string): readonly DshEvent[] {
    this.events()
    return this.reader.ofType(type)
  }

  hasGuestInput(): boolean {
    const messages = this.ofType('user/message')
    for (; this.#ownersMessages < messages.length; this.#ownersMessages++)
      if (isFromGuest(asObject(messages[this.#ownersMessages]?.data.source))) return true
    return false
  }

  link(): SessionLink {
    const { id, parentSession } = this.log.header
    if (!this.isSubagent || !parentSession) return { sessionId: id, subagent: null }
    const descriptor = this.ofType('subagent/descriptor').at(-1)
    const mode = descriptor?.data.mode === 'one-shot' ? 'one-shot' : 'continuable'
    return { sessionId: id, subagent: { parentSessionId: parentSession, mode } }
  }

  *readEvents(): Iterable<PacerEvent> {
    for (let index = 0, end = this.events().length; index < end; index++) {
      const event = this.reader.at(index)
      if (event) yield event
    }
  }

  visitEvents(visit: (event: PacerEvent, index: number) => void, from: number, signal?: AbortSignal): Promise<void> {
    return runInSlices(this.#eventWork(visit, from), signal)
  }

  *#eventWork(visit: (event: PacerEvent, index: number) => void, from: number): Pausable<void> {
    const [end, { reader }] = [this.events().length, this]
    for (let index = from; index < end; index++) {
      const event = reader.at(index)
      if (event && Number.isSafeInteger(event.time)) visit(event, index)
      if (index % EVENTS_BETWEEN_PAUSES === 0) yield
    }
  }

  async textsFrom(position: number, signal?: AbortSignal): ReturnType<Session['textsFrom']> {
    const [end, { reader }] = [this.events().length, this]
    // The position can come from an earlier copy of a stored log, and then this one is still unread.
    await runInSlices(skipTo(reader, position), signal)
    return { end, texts: textsOf(reader, position) }
  }
}

const known = new WeakMap<DshLog, HostSession>()

export function sessionOf(log: DshLog): HostSession {
  let session = known.get(log)
  if (!session) known.set(log, (session = new HostSession(log)))
  return session
}

/** dsh gives out the same events for as long as it caches a stored log, and so long its folds need not start over. */
const stored = new WeakMap<StoredLog['events'], HostSession>()

/** A session that dsh has not loaded. */
function storedSession(log: StoredLog): HostSession {
  let session = stored.get(log.events)
  if (!session) {
    stored.set(log.events, (session = new HostSession(log)))
    session.copy.take(log.events)
  }
  return session
}

/** Reads what a loaded session logged before we saw it. It never rejects. */
export function loadPast(ctx: DshContext, { id, log, copy }: HostSession): Promise<void> {
  return copy.load(async () => {
    // The `sdk-minimal` profile has no query service, so there the deprecated read is the only one.
    if (!optional(ctx, 'sessionQuery') && log.snapshotEvents) return log.snapshotEvents()
    return (await observe(ctx, id)).events
  })
}

export function liveSession(ctx: DshContext, id: string): HostSession | undefined {
  const session = optional(ctx, 'sessions')?.get(id)
  return session && sessionOf(session)
}

/** Whether the last turn of a log never ended, as after a crash. */
const endsInMidTurn = (events: readonly DshEvent[]): boolean =>
  events.findLast(({ type }) => type === 'turn/start' || type === 'turn/end')?.type === 'turn/start'

/** The storage's own read. It is the fastest, since dsh builds no session from the events. */
async function readRaw(ctx: DshContext, id: string): Promise<StoredLog> {
  const store = required(ctx, 'sessionPersistence')
  const handle = await store.open(id, 'read')
  try {
    const { events } = await handle.read(0)
    return { header: handle.header, events, inheritedEventCount: handle.inheritedEventCount }
  } finally {
    await handle.close()
  }
}

/** Like `findSession`, for one of many sessions that dsh has just listed. It rejects if the log has gone since. */
export async function readListed(ctx: DshContext, id: string): Promise<HostSession> {
  const live = await withPast(ctx, id)
  if (live) return live
  const log = await readRaw(ctx, id)
  // Only dsh's slower read adds the events that close such a turn.
  return storedSession(endsInMidTurn(log.events) ? await observe(ctx, id) : log)
}

async function withPast(ctx: DshContext, id: string): Promise<HostSession | undefined> {
  const live = liveSession(ctx, id)
  if (live) await loadPast(ctx, live)
  return live
}

/** dsh's supported read of a whole log, loaded or stored. */
async function observe(ctx: DshContext, id: string): Promise<StoredLog> {
  const observed = await required(ctx, 'sessionQuery').observeSession(id, { projectionMode: 'none' })
  try {
    const { header, events, inheritedEventCount } = observed
    return { header, events, inheritedEventCount }
  } finally {
    observed[Symbol.dispose]()
  }
}

/** Its events are sorted by type already, so `ofType` does not stall. Any other stored log must be read through first. */
export async function readStored(ctx: DshContext, id: string): Promise<HostSession> {
  const session = storedSession(await observe(ctx, id))
  await runInSlices(session.reader.sortAll())
  return session
}

export async function findSession(ctx: DshContext, id: string): Promise<HostSession | undefined> {
  try {
    return (await withPast(ctx, id)) ?? (await readStored(ctx, id))
  } catch (error) {
    if (asObject(error).code === 'SESSION_QUERY_SESSION_NOT_FOUND') return undefined
    throw error
  }
}

/**
 * Like `findSession`, for a log that is read once from end to end. It is faster, and dsh keeps no copy. Only
 * `findSession` tells a missing log from a damaged one, so it has the last word on a failure.
 */
export function readOnce(ctx: DshContext, id: string): Promise<HostSession | undefined> {
  return readListed(ctx, id).catch(() => findSession(ctx, id))
}
