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

/**
 * A store that outlives the page. Where the browser refuses storage, or the value exceeds its quota, the value is
 * still held in memory.
 */
export function createSavedStore<T>(area: 'localStorage' | 'sessionStorage', key: string, initial: T): Store<T> {
  const store = createStore(initial)
  const attempt = (act: (storage: Storage) => void) => {
    try {
      act(window[area])
    } catch (error) {
      console.warn(`${key} is not kept across reloads`, error)
    }
  }
  attempt((storage) => store.set((JSON.parse(storage.getItem(key) ?? 'null') as T | null) ?? initial))
  store.subscribe(() =>
    attempt((storage) => {
      // Removed first, so that a write over the quota cannot leave an older value to come back.
      storage.removeItem(key)
      if (store.get() !== initial) storage.setItem(key, JSON.stringify(store.get()))
    }),
  )
  return store
}

export function useStore<T>(source: Source<T>): T {
  return useSyncExternalStore(source.subscribe, source.get)
}
