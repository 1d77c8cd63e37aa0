/** Joins the person's changes to a brief with the facts as they are now. */
import type { DraftChanges, FactChange, FactItem } from '../../../shared/wire.ts'
import { ConversationCollector } from './conversation.ts'
import type { Facts, Said } from './facts.ts'
import { listFacts, type Rewrite, rewriteFacts } from './items.ts'

/** Without it the person's wording would pass for the agent's, or for a command's output. */
const REWORDED = '[reworded by the user]'

/** The person's wordings of facts that are no longer among `facts`, as items of their own. They go on as notes. */
export function strayWordings(facts: Facts, changes: readonly FactChange[]): FactItem[] {
  if (!changes.some(({ text }) => text)) return []
  const present = new Set(listFacts(facts, changes).map(({ id }) => id))
  return changes.flatMap(({ id, text }) =>
    text?.trim() && !present.has(id) ? [{ id, kind: 'edit', text, byPerson: true }] : [],
  )
}

/** Removes and rewords those of the facts that `changes` name. */
export function withFactChanges(facts: Facts, changes: readonly FactChange[]): Facts {
  if (changes.length === 0) return facts
  const texts = new Map(changes.map(({ id, text }) => [id, text?.trim() ? text : null]))
  const change: Rewrite = ({ text, byPerson }, id) => {
    const reworded = texts.get(id())
    if (reworded === undefined) return text
    return reworded === null || byPerson ? reworded : `${REWORDED} ${reworded}`
  }
  return rewriteFacts(facts, change, changes)
}

/** `facts` must be as the log has them, and are not changed. */
export function withChanges(facts: Facts, { goal, notes, facts: changes }: DraftChanges): Facts {
  const changed = withFactChanges(facts, changes)
  const written: Said[] = [
    ...strayWordings(facts, changes).map(({ text }): Said => ({ kind: 'edit', text, isRewording: true })),
    { kind: 'goal', text: goal.trim() },
    { kind: 'edit', text: notes.trim() },
  ]
  const conversation = new ConversationCollector(changed)
  for (const said of written) if (said.text !== '') conversation.add(said)
  return { ...changed, ...conversation.facts() }
}
