/** Where our views sit in dsh, and how dsh's props become ours. */
import { type ComponentType, type ReactNode, useMemo } from 'react'
import { BUNDLE_NAME, type Pulse, ROW_ID, TOOL_PREFIX, type ToolVerb } from '../../src/shared/wire.ts'
import { type App, AppContext, type Translate } from '../app.ts'
import { contained, type Context, type Dispose, type SessionList, type SlotOptions } from './context.ts'
import { readToolCall, type ToolBlock, type ToolCall } from './tool-call.ts'

export interface SessionProps {
  sessionId: string
  title: string
  isSubagent: boolean
  /** Undefined until dsh has sent the projection. */
  pulse: Pulse | undefined
}

export interface ToolProps {
  sessionId: string
  verb: ToolVerb
  call: ToolCall
}

interface HostProps {
  t: Translate
}

interface HostSessionProps extends HostProps {
  sessionId: string
  useProjection: (key: string) => Pulse | undefined
  useSessions: <T>(select: (list: SessionList) => T) => T
}

interface HostToolProps extends HostProps {
  sessionId: string
  callId: string
  block: ToolBlock
}

const SESSION_SLOTS = {
  tab: 'conversation.view',
  header: 'conversation.session.header.utilities',
  dock: 'conversation.input.dock',
}

export function createSlots(ctx: Context<'slots' | 'locale'>, app: App) {
  function Provide({ t, children }: HostProps & { children: ReactNode }) {
    const value = useMemo(() => ({ ...app, t }), [t])
    return <AppContext.Provider value={value}>{children}</AppContext.Provider>
  }

  /** Waits for the slot, so one that this dsh lacks is simply never filled. */
  function fill<Props>(options: Omit<SlotOptions, 'locale'>, entry: ComponentType<Props>): Dispose {
    const register = () => ctx.slots.register({ ...options, locale: BUNDLE_NAME }, entry)
    return ctx.slots.inject(options.name, () => contained(options.name, register) ?? (() => {}))
  }

  return {
    Provide,
    fill,

    /** A second view in one place needs an `id` of its own. */
    session(place: keyof typeof SESSION_SLOTS, View: ComponentType<SessionProps>, id: string = ROW_ID): Dispose {
      const label = () => ctx.locale.bind(BUNDLE_NAME)('tab')
      const options = { name: SESSION_SLOTS[place], id, order: 20, ...(place === 'tab' && { label }) }
      return fill(options, function Entry({ t, sessionId, useProjection, useSessions }: HostSessionProps) {
        const pulse = useProjection(ROW_ID)
        const title = useSessions((list) => list.byId[sessionId]?.displayTitle) ?? sessionId
        const isSubagent = useSessions((list) => list.byId[sessionId]?.origin === 'subagent')
        return (
          <Provide t={t}>
            <View key={sessionId} sessionId={sessionId} title={title} isSubagent={isSubagent} pulse={pulse} />
          </Provide>
        )
      })
    },

    tool(verb: ToolVerb, View: ComponentType<ToolProps>): Dispose {
      return fill({ name: 'tool.call.toolview', key: TOOL_PREFIX + verb }, (props: HostToolProps) => (
        <Provide t={props.t}>
          <View sessionId={props.sessionId} verb={verb} call={readToolCall(props.callId, props.block)} />
        </Provide>
      ))
    },
  }
}
