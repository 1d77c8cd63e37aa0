/** The handoff records, and the links between sessions that they hold. The run model reads these even with handoffs off. */
import type { HandoffLinks } from '../../shared/ports/catalog.ts'
import type { Host } from '../../shared/ports/host.ts'
import type { Session } from '../../shared/ports/session.ts'
import { handoffsBefore } from '../../shared/run/chain.ts'
import type { HandoffRecord, Predecessor } from './record.ts'
import { FileStore } from './store.ts'

type Origin = ReturnType<HandoffLinks['handoverTo']>

function originIn({ from }: HandoffRecord): Origin {
  if (!from) return undefined
  const { link, budget } = from
  if (!budget || 'limits' in budget) return { link, budget }
  return { link, budget: { limits: { ms: budget.totalMs }, used: { ms: budget.usedMs, tokens: 0, cost: 0 } } }
}

/** Each step asks for links, so those that no other dsh can change are kept as the store last saw them. */
export function handoffRecords(host: Pick<Host, 'files' | 'liveSession'>): { store: FileStore; links: HandoffLinks } {
  /** dsh lets one process at a time load a session, and only that process writes its record. */
  const loaded = new WeakMap<Session, HandoffRecord>()
  /** Where a session came from is settled once it is in a chain. */
  const origins = new Map<string, Origin>()
  const store = new FileStore(host.files, (record) => {
    const session = host.liveSession(record.sessionId)
    if (session) loaded.set(session, record)
    if (record.from || record.to.length > 0) origins.set(record.sessionId, originIn(record))
    else origins.delete(record.sessionId)
  })
  function recordOf(id: string): HandoffRecord {
    const session = host.liveSession(id)
    return (session && loaded.get(session)) ?? store.read(id).record
  }
  const handoverTo = (id: string): Origin => (origins.has(id) ? origins.get(id) : originIn(recordOf(id)))
  const links: HandoffLinks = {
    handoverTo,
    predecessorOf: (id) => handoverTo(id)?.link.sessionId,
    successorsOf: (id) => recordOf(id).to.map(({ link }) => link.sessionId),
    summaryCallsOf: (id) => recordOf(id).summaryCalls ?? [],
  }
  return { store, links }
}

/** All that is stored of one handoff, and the id of the record that holds it. */
export type Handover = Predecessor & { successorId: string }

/**
 * The run's handoffs up to the one that sent this brief, newest first. A record of format 1 does not name the brief
 * that a fork began with, so there `sourceOf` has to tell.
 */
export function handoversBehind(
  briefId: string | undefined,
  recordOf: (sessionId: string) => HandoffRecord,
  sourceOf?: (id: string) => string | undefined,
): Iterable<Handover> {
  function handoverTo(successorId: string, later: Handover | undefined): Handover | undefined {
    // A successor that never got its brief has a record of it, and may have become the person's own session.
    const hadBrief = !later || later.facts || later.briefId !== undefined
    const from = hadBrief ? recordOf(successorId).from : undefined
    return from && { ...from, successorId }
  }
  return briefId === undefined
    ? []
    : handoffsBefore(briefId, handoverTo, (id, later) => later?.briefId ?? sourceOf?.(id))
}
