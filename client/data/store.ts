import { useSyncExternalStore } from 'react'

export interface Source<T> {
  get: () => T
  subscribe: (listener: () => void) => () => void
}

export interface Store<T> extends Source<T> {
  set: (value: T) => void
}

export function createStore<T>(value: T): Store<T> {
  const listeners = new Set<() => void>()
  return {
    get: () => value,
    set(next) {
      value = next
      for (const listener of listeners) listener()
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}

interface SavedStore<T> extends Store<T> {
  /** Takes over what other tabs save, until the returned function is called. */
  followOtherTabs: () => () => void
}

/**
 * A store that outlives the page. Where the browser refuses storage, or the value exceeds its quota, the value is
 * still held in memory.
 */
export function createSavedStore<T>(key: string, initial: T): SavedStore<T> {
  const store = createStore(initial)
  const attempt = (act: (storage: Storage) => void) => {
    try {
      act(localStorage)
    } catch (error) {
      console.warn(`${key} is not kept across reloads`, error)
    }
  }
  const load = () =>
    attempt((storage) => store.set((JSON.parse(storage.getItem(key) ?? 'null') as T | null) ?? initial))
  load()
  return {
    ...store,
    set(value) {
      attempt((storage) => {
        // Removed first, so that a write over the quota cannot leave an older value to come back.
        storage.removeItem(key)
        if (value !== initial) storage.setItem(key, JSON.stringify(value))
      })
      store.set(value)
    },
    followOtherTabs() {
      // The key is null when all of the storage was cleared.
      const onStorage = (event: StorageEvent) => (event.key ?? key) === key && load()
      window.addEventListener('storage', onStorage)
      return () => window.removeEventListener('storage', onStorage)
    },
  }
}

export function useStore<T>(source: Source<T>): T {
  return useSyncExternalStore(source.subscribe, source.get)
}
