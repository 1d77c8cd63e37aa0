/** Shows the server's notifications in the browser. The server decides what is told; this decides only which tab tells it. */
import { type BellNote, type Bilingual, BUNDLE_NAME, type SessionLink } from '../../src/shared/wire.ts'
import { createBellSwitch } from './bell-switch.ts'
import type { Server } from './server.ts'
import { createSavedStore } from './store.ts'

const RETRY_MS = 3000
/** It is more than the server lists. */
const REMEMBERED_NOTES = 100

export interface BellParts {
  server: Pick<Server, 'ask'>
  pick(text: Bilingual): string
  openSession(link: SessionLink): Promise<void>
}

export type Bell = ReturnType<typeof createBell>

/** Every visible tab that shows a session shares this lock, so the tab that gets it alone knows that none does. */
const sightOf = (sessionId: string): string => `${BUNDLE_NAME} shows ${sessionId}`

const untilAborted = (signal: AbortSignal): Promise<unknown> =>
  new Promise((resolve) => (signal.aborted ? resolve(null) : signal.addEventListener('abort', resolve)))

/** While the bell is on, one tab of the browser listens to the server, and another takes over when it goes. */
export function createBell({ server, pick, openSession }: BellParts) {
  const bellSwitch = createBellSwitch()

  /** Runs `work` whenever the bell is on and the condition holds, until the returned function is called. */
  function whileOn(condition: () => boolean, work: (stopped: AbortSignal) => Promise<unknown>): () => void {
    let running: AbortController | undefined
    const watching = new AbortController()
    const { signal } = watching
    function update(event?: Event): void {
      if (signal.aborted || event?.type === 'pagehide' || !bellSwitch.get().on || !condition()) {
        running?.abort()
        running = undefined
      } else if (!running) {
        running = new AbortController()
        work(running.signal).catch(noteFailure(running.signal))
      }
    }
    const unsubscribe = bellSwitch.subscribe(update)
    for (const type of ['visibilitychange', 'pagehide', 'pageshow'])
      window.addEventListener(type, update, { signal, capture: true })
    update()
    return () => {
      unsubscribe()
      watching.abort()
      update()
    }
  }

  /** A request for a lock rejects when it is given up, which is no failure. */
  const noteFailure = (givenUp: AbortSignal) => (): void => {
    if (!givenUp.aborted) bellSwitch.noteFailure('failed')
  }

  /** A wait is told once its session is out of sight, and closed when it is `over`. Other news that was in sight is not told. */
  async function tell(note: BellNote, over: AbortSignal): Promise<void> {
    const { key, link, isWait, title, text } = note
    const sight = sightOf(link.sessionId)
    const isInSight = await navigator.locks.request(
      sight,
      isWait ? { signal: over } : { ifAvailable: true },
      async (lock) => {
        // Locks are given in order, so a tab that came to show the session after this request is still in the queue.
        const { pending = [] } = await navigator.locks.query()
        if (pending.some(({ name, mode }) => name === sight && mode === 'shared')) return true
        // Read anew, since another tab or an earlier load of this page may have added to it.
        const told = createSavedStore<string[]>(`${BUNDLE_NAME}.notified`, [])
        if (over.aborted || told.get().includes(key)) return
        const notification = lock && new Notification(pick(title), { body: pick(text), tag: `${BUNDLE_NAME} ${key}` })
        told.set([...told.get(), key].slice(-REMEMBERED_NOTES))
        if (isWait) over.addEventListener('abort', () => notification?.close())
        notification?.addEventListener('click', () => {
          window.focus()
          notification.close()
          openSession(link).catch((error: unknown) => console.warn(`${BUNDLE_NAME}: could not open a session`, error))
        })
      },
    )
    if (isInSight) await tell(note, over)
  }

  async function listen(since: number, stopped: AbortSignal): Promise<void> {
    const listed = new Map<string, AbortController>()
    let known: string[] = []
    while (!stopped.aborted) {
      const answer = await server.ask('alerts', { listenedMs: Math.max(0, Date.now() - since), known })
      if (!answer.ok) {
        if (answer.code === 'off') return bellSwitch.noteFailure('off')
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
        continue
      }
      known = answer.value.map(({ key }) => key)
      for (const [key, over] of listed) if (!known.includes(key) && listed.delete(key)) over.abort()
      for (const note of answer.value.filter(({ key }) => !listed.has(key))) {
        const over = new AbortController()
        listed.set(note.key, over)
        const signal = AbortSignal.any([over.signal, stopped])
        tell(note, signal).catch(noteFailure(signal))
      }
    }
  }

  return {
    switch: bellSwitch,

    /** Says that the page shows this session, until the returned function is called. */
    markOnShow: (sessionId: string): (() => void) =>
      whileOn(
        () => !document.hidden,
        (signal) => navigator.locks.request(sightOf(sessionId), { mode: 'shared', signal }, () => untilAborted(signal)),
      ),

    /** Notifies until the returned function is called, or the page goes. Either closes the notifications of waits. */
    watch(): () => void {
      const stops = [
        bellSwitch.watch(),
        whileOn(
          () => true,
          (signal) => {
            const since = Date.now()
            const lead = () => Promise.race([listen(since, signal), untilAborted(signal)])
            return navigator.locks.request(`${BUNDLE_NAME} bell`, { signal }, lead)
          },
        ),
      ]
      return () => stops.forEach((stop) => stop())
    },
  }
}
