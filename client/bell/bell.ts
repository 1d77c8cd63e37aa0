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

/** Every visible tab that shows a session shares this lock, so a request to hold it alone waits until none does. */
const sightOf = (sessionId: string): string => `${BUNDLE_NAME} shows ${sessionId}`

const untilAborted = (signal: AbortSignal): Promise<unknown> =>
  new Promise((resolve) => (signal.aborted ? resolve(null) : signal.addEventListener('abort', resolve)))

/** A request for a lock rejects when it is given up, which is no failure. */
const failUnless = (givenUp: AbortSignal) => () => givenUp.aborted || noteFailure('failed')

/** Runs `work` whenever the condition holds, until the signal aborts. It may depend on the bell and on the page's visibility. */
function whenever(condition: () => boolean, work: (stopped: AbortSignal) => Promise<unknown>, signal: AbortSignal) {
  let running: AbortController | undefined
  function update(event?: Event): void {
    if (signal.aborted || event?.type === 'pagehide' || !condition()) {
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

/** A tab that has just come to show the session may still be in the lock's queue. */
async function isShown(sight: string): Promise<boolean> {
  const { held = [], pending = [] } = await navigator.locks.query()
  return [...held, ...pending].some(({ name, mode }) => name === sight && mode === 'shared')
}

/** A wait is told once its session is out of sight, and closed when it is `over`. Other news that was in sight is not told. */
async function tell({ key, link, isWait, isOfSeveral, title, text }: BellNote, over: AbortSignal): Promise<void> {
  const sight = sightOf(link.sessionId)
  if (isWait) while (await isShown(sight)) await navigator.locks.request(sight, { signal: over }, () => {})
  const isSeen = !isWait && !isOfSeveral && (await isShown(sight))
  // Another tab or an earlier load of this page may have added to it.
  told.load()
  if (over.aborted || told.get().includes(key)) return
  const notification = isSeen
    ? undefined
    : new Notification(pick(title), { body: pick(text), tag: `${BUNDLE_NAME} ${key}` })
  told.set([...told.get(), key].slice(-REMEMBERED_NOTES))
  if (isWait) over.addEventListener('abort', () => notification?.close())
  notification?.addEventListener('click', () => {
    window.focus()
    notification.close()
    goTo(link)
  })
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

/**
 * Says that the page shows this session, while the page is visible and until the signal aborts. It does so with the
 * bell off too, or another tab could tell of the session in the moment after the bell is turned on.
 */
export function markOnShow(sessionId: string, until: AbortSignal): void {
  const hold = (signal: AbortSignal) =>
    navigator.locks.request(sightOf(sessionId), { mode: 'shared', signal }, () => untilAborted(signal))
  whenever(() => !document.hidden && 'locks' in navigator, hold, until)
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
  whenever(() => bell.get().on, lead, until)
}
