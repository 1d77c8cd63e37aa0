/** The handoff records, and the links between sessions that they hold. The run model reads these even with handoffs off. */
import type { HandoffLinks } from '../../shared/ports/catalog.ts'
import type { Host } from '../../shared/ports/host.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { HandoffRecord } from './record.ts'
import { FileStore } from './store.ts'

type Handover = ReturnType<HandoffLinks['handoverTo']>

function handoverIn({ from }: HandoffRecord): Handover {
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
  const origins = new Map<string, Handover>()
  const store = new FileStore(host.files, (record) => {
    const session = host.liveSession(record.sessionId)
    if (session) loaded.set(session, record)
    if (record.from || record.to.length > 0) origins.set(record.sessionId, handoverIn(record))
    else origins.delete(record.sessionId)
  })
  function recordOf(id: string): HandoffRecord {
    const session = host.liveSession(id)
    return (session && loaded.get(session)) ?? store.read(id).record
  }
  const handoverTo = (id: string): Handover => (origins.has(id) ? origins.get(id) : handoverIn(recordOf(id)))
  const links: HandoffLinks = {
    handoverTo,
    predecessorOf: (id) => handoverTo(id)?.link.sessionId,
    successorsOf: (id) => recordOf(id).to.map(({ link }) => link.sessionId),
    summaryCallsOf: (id) => recordOf(id).summaryCalls ?? [],
  }
  return { store, links }
}
