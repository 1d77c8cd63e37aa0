/** The facts as single items that a person can remove or reword, each with an id that outlasts further turns. */
import { createHash } from 'node:crypto'
import type { FactItem } from '../../shared/wire.ts'
import { type Facts, isRequest, type Said } from './facts.ts'

/** Stands in for a removed message whose place matters. */
const REMOVED = '[deleted or rewritten by the user]'

/** Gives an item's new text, or null to remove it. */
type Rewrite = (item: FactItem) => string | null

/**
 * An id depends on the text alone, as the log has it before secrets are removed or anything is cut. So it holds when
 * the fact moves, as the last answer does when a short reply follows. `said` keeps the person's words apart.
 */
export function factId(group: 'said' | 'other', text: string): string {
  return `${group}-${createHash('sha256').update(text).digest('hex').slice(0, 12)}`
}

function rewriteSaid(said: readonly Said[], rewrite: Rewrite): Said[] {
  // These two keep their places, or an older message would pass for the first prompt or the current request.
  const placed = new Set([said[0], said.findLast(isRequest)])
  const counts = new Map<string, number>()
  return said.flatMap((entry) => {
    const id = factId('said', entry.text)
    const count = (counts.get(id) ?? 0) + 1
    counts.set(id, count)
    // A person who says the same again means it again, so a repeat is a fact of its own.
    const item = { id: count === 1 ? id : `${id}-${count}`, kind: entry.kind, text: entry.text }
    const text = rewrite({ ...item, byPerson: entry.kind !== 'task' }) ?? (placed.has(entry) ? REMOVED : null)
    return text === null ? [] : [{ ...entry, text }]
  })
}

/** Passes every text of the facts through `rewrite`, in the brief's order. A new field of `Facts` needs a line here. */
export function rewriteFacts(facts: Facts, rewrite: Rewrite): Facts {
  const one = (kind: string, text: string | undefined): string | undefined =>
    text ? (rewrite({ id: factId('other', text), kind, text, byPerson: false }) ?? undefined) : undefined
  const each = (kind: string, texts: readonly string[]): string[] => texts.flatMap((text) => one(kind, text) ?? [])
  /** An object goes when the text under `key` does. */
  const within = <K extends string, T extends Record<K, string>>(kind: string, key: K, holder?: T): T | undefined => {
    const text = one(kind, holder?.[key])
    return holder && text !== undefined ? { ...holder, [key]: text } : undefined
  }
  const withOutput = (failure: Facts['failure']): Facts['failure'] =>
    failure && { ...failure, output: one('output', failure.output) ?? '' }
  return {
    ...facts,
    said: rewriteSaid(facts.said, rewrite),
    repliesTo: one('replied-to', facts.repliesTo),
    earlierBrief: one('earlier-brief', facts.earlierBrief),
    plan: one('plan', facts.plan),
    todos: facts.todos.flatMap((todo) => within('todo', 'content', todo) ?? []),
    goal: within('dsh-goal', 'objective', facts.goal),
    jobs: each('job', facts.jobs),
    files: each('file', facts.files),
    refused: each('refused', facts.refused),
    failure: withOutput(within('command', 'command', facts.failure)),
    lastAnswer: one('last-answer', facts.lastAnswer) ?? '',
  }
}

/** A text that stands in several places is listed once. */
export function listFacts(facts: Facts): FactItem[] {
  const items = new Map<string, FactItem>()
  rewriteFacts(facts, (item) => {
    if (!items.has(item.id)) items.set(item.id, item)
    return item.text
  })
  return [...items.values()]
}
