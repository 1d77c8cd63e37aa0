/** What a record's draft means, and when there is none. */
import { isDeepStrictEqual } from 'node:util'
import { type Bilingual, hasEdits } from '../../shared/wire.ts'
import { TEXT } from '../text/index.ts'
import type { Draft, HandoffRecord } from './record.ts'

/** A draft starts from the changes to the facts that the session's last handoff had. */
export const draftIn = ({ draft, sentChanges = [] }: HandoffRecord): Draft =>
  draft ?? { revision: 0, goal: '', notes: '', facts: sentChanges }

/** Whether the person has been working on a brief, which an automatic handoff would pass over. */
export const hasOpenDraft = ({ draft }: HandoffRecord): boolean => draft !== undefined && !draft.isCommandOnly

/** The draft with these fields changed. One with nothing new in it is no draft, since it would hold a handoff back. */
export function changedDraft(record: HandoffRecord, change: Partial<Draft>): Pick<HandoffRecord, 'draft'> {
  const draft = { ...draftIn(record), isCommandOnly: undefined, ...change }
  const isEdited = hasEdits({ ...draft, facts: [] }) || !isDeepStrictEqual(draft.facts, record.sentChanges ?? [])
  const hasNews = isEdited || draft.goal.trim() !== '' || draft.summary || draft.warning || draft.writing
  return { draft: hasNews ? draft : undefined }
}

/** What the person should know about the draft's summary. */
export function warningOf({ warning, summary, editedSummary }: Draft): Bilingual | undefined {
  return warning ?? (summary?.cutOff && editedSummary === undefined ? TEXT.both((t) => t.draft.cutOff) : undefined)
}
