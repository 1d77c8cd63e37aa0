/** Joins the person's changes to a brief with the facts as they are now. */
import type { Entry } from '../../log/entry.ts'
import type { Work } from '../../../shared/slices.ts'
import type { DraftChanges, FactChange, FactItem } from '../../../shared/wire.ts'
import { ConversationCollector } from './conversation.ts'
import type { Facts, Said } from './facts.ts'
import { factId, listFacts, rewriteFacts } from './items.ts'
import { absolute, seenFrom } from './paths.ts'

/** Without it the person's wording would pass for the agent's, or for a command's output. */
const REWORDED = '[reworded by the user]'

const textsById = (changes: readonly FactChange[]): Map<string, string | null> =>
  new Map(changes.map(({ id, text }) => [id, text?.trim() ? text : null]))

/** The person's wordings of facts that are no longer among `facts`, as items of their own. They go on as notes. */
export function strayWordings(facts: Facts, changes: readonly FactChange[]): FactItem[] {
  if (!changes.some(({ text }) => text)) return []
  const present = new Set(listFacts(facts).map(({ id }) => id))
  return changes.flatMap(({ id, text }) =>
    text?.trim() && !present.has(id) ? [{ id, kind: 'edit', text, byPerson: true }] : [],
  )
}

/** `facts` must be as the log has them, and are not changed. */
export function withChanges(facts: Facts, { goal, notes, facts: changes }: DraftChanges): Facts {
  const texts = textsById(changes)
  const changed =
    texts.size === 0
      ? facts
      : rewriteFacts(facts, ({ text, byPerson }, id) => {
          const reworded = texts.get(id())
          if (reworded === undefined) return text
          return reworded === null || byPerson ? reworded : `${REWORDED} ${reworded}`
        })
  const written: Said[] = [
    ...strayWordings(facts, changes).map(({ text }): Said => ({ kind: 'edit', text, isRewording: true })),
    { kind: 'goal', text: goal.trim() },
    { kind: 'edit', text: notes.trim() },
  ]
  const conversation = new ConversationCollector(changed)
  for (const said of written) if (said.text !== '') conversation.add(said)
  return { ...changed, ...conversation.facts() }
}

/** The log as the summary call may see it, so that a new summary does not bring back what the person took out. */
export function* entriesWithChanges(
  entries: Entry[],
  changes: readonly FactChange[],
  directory?: string,
): Work<Entry[]> {
  if (changes.length === 0) return entries
  const texts = textsById(changes.map(({ id, text }) => ({ id: id.replace(/(?<=-\w+)-\d+$/, ''), text })))
  const changed = (group: 'said' | 'other', text: string): string | null => {
    const reworded = texts.get(factId(group, text))
    return reworded === undefined ? text : reworded
  }
  const change = (entry: Entry): Entry[] => {
    if (entry.kind === 'answers') {
      const answers = entry.answers.map((answer) => ({ ...answer, text: changed('said', answer.text) ?? '' }))
      return [{ ...entry, answers: answers.filter(({ text }) => text !== '') }]
    }
    if (entry.kind === 'call') {
      const paths = [...entry.changedFiles, ...entry.readFiles].map((path) =>
        seenFrom(directory, absolute(path, entry.directory)),
      )
      const names = [entry.subject, `${entry.name}: ${entry.subject}`, ...paths]
      const isChanged = names.some((name) => changed('other', name) !== name)
      return isChanged ? [] : [{ ...entry, output: changed('other', entry.output) ?? '' }]
    }
    if (entry.kind === 'job') {
      const isChanged = changed('other', entry.command) !== entry.command
      return isChanged ? [] : [{ ...entry, output: changed('other', entry.output) ?? '' }]
    }
    if (!('text' in entry)) return [entry]
    const text = changed(entry.kind === 'message' ? 'said' : 'other', entry.text)
    return text === null ? [] : [{ ...entry, text }]
  }
  const kept: Entry[] = []
  for (const entry of entries) yield void kept.push(...change(entry))
  return kept
}
