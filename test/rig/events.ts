/** Readers for the session events whose shape differs between the generations of dsh. */
import { BUNDLE_NAME } from '../../src/shared/wire.ts'
import type { SessionEvent } from './api/api.ts'

interface Block {
  type: string
  text?: string
  content?: Block[]
  isError?: boolean
}

interface Message {
  content: Block[]
  isError?: boolean
  source: { kind: string; plugin?: string; callId?: string }
}

const messageOf = ({ data }: SessionEvent) => (data.message ?? data) as Message

/** The text of a `user/message`, `assistant/message` or `tool/result`. */
export function textOf(event: SessionEvent): string {
  const blocks = messageOf(event).content.flatMap((block) => block.content ?? block)
  return blocks.flatMap((block) => (block.type === 'text' ? (block.text ?? []) : [])).join('\n')
}

/** Whether a `tool/result` is marked as an error. */
export function isError(event: SessionEvent): boolean {
  const { isError, content } = messageOf(event)
  return Boolean(isError ?? content[0]?.isError)
}

/** Whether the event is a message from this bundle to the model. */
export function isOurs(event: SessionEvent): boolean {
  if (event.type !== 'user/message') return false
  const { kind, plugin } = messageOf(event).source
  return plugin === BUNDLE_NAME || kind === `plugin:${BUNDLE_NAME}`
}

/** Whether the event is the end of a tool call that `run_code` made. */
export const isNestedResult = ({ type }: SessionEvent): boolean => /^tool\/(code|ptc)-dispatch$/.test(type)
