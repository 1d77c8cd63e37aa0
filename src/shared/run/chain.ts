/** How sessions belong together: a chain by its handoffs, and each session with its subagents. It reads no log. */
import type { HandoffLinks, Listed, ListedSession } from '../ports/catalog.ts'
import type { Session } from '../ports/session.ts'
import type { SessionLink } from '../wire.ts'

export interface Member {
  session: ListedSession
  /** The session for which it worked: its own id or, for a subagent, that of the main session above it. */
  ownerId: string
}

/** `first`, and whatever `next` leads to from there. Files that were copied by hand could lead in a circle. */
function* follow(first: string, next: (id: string) => (string | undefined)[]): Generator<string> {
  const found = new Set([first])
  for (const id of found) {
    yield id
    for (const other of next(id)) if (other !== undefined) found.add(other)
  }
}

/** Every session that handoffs link to this one, on any branch, nearest first. Each step reads one small file. */
export const linkedTo = (sessionId: string, links: HandoffLinks): Generator<string> =>
  follow(sessionId, (id) => [links.predecessorOf(id), ...links.successorsOf(id)])

/**
 * The handoffs that led to this session, newest first. A fork began with its source's brief, so it has the same ones.
 * `sourceOf` gives the session of which one is a fork, and is told of the handoff that followed, if there was one.
 */
export function* handoffsBefore<Handoff extends { link: SessionLink }>(
  sessionId: string,
  handoffTo: (id: string, later: Handoff | undefined) => Handoff | undefined,
  sourceOf: (id: string, later: Handoff | undefined) => string | undefined,
): Generator<Handoff> {
  const found = new Map<string, Handoff | undefined>([[sessionId, undefined]])
  for (const [id, later] of found) {
    const sources = [...follow(id, (fork) => [sourceOf(fork, later)])]
    const handoff = sources.map((source) => handoffTo(source, later)).find(Boolean)
    if (!handoff || found.has(handoff.link.sessionId)) return
    found.set(handoff.link.sessionId, handoff)
    yield handoff
  }
}

/** The sessions before this one, newest first. */
function predecessorsOf(
  sessionId: string,
  links: HandoffLinks,
  sourceOf: (id: string) => string | undefined,
): string[] {
  return [...handoffsBefore(sessionId, (id) => links.handoverTo(id), sourceOf)].map(({ link }) => link.sessionId)
}

/** The session and those that handed their work to it, newest first. A fork is a run of its own, so no source is followed. */
export const chainUpTo = (sessionId: string, links: HandoffLinks): string[] => [
  sessionId,
  ...predecessorsOf(sessionId, links, () => undefined),
]

/** The session that has this one's work now: the latest successor of its latest successor, and so on, or itself. */
export const currentOf = (sessionId: string, links: HandoffLinks): string =>
  [...follow(sessionId, (id) => [links.successorsOf(id).at(-1)])].at(-1) ?? sessionId

/** Whether the session is a subagent that works for another agent, rather than in place of a main session. */
export function isDelegate({ id, isSubagent }: Pick<Session, 'id' | 'isSubagent'>, links: HandoffLinks): boolean {
  if (!isSubagent) return false
  const subagents = follow(id, (one) => [links.predecessorOf(one)])
  return ![...subagents].some((one) => links.handoverTo(one)?.link.subagent === null)
}

/** The session for which a subagent worked. A successor that runs as a subagent carries on the main work itself. */
export function ownerOf(id: string, listed: Listed, links: HandoffLinks): string {
  const parentOf = (child: string): string | undefined => {
    const parentId = listed.get(child)?.parentId
    return parentId !== undefined && listed.has(parentId) && !links.predecessorOf(child) ? parentId : undefined
  }
  return [...follow(id, (child) => [parentOf(child)])].at(-1) ?? id
}

export interface Chain {
  /** The session's predecessors, itself and all its successors, in that order. */
  ids: string[]
  /** Each of those that dsh lists, followed by its subagents. */
  sessions: Member[]
  /** Those that dsh no longer lists. */
  missing: string[]
}

export function selectChain(sessionId: string, listed: Listed, links: HandoffLinks): Chain {
  const earlier = predecessorsOf(sessionId, links, (id) => listed.get(id)?.sourceId).toReversed()
  const chain = new Set([...earlier, ...follow(sessionId, (id) => links.successorsOf(id))])
  const children = Map.groupBy(listed.values(), ({ parentId }) => parentId)
  const helpersOf = (id: string): string[] =>
    (children.get(id) ?? [])
      .map((child) => child.id)
      .filter((child) => !chain.has(child) && !links.predecessorOf(child))
  const ids = [...chain]
  const sessions = ids.flatMap((ownerId) =>
    [...follow(ownerId, helpersOf)].flatMap((id) => {
      const session = listed.get(id)
      return session ? [{ session, ownerId }] : []
    }),
  )
  return { ids, sessions, missing: ids.filter((id) => !listed.has(id)) }
}

/** A session's subagents, and theirs. */
export function descendantsOf(sessionId: string, listed: Listed): ListedSession[] {
  const children = Map.groupBy(listed.values(), ({ parentId }) => parentId)
  const ids = [...follow(sessionId, (id) => (children.get(id) ?? []).map((child) => child.id))]
  return ids.flatMap((id) => children.get(id) ?? []).filter(({ id }) => id !== sessionId)
}
