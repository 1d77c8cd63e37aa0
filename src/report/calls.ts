/** The runs that wait for the person, for the count on the sidebar's entry. */
import { currentOf } from '../shared/run/chain.ts'
import type { RunHost } from '../shared/run/index.ts'
import type { RunCalls, RunEndpoints, RunStatus, Unfinished } from '../shared/wire.ts'
import type { RunReader } from './reader.ts'
import { callsPerson } from './status.ts'

type Call = RunCalls['calls'][number]

/** Judges a loaded session from memory. For a stored one it takes the projection's word, unless that cannot know. */
export function runCalls(host: RunHost, reader: RunReader) {
  const { run } = host
  const judged = new Map<string, { since: number; status: Promise<RunStatus | undefined> }>()
  const hasWork = (id: string): boolean => currentOf(id, run.links) === id && !host.isArchived(id)

  const loaded = (): (RunStatus & Call)[] =>
    host
      .agents()
      .filter((agent) => !run.isDelegate(agent.session) && (!agent.isIdle() || hasWork(agent.session.id)))
      .filter(({ session }) => run.turnsOf(session).firstStartedAt !== undefined)
      .map(({ session }) => ({ sessionId: session.id, ...reader.statusOf(session) }))

  const isSettling = ({ cause }: RunStatus): boolean => cause === 'between-turns'

  async function readStatus(sessionId: string): Promise<RunStatus | undefined> {
    const session = await host.readOnce(sessionId)
    if (!session) return undefined
    await run.budgets.load(session)
    // A fork's projection has its source's turns too.
    return run.turnsOf(session).firstStartedAt === undefined ? undefined : reader.statusOf(session)
  }

  async function storedCall({ sessionId, since, needsReading }: Unfinished): Promise<Call[]> {
    if (host.liveSession(sessionId) || !hasWork(sessionId)) return []
    if (!needsReading) return [{ sessionId, since }]
    if (judged.get(sessionId)?.since !== since)
      judged.set(sessionId, { since, status: readStatus(sessionId).catch((error: unknown) => void host.fault(error)) })
    const status = await judged.get(sessionId)?.status
    return status && callsPerson(status) ? [{ sessionId, since: status.since }] : []
  }

  return async ({ unfinished, awaitsSettling }: RunEndpoints['run-calls'][0]): Promise<RunCalls> => {
    if (awaitsSettling && loaded().some(isSettling)) await reader.decisions.news()
    const stored: Call[] = []
    for (const one of unfinished) stored.push(...(await storedCall(one)))
    const statuses = loaded()
    return {
      calls: [...statuses.filter(callsPerson), ...stored].map(({ sessionId, since }) => ({ sessionId, since })),
      isSettling: statuses.some(isSettling),
    }
  }
}
