/**
 * An inherited turn counts in the session that ran it. When that session is deleted, damaged or outside the chain, the
 * first fork that holds the turn counts it instead. A turn is known by its start in every log that holds it.
 */
import type { Turn } from '../ledger/turn.ts'
import type { Sources } from '../sessions/sources.ts'
import type { ReadSession } from './tally.ts'

/** Replaces the digest of each such fork in `read`. A fork from before `from` holds no turn that matters. */
export async function countLostSources(
  { host, digests }: Sources,
  read: ReadSession[],
  from: number,
  signal: AbortSignal,
): Promise<void> {
  const ids = new Set(read.map(({ session }) => session.id))
  const hasLostSource = ({ session: { sourceId, parentId }, digest: { forkedAt = 0 } }: ReadSession): boolean =>
    sourceId !== undefined && parentId === undefined && !ids.has(sourceId) && forkedAt >= from
  for (const family of Map.groupBy(read, ({ digest }) => digest.firstTurnAt).values()) {
    if (!family.some(hasLostSource)) continue
    const countedIn = new Map<number, string>()
    for (const { id } of family.map(({ session }) => session)) {
      const log = await host.readListed(id).catch(() => undefined)
      await log?.visitEvents((at) => at.kind === 'turn-start' && !at.inherited && countedIn.set(at.time, id), 0, signal)
    }
    for (const fork of family.filter(hasLostSource)) {
      const { id } = fork.session
      const isOwn = ({ startedAt, inherited }: Turn): boolean => {
        if (!countedIn.has(startedAt)) countedIn.set(startedAt, id)
        return !inherited || countedIn.get(startedAt) === id
      }
      fork.digest = (await digests.of(fork.session, signal, { isOwn })) ?? fork.digest
    }
  }
}
