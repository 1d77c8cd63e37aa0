/** Lists the profile's sessions from their headers. */
import { asObject, asText } from '../json.ts'
import type { CatalogPorts, ListedSession } from '../ports/catalog.ts'
import { HostWorkspace } from './agent/workspace.ts'
import { type HostSession, isSubagentHeader, readListed } from './log/session.ts'
import { optional } from './dsh/services.ts'
import type { DshContext, DshHeader, StoredHeader } from './dsh/shapes.ts'

/**
 * A log file's revision is its device, inode, size, and times of modification and change in nanoseconds. For a log of
 * an older format, dsh appends a digest of all other logs. That changes with every turn anywhere, and has no bearing on times.
 */
const FILE_REVISION = /^\d+:\d+:\d+:(\d+):\d+/

function fromHeader(header: DshHeader): ListedSession {
  const { id, cwd, parentSession, isSeeded } = header
  return {
    id,
    workspace: cwd ?? null,
    parentId: isSubagentHeader(header) ? parentSession : undefined,
    sourceId: isSeeded ? parentSession : undefined,
    revision: undefined,
    changedAt: Infinity,
  }
}

function fromStore({ header, revision }: StoredHeader): ListedSession {
  const [ofFile = revision, modifiedNs] = FILE_REVISION.exec(revision) ?? []
  const modifiedAt = Number(modifiedNs) / 1e6
  // A file that seems older than its session was dated by another clock.
  return { ...fromHeader(header), revision: ofFile, changedAt: modifiedAt >= header.createdAt ? modifiedAt : Infinity }
}

export function catalogPorts(ctx: DshContext): CatalogPorts {
  return {
    async listSessions(signal) {
      const stored = (await optional(ctx, 'sessionPersistence')?.list({ signal })) ?? []
      const live = optional(ctx, 'sessions')?.list() ?? []
      const listed = [...stored.map(fromStore), ...live.map(({ header }) => fromHeader(header))]
      return new Map(listed.map((session) => [session.id, session]))
    },

    readListed: (id) => readListed(ctx, id),

    workspaceOf: ({ id }) => new HostWorkspace(ctx, optional(ctx, 'sessions')?.get(id)),

    captionOf(session) {
      // Features only ever hold sessions that this seam made.
      const own = session as HostSession
      const titled = own.ofType('session/title').at(-1)?.data
      const isCut = asObject(titled?.source).kind === 'fallback'
      return { title: isCut ? '' : asText(titled?.title), link: own.link() }
    },
  }
}
