/** Asking the server, and the settings in force, which every view shares. */
import { type Endpoint, type Endpoints, SAVE_SETTING, type SettingEdit, type Status } from '../../src/shared/wire.ts'
import { type Answer, type Failure, noAnswer, post } from '../host/channel.ts'
import { createStore } from '../store.ts'

/** After a failed refresh both are set: the last good data stays on show. */
export interface Loaded<T> {
  data?: T | undefined
  failure?: Failure | undefined
}

export type InForce = Omit<Status, 'now'>

const FIRST_RETRY_MS = 1000
const LAST_RETRY_MS = 60_000
/** A save that has waited this long for an earlier one is not sent, since the person may have edited the file by now. */
const STALE_SAVE_MS = 15_000

export const status = createStore<Loaded<InForce>>({})
/** Goes up when everything fetched so far may be out of date. */
export const epoch = createStore(0)
let skewMs = 0
let asked = 0
let answered = 0
let lastSave: Promise<unknown> = Promise.resolve()

/** Never rejects. */
export const ask = <E extends Endpoint>(endpoint: E, payload: Endpoints[E][0]) =>
  post<Endpoints[E][1]>(endpoint, payload)

export const serverNow = (): number => Date.now() + skewMs

export async function refreshStatus(): Promise<void> {
  const ticket = ++asked
  const answer = await ask('status', {})
  if (ticket < answered) return
  answered = ticket
  const before = status.get()
  if (!answer.ok) return status.set({ data: before.data, failure: answer })
  const { now, ...data } = answer.value
  skewMs = now - Date.now()
  if (JSON.stringify({ data }) === JSON.stringify(before)) return
  status.set({ data })
  epoch.set(epoch.get() + 1)
}

/** Has every view on show fetch again. */
export function invalidate(): void {
  epoch.set(epoch.get() + 1)
  void refreshStatus()
}

/**
 * Keeps `status` current. dsh tells a browser nothing when the patch file changes, so we ask when the person comes
 * back to the page. Only a failure is polled: dsh may still be starting.
 */
export function watchStatus(signal: AbortSignal): void {
  let delayMs = FIRST_RETRY_MS
  let timer: number | undefined
  status.watch(() => {
    clearTimeout(timer)
    const { failure } = status.get()
    if (failure) timer = setTimeout(() => signal.aborted || refreshStatus(), delayMs)
    delayMs = failure ? Math.min(delayMs * 2, LAST_RETRY_MS) : FIRST_RETRY_MS
  }, signal)
  window.addEventListener('focus', refreshStatus, { signal })
  void refreshStatus()
}

/** Saves run in the order in which they were asked for. Each resolves once `status` shows its result, and never rejects. */
export function saveSetting(edit: SettingEdit): Promise<Answer<null>> {
  const askedAt = Date.now()
  const saved = lastSave.then(() => {
    const waitedMs = Date.now() - askedAt
    return waitedMs > STALE_SAVE_MS ? noAnswer(`${Math.round(waitedMs / 1000)}s`) : post<null>(SAVE_SETTING, edit)
  })
  lastSave = saved
  return saved.finally(refreshStatus)
}
