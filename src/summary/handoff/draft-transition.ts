/** The part of `transition` that changes the draft. */
import type { Bilingual, DraftEdit } from '../../shared/wire.ts'
import type { Draft, WrittenSummary } from './record.ts'

export type DraftEvent =
  | { kind: 'draft-edited'; edit: DraftEdit }
  | { kind: 'draft-shown'; digest: string }
  | { kind: 'draft-discarded' }
  | { kind: 'summary-asked' }
  | { kind: 'summary-written'; summary: WrittenSummary }
  /** There is no warning when the person cancelled it. */
  | { kind: 'summary-missed'; warning: Bilingual | undefined }

export const EMPTY_DRAFT: Draft = { revision: 0, goal: '', notes: '', facts: [] }

/** The draft with the parts in `edit` replaced. */
export function withEdit(draft: Draft, edit: DraftEdit): Draft {
  const { editedSummary = draft.editedSummary } = edit
  const [goal, notes] = [edit.goal ?? draft.goal, edit.notes ?? draft.notes]
  const facts = new Map([...draft.facts, ...(edit.facts ?? [])].map((change) => [change.id, change]))
  for (const id of edit.restoredFacts ?? []) facts.delete(id)
  return { ...draft, goal, notes, editedSummary: editedSummary ?? undefined, facts: [...facts.values()] }
}

/** Whether the person has changed anything besides the goal. */
export const hasEdits = ({ notes, facts, editedSummary }: Draft): boolean =>
  notes.trim() !== '' || facts.length > 0 || editedSummary !== undefined

function isEmpty(draft: Draft): boolean {
  const { goal, summary, warning, writing, shownDigest } = draft
  return goal.trim() === '' && !hasEdits(draft) && !summary && !warning && !writing && !shownDigest
}

function changed(draft: Draft, event: DraftEvent): Draft {
  switch (event.kind) {
    case 'draft-edited':
      return { ...withEdit(draft, event.edit), revision: draft.revision + 1, shownDigest: undefined }
    case 'draft-shown':
      return { ...draft, shownDigest: event.digest }
    case 'draft-discarded':
      return EMPTY_DRAFT
    case 'summary-asked':
      return { ...draft, writing: true, warning: undefined }
    case 'summary-written':
      return { ...draft, writing: undefined, summary: event.summary }
    case 'summary-missed':
      return { ...draft, writing: undefined, warning: event.warning }
  }
}

/** A draft with nothing in it is no draft, since it would turn the next automatic handoff into an offer. */
export function changeDraft(draft: Draft | undefined, event: DraftEvent): Draft | undefined {
  const next = changed(draft ?? EMPTY_DRAFT, event)
  return isEmpty(next) ? undefined : next
}
