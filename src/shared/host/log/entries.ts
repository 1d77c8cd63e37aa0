/** A whole log as entries with their text, in one pass. */
import { POLICY_DECISION_MS } from '../../events.ts'
import { asList, asObject, asText, parseObject } from '../../json.ts'
import type { LogEntry } from '../../log-entry.ts'
import type { DshEvent } from '../shapes.ts'
import { resultBody, translate } from './events.ts'
import { textOf, textWithAttachments } from './messages.ts'
import { answersIn, describeCall, pairAnswers } from './stock-tools.ts'

/** dsh writes this beside the images of a `/goal`, in the person's name. */
const GOAL_IMAGES = 'Reference images for the goal objective.'

/** Events that have no counterpart in the folds' stream, or whose text that stream leaves out. */
function plainEntry({ type, seq, data: raw }: DshEvent): LogEntry | undefined {
  const data = asObject(raw)
  if (type === 'assistant/message') return { kind: 'assistant', seq, text: textOf(asObject(data.message).content) }
  if (type === 'compaction/summary') {
    return { kind: 'compaction', summary: textOf(data.summary), hiddenSeqs: asList(data.shadowedSeqs) }
  }
  if (type !== 'todo/write') return undefined
  const todos = asList(data.todos).map(asObject)
  return { kind: 'todos', todos: todos.map((todo) => ({ content: asText(todo.content), status: asText(todo.status) })) }
}

function personEntry({ seq, data }: DshEvent): LogEntry {
  if (asObject(data.source).kind !== 'user-question-reply') {
    const blocks = asList(data.content).filter((block) => asObject(block).text !== GOAL_IMAGES)
    return { kind: 'message', seq, from: 'person', text: textWithAttachments(blocks) }
  }
  const reply = parseObject(textOf(data.content))
  return { kind: 'answers', answers: pairAnswers(reply.questions, reply.answers) }
}

/** From 0.2.3 a task is relayed like any message between agents, behind a block that names the sender. */
function taskEntry({ seq, data }: DshEvent): LogEntry {
  const blocks = asList(data.content)
  const task = asObject(data.source).kind === 'agent-message' && blocks.length > 1 ? blocks.slice(1) : blocks
  return { kind: 'message', seq, from: 'task', text: textWithAttachments(task) }
}

export function* readEntries(log: readonly DshEvent[], forkPoint: number, isSubagent: boolean): Generator<LogEntry> {
  const calls = new Map<string, { name: string; args: unknown; refused: boolean }>()
  const prompts = new Map<string, { callId: string; at: number }>()
  let awaitsTask = isSubagent
  // A fork of a subagent is a top-level session, and its inherited task is still not the person's.
  let described = false
  for (const raw of log) {
    if (raw.type === 'subagent/descriptor') described = true
    const plain = plainEntry(raw)
    if (plain) yield plain
    const event = plain ? undefined : translate(raw, forkPoint)
    switch (event?.kind) {
      case 'input':
        if (described || (awaitsTask && !event.inherited)) {
          awaitsTask &&= event.inherited
          described = false
          yield taskEntry(raw)
        } else if (event.fromPerson) yield personEntry(raw)
        break
      case 'notice':
        yield { kind: 'notice', seq: raw.seq, id: event.id, text: event.text }
        break
      case 'call':
        calls.set(event.id, { name: event.name, args: event.args, refused: false })
        break
      case 'asked':
        prompts.set(event.id, { callId: event.callId ?? '', at: event.time })
        break
      case 'decided': {
        const prompt = prompts.get(event.id)
        const call = prompt && calls.get(prompt.callId)
        if (call) call.refused = event.outcome === 'rejected' && event.time - prompt.at > POLICY_DECISION_MS
        prompts.delete(event.id)
        break
      }
      case 'result': {
        const call = calls.get(event.id)
        if (!call) break
        calls.delete(event.id)
        const data = asObject(raw.data)
        const body = raw.type === 'tool/result' ? resultBody(asObject(data.message)) : data
        const finished = { ...call, failed: event.failed, output: textOf(body.content) }
        yield describeCall(finished)
        const answers = answersIn(finished)
        if (answers.length > 0) yield { kind: 'answers', answers }
        break
      }
      default:
    }
  }
}
