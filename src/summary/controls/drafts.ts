/** The stored draft: saving its parts, writing its summary and showing it. */
import { Refusal } from '../../shared/language.ts'
import type { Session } from '../../shared/ports/session.ts'
import { type Bilingual, type DraftEdit, type DraftView, type FactItem, LIMITS, withEdit } from '../../shared/wire.ts'
import { strayWordings } from '../brief/facts/changes.ts'
import { listFacts } from '../brief/facts/items.ts'
import { MAX_QUOTE_CHARS } from '../brief/render/fit.ts'
import { keepEnds } from '../cut-middle.ts'
import { type Attempt, Dropped } from '../handoff/attempts.ts'
import { composeDraft, draftOf, readMaterial, textsIn, trySummary, warningOf } from '../handoff/briefing.ts'
import type { HandoffContext } from '../handoff/context.ts'
import { because } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import { agentForBrief, loadedAgent, takeSession } from './requests.ts'

export function checkLength(what: 'goal' | 'draft', length: number, limit: number): void {
  if (length > limit) throw TEXT.refusal((t) => t.refusal.tooLong(t.draft[what], length, limit), 'bad-request')
}

function inOrder<T>(context: HandoffContext, session: Session, change: () => Promise<T>): Promise<T> {
  const done = context.draftQueue.then(() => takeSession(context, session)).then(change)
  context.draftQueue = done.catch(() => undefined)
  return done
}

/** Stores the parts in `edit`, less their secrets. It works in any session, during a turn or an attempt too. */
export function saveDraft(
  context: HandoffContext,
  session: Session,
  edit: DraftEdit,
  byCommand = false,
): Promise<void> {
  return inOrder(context, session, async () => {
    const { goal, notes, editedSummary, facts } = withEdit(draftOf(context, session), edit)
    checkLength('goal', goal.length, LIMITS.goalChars)
    const texts = [notes, editedSummary, ...facts.flatMap(({ id, text }) => [id, text])]
    checkLength('draft', texts.join('').length, LIMITS.briefChars)
    const { clean } = await context.secrets.of(session, { extra: textsIn(edit) })
    await context.machine.apply(session.id, { kind: 'draft-edited', edit: await clean(edit), byCommand })
  })
}

/** It also stops a summary that is being written for the draft. Resolves with whether there was a draft. */
export function discardDraft(context: HandoffContext, session: Session): Promise<boolean> {
  return inOrder(context, session, async () => {
    const { record, attempt } = context.machine.stateOf(session.id)
    if (attempt && record.draft?.writing) context.attempts.drop(session.id, 'cancel')
    await context.machine.apply(session.id, { kind: 'draft-discarded' })
    return record.draft !== undefined
  })
}

function whyMissed(error: unknown): Bilingual | undefined {
  if (!(error instanceof Dropped)) return because(error, (t) => t.draft.noSummary)
  return error.dropCause === 'unload' ? TEXT.both((t) => t.draft.interrupted) : undefined
}

/** Asks the model, and stores its summary or why there is none. It rejects if the attempt is dropped or no brief fits. */
async function refreshSummary(context: HandoffContext, attempt: Attempt): Promise<void> {
  const { machine } = context
  const { session } = attempt.agent
  void machine.apply(session.id, { kind: 'summary-asked' })
  try {
    const draft = draftOf(context, session)
    const written = await trySummary(context, await readMaterial(context, attempt, draft), draft, attempt.signal)
    attempt.signal.throwIfAborted()
    await machine.apply(session.id, { kind: 'summary-ended', ...written })
  } catch (error) {
    await machine.apply(session.id, { kind: 'summary-ended', warning: whyMissed(error) })
    throw error
  }
}

/** Starts `refreshSummary` and does not wait for it. A second call while it runs does nothing. */
export async function writeSummaryInBackground(context: HandoffContext, session: Session): Promise<void> {
  await context.draftQueue
  if (context.machine.stateOf(session.id).attempt?.purpose === 'summary') return
  context.attempts
    .besideAgent(agentForBrief(context, session), (attempt) => refreshSummary(context, attempt))
    .catch((error: unknown) => (error instanceof Refusal ? undefined : context.host.fault(error)))
}

/** Changes nothing. A session with no draft gives empty parts, and the brief of its facts alone. */
export async function draftView(context: HandoffContext, session: Session): Promise<DraftView> {
  const draft = draftOf(context, session)
  const { goal, notes, editedSummary, facts, summary } = draft
  const writing = draft.writing === true && context.machine.stateOf(session.id).attempt !== undefined
  const parts = {
    goal,
    notes,
    editedSummary,
    facts,
    summary: summary ? { text: summary.text, outdated: summary.turn !== context.usageOf(session).turn } : null,
    writing,
    warning: (draft.writing && !writing ? TEXT.both((t) => t.draft.interrupted) : warningOf(draft)) ?? null,
  }
  const items: FactItem[] = []
  try {
    const material = await readMaterial(context, { agent: loadedAgent(context, session) }, draft)
    const strays = strayWordings(material.logged, facts).map((item) => ({ ...item, kind: 'stray-wording' }))
    for (const item of [...listFacts(material.logged), ...strays])
      items.push({ ...item, text: keepEnds(await material.redact(item.text), MAX_QUOTE_CHARS) })
    return { ...parts, items, brief: (await composeDraft(material, draft)).text, problem: null }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return { ...parts, items, brief: null, problem: error.text }
  }
}
