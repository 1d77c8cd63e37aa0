import { useSyncExternalStore } from 'react'
import { BUNDLE_NAME } from '../src/shared/wire.ts'

/** Runs `start` with a signal that the returned function aborts. So one `until` ends all that a watcher has begun. */
export function stoppable(start: (until: AbortSignal) => void): () => void {
  const stopped = new AbortController()
  start(stopped.signal)
  return () => stopped.abort()
}

export type Store<T> = ReturnType<typeof createStore<T>>

/** A value that tells its listeners of each `set`. A listener stays until its signal aborts. */
export function createStore<T>(value: T) {
  const changes = new EventTarget()
  const watch = (listener: () => void, signal: AbortSignal) => changes.addEventListener('set', listener, { signal })
  return {
    get: () => value,
    set(next: T): void {
      value = next
      changes.dispatchEvent(new Event('set'))
    },
    watch,
    subscribe: (listener: () => void) => stoppable((until) => watch(listener, until)),
  }
}

/** A store that outlives the page. Where the browser refuses storage, the value is still held in memory. */
export function createSavedStore<T>(name: string, initial: T) {
  const key = `${BUNDLE_NAME}.${name}`
  const store = createStore(initial)
  function attempt(act: () => void): void {
    try {
      act()
    } catch (error) {
      console.warn(`${key} is not kept across reloads`, error)
    }
  }
  const load = () => attempt(() => store.set((JSON.parse(localStorage.getItem(key) ?? 'null') as T | null) ?? initial))
  return {
    ...store,
    set(value: T): void {
      // This tab acts first, so that no other acts on the value before it has.
      store.set(value)
      attempt(() => localStorage.setItem(key, JSON.stringify(value)))
    },
    /** Takes over what was saved, and then what other tabs save. The event's key is null when all was cleared. */
    follow(signal: AbortSignal): void {
      load()
      window.addEventListener('storage', (event) => (event.key ?? key) === key && load(), { signal })
    },
    load,
  }
}

export const useStore = <T>(store: Store<T>): T => useSyncExternalStore(store.subscribe, store.get)
