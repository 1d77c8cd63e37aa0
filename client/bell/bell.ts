/** Shows the server's notifications in the browser. The server decides what is told; this decides only which tab tells it. */
import { type BellNote, BUNDLE_NAME } from '../../src/shared/wire.ts'
import { ask } from '../data/server.ts'
import { createSavedStore } from '../store.ts'
import { pick } from '../text/index.ts'
import { goTo } from '../ui/go-to.ts'
import { bell, noteFailure, watchSwitch } from './switch.ts'

const RETRY_MS = 3000
/** It is more than the server lists. */
const REMEMBERED_NOTES = 100

const told = createSavedStore<string[]>('notified', [])

/** Every visible tab that shows a session shares this lock, so the tab that gets it alone knows that none does. */
const sightOf = (sessionId: string): string => `${BUNDLE_NAME} shows ${sessionId}`

const untilAborted = (signal: AbortSignal): Promise<unknown> =>
  new Promise((resolve) => (signal.aborted ? resolve(null) : signal.addEventListener('abort', resolve)))

/** A request for a lock rejects when it is given up, which is no failure. */
const failUnless = (givenUp: AbortSignal) => () => givenUp.aborted || noteFailure('failed')

/** Runs `work` whenever the bell is on and the condition holds, until the signal aborts. */
function whileOn(condition: () => boolean, work: (stopped: AbortSignal) => Promise<unknown>, signal: AbortSignal) {
  let running: AbortController | undefined
  function update(event?: Event): void {
    if (signal.aborted || event?.type === 'pagehide' || !bell.get().on || !condition()) {
      running?.abort()
      running = undefined
    } else if (!running) {
      running = new AbortController()
      work(running.signal).catch(failUnless(running.signal))
    }
  }
  bell.watch(update, signal)
  signal.addEventListener('abort', update)
  for (const type of ['visibilitychange', 'pagehide', 'pageshow'])
    window.addEventListener(type, update, { signal, capture: true })
  update()
}

/** A wait is told once its session is out of sight, and closed when it is `over`. Other news that was in sight is not told. */
async function tell(note: BellNote, over: AbortSignal): Promise<void> {
  const { key, link, isWait, title, text } = note
  const sight = sightOf(link.sessionId)
  const options = isWait ? { signal: over } : { ifAvailable: true }
  const isInSight = await navigator.locks.request(sight, options, async (lock) => {
    // Locks are given in order, so a tab that came to show the session after this request is still in the queue.
    const { pending = [] } = await navigator.locks.query()
    if (pending.some(({ name, mode }) => name === sight && mode === 'shared')) return true
    // Another tab or an earlier load of this page may have added to it.
    told.load()
    if (over.aborted || told.get().includes(key)) return
    const notification = lock && new Notification(pick(title), { body: pick(text), tag: `${BUNDLE_NAME} ${key}` })
    told.set([...told.get(), key].slice(-REMEMBERED_NOTES))
    if (isWait) over.addEventListener('abort', () => notification?.close())
    notification?.addEventListener('click', () => {
      window.focus()
      notification.close()
      goTo(link)
    })
  })
  if (isInSight) await tell(note, over)
}

async function listen(since: number, stopped: AbortSignal): Promise<void> {
  const listed = new Map<string, AbortController>()
  let known: string[] = []
  while (!stopped.aborted) {
    const answer = await ask('alerts', { listenedMs: Math.max(0, Date.now() - since), known })
    if (!answer.ok) {
      if (answer.code === 'off') return noteFailure('off')
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
      continue
    }
    known = answer.value.map(({ key }) => key)
    for (const [key, over] of listed) if (!known.includes(key) && listed.delete(key)) over.abort()
    for (const note of answer.value.filter(({ key }) => !listed.has(key))) {
      const over = new AbortController()
      listed.set(note.key, over)
      const signal = AbortSignal.any([over.signal, stopped])
      tell(note, signal).catch(failUnless(signal))
    }
  }
}

/** Says that the page shows this session, while the page is visible and until the signal aborts. */
export function markOnShow(sessionId: string, until: AbortSignal): void {
  const hold = (signal: AbortSignal) =>
    navigator.locks.request(sightOf(sessionId), { mode: 'shared', signal }, () => untilAborted(signal))
  whileOn(() => !document.hidden, hold, until)
}

/**
 * While the bell is on, one tab of the browser listens to the server, and another takes over when it goes. The signal
 * or the page's going closes the notifications of waits.
 */
export function watchBell(until: AbortSignal): void {
  function lead(signal: AbortSignal): Promise<unknown> {
    const since = Date.now()
    const work = () => Promise.race([listen(since, signal), untilAborted(signal)])
    return navigator.locks.request(`${BUNDLE_NAME} bell`, { signal }, work)
  }
  watchSwitch(until)
  whileOn(() => true, lead, until)
}
