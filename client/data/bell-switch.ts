/** Whether the bell is on. The choice is kept in the browser, as the permission is, so all tabs share it. */
import { BUNDLE_NAME } from '../../src/shared/wire.ts'
import { createSavedStore, createStore } from './store.ts'

/** `failed`: the browser gave its permission and still refused to show one, as phones do. `off`: dsh's config. */
export type BellObstacle = 'insecure' | 'unsupported' | 'blocked' | 'unanswered' | 'failed' | 'off'

export interface BellState {
  on: boolean
  /** Why it is off although the person asked for it. */
  obstacle?: BellObstacle | undefined
}

function obstacleNow(): BellObstacle | undefined {
  if (!window.isSecureContext) return 'insecure'
  if (!('Notification' in window)) return 'unsupported'
  return ({ granted: undefined, denied: 'blocked', default: 'unanswered' } as const)[Notification.permission]
}

export function createBellSwitch() {
  const wanted = createSavedStore(`${BUNDLE_NAME}.notify`, false)
  const state = createStore<BellState>({ on: false })
  let failure: BellObstacle | undefined

  function update(): void {
    const obstacle = wanted.get() ? (failure ?? obstacleNow()) : undefined
    const on = wanted.get() && !obstacle
    if (on !== state.get().on || obstacle !== state.get().obstacle) state.set({ on, obstacle })
  }

  function choose(isWanted: boolean): void {
    failure = undefined
    wanted.set(isWanted)
    update()
  }

  return {
    get: state.get,
    subscribe: state.subscribe,
    /** The wish is kept when the browser refuses, so the bell comes on once the person has allowed notifications. */
    async turnOn(): Promise<void> {
      if (obstacleNow() === 'unanswered') await Notification.requestPermission()
      choose(true)
    },
    turnOff: (): void => choose(false),
    noteFailure(obstacle: BellObstacle): void {
      failure = obstacle
      update()
    },
    /** Follows other tabs and the browser's own settings until the returned function is called. */
    watch(): () => void {
      const stopped = new AbortController()
      const { signal } = stopped
      const stops = [wanted.subscribe(update), wanted.followOtherTabs()]
      const onFocus = (): void => {
        // The config may have been changed meanwhile.
        if (failure === 'off') failure = undefined
        update()
      }
      window.addEventListener('focus', onFocus, { signal })
      void navigator.permissions
        ?.query({ name: 'notifications' })
        .then((permission) => permission.addEventListener('change', update, { signal }))
        // A browser that cannot report a change is asked again when the page gets the focus.
        .catch(() => undefined)
      update()
      return () => {
        stopped.abort()
        for (const stop of stops) stop()
      }
    },
  }
}
