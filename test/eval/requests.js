// How a request of dsh's is changed on its way to the real model.
import { readSummary } from '../../src/shared/wire/notices.ts'
import { isOurs, textOf } from '../rig/events.ts'

/** Replaces each text block that is one of these logged messages. An empty text removes it. */
export function replaceMessages(body, events, text) {
  const found = new Set(events.map(textOf))
  const replace = (block) => (!found.has(block.text) ? block : text ? { type: 'text', text } : [])
  return { ...body, messages: body.messages.map(({ role, content }) => ({ role, content: content.flatMap(replace) })) }
}

const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) })
const string = { type: 'string' }
const todo = object({ content: string, status: { ...string, enum: ['pending', 'in_progress', 'completed'] } })

const SMALL_TOOLS = [
  { name: 'bash', description: 'Run a shell command.', input_schema: object({ command: string }) },
  {
    name: 'todo_write',
    description: 'Replace your todo list.',
    input_schema: object({ todos: { type: 'array', items: todo } }),
  },
]

/** dsh's clock and runtime context, and our budget. They differ from run to run, and so would spoil a server's cache. */
function isContext(event) {
  if (event.type !== 'user/message') return false
  const { kind, summary } = event.data.source
  return isOurs(event) ? readSummary(summary)?.kind.startsWith('limits') : kind !== 'user'
}

/** For a small model: a one-line system prompt, two tools, no thinking and no context messages. */
export function shrink(body, events) {
  const { messages } = replaceMessages(body, events.filter(isContext), '')
  return {
    system: 'You are a coding agent. Do the work by calling the tools.',
    tools: SMALL_TOOLS,
    messages: messages.map(({ role, content }) => ({
      role,
      content: content.filter(({ type }) => type !== 'thinking'),
    })),
  }
}

/** dsh's `bash` needs a description, which the small one does not ask for. */
export function describeCalls(reply) {
  const describe = (tool) => (tool.name === 'bash' ? { ...tool, args: { description: 'Run it', ...tool.args } } : tool)
  return { ...reply, tools: reply.tools.map(describe) }
}
