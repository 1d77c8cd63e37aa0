/** Where our rows sit in dsh's Chat, and how dsh's props become ours. */
import type { ComponentType } from 'react'
import { ROW_ID } from '../../src/shared/wire.ts'
import { type CommandOutcome, type Message, MESSAGE_ROW, type RowDefinition, TASK_ROW } from './chat-events.ts'
import { contained, type Context, type Dispose } from './context.ts'
import type { createSlots } from './slots.tsx'

export interface MessageProps {
  sessionId: string
  message: Message
}

export interface TurnProps {
  sessionId: string
  turn: number
}

export interface CommandProps {
  sessionId: string
  /** As it was typed, such as `/time 2`. */
  line: string
  /** Undefined while the command runs. */
  answer: { refused: boolean; text: string } | undefined
}

/** dsh gives each view in Chat the session, and what the row is about. */
type HostProps<About> = { sessionId: string } & About
type CommandNode = { args: string | null; outcome: CommandOutcome | null }

/** Of two entries for one place dsh shows the lower, so ours give way to dsh's and to other plugins'. */
const GIVES_WAY = 100

const readAnswer = ({ kind, text = '' }: CommandOutcome) => ({ refused: kind === 'error', text })

/** Whether the conversation around this element shows Chat, and not another tab or the New Session screen. */
export const isBesideChat = (element: Element): boolean =>
  Boolean(element.closest('[data-conversation-scroll]')?.querySelector('[data-chat-flow]'))

export function createChatSlots(ctx: Context, { fill }: ReturnType<typeof createSlots>) {
  /** Fills the row for as long as the plugin lives. */
  function row(definition: RowDefinition, View: ComponentType<MessageProps>): void {
    const Entry = ({ sessionId, node }: HostProps<{ node: { data: Message } }>) => (
      <View sessionId={sessionId} message={node.data} />
    )
    ctx.effect(() => fill({ name: 'conversation.chat.node', key: definition.kind }, Entry))
    ctx.inject(['uiConversation'], (inner) => {
      contained(definition.kind, () => inner.effect(() => inner.uiConversation.events.register(definition)))
    })
  }

  return {
    messages: (View: ComponentType<MessageProps>): void => row(MESSAGE_ROW, View),
    subagentTask: (View: ComponentType<MessageProps>): void => row(TASK_ROW, View),

    /** Adds a view under each finished turn. */
    turnEnd(View: ComponentType<TurnProps>, id: string = ROW_ID): Dispose {
      const options = { name: 'conversation.chat.turnTail', id, priority: GIVES_WAY }
      return fill(options, ({ sessionId, turn }: HostProps<{ turn: { turn: number } }>) => (
        <View sessionId={sessionId} turn={turn.turn} />
      ))
    },

    /** Hears the answers to a command that is typed in this page. */
    onAnswer(command: string, listener: (command: CommandProps) => void): Dispose {
      return ctx.on('command/executed', (sessionId, name, outcome) => {
        if (name === command) listener({ sessionId, line: `/${name}`, answer: readAnswer(outcome) })
      })
    },

    command(name: string, View: ComponentType<CommandProps>): Dispose {
      const options = { name: 'conversation.chat.commandview', key: name, priority: GIVES_WAY }
      return fill(options, ({ sessionId, node: { args, outcome } }: HostProps<{ node: CommandNode }>) => (
        <View
          sessionId={sessionId}
          line={`/${name} ${args?.trim() ?? ''}`.trim()}
          answer={outcome ? readAnswer(outcome) : undefined}
        />
      ))
    },
  }
}
