/** Drops the drafts of sessions that have been deleted. Their links stay, since a chain may still need them. */
import { pause } from '../../shared/slices.ts'
import type { HandoffContext } from '../source.ts'

const EVERY_MS = 3_600_000

/** A log that has only moved to another store, or that cannot be read, is not deleted. */
async function isDeleted({ host, store }: HandoffContext, id: string): Promise<boolean> {
  const { logFolder } = store.known(id).record
  return logFolder !== undefined && host.isLogFolderGone(logFolder) && !(await host.findSession(id))
}

/** dsh tells of no deletion, so this looks when a session is loaded, at most once an hour. Unloading stops it. */
export function dropDraftsOfDeletedSessions(context: HandoffContext): void {
  const { host, store, machine, unloading, unfinished } = context
  let dueAt = 0
  async function sweep(): Promise<void> {
    await pause()
    for (const id of store.sessionIds()) {
      if (unloading.aborted) return
      if (await isDeleted(context, id).catch(() => false)) await machine.apply(id, { kind: 'session-deleted' })
      await pause()
    }
  }
  host.onLoad(({ session: { id } }) => {
    // Writing the record notes where its log lies, which an earlier release did not.
    const { draft, logFolder } = store.known(id).record
    if (draft && logFolder === undefined) machine.checkWritable(id).catch(() => undefined)
    if (Date.now() < dueAt) return
    dueAt = Date.now() + EVERY_MS
    void unfinished.add(sweep())
  })
}
