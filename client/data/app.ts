import { createContext, useContext } from 'react'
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
