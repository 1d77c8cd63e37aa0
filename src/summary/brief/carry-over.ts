/** After dsh compacts: the instructions that the model can no longer see, and the todo list. */
import type { Language } from '../../shared/language.ts'
import type { LogEntry } from '../../shared/log-entry.ts'
import type { Notice } from '../../shared/ports/session.ts'
import type { Secrets } from '../../shared/secrets/secrets.ts'
import { keepEnds } from '../../shared/text.ts'
import { type BriefText, TEXT_WITHOUT_RECALL } from './brief-text.ts'
import { ConversationCollector } from './collect-conversation.ts'
import {
  instructionsSection,
  numberReplies,
  olderRepliesSection,
  planSections,
  quoteSaid,
  todoSection,
} from './conversation-sections.ts'
import type { ConversationFacts } from './facts.ts'
import { fromStored, type StoredFacts } from './facts-schema.ts'
import { fitQuotes, type QuoteLimits, readAhead, selectQuotes } from './fit-conversation.ts'
import { largest } from './fit-quotes.ts'
import { explainMarker, paragraphs } from './markdown.ts'

/** Small enough that the message cannot cause another compaction. */
const MAX_CHARS = 8000
const MAX_TODO_CHARS = 2500

/** The person's messages may take this many times the room of each other part. */
const MESSAGES_WEIGHT = 4

export interface CarryOverInput {
  entries: readonly LogEntry[]
  /** What the session's brief held, and that message's id. */
  earlier: StoredFacts | undefined
  briefId: string | undefined
  language: Language
  redact: Secrets['clean']
}

function hiddenEntries(entries: readonly LogEntry[]): LogEntry[] {
  // Each compaction lists only what it hid itself.
  const hidden = new Set(entries.flatMap((entry) => (entry.kind === 'compaction' ? entry.hiddenSeqs : [])))
  let assistantSeq = -1
  return entries.filter((entry) => {
    if (entry.kind === 'assistant') assistantSeq = entry.seq
    // A tool's result may have been pruned to another seq, but it goes together with the message that made the call.
    const isResult =
      entry.kind === 'answers' || entry.kind === 'plan' || (entry.kind === 'instruction' && entry.source === 'skill')
    return entry.kind === 'turn-end' || hidden.has(entry.seq) || (isResult && hidden.has(assistantSeq))
  })
}

function removedFacts({ entries, earlier, briefId }: CarryOverInput): ConversationFacts {
  const hidden = hiddenEntries(entries)
  // The id of a shorter brief ends with that of the first.
  const isBrief = (entry: LogEntry): boolean =>
    entry.kind === 'notice'
      ? briefId !== undefined && entry.id.endsWith(briefId)
      : entry.kind === 'message' && entry.from === 'task'
  const collector = new ConversationCollector(
    earlier && hidden.some(isBrief) ? fromStored(earlier) : undefined,
    undefined,
  )
  for (const entry of hidden) collector.read(entry)
  const { said, omitted, instructions, omittedInstructions, plan, beforeRequest } = collector.facts
  const todos = entries.findLast((entry) => entry.kind === 'todos')?.todos ?? earlier?.todos ?? []
  const approved = entries.findLast((entry) => entry.kind === 'plan' && entry.review === 'approved')
  const newerPlanIsInSight = approved !== undefined && !hidden.includes(approved)
  const kept = { said, omitted, instructions, omittedInstructions, todos, beforeRequest, lastAnswer: '' }
  return { ...kept, plan: newerPlanIsInSight ? undefined : plan }
}

const limitsOf = (room: number): QuoteLimits => ({
  apart: () => [],
  cap: room,
  pasteCap: room,
  messages: () => room * MESSAGES_WEIGHT,
  replied: room,
  instructions: () => room,
})

function render(whole: ConversationFacts, room: number, words: BriefText): string {
  const facts = { ...whole, ...fitQuotes(whole, limitsOf(room)), plan: whole.plan && keepEnds(whole.plan, room) }
  const numbers = numberReplies(facts.said)
  const text = paragraphs([
    words.carried,
    facts.omitted > 0 && words.omitted(facts.omitted),
    ...facts.said.map((entry) => quoteSaid(entry, numbers, words)),
    olderRepliesSection(facts.said, facts, words),
    instructionsSection(facts, words, false),
    planSections(facts, words),
    todoSection(facts.todos, MAX_TODO_CHARS, words),
  ])
  return explainMarker(text, words)
}

export async function carryOverNotice(input: CarryOverInput): Promise<Notice | undefined> {
  const words = TEXT_WITHOUT_RECALL[input.language]
  const removed = await readAhead(removedFacts(input))
  if (removed.said.length + removed.instructions.length + removed.todos.length === 0) return undefined
  const facts = await input.redact({ ...removed, ...selectQuotes(removed, limitsOf(MAX_CHARS)) })
  const room = largest(0, MAX_CHARS, (size) => render(facts, size, words).length <= MAX_CHARS)
  return { summary: words.carriedNotice, text: render(facts, room, words) }
}
