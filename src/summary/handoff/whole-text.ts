/** `handoff-draft` and `handoff-start`, which exchange a brief as one text. They work on the stored draft too. */
import { createHash } from 'node:crypto'
import { Refusal } from '../../shared/language.ts'
import type { Session } from '../../shared/ports/session.ts'
import {
  type Draft as WholeText,
  type Endpoints,
  hasEdits,
  LIMITS,
  type SessionLink,
  withEdit,
} from '../../shared/wire.ts'
import { estimateTokens } from '../brief/brief.ts'
import type { Attempt } from './attempts.ts'
import { briefRoom, composeDraft, draftOf, factItems, readMaterial, type ReadyBrief } from './briefing.ts'
import { type HandoffContext, recordOf } from './context.ts'
import { checkLength, preview, refreshSummary, saveDraft } from './drafts.ts'
import { DRAFT, REFUSE } from './outcome-text.ts'
import { refusalFor, requestHandoff } from './requests.ts'
import { editBetween } from './text-edit.ts'

type Start = Endpoints['handoff-start'][0]

const digestOf = (text: string): string => createHash('sha256').update(text).digest('base64url')

/** Stores the goal and a new summary in the draft, and answers with the whole brief. */
export async function draftAsText(context: HandoffContext, session: Session, goal: string): Promise<WholeText> {
  checkLength(DRAFT.goal, goal.length, LIMITS.goalChars)
  return preview(context, session, async (attempt) => {
    await saveDraft(context, session, { goal: goal.trim() })
    await refreshSummary(context, attempt)
    const draft = { ...draftOf(context, session), goal }
    const { text, warning } = await composeDraft(await readMaterial(context, attempt, draft), draft)
    attempt.signal.throwIfAborted()
    await context.machine.apply(session.id, { kind: 'draft-shown', digest: digestOf(text) })
    return { text, turn: context.usageOf(session).turn, warning: warning ?? null }
  })
}

/** A text that was written after the last handoff is the person's word that they want another successor. */
function successorsKnownTo(context: HandoffContext, session: Session, { turn, draft: shown }: Start): number {
  const { to, draft } = recordOf(context, session)
  return draft?.shownDigest === digestOf(shown) ? to.length : to.filter((handoff) => handoff.turn < turn).length
}

/**
 * The person's text goes out as it is while it still holds everything. After another turn, a new goal or an edit in
 * another tab, their changes to it are joined with the facts as of now instead.
 */
async function briefFromText(context: HandoffContext, attempt: Attempt, start: Start): Promise<ReadyBrief> {
  const { session } = attempt.agent
  const stored = draftOf(context, session)
  const asShown = await readMaterial(context, attempt, { ...stored, goal: start.goal })
  const goal = await asShown.reading.redact(start.goal.trim())
  const edit = editBetween(start.draft, start.text, { ...stored, goal }, await factItems(asShown))
  const draft = withEdit(stored, edit)
  const material = await readMaterial(context, attempt, draft)
  const composed = await composeDraft(material, draft)

  const holdsDraft =
    stored.shownDigest === digestOf(start.draft)
      ? goal === stored.goal
      : start.draft.includes(goal) && !hasEdits(stored)
  const isCurrent = holdsDraft && start.turn === context.usageOf(session).turn
  return {
    ...composed,
    text: isCurrent ? (await material.reading.redact(start.text)).toWellFormed() : composed.text,
    warning: undefined,
  }
}

export async function startFromText(context: HandoffContext, session: Session, start: Start): Promise<SessionLink> {
  const { goal, draft, text, leavePlanMode = false } = start
  checkLength(DRAFT.goal, goal.length, LIMITS.goalChars)
  for (const brief of [text, draft]) checkLength(DRAFT.brief, brief.length, LIMITS.briefChars)
  if (text.trim() === '') throw new Refusal(REFUSE.blank, 'bad-request')
  const [tokens, room] = [estimateTokens(text), await briefRoom(context, session)]
  if (tokens > room) throw new Refusal(REFUSE.overWindow(tokens, room), 'bad-request')

  const knownSuccessors = start.knownSuccessors ?? successorsKnownTo(context, session, start)
  const handedOff = await requestHandoff(context, session, {
    confirmed: { knownSuccessors, leavePlanMode },
    writeBrief: (attempt) => briefFromText(context, attempt, start),
    mayQueue: false,
  })
  if (!handedOff) throw refusalFor(context, session, 'running')
  return handedOff.link
}
