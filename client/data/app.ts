import { createContext, useContext, useEffect, useState } from 'react'
import type { SessionLink } from '../../src/shared/wire.ts'
import type { Bell } from './bell.ts'
import type { Drafts } from './drafts.ts'
import type { Server } from './server.ts'

/** What every view shares. It lives as long as the plugin. */
export interface App {
  server: Server
  bell: Bell
  drafts: Drafts
  openSession: (link: SessionLink) => Promise<void>
}

export const AppContext = createContext<App | null>(null)

export function useApp(): App {
  const app = useContext(AppContext)
  if (!app) throw new Error('A view was rendered outside its slot')
  return app
}

/** The server's clock. The view is drawn again every `everyMs`. */
export function useNow(everyMs: number): number {
  const { now } = useApp().server
  const [time, setTime] = useState(now)
  useEffect(() => {
    const timer = setInterval(() => setTime(now()), everyMs)
    return () => clearInterval(timer)
  }, [now, everyMs])
  return time
}
