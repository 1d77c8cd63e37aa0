/** Reads the messages that dsh logs in the user's role, although the person did not type them. */
import { asList, asObject, asText, type JsonObject, parseObject } from '../../json.ts'
import type { EntryContent, InstructionSource } from '../../log-entry.ts'
import { isFromGuest, producerOf, textWithAttachments } from './messages.ts'

/** These send a prompt of their own to go on with work that is in the facts already. */
const CONTINUATIONS = ['goal', 'tool-goal', 'retry', 'tool-jobs', 'cordis-host-runner']
const AGENTS = ['agent-message', 'coordinator']
const SUBAGENT_RESULTS = ['subagent-settled', 'subagent-report']

const instruction = (source: InstructionSource, text: string, name = ''): EntryContent => ({
  kind: 'instruction',
  source,
  name,
  text,
})

/** dsh wraps the prompts of the reminders that are due in JSON. A wrapping that we do not know is kept whole. */
function reminderPrompts(text: string): string[] {
  const valueOf = (key: string): unknown => {
    const line = text.split('\n').find((candidate) => candidate.startsWith(`${key}: `))
    return parseObject(`{"value":${line?.slice(key.length + 1)}}`).value
  }
  const batch = asList(valueOf('reminders_json')).map((reminder) => asObject(reminder).reminder_prompt)
  const prompts = [valueOf('reminder_prompt_json'), ...batch].map(asText).filter(Boolean)
  return prompts.length > 0 ? prompts : [text]
}

/**
 * `isPrompt` says that the message was queued to start a turn. That tells another channel's prompt from the context
 * that plugins add to a turn, which they add to a successor's turns as well.
 */
export function untypedEntries(message: JsonObject, isPrompt: boolean, isSubagent: boolean): EntryContent[] {
  const source = asObject(message.source)
  const producer = producerOf(source)
  const text = textWithAttachments(message.content)
  if (isFromGuest(source)) return [instruction('guest', text)]
  if (producer === 'schedule') return reminderPrompts(text).map((prompt) => instruction('reminder', prompt))
  if (producer === 'skill-invocation') return [instruction('skill', text, asText(source.name))]
  if (AGENTS.includes(producer) && isSubagent) return [instruction('agent', text)]
  if (AGENTS.includes(producer) || SUBAGENT_RESULTS.includes(producer))
    return [{ kind: 'subagent-result', sessionId: asText(source.senderSessionId), text }]
  return isPrompt && !CONTINUATIONS.includes(producer) ? [instruction('channel', text, producer)] : []
}
