/** What dsh's list of sessions tells of those that the page does not show. */
import { ROW_ID } from '../../src/shared/wire.ts'
import type { Source } from '../data/store.ts'
import type { Context } from './context.ts'

/** Names each running session whose projection shows a wait. It is empty when there is none. */
export function waitHint({ sessions: { list } }: Context<'sessions'>): Source<string> {
  return {
    subscribe: (listener) => list.subscribe(listener),
    get: () =>
      Object.entries(list.getSnapshot().byId)
        .flatMap(([id, row]) => {
          const wait = row?.projectionValues?.[ROW_ID]?.wait
          return wait && row.running ? [`${id} ${wait.since}`] : []
        })
        .join(),
  }
}

export function titleOf({ sessions }: Context<'sessions'>, sessionId: string): string {
  return sessions.list.getSnapshot().byId[sessionId]?.displayTitle ?? sessionId
}
