/** How an edit changes a draft. The server stores the result, and the dialog shows it until then. */
import type { DraftChanges, DraftEdit } from './handoff.ts'

/** The draft with the parts in `edit` replaced. */
export function withEdit<Draft extends DraftChanges>(draft: Draft, edit: DraftEdit): Draft {
  const { editedSummary = draft.editedSummary } = edit
  const [goal, notes] = [edit.goal ?? draft.goal, edit.notes ?? draft.notes]
  const facts = new Map([...draft.facts, ...(edit.facts ?? [])].map((change) => [change.id, change]))
  for (const id of edit.restoredFacts ?? []) facts.delete(id)
  return { ...draft, goal, notes, editedSummary: editedSummary ?? undefined, facts: [...facts.values()] }
}

/** Whether the person has changed anything besides the goal. */
export const hasEdits = ({ notes, facts, editedSummary }: DraftChanges): boolean =>
  notes.trim() !== '' || facts.length > 0 || editedSummary !== undefined
