/** What dsh's list of sessions tells of those that the page does not show, and opening one of them. */
import { ROW_ID, type SessionLink, type Unfinished } from '../../src/shared/wire.ts'
import { createStore, type Source } from '../data/store.ts'
import type { Context } from './context.ts'

/** What dsh's list of sessions says of runs. The text changes when a turn or a wait begins or ends, with a title, and with archiving. */
export interface RunHints extends Source<string> {
  /** A text for each session that may need the person, which changes whenever that may have. */
  resting: () => Map<string, string>
  /** The sessions that may have come to need the person after `seenAt`. */
  unfinished: (seenAt: number) => Unfinished[]
}

export function runHints(ctx: Context<'sessions'>): RunHints {
  const { list } = ctx.sessions
  const archived = createStore(new Set<string>())
  ctx.inject(['workspaces'], (inner) => {
    const copy = () => archived.set(new Set(inner.workspaces.list.getSnapshot().archivedSessionIds))
    inner.effect(() => inner.workspaces.list.subscribe(copy))
    copy()
  })
  const rows = () =>
    Object.entries(list.getSnapshot().byId)
      .filter(([sessionId]) => !archived.get().has(sessionId))
      .map(([sessionId, row]) => ({ sessionId, ...row, pulse: row?.projectionValues?.[ROW_ID] }))
  return {
    subscribe(listener) {
      const stops = [list.subscribe(listener), archived.subscribe(listener)]
      return () => stops.forEach((stop) => stop())
    },
    get: () =>
      rows()
        .map(({ running, pulse, displayTitle }) => [running, pulse?.revision, pulse?.wait?.since, displayTitle].join())
        .toSorted()
        .join(),
    resting: () =>
      new Map(
        rows().flatMap(({ sessionId, running, pulse }) =>
          pulse && (running ? pulse.wait : pulse.unfinishedAt)
            ? [[sessionId, `${pulse.revision} ${pulse.wait?.since}`]]
            : [],
        ),
      ),
    unfinished: (seenAt) =>
      rows().flatMap(({ sessionId, origin, parentId, pulse }) => {
        if (!pulse?.unfinishedAt || origin === 'subagent') return []
        // Of a turn with no end the projection has only the start, and a fork's has its source's turns too.
        const needsReading = pulse.isLimited || pulse.running || parentId !== undefined
        return pulse.running || pulse.unfinishedAt > seenAt
          ? { sessionId, since: pulse.unfinishedAt, needsReading }
          : []
      }),
  }
}

/** Rejects when dsh does not know the session. */
export async function openSession(ctx: Context<'sessions'>, { sessionId, subagent }: SessionLink): Promise<void> {
  const { sessions } = ctx
  const address = subagent && { ...subagent, childSessionId: sessionId }
  // A successor can be a moment newer than the browser's list, and dsh throws on an id that it has not listed.
  if (!address && !sessions.list.getSnapshot().byId[sessionId]) await sessions.refresh()

  const workspace = ctx.get('uiWorkspace')
  if (!workspace) throw new Error('dsh has no uiWorkspace service')
  workspace.openSession(address ?? sessionId)
}
