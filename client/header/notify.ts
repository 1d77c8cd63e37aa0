import { useEffect } from 'react'
import { BUNDLE_NAME, type Pulse } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { createSavedStore, createStore, useStore } from '../data/store.ts'

const NOTIFY_AFTER_MS = 30_000

/** Kept in this browser, as the permission is. */
const wanted = createSavedStore('localStorage', `${BUNDLE_NAME}.notify`, false)
const refused = createStore(false)
let lastNotified: string | undefined

/** A page that is not a secure context has no notifications at all. */
const permission = (): NotificationPermission => ('Notification' in window ? Notification.permission : 'denied')

export function useNotifySwitch(): { on: boolean; refused: boolean; toggle: () => Promise<void> } {
  const on = useStore(wanted) && permission() === 'granted'
  return {
    on,
    refused: useStore(refused),
    async toggle() {
      if (!on && permission() === 'default') await Notification.requestPermission()
      refused.set(permission() !== 'granted')
      wanted.set(false)
      if (!on && !refused.get()) wanted.set(true)
    },
  }
}

/** One notification for a wait that grows long while the page is hidden. It never carries the call's arguments. */
export function useWaitNotification(sessionId: string, title: string, wait: NonNullable<Pulse['wait']>): void {
  const { t, server } = useApp()
  const { on } = useNotifySwitch()
  const { kind, tool, since } = wait

  useEffect(() => {
    if (!on) return
    // Two pages on one session use the same tag, so the browser shows one.
    const tag = `${BUNDLE_NAME} ${sessionId} ${since}`
    function notify() {
      if (!document.hidden || lastNotified === tag) return
      lastNotified = tag
      const notification = new Notification(title, { body: t(`notify.${kind}`, { tool }), tag })
      notification.addEventListener('click', () => window.focus())
    }
    const timer = setTimeout(notify, since + NOTIFY_AFTER_MS - server.now())
    return () => clearTimeout(timer)
  }, [on, sessionId, title, kind, tool, since, t, server])
}
