/** After dsh compacts: the instructions that the model can no longer see, the calls that were refused, and the todo list. */
import type { Language } from '../../shared/language.ts'
import type { Entry } from '../log/entry.ts'
import type { Notice } from '../../shared/ports/session.ts'
import type { Secrets } from '../../shared/secrets/secrets.ts'
import { type Pausable, runInSlices } from '../../shared/slices.ts'
import { writeSummary } from '../../shared/wire/notices.ts'
import type { BriefText } from '../text/brief.ts'
import { TEXT } from '../text/index.ts'
import { collectFacts } from './facts/collect.ts'
import type { Facts } from './facts/facts.ts'
import { instructionsSection, Messages } from './render/conversation.ts'
import { fit, type Room } from './render/fit.ts'
import { explainMarker, paragraphs } from './render/markdown.ts'
import { earlierBriefSection, planSections, refusedSection, todoSection } from './render/state.ts'

/** The share of a brief's room that it takes, which is small enough not to cause another compaction. */
const SHARE_OF_BRIEF = 0.5

interface CarryOverInput {
  entries: readonly Entry[]
  /** What the session's brief held, and that message's id. */
  earlier: Facts | undefined
  briefId: string | undefined
  language: Language
  redact: Secrets['clean']
  /** How many tokens a brief for this session's model could take. */
  maxTokens: number
}

function* hiddenEntries(entries: readonly Entry[]): Pausable<Entry[]> {
  // Each compaction lists only what it hid itself.
  const seqs = new Set<unknown>()
  for (const entry of entries)
    if (entry.kind === 'compaction') for (const seq of entry.hiddenSeqs) yield void seqs.add(seq)
  const hidden: Entry[] = []
  let replySeq = -1
  for (const entry of entries) {
    if (entry.kind === 'agent') replySeq = entry.seq
    // A tool's result may have been pruned to another seq, but it goes together with the message that made the call.
    const isResult = ['answer', 'plan', 'call'].includes(entry.kind) || ('source' in entry && entry.source === 'skill')
    if (entry.kind === 'turn-end' || seqs.has(entry.seq) || (isResult && seqs.has(replySeq))) hidden.push(entry)
    yield
  }
  return hidden
}

function* removedFacts({ entries, earlier, briefId }: CarryOverInput): Pausable<Facts> {
  const hidden = yield* hiddenEntries(entries)
  // The id of a shorter brief ends with that of the first.
  const brief = hidden.find((entry) =>
    entry.kind === 'notice' ? briefId !== undefined && entry.id.endsWith(briefId) : entry.kind === 'task',
  )
  const facts = yield* collectFacts(hidden, brief ? { earlier, briefId: 'id' in brief ? brief.id : undefined } : {})
  const { said, instructions, plan } = facts
  const approved = entries.findLast((entry) => entry.kind === 'plan' && entry.review === 'approved')
  return {
    ...facts,
    // The agent is still at work here, so how far it had got with each message says nothing.
    said: said.map((entry) => ({ ...entry, answer: undefined, unfinished: undefined, attachments: undefined })),
    instructions: instructions.map((entry) => ({ ...entry, afterRequest: false })),
    plan: approved && !hidden.includes(approved) ? undefined : plan,
    proposedPlan: undefined,
    goal: undefined,
    todos: entries.findLast((entry) => entry.kind === 'todos')?.todos ?? earlier?.todos ?? [],
    beforeRequest: { todos: false, lastAnswer: false },
  }
}

function render(facts: Facts, room: Room, words: BriefText): string {
  const messages = new Messages(facts, room, words)
  const state = [earlierBriefSection, planSections, todoSection, refusedSection]
  const text = paragraphs([
    words.carried,
    messages.quoteAll(facts.said.slice(0, 1), false),
    messages.quoteAll(facts.said.slice(1), true),
    messages.leftOutAnswers(),
    instructionsSection(facts, room, words),
    ...state.map((part) => part(facts, room.stateChars, words)),
    facts.omitted > 0 && words.readOmitted,
  ])
  return explainMarker(text.toWellFormed(), words)
}

export async function carryOverNotice(input: CarryOverInput): Promise<Notice[]> {
  const words = TEXT[input.language].brief
  const removed = await input.redact(await runInSlices(removedFacts(input)))
  const maxTokens = input.maxTokens * SHARE_OF_BRIEF
  const text = await runInSlices(fit(removed, maxTokens, (facts, room) => render(facts, room, words)))
  return text === words.carried ? [] : [{ summary: writeSummary('carried', {})[input.language], text }]
}
