/** Drops the drafts of sessions that have been deleted. Their links stay, since a chain may still need them. */
import { pause } from '../../shared/slices.ts'
import type { FileStore } from '../state/store.ts'
import type { HandoffContext } from './context.ts'

const EVERY_MS = 3_600_000

/** A log that has only moved to another store, or that cannot be read, is not deleted. */
async function isDeleted({ host, machine }: HandoffContext, id: string): Promise<boolean> {
  const { logFolder } = machine.recordOf(id)
  return logFolder !== undefined && host.isLogFolderGone(logFolder) && !(await host.findSession(id))
}

/** dsh tells of no deletion, so this looks when a session is loaded, at most once an hour. Unloading stops it. */
export function dropDraftsOfDeletedSessions(context: HandoffContext, store: FileStore): void {
  const { host, machine } = context
  let dueAt = 0
  let sweeping = Promise.resolve()
  async function sweep(): Promise<void> {
    await pause()
    for (const id of store.sessionIds()) {
      if (dueAt === Infinity) return
      if (await isDeleted(context, id).catch(() => false)) await machine.apply(id, { kind: 'session-deleted' })
      await pause()
    }
  }
  host.onLoad(({ session: { id } }) => {
    // Writing the record notes where its log lies, which an earlier release did not.
    const { draft, logFolder } = machine.recordOf(id)
    if (draft && logFolder === undefined) machine.checkWritable(id).catch(() => undefined)
    if (Date.now() < dueAt) return
    dueAt = Date.now() + EVERY_MS
    sweeping = sweep().catch(host.fault)
  })
  host.onUnload(() => {
    dueAt = Infinity
    return sweeping
  })
}
