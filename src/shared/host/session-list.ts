/** What dsh's list of sessions shows of one: its title, and whether the person has archived it. */
import { existsSync, readdirSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { asObject } from '../json.ts'
import type { SessionListPorts } from '../ports/session.ts'
import { readStored, sessionOf } from './log/session.ts'
import { optional, required } from './dsh/services.ts'
import type { DshContext } from './dsh/shapes.ts'
import { labelOf } from './background/children.ts'

export function sessionListPorts(ctx: DshContext): SessionListPorts {
  /** Reading a stored title costs a read of the whole log, and it cannot change until dsh loads that session. */
  const storedTitles = new Map<string, string | null>()

  async function readTitle(id: string, isSubagent: boolean): Promise<string | null> {
    return (
      (isSubagent ? labelOf(await readStored(ctx, id)) : (await required(ctx, 'sessionQuery').readTitle(id))?.title) ||
      null
    )
  }

  return {
    isArchived: (id) => optional(ctx, 'workspaceRegistry')?.archivedSessionIds.includes(id) ?? false,
    logFolderOf(id) {
      const header = optional(ctx, 'sessions')?.get(id)?.header
      const path = header && optional(ctx, 'sessionPersistence')?.locate?.(header)?.path
      return path && existsSync(dirname(path)) ? dirname(path) : undefined
    },
    // A store holds a folder for each workspace, and in that one for each session.
    isLogFolderGone: (folder) =>
      !statSync(folder, { throwIfNoEntry: false }) && readdirSync(dirname(dirname(folder))).length > 0,
    async titleOf(id, isSubagent = false) {
      const live = optional(ctx, 'sessions')?.get(id)
      if (live) {
        storedTitles.delete(id)
        const session = sessionOf(live)
        const title = session.isSubagent ? labelOf(session) : optional(ctx, 'sessionTitle')?.get(live)?.title
        return { title: title || null }
      }
      try {
        if (!storedTitles.has(id)) storedTitles.set(id, await readTitle(id, isSubagent))
        return { title: storedTitles.get(id) ?? null }
      } catch (error) {
        const { code } = asObject(error)
        if (code === 'SESSION_QUERY_SESSION_NOT_FOUND') return 'missing'
        if (code === 'SESSION_QUERY_PERSISTENCE_FAILED') return 'unreadable'
        throw error
      }
    },
  }
}
