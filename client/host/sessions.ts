/** dsh's list of sessions, and opening one of them. */
import { useSyncExternalStore } from 'react'
import { type Pulse, ROW_ID, type SessionLink } from '../../src/shared/wire.ts'
import { createStore } from '../store.ts'
import type { Context } from './context.ts'

export interface Listed {
  sessionId: string
  title: string
  running: boolean
  isSubagent: boolean
  isArchived: boolean
  /** The session that started this subagent, or of which this is a fork. */
  parentId: string | undefined
  pulse: Pulse | undefined
}

export const listed = createStore<Listed[]>([])
let dsh: Context<'sessions'>

/** Keeps `listed` current while the plugin lives. It comes before any use of `openSession`. */
export function followSessions(ctx: Context<'sessions'>): void {
  dsh = ctx
  function copy(): void {
    const archived = new Set(ctx.get('workspaces')?.list.getSnapshot().archivedSessionIds)
    const rows = Object.entries(ctx.sessions.list.getSnapshot().byId).map(([sessionId, row]) => ({
      sessionId,
      title: row.displayTitle,
      running: row.running,
      isSubagent: row.origin === 'subagent',
      isArchived: archived.has(sessionId),
      parentId: row.parentId,
      pulse: row.projectionValues?.[ROW_ID],
    }))
    listed.set(rows)
  }
  ctx.effect(() => ctx.sessions.list.subscribe(copy))
  ctx.inject(['workspaces'], (inner) => {
    inner.effect(() => inner.workspaces.list.subscribe(copy))
    copy()
  })
  copy()
}

export const findListed = (id: string): Listed | undefined => listed.get().find(({ sessionId }) => sessionId === id)

export const useListed = <Key extends keyof Listed>(id: string, key: Key): Listed[Key] | undefined =>
  useSyncExternalStore(listed.subscribe, () => findListed(id)?.[key])

/** Rejects when dsh does not know the session. */
export async function openSession({ sessionId, subagent }: SessionLink): Promise<void> {
  const address = subagent && { ...subagent, childSessionId: sessionId }
  // A successor can be a moment newer than the browser's list, and dsh throws on an id that it has not listed.
  if (!address && !findListed(sessionId)) await dsh.sessions.refresh()
  const workspace = dsh.get('uiWorkspace')
  if (!workspace) throw new Error('dsh has no uiWorkspace service')
  workspace.openSession(address ?? sessionId)
}
