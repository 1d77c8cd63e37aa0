/** Who sent a message that dsh logs in the user's role, and what it holds. */
import type { Message } from '../../log/content.ts'
import { asList, asObject, asText, type JsonObject, parseObject } from '../../json.ts'
import { attachmentsOf, isFromGuest, isFromPerson, producerOf, textOf, textWithAttachments } from './messages.ts'
import { jobStatusIn, pairAnswers } from './stock-tools.ts'

/** dsh writes this beside the images of a `/goal`, in the person's name. */
const GOAL_IMAGES = 'Reference images for the goal objective.'

const SENDERS = new Map<string, Message['from']>([
  ['schedule', 'reminder'],
  ['skill-invocation', 'skill'],
  ['agent-message', 'agent'],
  ['coordinator', 'agent'],
  ['subagent-settled', 'subagent'],
  ['subagent-report', 'subagent'],
  ...['goal', 'tool-goal', 'retry', 'tool-jobs', 'cordis-host-runner'].map((name) => [name, 'dsh'] as const),
])

/** Whether a job, a subagent or a reminder sent it. Another plugin's message may relay the person, so it does not count. */
export function isFromBackground({ source }: { source: unknown }): boolean {
  const producer = producerOf(asObject(source))
  return producer === 'tool-jobs' || ['reminder', 'subagent', 'agent'].includes(SENDERS.get(producer) ?? '')
}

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

export function readMessage({ id, source: rawSource, content }: JsonObject): Message {
  const source = asObject(rawSource)
  const producer = producerOf(source)
  const from = isFromGuest(source) ? 'guest' : isFromPerson(source) ? 'person' : (SENDERS.get(producer) ?? 'channel')
  const blocks = asList(content).filter((block) => asObject(block).text !== GOAL_IMAGES)
  const text = textWithAttachments(blocks)
  const name = from === 'channel' ? producer : from === 'skill' ? asText(source.name) : ''
  const message: Message = { id: asText(id), from, name, text, attachments: attachmentsOf(blocks) }
  if (from === 'person') message.task = text
  // From 0.2.3 a task is relayed like any message between agents, behind a block that names the sender.
  if (source.kind === 'agent-message') message.task = blocks.length > 1 ? textWithAttachments(blocks.slice(1)) : text
  if (from === 'reminder') message.prompts = reminderPrompts(text)
  if (producer === 'tool-jobs') message.job = jobStatusIn(/^background job (\S+)/.exec(text)?.[1] ?? '', text)
  if (source.kind === 'user-question-reply') {
    const { questions, answers } = parseObject(textOf(content))
    message.answers = pairAnswers(questions, answers)
  }
  return message
}
