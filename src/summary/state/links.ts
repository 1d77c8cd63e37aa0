/** The handoff records, and the links between sessions that they hold. The run model reads these even with handoffs off. */
import type { HandoffLinks } from '../../shared/ports/catalog.ts'
import type { Host } from '../../shared/ports/host.ts'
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

/** Each step asks for links, so those that no other dsh can change are not read from the disk again. */
export function handoffRecords(host: Pick<Host, 'files' | 'liveSession'>): { store: FileStore; links: HandoffLinks } {
  const store = new FileStore(host)
  /** Where a session came from is settled once it is in a chain. */
  const origins = new Map<string, Origin>()
  function handoverTo(id: string): Origin {
    if (origins.has(id) && !host.liveSession(id)) return origins.get(id)
    const { record } = store.known(id)
    if (record.from || record.to.length > 0) origins.set(id, originIn(record))
    return originIn(record)
  }
  const links: HandoffLinks = {
    handoverTo,
    predecessorOf: (id) => handoverTo(id)?.link.sessionId,
    successorsOf: (id) => store.known(id).record.to.map(({ link }) => link.sessionId),
    summaryCallsOf: (id) => store.known(id).record.summaryCalls ?? [],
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
  store: FileStore,
  sourceOf?: (id: string) => string | undefined,
): Iterable<Handover> {
  function handoverTo(successorId: string, later: Handover | undefined): Handover | undefined {
    // A successor that never got its brief has a record of it, and may have become the person's own session.
    const hadBrief = !later || later.facts || later.briefId !== undefined
    const from = hadBrief ? store.read(successorId).record.from : undefined
    return from && { ...from, successorId }
  }
  return briefId === undefined
    ? []
    : handoffsBefore(briefId, handoverTo, (id, later) => later?.briefId ?? sourceOf?.(id))
}
