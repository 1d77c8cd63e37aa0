/** The facts as single items that a person can remove or reword, each with an id that outlasts further turns. */
import type { GitState } from '../../../shared/ports/workspace.ts'
import { hash } from 'node:crypto'
import type { FactChange, FactItem } from '../../../shared/wire.ts'
import {
  type CommandRun,
  type Facts,
  currentRequest,
  type LineList,
  mapLineLists,
  REMOVED_MARKER,
  type Said,
} from './facts.ts'

/** Gives an item's new text, or null to remove it. An id takes a digest of the text, so it is made only on demand. */
export type Rewrite = (item: Omit<FactItem, 'id'>, id: () => string) => string | null

/**
 * An id depends on the text alone, as the log has it before secrets are removed or anything is cut. So it holds when
 * the fact moves, as the last answer does when a short reply follows. `said` keeps the person's words apart.
 */
export function factId(group: 'said' | 'other', text: string): string {
  return `${group}-${hash('sha256', text).slice(0, 12)}`
}

export const isIdOfSaid = (id: string): boolean => id.startsWith('said-')

function rewriteSaid(said: readonly Said[], rewrite: Rewrite): Said[] {
  // These two keep their places, or an older message would pass for the first prompt or the current request.
  const placed = new Set([said[0], currentRequest({ said })])
  const counts = new Map<string, number>()
  return said.flatMap((entry) => {
    const count = (counts.get(entry.text) ?? 0) + 1
    counts.set(entry.text, count)
    // A person who says the same again means it again, so a repeat is a fact of its own.
    const id = (): string => factId('said', entry.text) + (count === 1 ? '' : `-${count}`)
    const text = rewrite({ kind: entry.kind, text: entry.text, byPerson: entry.kind !== 'task' }, id)
    if (text === null) return placed.has(entry) ? [{ ...entry, text: REMOVED_MARKER, attachments: undefined }] : []
    // An attachment goes with its placeholder.
    const attachments = entry.attachments?.filter(({ placeholder }) => text.includes(placeholder))
    return [{ ...entry, text, attachments }]
  })
}

const KIND_OF_LINE: Record<LineList, string> = {
  unknownCalls: 'unknown-call',
  neverRun: 'unknown-call',
  subagents: 'subagent',
  jobs: 'job',
  reminders: 'reminder',
  teamTasks: 'team-task',
  files: 'file',
  missingFiles: 'file',
  refused: 'refused',
}

/** The status before such a line is no part of the fact, so a change of status does not undo a removal. */
const STATUS_OF_KIND: Record<string, RegExp> = { git: /^[ A-Z?]{2} /, 'team-task': /^\[.*?\] /, reminder: /^\[.*?\] / }

/**
 * Passes every text of the facts through `rewrite`. It does not compile until a new field of `Facts` has its line.
 * A line keeps its status if one of `changes` names it with that, as the drafts of version 0.2.0 do.
 */
export function rewriteFacts(facts: Facts, rewrite: Rewrite, changes: readonly FactChange[] = []): Facts {
  const named = new Set(changes.map(({ id }) => id))
  const one = (kind: string, text: string | undefined): string | undefined =>
    text ? (rewrite({ kind, text, byPerson: false }, () => factId('other', text)) ?? undefined) : undefined
  const each = (kind: string, lines: readonly string[]): string[] =>
    lines.flatMap((line) => {
      const found = STATUS_OF_KIND[kind]?.exec(line)?.[0]
      const status = found && !named.has(factId('other', line)) ? found : ''
      const text = one(kind, line.slice(status.length))
      return text === undefined ? [] : status + text
    })
  /** An object goes when the text under `key` does. */
  const within = <K extends string, T extends Record<K, string>>(kind: string, key: K, holder?: T): T | undefined => {
    const text = one(kind, holder?.[key])
    return holder && text !== undefined ? { ...holder, [key]: text } : undefined
  }
  const run = <Run extends CommandRun>(whole: Run | undefined): Run | undefined => {
    const kept = within('command', 'command', whole)
    return kept && { ...kept, output: one('output', kept.output) ?? '' }
  }
  const withAnswers = (said: Said): Said => ({
    ...said,
    repliesTo: said.repliesTo && each('replied-to', said.repliesTo),
    answer: one('last-answer', said.answer),
  })
  function git(state: GitState): GitState {
    const name = (text: string): string => text && (one('git', text) ?? REMOVED_MARKER)
    const [branch, head] = [name(state.branch), name(state.head)]
    const kept = { commits: each('git', state.commits), changes: each('git', state.changes) }
    // A list that the person has emptied must not read as a clean repository.
    const hasMore = (list: keyof typeof kept): boolean => state.hasMore[list] || kept[list].length < state[list].length
    return { branch, head, ...kept, hasMore: { commits: hasMore('commits'), changes: hasMore('changes') } }
  }
  // These hold no text that a person would change.
  const { omitted, omittedInstructions, unlisted, beforeRequest, wrapUp, startedAt, cutOffBy, directory, folders } =
    facts
  const counts = { omitted, omittedInstructions, unlisted }
  const places = { beforeRequest, wrapUp, startedAt, cutOffBy, directory, folders }
  return {
    ...counts,
    ...places,
    said: rewriteSaid(facts.said, rewrite).map(withAnswers),
    instructions: facts.instructions.flatMap((instruction) => within('instruction', 'text', instruction) ?? []),
    earlierBrief: one('earlier-brief', facts.earlierBrief),
    plan: one('plan', facts.plan),
    proposedPlan: within('proposed-plan', 'text', facts.proposedPlan),
    todos: facts.todos.flatMap((todo) => within('todo', 'content', todo) ?? []),
    goal: within('dsh-goal', 'objective', facts.goal),
    repositories: facts.repositories.map(({ root, state }) => ({ root, state: state && git(state) })),
    ...mapLineLists((list) => each(KIND_OF_LINE[list], facts[list])),
    reads: facts.reads.flatMap((read) => within('read-file', 'path', read) ?? []),
    checks: facts.checks.flatMap((check) => run(check) ?? []),
    failure: run(facts.failure),
    lastAnswer: one('last-answer', facts.lastAnswer) ?? '',
  } satisfies Record<keyof Facts, unknown>
}

export function textsOfFacts(facts: Facts): string[] {
  const texts: string[] = []
  rewriteFacts(facts, ({ text }) => {
    texts.push(text)
    return text
  })
  return texts
}

/** The items have the ids by which `changes` name them. A text that stands in several places is listed once. */
export function listFacts(facts: Facts, changes?: readonly FactChange[]): FactItem[] {
  const items = new Map<string, FactItem>()
  const note: Rewrite = (item, idOf) => {
    const id = idOf()
    if (!items.has(id)) items.set(id, { id, ...item })
    return item.text
  }
  rewriteFacts(facts, note, changes)
  return [...items.values()]
}
