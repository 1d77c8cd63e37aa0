import type { Endpoint, Endpoints, Reply, Status } from '../../src/shared/wire.ts'
import type { Channel } from '../host/channel.ts'
import { type Failure, unreachable } from './failure.ts'
import { createStore } from './store.ts'

export type Answer<T> = { ok: true; value: T } | ({ ok: false } & Failure)

/** After a failed refresh both are set: the last good data stays on show. */
export interface Loaded<T> {
  data?: T | undefined
  failure?: Failure | undefined
}

export type InForce = Omit<Status, 'now'>
export type Server = ReturnType<typeof createServer>

/** dsh tells a browser nothing when the patch file changes, so a visible page asks for the status this often. */
const STATUS_EVERY_MS = 5000
const STATUS_BACKOFF_MS = 60_000

export function createServer(channel: Channel) {
  const status = createStore<Loaded<InForce>>({})
  /** Goes up when everything fetched so far may be out of date. */
  const epoch = createStore(0)
  let skewMs = 0
  let asked = 0
  let answered = 0

  /** Never rejects. */
  async function ask<E extends Endpoint>(endpoint: E, payload: Endpoints[E][0]): Promise<Answer<Endpoints[E][1]>> {
    try {
      return (await channel(endpoint, payload)) as Reply<Endpoints[E][1]>
    } catch (error) {
      return { ok: false, ...unreachable(error) }
    }
  }

  async function refreshStatus(): Promise<void> {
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

  /** Keeps `status` current until the returned function is called. */
  function watch(): () => void {
    let stopped = false
    let delayMs = STATUS_EVERY_MS
    let timer: number | undefined
    async function beat() {
      if (!document.hidden || !status.get().data) await refreshStatus()
      delayMs = status.get().failure ? Math.min(delayMs * 2, STATUS_BACKOFF_MS) : STATUS_EVERY_MS
      clearTimeout(timer)
      if (!stopped) timer = setTimeout(beat, delayMs)
    }
    document.addEventListener('visibilitychange', beat)
    void beat()
    return () => {
      stopped = true
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', beat)
    }
  }

  return {
    ask,
    status,
    epoch,
    refreshStatus,
    watch,
    /** The server's clock. */
    now: () => Date.now() + skewMs,
    /** Has every view on show fetch again. */
    invalidate(): void {
      epoch.set(epoch.get() + 1)
      void refreshStatus()
    },
  }
}
