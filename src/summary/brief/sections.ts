/** Facts as Markdown. Whatever came from a log or a model stands in a fence that it cannot close. */
import type { Todo } from '../../shared/log-entry.ts'
import { keepEnds, oneLine } from '../../shared/text.ts'
import { SECRET_MARKER } from '../secrets/redactor.ts'
import type { BriefText } from './brief-text.ts'
import { type Facts, isRequest, type Said } from './facts.ts'

const MAX_LIST_CHARS = 40_000

export function quote(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}

const stack = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n')

export function quoteSaid({ kind, text, question = '' }: Said, words: BriefText): string {
  return stack(
    kind === 'answer' ? words.answer(JSON.stringify(oneLine(question, Infinity))) : words.label[kind],
    quote(text),
  )
}

/** The last lines that fit, and a count of the others, with the `gone` that were left out before. */
function quoteList(lines: readonly string[], cap: number, words: BriefText, gone = 0): string {
  let used = 0
  const unlisted = lines.findLastIndex((line) => (used += line.length + 1) > Math.min(cap, MAX_LIST_CHARS)) + 1
  return stack(
    unlisted < lines.length && quote(lines.slice(unlisted).join('\n')),
    unlisted + gone > 0 && words.unlisted(unlisted + gone),
  )
}

/** Unwarned, a model may write the marker into a file as if it were the key. */
export function explainMarker(text: string, words: BriefText): string {
  return text.includes(SECRET_MARKER) ? `${text}\n\n${words.secrets(SECRET_MARKER)}` : text
}

export const todoLine = ({ content, status }: Todo): string => `[${status}] ${content}`

export function todoSection(todos: readonly Todo[], cap: number, words: BriefText, isOlder = false): string {
  const lines = todos.map((todo) => keepEnds(todoLine(todo), Math.min(cap, MAX_LIST_CHARS) / 2))
  return lines.length === 0 ? '' : stack(words.todos, isOlder && words.olderTodos, quoteList(lines, cap, words))
}

export function firstPromptSection({ said }: Facts, words: BriefText): string {
  const [first] = said
  if (!first || (first.kind === 'goal' && said.length === 1)) return words.noFirst
  if (first.kind === 'message') return stack(words.first, quote(first.text))
  return first.kind === 'task' ? stack(words.firstTask, quote(first.text)) : quoteSaid(first, words)
}

function requestSections({ said, omitted, goal, repliesTo, beforeRequest }: Facts, words: BriefText): string[] {
  const at = said.findLastIndex(isRequest)
  const current = at > 0 || said[at]?.kind === 'goal' ? said[at] : undefined
  const answered = !beforeRequest.lastAnswer
  const heading = {
    goal: answered ? words.currentEarlierGoal : words.currentGoal,
    task: words.currentTask,
    other: answered ? words.current : words.currentUnanswered,
  }
  const quoteAll = (entries: Said[]): string => entries.map((entry) => quoteSaid(entry, words)).join('\n\n')
  const before = quoteAll(said.slice(1, Math.max(at, 1)))
  const after = quoteAll(said.slice(Math.max(at, 0) + 1))
  const parts = [stack(omitted > 0 && words.omitted(omitted), before), after && stack(words.sinceCurrent, after)]
  const others = parts.filter(Boolean).join('\n\n')
  const request =
    current &&
    stack(heading[current.kind === 'goal' || current.kind === 'task' ? current.kind : 'other'], quote(current.text))
  const named = request ?? (at === 0 ? words.currentIsFirst : '')
  const goalMayBeNewer = goal?.phase === 'active' && (answered || current?.kind !== 'goal')
  // Before it is answered, what it replies to is still the last answer.
  const replied = answered && repliesTo ? stack(words.repliesTo, quote(repliesTo)) : ''
  return [named && stack(named, goalMayBeNewer && words.goalIsActive), replied, others && stack(words.others, others)]
}

/** Everything but the first prompt. `cap` bounds each list. */
export function factsSection(facts: Facts, cap: number, words: BriefText, stopped: boolean): string {
  const { goal, plan, jobs, files, refused, unlisted, failure, lastAnswer, beforeRequest, earlierBrief } = facts
  const sections = [
    ...requestSections(facts, words),
    stopped && words.stopped,
    earlierBrief && stack(words.earlierBrief, quote(earlierBrief)),
    plan && stack(words.plan, quote(plan)),
    todoSection(facts.todos, cap, words, beforeRequest.todos),
    goal && stack(words.goal(oneLine(goal.phase, 20)), quote(goal.objective)),
    jobs.length > 0 && stack(words.jobs, quoteList(jobs, cap, words)),
    stack(words.files, quoteList(files, cap, words, unlisted.files) || words.noFiles),
    refused.length > 0 && stack(words.refused, quoteList(refused, cap, words, unlisted.refused)),
    failure && stack(words.failure, quote(failure.command), words.failureOutput, quote(failure.output)),
    lastAnswer && stack(words.lastAnswer, beforeRequest.lastAnswer && words.olderAnswer, quote(lastAnswer)),
  ]
  return sections.filter(Boolean).join('\n\n')
}
