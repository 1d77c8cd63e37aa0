/** What dsh's list of sessions tells of those that the page does not show, and opening one of them. */
import { ROW_ID, type SessionLink, type Unfinished } from '../../src/shared/wire.ts'
import type { Source } from '../data/store.ts'
import type { Context } from './context.ts'

/** What dsh's list of sessions says of runs. The text changes when a turn or a wait begins or ends, or a title changes. */
export interface RunHints extends Source<string> {
  /** A text for each session that may need the person, which changes whenever that may have. */
  resting: () => Map<string, string>
  unfinished: () => Unfinished[]
}

export function runHints({ sessions: { list } }: Context<'sessions'>): RunHints {
  const rows = () =>
    Object.entries(list.getSnapshot().byId).map(([sessionId, row]) => ({
      sessionId,
      ...row,
      pulse: row?.projectionValues?.[ROW_ID],
    }))
  return {
    subscribe: (listener) => list.subscribe(listener),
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
    unfinished: () =>
      rows().flatMap(({ sessionId, origin, pulse }) =>
        pulse?.unfinishedAt && origin !== 'subagent'
          ? { sessionId, since: pulse.unfinishedAt, isLimited: pulse.isLimited }
          : [],
      ),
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
