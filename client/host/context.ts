/** The parts of dsh's browser context that we use. */
import type { ComponentType } from 'react'
import { BUNDLE_NAME, type Pulse, type ROW_ID } from '../../src/shared/wire.ts'
import type { CommandOutcome, RowRegistry } from './chat-events.ts'

export type Dispose = () => void

export interface SlotOptions {
  name: string
  id?: string
  key?: string
  order?: number
  priority?: number
  label?: () => string
  locale: string
}

interface SubagentAddress {
  parentSessionId: string
  childSessionId: string
  mode: 'one-shot' | 'continuable'
}

interface SessionRow {
  displayTitle: string
  running: boolean
  origin?: string
  parentId?: string
  projectionValues?: { [ROW_ID]?: Pulse }
}

interface List<Snapshot> {
  getSnapshot(): Snapshot
  subscribe(listener: () => void): Dispose
}

interface Services {
  slots: {
    inject(name: string, register: () => Dispose): Dispose
    register<Props>(options: SlotOptions, component: ComponentType<Props>): Dispose
  }
  locale: {
    register(namespace: string, dictionaries: Record<'en' | 'zh', Record<string, string>>): Dispose
    bind(namespace: string): (key: string, params?: Record<string, string | number>) => string
  }
  sessions: { list: List<{ byId: Record<string, SessionRow> }>; refresh(): Promise<void> }
  workspaces: { list: List<{ archivedSessionIds: string[] }> }
  configForms: { get(rowId: string): { subscribe(listener: () => void): Dispose } }
  uiConversation: { events: RowRegistry }
  uiWorkspace: { openSession(target: string | SubagentAddress): void }
}

/** A service may be read as a property only where it was injected. */
export type Context<Injected extends keyof Services = never> = Pick<Services, Injected> & {
  inject<Name extends keyof Services>(names: Name[], apply: (ctx: Context<Injected | Name>) => void): unknown
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  /** What `setup` returns is undone when the plugin unloads, or sooner by the returned function. */
  effect(setup: () => Dispose | Dispose[]): Dispose
  on(event: 'connection/reset', listener: () => void): unknown
  /** It fires only in the page where the command was typed. */
  on(event: 'command/executed', listener: (sessionId: string, name: string, outcome: CommandOutcome) => void): Dispose
}

/** dsh swallows an error in a nested plugin and stops the page for one at the top, so ours are logged here. */
export function contained<T>(what: string, run: () => T): T | undefined {
  try {
    return run()
  } catch (error) {
    console.error(`${BUNDLE_NAME}: could not set up ${what}`, error)
    return undefined
  }
}
