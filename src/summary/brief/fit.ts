/** Makes facts fit their limits. Long text is shortened before anything is left out, so short rules survive. */
import { keepEnd, keepEnds } from '../../shared/text.ts'
import { type Facts, isRequest, type Said } from './facts.ts'

export const MAX_REQUEST_CHARS = 200_000
export const MAX_OTHERS_CHARS = 80_000
const MAX_PLAN_CHARS = 20_000
const MAX_ANSWER_CHARS = 12_000
const MAX_REPLIED_CHARS = 4000
const MAX_COMMAND_CHARS = 2000
const MAX_QUESTION_CHARS = 300
const MAX_LIST_LINES = 2000

/** No message is shortened below this; the oldest are left out instead. */
const MIN_SHORTENED_CHARS = 300
const FENCE_CHARS = 10
const LABEL_CHARS = 80

/** The largest whole number from `low` to `high` that passes, given that all below it do. `low` if none does. */
export function largest(low: number, high: number, passes: (value: number) => boolean): number {
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (passes(middle)) low = middle
    else high = middle - 1
  }
  return low
}

function cost({ kind, text, question = '' }: Said, cap: number): number {
  const label = kind === 'message' ? 0 : LABEL_CHARS + Math.min(question.length, MAX_QUESTION_CHARS)
  return Math.min(text.length, cap) + FENCE_CHARS + label
}

/** The newest entries that could fit if each were shortened as far as allowed. */
export function newestThatFit(said: readonly Said[], room: number): Said[] {
  let used = 0
  const lastOut = said.findLastIndex((entry) => (used += cost(entry, MIN_SHORTENED_CHARS)) > room)
  return said.slice(lastOut + 1)
}

/** The length to which the longest entries must be cut for all to fit. */
export function commonCap(said: readonly Said[], room: number): number {
  return largest(MIN_SHORTENED_CHARS, room, (cap) => said.reduce((sum, entry) => sum + cost(entry, cap), 0) <= room)
}

export function shorten({ kind, text, question }: Said, cap: number): Said {
  return { kind, text: keepEnds(text, cap), ...(question && { question: keepEnds(question, MAX_QUESTION_CHARS) }) }
}

/** The first entry and the current request have limits of their own. */
function othersOf(said: readonly Said[]): Said[] {
  const current = said.findLast(isRequest)
  return said.filter((entry, index) => index > 0 && entry !== current)
}

/** Leaves out what cannot fit however it is shortened. This runs before secrets are sought, to bound that work. */
export function dropOldest(facts: Facts, room: number): Facts {
  const others = othersOf(facts.said)
  const dropped = new Set(others.slice(0, others.length - newestThatFit(others, room).length))
  const over = (list: 'files' | 'refused'): number =>
    facts.unlisted[list] + Math.max(0, facts[list].length - MAX_LIST_LINES)
  return {
    ...facts,
    said: facts.said.filter((entry) => !dropped.has(entry)),
    omitted: facts.omitted + dropped.size,
    files: facts.files.slice(-MAX_LIST_LINES),
    refused: facts.refused.slice(-MAX_LIST_LINES),
    unlisted: { files: over('files'), refused: over('refused') },
  }
}

/** `cap` lowers every limit that is above it. Run this after redaction: half a secret is no longer recognised. */
export function fitFacts(whole: Facts, cap = MAX_REQUEST_CHARS): Facts {
  const room = Math.min(MAX_OTHERS_CHARS, cap)
  const facts = dropOldest(whole, room)
  const others = new Set(othersOf(facts.said))
  const othersCap = commonCap([...others], room)
  const { goal, plan, failure, repliesTo, earlierBrief } = facts
  const commandCap = Math.min(MAX_COMMAND_CHARS, cap)
  return {
    ...facts,
    said: facts.said.map((entry) => shorten(entry, others.has(entry) ? othersCap : cap)),
    goal: goal && { ...goal, objective: keepEnds(goal.objective, room) },
    plan: plan && keepEnds(plan, Math.min(MAX_PLAN_CHARS, cap)),
    failure: failure && { command: keepEnds(failure.command, commandCap), output: keepEnd(failure.output, commandCap) },
    repliesTo: repliesTo && keepEnds(repliesTo, Math.min(MAX_REPLIED_CHARS, cap)),
    lastAnswer: keepEnds(facts.lastAnswer, Math.min(MAX_ANSWER_CHARS, cap)),
    earlierBrief: earlierBrief && keepEnds(earlierBrief, cap),
  }
}
