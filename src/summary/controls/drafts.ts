/** The stored draft: saving its parts, writing its summary and showing it. */
import { Refusal } from '../../shared/language.ts'
import { type Bilingual, type DraftEdit, type DraftView, type FactItem, LIMITS, withEdit } from '../../shared/wire.ts'
import { strayWordings } from '../brief/facts/changes.ts'
import { isIdOfSaid, listFacts } from '../brief/facts/items.ts'
import { MAX_QUOTE_CHARS } from '../brief/render/fit.ts'
import { keepEnds } from '../cut-middle.ts'
import { Dropped, runAttempt } from '../handoff/attempts.ts'
import { composeBrief, trySummary } from '../handoff/briefing.ts'
import { readLogs, readMaterial, textsIn } from '../handoff/material.ts'
import type { LoadedSource, Source } from '../source.ts'
import { draftIn, warningOf } from '../state/draft.ts'
import type { Attempt } from '../state/transition.ts'
import { because } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import { readyForBrief, requireLoaded, takeSession } from './requests.ts'

export function checkLength(what: 'goal' | 'draft', length: number, limit: number): void {
  if (length > limit) throw TEXT.refusal((t) => t.refusal.tooLong(t.draft[what], length, limit), 'bad-request')
}

function inOrder<T>(source: Source, change: () => Promise<T>): Promise<T> {
  return source.context.draftChanges.add(() => takeSession(source).then(change))
}

/** Stores the parts in `edit`, less their secrets. It works in any session, during a turn or an attempt too. */
export function saveDraft(source: Source, edit: DraftEdit, byCommand = false): Promise<void> {
  return inOrder(source, async () => {
    const { goal, notes, editedSummary, facts } = withEdit(draftIn(source.record), edit)
    checkLength('goal', goal.length, LIMITS.goalChars)
    const texts = [notes, editedSummary, ...facts.flatMap(({ id, text }) => [id, text])]
    checkLength('draft', texts.join('').length, LIMITS.briefChars)
    const { clean } = await source.secrets({ extra: textsIn(edit) })
    await source.apply({ kind: 'draft-edited', edit: await clean(edit), byCommand })
  })
}

/** A fork that has had no turn of its own until now starts from the changes that the person made to the facts of its source. */
export function copyChangesToFork(fork: LoadedSource): void {
  const { host, session, context } = fork
  const [sourceId, now] = [session.forkOf?.sessionId, Date.now()]
  if (sourceId === undefined || session.isSubagent || fork.record.sentChanges) return
  const copied = context.draftChanges.add(async () => {
    const changes = draftIn(context.store.read(sourceId).record).facts
    if (changes.length === 0) return
    await host.run.budgets.load(session)
    if ((host.run.turnsOf(session).firstStartedAt ?? now) < now) return
    const present = new Set(listFacts((await readLogs(fork)).inLogs).map(({ id }) => id))
    // A fact that the fork lacks may come from after the fork point. So its wording must not go on as a note, and a
    // message that the person now sends again must not be taken for it.
    const facts = changes.flatMap(({ id, text }) =>
      present.has(id) ? { id, text } : isIdOfSaid(id) ? [] : { id, text: null },
    )
    await fork.apply({ kind: 'forked', facts })
  })
  copied.catch(host.fault)
}

/** It also stops a summary that is being written for the draft. Resolves with whether there was a draft. */
export function discardDraft(source: Source): Promise<boolean> {
  return inOrder(source, async () => {
    const { record, attempt } = source.state
    if (record.draft?.writing) attempt?.drop('cancel')
    await source.apply({ kind: 'draft-discarded' })
    return record.draft !== undefined
  })
}

function whyMissed(error: unknown): Bilingual | undefined {
  if (!(error instanceof Dropped)) return because(error, (t) => t.draft.noSummary)
  return error.event.cause === 'unload' ? TEXT.both((t) => t.draft.interrupted) : undefined
}

/** Asks the model, and stores its summary or why there is none. It does not wait, and a second call meanwhile does nothing. */
export async function writeSummaryInBackground(anySource: Source): Promise<void> {
  await anySource.context.draftChanges.done
  if (anySource.state.attempt?.purpose === 'summary') return
  const source = readyForBrief(anySource)
  async function write(attempt: Attempt): Promise<void> {
    void source.apply({ kind: 'summary-asked' })
    try {
      const draft = draftIn(source.record)
      const written = await trySummary(await readMaterial(source, draft, attempt), draft, attempt.signal)
      attempt.signal.throwIfAborted()
      await source.apply({ kind: 'summary-ended', ...written })
    } catch (error) {
      await source.apply({ kind: 'summary-ended', warning: whyMissed(error) })
      if (!(error instanceof Refusal)) throw error
    }
  }
  runAttempt(source, 'summary', write)?.catch(source.host.fault)
}

/** Changes nothing. A session with no draft gives empty parts, and the brief of its facts alone. */
export async function draftView(source: Source): Promise<DraftView> {
  await source.context.draftChanges.done
  const draft = draftIn(source.record)
  const { goal, notes, editedSummary, facts, summary } = draft
  const writing = draft.writing === true && source.state.attempt !== undefined
  const parts = {
    goal,
    notes,
    editedSummary,
    facts,
    summary: summary ? { text: summary.text, outdated: summary.turn !== source.usage.turn } : null,
    writing,
    warning: (draft.writing && !writing ? TEXT.both((t) => t.draft.interrupted) : warningOf(draft)) ?? null,
  }
  const items: FactItem[] = []
  try {
    const material = await readMaterial(requireLoaded(source), draft)
    const strays = strayWordings(material.logged, facts).map((item) => ({ ...item, kind: 'stray-wording' }))
    for (const item of [...listFacts(material.logged, facts), ...strays])
      items.push({ ...item, text: keepEnds(await material.redact(item.text), MAX_QUOTE_CHARS) })
    return { ...parts, items, brief: (await composeBrief(material, draft)).text, problem: null }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return { ...parts, items, brief: null, problem: error.text }
  }
}
