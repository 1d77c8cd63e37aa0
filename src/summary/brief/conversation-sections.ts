/** The sections of a brief that quote the conversation. A section holds the words of one author only. */
import type { Todo } from '../../shared/log-entry.ts'
import { keepEnds } from '../../shared/text.ts'
import type { BriefText } from './brief-text.ts'
import { type ConversationFacts, type Facts, type Instruction, isRequest, type Said } from './facts.ts'
import { inline, lastThatFit, paragraphs, quote, quoteList, section, stack } from './markdown.ts'

const MAX_TODO_CHARS = 20_000

/** Numbers the replies that come with what they answered, so that each can point to it. */
export function numberReplies(said: readonly Said[]): Map<Said, number> {
  return new Map(said.filter(({ repliesTo }) => repliesTo?.length).map((entry, index) => [entry, index + 1]))
}

/** What the current request replies to has a section of its own. */
export function withoutCurrent(said: readonly Said[]): Said[] {
  const current = said.findLast(isRequest)
  return said.filter((entry) => entry !== current)
}

export function quoteSaid(said: Said, numbers: ReadonlyMap<Said, number>, words: BriefText): string {
  const { kind, text, question = '' } = said
  const number = numbers.get(said)
  const label = kind === 'answer' ? words.answer(inline(question)) : words.label[kind]
  return stack(label, number !== undefined && words.inReplyTo(number), quote(text, words))
}

export function firstPromptSection({ said }: Facts, words: BriefText): string {
  const [first] = said
  if (!first || (first.kind === 'goal' && said.length === 1)) return words.noFirst
  if (first.kind === 'task') return stack(words.firstTask, quote(first.text, words))
  return stack(first.kind === 'message' && words.first, quoteSaid(first, numberReplies(withoutCurrent(said)), words))
}

export function currentRequestSection({ said, goal, beforeRequest }: Facts, words: BriefText): string {
  const at = said.findLastIndex(isRequest)
  const request = said[at]
  if (!request) return ''
  const answered = !beforeRequest.lastAnswer
  const heading = {
    goal: answered ? words.currentEarlierGoal : words.currentGoal,
    task: words.currentTask,
    other: answered ? words.current : words.currentUnanswered,
  }[request.kind === 'goal' || request.kind === 'task' ? request.kind : 'other']
  const numbers = numberReplies(withoutCurrent(said))
  const remarks = said.slice(at + 1).filter(({ midTurn }) => midTurn)
  return stack(
    at === 0 && request.kind !== 'goal' ? words.currentIsFirst : stack(heading, quote(request.text, words)),
    section(words.remarks, stack(...remarks.map((remark) => quoteSaid(remark, numbers, words)))),
    goal?.phase === 'active' && (answered || request.kind !== 'goal') && words.goalIsActive,
  )
}

export function otherMessagesSection({ said, omitted }: Facts, words: BriefText): string {
  const at = said.findLastIndex(isRequest)
  const numbers = numberReplies(withoutCurrent(said))
  const quoteAll = (entries: Said[]): string => paragraphs(entries.map((entry) => quoteSaid(entry, numbers, words)))
  const before = quoteAll(said.slice(1, Math.max(at, 1)))
  const after = quoteAll(said.slice(Math.max(at, 0) + 1).filter(({ midTurn }) => !midTurn))
  return section(
    words.others,
    paragraphs([stack(omitted > 0 && words.omitted(omitted), before), section(words.sinceCurrent, after)]),
  )
}

/** Quotes what `said` replied to. A text that has a section of its own is named, and not quoted twice. */
function quoteReplied({ repliesTo = [] }: Said, shown: Map<string | undefined, string>, words: BriefText): string {
  return stack(...repliesTo.map((text) => shown.get(text) ?? quote(text, words)))
}

const shownElsewhere = ({ proposedPlan }: ConversationFacts, words: BriefText): Map<string | undefined, string> =>
  new Map([[proposedPlan?.text, words.seeProposedPlan]])

export function currentReplySection(facts: Facts, words: BriefText): string {
  const current = facts.said.findLast(isRequest)
  const shown = shownElsewhere(facts, words)
  if (facts.beforeRequest.lastAnswer) shown.set(facts.lastAnswer, words.seeLastAnswer)
  return section(words.repliesTo, current && quoteReplied(current, shown, words))
}

export function olderRepliesSection(replies: readonly Said[], facts: ConversationFacts, words: BriefText): string {
  const shown = shownElsewhere(facts, words)
  const bare = replies.filter(({ repliesTo }) => repliesTo?.length === 0).length
  const quotes = [...numberReplies(replies)].map(([said, number]) =>
    stack(`[${number}]`, quoteReplied(said, shown, words)),
  )
  return section(words.olderReplies, paragraphs([bare > 0 && words.bareReplies(bare), ...quotes]))
}

export function instructionsSection(facts: ConversationFacts, words: BriefText, marksNewer = true): string {
  const { instructions, omittedInstructions } = facts
  const quoteAll = (entries: Instruction[]): string =>
    paragraphs(entries.map(({ source, name, text }) => stack(words.source[source](inline(name)), quote(text, words))))
  const isNewer = ({ afterRequest, source }: Instruction): boolean =>
    marksNewer && afterRequest && source !== 'skill' && facts.said.some(isRequest)
  const parts = [
    omittedInstructions > 0 && words.unlisted(omittedInstructions),
    quoteAll(instructions.filter((entry) => !isNewer(entry))),
    section(words.newerInstructions, quoteAll(instructions.filter(isNewer))),
  ]
  return section(words.instructions, paragraphs(parts))
}

export function planSections({ plan, proposedPlan }: ConversationFacts, words: BriefText): string {
  return paragraphs([
    plan && stack(words.plan, quote(plan, words)),
    proposedPlan && stack(words.proposedPlan(words.review[proposedPlan.review]), quote(proposedPlan.text, words)),
  ])
}

const todoLine = ({ content, status }: Todo): string => `[${status}] ${content}`

/** When not all fit, finished items are left out first, and then those that are furthest off. */
export function todoSection(todos: readonly Todo[], cap: number, words: BriefText, isOlder = false): string {
  const lineOf = (todo: Todo): string => keepEnds(todoLine(todo), Math.min(cap / 2, MAX_TODO_CHARS))
  const { completed = [], in_progress: begun = [] } = Object.groupBy(todos, ({ status }) => status)
  const waiting = todos.filter(({ status }) => status !== 'completed' && status !== 'in_progress')
  const leastNeededFirst = [...completed, ...waiting.toReversed(), ...begun]
  const { unlisted } = lastThatFit(leastNeededFirst.map(lineOf), cap)
  const kept = new Set(leastNeededFirst.slice(unlisted))
  const lines = todos.filter((todo) => kept.has(todo)).map(lineOf)
  return section(stack(words.todos, isOlder && words.olderTodos), quoteList(lines, cap, words, unlisted))
}

export function answerSections({ openQuestion, lastAnswer, beforeRequest }: Facts, words: BriefText): string {
  return paragraphs([
    openQuestion && stack(words.openQuestion, quote(openQuestion, words)),
    lastAnswer && stack(words.lastAnswer, beforeRequest.lastAnswer && words.olderAnswer, quote(lastAnswer, words)),
  ])
}
