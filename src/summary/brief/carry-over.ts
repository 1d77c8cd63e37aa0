/** After dsh compacts: the person's messages that the model can no longer see, and the todo list. */
import type { Language } from '../../shared/language.ts'
import type { LogEntry, Todo } from '../../shared/log-entry.ts'
import type { Notice } from '../../shared/ports/session.ts'
import type { Redact } from '../secrets/redactor.ts'
import { BRIEF_TEXT } from './brief-text.ts'
import { type Facts, type Said, saidIn } from './facts.ts'
import { commonCap, largest, newestThatFit, shorten } from './fit.ts'
import { redactSaid, redactTodos } from './redact-facts.ts'
import { explainMarker, quoteSaid, todoSection } from './sections.ts'

/** Small enough that the message cannot cause another compaction. */
const MAX_CHARS = 8000
const MAX_TODO_CHARS = 2500

export interface CarryOverInput {
  entries: readonly LogEntry[]
  /** What the session's brief held, and that message's id. */
  earlier: Facts | undefined
  briefId: string | undefined
  language: Language
  redact: Redact
}

function removed({ entries, earlier, briefId }: CarryOverInput): { said: Said[]; omitted: number; todos: Todo[] } {
  // Each compaction lists only what it hid itself.
  const hidden = new Set(entries.flatMap((entry) => (entry.kind === 'compaction' ? entry.hiddenSeqs : [])))
  const result = { said: [] as Said[], omitted: 0, todos: earlier?.todos ?? [] }
  let assistantSeq = -1
  for (const entry of entries) {
    if (entry.kind === 'todos') result.todos = entry.todos
    if (entry.kind === 'assistant') assistantSeq = entry.seq
    // An answer is a tool's result, which goes together with the message that made the call.
    if (!hidden.has(entry.kind === 'answers' ? assistantSeq : entry.seq)) continue
    const isBrief = entry.kind === 'notice' ? entry.id === briefId : entry.kind === 'message' && entry.from === 'task'
    result.said.push(...(isBrief ? (earlier?.said ?? []) : saidIn(entry)))
    if (isBrief) result.omitted += earlier?.omitted ?? 0
  }
  return result
}

export async function carryOverNotice(input: CarryOverInput): Promise<Notice | undefined> {
  const words = BRIEF_TEXT[input.language]
  const { said, omitted, todos } = removed(input)
  if (said.length === 0 && todos.length === 0) return undefined
  const candidates = await redactSaid(newestThatFit(said, MAX_CHARS), input.redact)
  const todoList = todoSection(await redactTodos(todos, input.redact), MAX_TODO_CHARS, words)
  const render = (room: number): string => {
    const kept = newestThatFit(candidates, room)
    const cap = commonCap(kept, room)
    const left = omitted + said.length - kept.length
    const quotes = kept.map((entry) => quoteSaid(shorten(entry, cap), words))
    const parts = [words.carried, left > 0 && words.omitted(left), ...quotes, todoList]
    return explainMarker(parts.filter(Boolean).join('\n\n'), words)
  }
  return {
    summary: words.carriedNotice,
    text: render(largest(0, MAX_CHARS, (room) => render(room).length <= MAX_CHARS)),
  }
}
