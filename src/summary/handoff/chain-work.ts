/** The work that a session, and the sessions before it, still have going. */
import type { Agent, WorkItem } from '../../shared/ports/agent.ts'
import { type HandoffContext, predecessorOf } from './context.ts'

/** The agents of the chain that dsh has loaded, oldest first. A session that is not loaded has nothing running. */
function loadedBefore(context: HandoffContext, { session }: Agent): { ids: Set<string>; agents: Agent[] } {
  const { host, machine } = context
  const ids = new Set([session.id])
  const agents: Agent[] = []
  let id = predecessorOf(context, session)?.link.sessionId
  while (id !== undefined && !ids.has(id)) {
    ids.add(id)
    const live = host.liveSession(id)
    const agent = live && host.agentOf(live)
    if (agent) agents.unshift(agent)
    id = (live ? predecessorOf(context, live) : machine.stateOf(id).record.from)?.link.sessionId
  }
  return { ids, agents }
}

/** A dev server outlasts many handoffs, and a successor that was not told of it would start another. */
export async function workOfChain(context: HandoffContext, agent: Agent): Promise<WorkItem[]> {
  const { ids, agents } = loadedBefore(context, agent)
  const earlier = (await Promise.all(agents.map((before) => before.ongoingWork()))).flat()
  // A subagent successor is a running child of its predecessor, and only this session's reminders can move.
  const others = earlier.filter(({ kind, id }) => kind !== 'reminder' && !ids.has(id))
  return [...others, ...(await agent.ongoingWork())]
}
