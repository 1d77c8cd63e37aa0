import { BUNDLE_NAME, type Draft, type SessionLink } from '../../src/shared/wire.ts'
import type { Failure } from '../data/failure.ts'
import type { Server } from '../data/server.ts'
import { createSavedStore, createStore } from '../data/store.ts'

/** What the person has in the dialog. */
interface Work {
  goal: string
  /** The brief as the server wrote it, and the goal that it was written for. */
  draft: (Draft & { goal: string }) | null
  text: string
  /** Edited text that a newer draft replaced. */
  setAside: string | null
}

interface Activity {
  busy?: 'writing' | 'starting'
  failure?: Failure
}

const BLANK: Work = { goal: '', draft: null, text: '', setAside: null }

export type Drafting = ReturnType<typeof createDrafting>
export type Drafts = (sessionId: string) => Drafting

/**
 * One session's brief in the making. It lives outside the dialog and in the tab's storage, so closing the dialog,
 * leaving the session, an error or a reload loses nothing. Only a started successor or `discard` ends it.
 */
function createDrafting(server: Server, sessionId: string) {
  const work = createSavedStore('sessionStorage', `${BUNDLE_NAME}.draft.${sessionId}`, BLANK)
  const activity = createStore<Activity>({})
  const edit = (change: Partial<Work>) => work.set({ ...work.get(), ...change })

  function settle(answer: { ok: true } | ({ ok: false } & Failure)): void {
    activity.set(answer.ok || answer.code === 'cancelled' ? {} : { failure: answer })
    server.invalidate()
  }

  return {
    work,
    activity,
    edit,

    async write(): Promise<void> {
      const { goal } = work.get()
      activity.set({ busy: 'writing' })
      const answer = await server.ask('handoff-draft', { sessionId, goal: goal.trim() })
      if (answer.ok) {
        const { draft, text, setAside } = work.get()
        const edited = draft !== null && text !== draft.text
        edit({ draft: { ...answer.value, goal }, text: answer.value.text, setAside: edited ? text : setAside })
      }
      settle(answer)
    },

    /** Swaps the text with the edits that were set aside. */
    restore(): void {
      const { draft, text, setAside } = work.get()
      if (setAside !== null) edit({ text: setAside, setAside: text === draft?.text ? null : text })
    },

    async start(): Promise<SessionLink | undefined> {
      const { goal, draft, text } = work.get()
      if (!draft) return undefined
      activity.set({ busy: 'starting' })
      const request = { sessionId, goal: goal.trim(), turn: draft.turn, draft: draft.text, text }
      const answer = await server.ask('handoff-start', request)
      if (answer.ok) work.set(BLANK)
      settle(answer)
      return answer.ok ? answer.value : undefined
    },

    async send(endpoint: 'handoff-cancel' | 'handoff-dismiss'): Promise<void> {
      const answer = await server.ask(endpoint, { sessionId })
      if (!answer.ok) activity.set({ ...activity.get(), failure: answer })
      server.invalidate()
    },

    /** The person has seen the failure, if there was one. */
    acknowledge(): void {
      if (!activity.get().busy) activity.set({})
    },

    discard(): void {
      work.set(BLANK)
      activity.set({})
      void server.ask('handoff-discard-draft', { sessionId }).then(() => server.invalidate())
    },
  }
}

export function createDrafts(server: Server): Drafts {
  const bySession = new Map<string, Drafting>()
  return (sessionId) => {
    const drafting = bySession.get(sessionId) ?? createDrafting(server, sessionId)
    bySession.set(sessionId, drafting)
    return drafting
  }
}
