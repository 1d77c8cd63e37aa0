/** dsh's sessions as ours, live or stored. */
import type { PacerEvent } from '../../events.ts'
import { asObject } from '../../json.ts'
import type { LogEntry } from '../../log-entry.ts'
import type { Session } from '../../ports/session.ts'
import { runInSlices, type Work } from '../../slices.ts'
import type { SessionLink } from '../../wire.ts'
import { required } from '../services.ts'
import type { DshContext, DshEvent, DshHeader, DshLog } from '../shapes.ts'
import { EntryReader } from './entries.ts'
import { translate } from './events.ts'
import { textsOf } from './texts.ts'

/** Reading the clock after each event would cost more than the event. */
const EVENTS_BETWEEN_PAUSES = 64

/** `parentSession` does not tell, since a person's fork has one too. */
export const isSubagentHeader = (header: DshHeader): boolean =>
  header.origin === 'subagent' || (header.delegationDepth ?? 0) > 0

export class HostSession implements Session {
  readonly id: string
  readonly isSubagent: boolean
  /** How many events a fork took over from its source. */
  readonly forkPoint: number
  readonly forkOf: Session['forkOf']
  readonly #log: DshLog

  constructor(log: DshLog) {
    const { header } = log
    this.#log = log
    this.id = header.id
    this.isSubagent = isSubagentHeader(header)
    this.forkPoint = log.inheritedEventCount ?? header.seedLength ?? 0
    const { parentSession, createdAt: time } = header
    this.forkOf = this.forkPoint > 0 && parentSession ? { sessionId: parentSession, time } : undefined
  }

  /** dsh copies the log for this. An event's seq is its index. */
  events(): readonly DshEvent[] {
    const events = this.#log.snapshotEvents?.() ?? this.#log.events
    if (!events) throw new Error("this dsh offers no way to read a session's past events")
    return events
  }

  link(): SessionLink {
    const { id, parentSession } = this.#log.header
    if (!this.isSubagent || !parentSession) return { sessionId: id, subagent: null }
    const descriptor = this.events().findLast(({ type }) => type === 'subagent/descriptor')
    const mode = descriptor?.data.mode === 'one-shot' ? 'one-shot' : 'continuable'
    return { sessionId: id, subagent: { parentSessionId: parentSession, mode } }
  }

  replay(visit: (event: PacerEvent) => void): void {
    for (const raw of this.events()) {
      const event = translate(raw, this.forkPoint)
      if (event) visit(event)
    }
  }

  visitEvents(visit: (event: PacerEvent, index: number) => void, from: number, signal?: AbortSignal): Promise<void> {
    return runInSlices(this.#eventWork(visit, from), signal)
  }

  *#eventWork(visit: (event: PacerEvent, index: number) => void, from: number): Work<void> {
    const events = this.events()
    for (let index = from; index < events.length; index++) {
      const raw = events[index] as DshEvent
      const event = translate(raw, this.forkPoint)
      if (event && Number.isSafeInteger(raw.time)) visit(event, index)
      if (index % EVENTS_BETWEEN_PAUSES === 0) yield
    }
  }

  *entries(): Iterable<LogEntry> {
    const reader = this.#entryReader()
    for (const event of this.events()) yield* reader.read(event)
  }

  visitEntries(visit: (entry: LogEntry) => void, signal?: AbortSignal): Promise<void> {
    return runInSlices(this.#entryWork(visit), signal)
  }

  *#entryWork(visit: (entry: LogEntry) => void): Work<void> {
    const [reader, events] = [this.#entryReader(), this.events()]
    for (let index = 0; index < events.length; index++) {
      for (const entry of reader.read(events[index] as DshEvent)) visit(entry)
      if (index % EVENTS_BETWEEN_PAUSES === 0) yield
    }
  }

  textsFrom(position: number): { texts: Iterable<string>; end: number } {
    const events = this.events()
    return { texts: textsOf(events, position), end: events.length }
  }

  #entryReader(): EntryReader {
    return new EntryReader({ forkPoint: this.forkPoint, isSubagent: this.isSubagent, directory: this.#log.header.cwd })
  }
}

const known = new WeakMap<DshLog, HostSession>()

export function sessionOf(log: DshLog): HostSession {
  let session = known.get(log)
  if (!session) known.set(log, (session = new HostSession(log)))
  return session
}

export function liveSession(ctx: DshContext, id: string): HostSession | undefined {
  const session = ctx.get('sessions')?.get(id)
  return session && sessionOf(session)
}

/** Whether the last turn of a log never ended, as after a crash. */
const endsInMidTurn = (events: readonly DshEvent[]): boolean =>
  events.findLast(({ type }) => type === 'turn/start' || type === 'turn/end')?.type === 'turn/start'

/** The storage's own read. It is the fastest, since dsh builds no session from the events. */
async function readRaw(ctx: DshContext, id: string): Promise<Required<Pick<DshLog, 'header' | 'events'>> & DshLog> {
  const store = required(ctx, 'sessionPersistence')
  if (!store.open) {
    const { meta, events } = await store.readFrom(id, 0)
    return { header: meta, events }
  }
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
  const live = liveSession(ctx, id)
  if (live) return live
  const log = await readRaw(ctx, id)
  // Only dsh's slower read adds the events that close such a turn.
  return new HostSession(endsInMidTurn(log.events) ? await readStored(ctx, id) : log)
}

async function readStored(ctx: DshContext, id: string): Promise<DshLog> {
  const query = required(ctx, 'sessionQuery')
  if (!query.observeSession) {
    const { session, events } = await query.readSession(id)
    return { header: session, events }
  }
  const observed = await query.observeSession(id, { projectionMode: 'none' })
  const { header, events = [], inheritedEventCount = 0 } = observed
  observed[Symbol.dispose]()
  return { header, events, inheritedEventCount }
}

export async function findSession(ctx: DshContext, id: string): Promise<HostSession | undefined> {
  try {
    return liveSession(ctx, id) ?? new HostSession(await readStored(ctx, id))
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
