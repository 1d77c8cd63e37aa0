/**
 * Gives a report its titles, prompts and tasks. They are cleaned anew each time, since a later turn may label a value
 * in them. That takes a search of the whole log, so it is done only for those that are shown.
 */
import type { SlowTurn, WorkSummary } from '../../shared/wire.ts'
import type { Digests } from '../sessions/digests.ts'
import type { ReadSession } from './tally.ts'

/** Which sessions and subagents are shown. The slowest turns always are. */
export type ShownIds = (work: WorkSummary) => string[]

export const everyId: ShownIds = ({ sessions, summary }) =>
  [...sessions, ...summary.subagents].map(({ sessionId }) => sessionId)

/** `work` is from `tally`: its titles and tasks are empty, and its prompts are as they were typed. */
export async function withNames(
  work: WorkSummary,
  read: readonly ReadSession[],
  shownIds: ShownIds,
  digests: Digests,
  signal: AbortSignal,
): Promise<WorkSummary> {
  const wanted = new Set(shownIds(work))
  const titles = new Map<string, string>()
  for (const { session, digest } of read)
    if (wanted.has(session.id)) titles.set(session.id, await digests.shown(digest.rawTitle, session.id, signal))
  const slowestTurns: SlowTurn[] = []
  for (const slow of work.summary.slowestTurns)
    slowestTurns.push({ ...slow, prompt: await digests.shown(slow.prompt, slow.sessionId, signal) })

  const titleOf = ({ sessionId }: { sessionId: string }): string => titles.get(sessionId) ?? ''
  // The sessions of a chain that nobody has named share one title, so each is given its place in the chain.
  const namesakes = Map.groupBy(work.scope === 'chain' ? work.sessions : [], titleOf)
  const sessions = work.sessions.map((row, index) => {
    const title = titleOf(row)
    return { ...row, title: title && namesakes.get(title)?.[1] ? `${title} (${index + 1})` : title }
  })
  const subagents = work.summary.subagents.map((row) => ({ ...row, task: titleOf(row) }))
  return { ...work, sessions, summary: { ...work.summary, slowestTurns, subagents } }
}
