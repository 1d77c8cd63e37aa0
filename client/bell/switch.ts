/** Whether the bell is on. The choice is kept in the browser, as the permission is, so all tabs share it. */
import { createSavedStore, createStore } from '../store.ts'

/** `failed`: the browser gave its permission and still refused to show one, as phones do. `off`: dsh's config. */
type Obstacle = 'insecure' | 'unsupported' | 'blocked' | 'unanswered' | 'failed' | 'off'

/** `obstacle` says why it is off although the person asked for it. */
export const bell = createStore<{ on: boolean; obstacle?: Obstacle | undefined }>({ on: false })
const wanted = createSavedStore('notify', false)
let failure: Obstacle | undefined

function obstacleNow(): Obstacle | undefined {
  if (!window.isSecureContext) return 'insecure'
  if (!('Notification' in window)) return 'unsupported'
  return ({ granted: undefined, denied: 'blocked', default: 'unanswered' } as const)[Notification.permission]
}

function update(): void {
  const obstacle = wanted.get() ? (failure ?? obstacleNow()) : undefined
  bell.set({ on: wanted.get() && !obstacle, obstacle })
}

export function noteFailure(obstacle: Obstacle | undefined): void {
  failure = obstacle
  update()
}

/** The wish is kept when the browser refuses, so the bell comes on once the person has allowed notifications. */
export async function turnOn(): Promise<void> {
  if (obstacleNow() === 'unanswered') await Notification.requestPermission()
  failure = undefined
  wanted.set(true)
}

export const turnOff = (): void => wanted.set(false)

/** Follows the person's choice in every tab, and the browser's own settings. */
export function watchSwitch(signal: AbortSignal): void {
  wanted.watch(update, signal)
  wanted.follow(signal)
  // The config may have been changed meanwhile.
  window.addEventListener('focus', () => noteFailure(failure === 'off' ? undefined : failure), { signal })
  void navigator.permissions
    ?.query({ name: 'notifications' })
    .then((permission) => permission.addEventListener('change', update, { signal }))
    // A browser that cannot report a change is asked again when the page gets the focus.
    .catch(() => undefined)
}
