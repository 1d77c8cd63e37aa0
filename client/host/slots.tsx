/** Where our views sit in dsh, and how dsh's props become ours. */
import type { ComponentType } from 'react'
import { BUNDLE_NAME, type Pulse, ROW_ID, TOOL_PREFIX, type ToolVerb } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { contained, type Context, type Dispose, type SlotOptions } from './context.ts'
import { useListed } from './sessions.ts'
import { readToolCall, type ToolBlock, type ToolCall } from './tool-call.ts'

export interface SessionProps {
  sessionId: string
  isSubagent: boolean
  /** Undefined until dsh has sent the projection. */
  pulse: Pulse | undefined
}

export interface ToolProps {
  sessionId: string
  verb: ToolVerb
  call: ToolCall
}

export interface SettingsProps {
  /** Calls the listener whenever dsh sees the settings change, in a file or in another browser. */
  follow: (listener: () => void) => Dispose
}

interface HostSessionProps {
  sessionId: string
  useProjection: (key: string) => Pulse | undefined
}

interface HostToolProps {
  sessionId: string
  callId: string
  block: ToolBlock
}

const SESSION_SLOTS = {
  tab: 'conversation.view',
  header: 'conversation.session.header.utilities',
  dock: 'conversation.input.dock',
}

/** dsh hides a page's icon from screen readers, so what the icon shows has to describe the button around it. */
export function describePageEntry(icon: Element | null, noteId: string): void {
  icon?.closest('button')?.setAttribute('aria-describedby', noteId)
}

export function createSlots(ctx: Context<'slots'>) {
  /** Waits for the slot, so one that this dsh lacks is simply never filled. */
  function fill<Props extends object>(options: Omit<SlotOptions, 'locale'>, View: ComponentType<Props>): Dispose {
    const register = () => ctx.slots.register({ ...options, locale: BUNDLE_NAME }, View)
    return ctx.slots.inject(options.name, () => contained(options.name, register) ?? (() => {}))
  }

  return {
    fill,

    /** A second view in one place needs an `id` of its own. */
    session(place: keyof typeof SESSION_SLOTS, View: ComponentType<SessionProps>, id: string = ROW_ID): Dispose {
      const label = () => t('tab')
      const options = { name: SESSION_SLOTS[place], id, order: 20, ...(place === 'tab' && { label }) }
      return fill(options, function Entry({ sessionId, useProjection }: HostSessionProps) {
        const pulse = useProjection(ROW_ID)
        const isSubagent = useListed(sessionId, 'isSubagent') ?? false
        return <View key={sessionId} sessionId={sessionId} isSubagent={isSubagent} pulse={pulse} />
      })
    },

    tool(verb: ToolVerb, View: ComponentType<ToolProps>): Dispose {
      return fill({ name: 'tool.call.toolview', key: TOOL_PREFIX + verb }, (props: HostToolProps) => (
        <View sessionId={props.sessionId} verb={verb} call={readToolCall(props.callId, props.block)} />
      ))
    },

    /** Adds a page beside dsh's own, and its entry in the sidebar. */
    page(id: string, label: () => string, Page: ComponentType, Icon: ComponentType<{ size: number }>): Dispose[] {
      return [fill({ name: 'main', key: id }, Page), fill({ name: 'sidebar.panellist', id, order: 20, label }, Icon)]
    },

    /** Puts a view above the composer, on the New Session screen too. */
    aboveComposer: (View: ComponentType): Dispose =>
      fill({ name: SESSION_SLOTS.dock, id: `${ROW_ID}-config`, order: 19 }, View),

    /** Puts a view on the bundle's page under Plugins, where dsh draws the frame and the title. */
    settings(View: ComponentType<SettingsProps>): void {
      function show({ configForms }: Context<'configForms'>): Dispose {
        const form = configForms.get(ROW_ID)
        const follow = (listener: () => void) => form.subscribe(listener)
        return fill({ name: 'plugins.bundle.config', key: BUNDLE_NAME }, () => <View follow={follow} />)
      }
      ctx.inject(['configForms'], (inner) => {
        contained('settings', () => inner.effect(() => show(inner)))
      })
    },
  }
}
