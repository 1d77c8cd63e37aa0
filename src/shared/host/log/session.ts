/** dsh's sessions as ours, live or stored. */
import type { PacerEvent } from '../../events.ts'
import { asObject } from '../../json.ts'
import type { LogEntry } from '../../log-entry.ts'
import type { Session } from '../../ports/session.ts'
import { required } from '../services.ts'
import type { DshContext, DshEvent, DshLog } from '../shapes.ts'
import { readEntries } from './entries.ts'
import { translate } from './events.ts'

export class HostSession implements Session {
  readonly id: string
  readonly isSubagent: boolean
  /** How many events a fork took over from its source. */
  readonly forkPoint: number
  readonly #log: DshLog

  constructor(log: DshLog) {
    const { header } = log
    this.#log = log
    this.id = header.id
    // Not `parentSession`: a person's fork has one too.
    this.isSubagent = header.origin === 'subagent' || (header.delegationDepth ?? 0) > 0
    this.forkPoint = log.inheritedEventCount ?? header.seedLength ?? 0
  }

  /** dsh copies the log for this. An event's seq is its index. */
  events(): readonly DshEvent[] {
    const events = this.#log.snapshotEvents?.() ?? this.#log.events
    if (!events) throw new Error("this dsh offers no way to read a session's past events")
    return events
  }

  replay(visit: (event: PacerEvent) => void): void {
    for (const raw of this.events()) {
      const event = translate(raw, this.forkPoint)
      if (event) visit(event)
    }
  }

  entries(): Iterable<LogEntry> {
    return readEntries(this.events(), this.forkPoint, this.isSubagent)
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
