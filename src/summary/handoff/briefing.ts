/** Makes the brief for an attempt or a view: the facts of the chain, joined with the session's draft and a summary. */
import type { Attachment } from '../../shared/log/content.ts'
import { runInSlices } from '../../shared/slices.ts'
import { renderBrief, type Summary } from '../brief/render/brief.ts'
import { estimateTokens } from '../brief/render/tokens.ts'
import type { LoadedSource } from '../source.ts'
import { draftIn, warningOf } from '../state/draft.ts'
import type { Draft } from '../state/record.ts'
import type { Attempt } from '../state/transition.ts'
import { because } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import { type Material, readMaterial } from './material.ts'
import { summarize } from './summarize.ts'

const MAX_ATTACHMENTS = 20
const MAX_IMAGES = 8

/** A successor gets one image for this many tokens that its brief may take. */
const TOKENS_PER_IMAGE = 2000

function newestAttachments({ attachments, maxTokens }: Material): Attachment[] {
  const distinct = new Map(attachments.toReversed().map((one) => [JSON.stringify(one.reference), one]))
  let imagesLeft = Math.min(MAX_IMAGES, Math.floor(maxTokens / TOKENS_PER_IMAGE))
  return [...distinct.values()].filter(({ isImage }) => !isImage || imagesLeft-- > 0).slice(0, MAX_ATTACHMENTS)
}

function summaryIn({ summary, editedSummary }: Draft): Summary | undefined {
  if (editedSummary === undefined) return summary
  return editedSummary.trim() === '' ? undefined : { text: editedSummary, cutOff: false, edited: true }
}

export type Brief = Awaited<ReturnType<typeof composeBrief>>

/** Calls no model. It throws a Refusal if the brief cannot be made to fit. */
export async function composeBrief(material: Material, draft: Draft) {
  const { source, facts, removed, redact, maxTokens } = material
  const input = {
    ...material,
    // The session may have shown since then that something in it is a secret.
    summary: await redact(summaryIn(draft)),
    sessionId: source.session.id,
    outlook: source.host.successors.outlook(source.successorKind),
    template: source.config.handoff.promptTemplate,
    language: source.context.language,
  }
  const attachments = newestAttachments(material)
  const text = await runInSlices(renderBrief({ ...input, hasAttachments: attachments.length > 0 }, maxTokens))
  if (estimateTokens(text) >= maxTokens) throw TEXT.refusal((t) => t.brief.tooLong(estimateTokens(text), maxTokens))
  const changes = await redact({ goal: draft.goal, notes: draft.notes, facts: draft.facts })
  return {
    text,
    attachments,
    /** The same brief in fewer tokens, or as short as it can be. It goes without attachments. */
    within: (tokens: number) => runInSlices(renderBrief({ ...input, hasAttachments: false }, tokens)),
    facts,
    warning: warningOf(draft),
    draftRevision: draft.revision,
    /** What the person did to it, free of secrets. */
    edits: { changes, removed },
  }
}

/**
 * Asks the model, and gives its summary or the reason why there is none. Nobody looks an automatic brief over, so for that
 * one it rejects instead, and the next turn tries again. After a turn that ended for the handoff there may be no next
 * turn, so then the facts go alone.
 */
export async function trySummary(
  material: Material,
  draft: Draft,
  signal: AbortSignal,
): Promise<Pick<Draft, 'summary' | 'warning'>> {
  const { source, turn, reason, wrappedUp } = material
  // A brief that cannot fit fails here, before the call is paid for.
  await composeBrief(material, draft)
  if (source.config.dryRun) return { warning: TEXT.both((t) => t.draft.dryRunFacts) }
  try {
    const summary = await summarize(material, signal)
    if (summary) return { summary: { ...summary, turn } }
    if (reason === 'threshold') return {}
    throw TEXT.refusal((t) => t.summaryCall.tooShort)
  } catch (error) {
    signal.throwIfAborted()
    if (reason === 'threshold' && !wrappedUp) throw error
    return { warning: because(error, (t) => (summaryIn(draft) ? t.draft.keptOldSummary : t.draft.factsOnly)) }
  }
}

/**
 * The stored draft joined with the facts as of now; a `goal` that is not empty takes the place of the draft's. The model
 * is asked only if the person has seen no summary, nor why there is none. An automatic brief takes no open draft.
 */
export async function writeBrief(source: LoadedSource, attempt: Attempt, goal = ''): Promise<Brief> {
  const readDraft = (): Draft =>
    draftIn(attempt.purpose === 'automatic' ? { ...source.record, draft: undefined } : source.record)
  await source.context.draftChanges.done
  const stored = readDraft()
  const draft = goal ? { ...stored, goal } : stored
  const material = await readMaterial(source, draft, attempt)
  if ((draft.summary ?? draft.warning ?? draft.editedSummary) !== undefined) return composeBrief(material, draft)
  const written = await trySummary(material, draft, attempt.signal)

  // The person may have changed the draft while the model wrote.
  await source.context.draftChanges.done
  const latest = readDraft()
  if (latest.revision === stored.revision) return composeBrief(material, { ...draft, ...written })
  const changed = { ...latest, goal: latest.goal === stored.goal ? draft.goal : latest.goal, ...written }
  return composeBrief(await readMaterial(source, changed, attempt), changed)
}
