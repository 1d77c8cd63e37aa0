import { type Confirmed, type DraftEdit, type DraftView, RETYPE_GOAL } from '../../src/shared/wire.ts'
import { ask, invalidate } from '../data/server.ts'
import type { Answer, Failure } from '../host/channel.ts'
import type { CommandProps } from '../host/chat-slots.tsx'
import { createStore } from '../store.ts'

const SAVE_AFTER_MS = 500

interface State {
  /** Whether the dialog is open. */
  isOpen: boolean
  /** The draft as the server last gave it. It is held only while the dialog is open. */
  stored?: DraftView | undefined
  /** The latest edit of each part that `stored` does not show yet, by the part's name or the fact's id. */
  unsaved: Record<string, DraftEdit>
  /** A goal that `/handoff` was unsure of. It is saved once the person acts on it, and dropped if they close the dialog. */
  typedGoal?: string | undefined
  /** Why the draft could not be saved or read. */
  syncFailure?: Failure | undefined
  /** What this page has asked for and has had no answer to. */
  busy?: 'writing' | 'starting' | undefined
  /** Why the person's last request was refused. */
  refusal?: Failure | undefined
}

export type Drafting = ReturnType<typeof createDrafting>

const merged = (edits: DraftEdit[]): DraftEdit => ({
  ...edits.reduce((all, edit) => Object.assign(all, edit), {}),
  facts: edits.flatMap(({ facts = [] }) => facts),
  restoredFacts: edits.flatMap(({ restoredFacts = [] }) => restoredFacts),
})

/**
 * Keeps one session's draft in step with the server, which stores it. Requests go one at a time, so a reading never
 * undoes an edit. An edit that could not be saved is held, also after the dialog closes, and goes with the next request.
 */
function createDrafting(sessionId: string) {
  const state = createStore<State>({ isOpen: false, unsaved: {} })
  const update = (change: Partial<State>) => state.set({ ...state.get(), ...change })
  let queue: Promise<unknown> = Promise.resolve()
  let isSyncQueued = false
  let timer: number | undefined

  function inOrder<T>(job: () => Promise<T>): Promise<T> {
    const done = queue.then(job)
    queue = done
    return done
  }

  function warnOfUnsaved(event: BeforeUnloadEvent): void {
    void sync()
    event.preventDefault()
  }

  /** Resolves with the edits that the server now has, or with undefined if it did not take them. */
  async function save(): Promise<DraftEdit[] | undefined> {
    clearTimeout(timer)
    const { unsaved } = state.get()
    const edits = Object.values(unsaved)
    if (edits.length > 0) {
      const answer = await ask('handoff-save-draft', { sessionId, ...merged(edits) })
      if (!answer.ok) return void update({ syncFailure: answer })
    }
    if (state.get().unsaved === unsaved) window.removeEventListener('beforeunload', warnOfUnsaved)
    return edits
  }

  const unsavedBesides = (saved: DraftEdit[]): State['unsaved'] =>
    Object.fromEntries(Object.entries(state.get().unsaved).filter(([, edit]) => !saved.includes(edit)))

  /** The edits in `saved` stay on show until the draft that holds them has arrived. After a failed save, all stay. */
  async function read(saved: DraftEdit[] | undefined): Promise<void> {
    const answer = state.get().isOpen ? await ask('handoff-read-draft', { sessionId }) : undefined
    if (answer?.ok === false) return update({ syncFailure: answer })
    const stored = state.get().isOpen ? answer?.value : undefined
    update(saved ? { stored, unsaved: unsavedBesides(saved), syncFailure: undefined } : { stored })
  }

  /** Saves the edits and reads the draft again. */
  async function sync(): Promise<void> {
    if (isSyncQueued) return
    isSyncQueued = true
    await inOrder(async () => {
      isSyncQueued = false
      await read(await save())
    })
  }

  function report<T>(answer: Answer<T>): T | undefined {
    update({ refusal: answer.ok || answer.code === 'cancelled' ? undefined : answer })
    invalidate()
    return answer.ok ? answer.value : undefined
  }

  function edit(part: string, change: DraftEdit): void {
    update({ unsaved: { ...state.get().unsaved, [part]: change }, typedGoal: undefined })
    window.addEventListener('beforeunload', warnOfUnsaved)
    clearTimeout(timer)
    timer = setTimeout(sync, SAVE_AFTER_MS)
  }

  /** Asks only once the server has every edit. A call while another is under way does nothing. */
  async function act<T>(busy: State['busy'], request: () => Promise<Answer<T>>): Promise<T | undefined> {
    if (state.get().busy) return undefined
    const { typedGoal } = state.get()
    if (typedGoal !== undefined) edit('goal', { goal: typedGoal })
    update({ busy, refusal: undefined })
    const value = await inOrder(async () => {
      const saved = await save()
      if (!saved) return undefined
      const answer = await request()
      // An edit that went with a successor must not be saved again, even if the draft cannot be read now.
      if (busy === 'starting' && answer.ok && answer.value) update({ unsaved: unsavedBesides(saved) })
      else await read(saved)
      return report(answer)
    })
    update({ busy: undefined })
    return value
  }

  return {
    state,
    sync,
    edit,
    open: (typedGoal?: string) => update({ isOpen: true, typedGoal }),

    close(): void {
      if (!state.get().isOpen) return
      update({ isOpen: false, stored: undefined, refusal: undefined, typedGoal: undefined })
      void sync().then(invalidate)
    },

    writeSummary: () => act('writing', () => ask('handoff-write-summary', { sessionId })),

    /** Resolves with the successor, unless the handoff was queued or refused. */
    start: (confirmed: Confirmed) => act('starting', () => ask('handoff-send-draft', { sessionId, ...confirmed })),

    discard(): Promise<unknown> {
      update({ unsaved: {}, typedGoal: undefined })
      return act(undefined, () => ask('handoff-discard-draft', { sessionId }))
    },

    /** These skip the queue, since a cancel has to reach the start that is waiting in it. */
    send: (endpoint: 'handoff-cancel' | 'handoff-dismiss') => ask(endpoint, { sessionId }).then(report),
  }
}

const bySession = new Map<string, Drafting>()

export function draftingOf(sessionId: string): Drafting {
  const drafting = bySession.get(sessionId) ?? createDrafting(sessionId)
  bySession.set(sessionId, drafting)
  return drafting
}

/** Opens the dialog if this answer of `/handoff` asks to confirm a goal. */
export function hearHandoff({ sessionId, answer }: CommandProps): void {
  const at = answer?.refused ? answer.text.indexOf(RETYPE_GOAL) : -1
  if (at >= 0) draftingOf(sessionId).open(answer?.text.slice(at + RETYPE_GOAL.length))
}
