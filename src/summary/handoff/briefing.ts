/** Gets the brief for an attempt or a view: the facts of the chain, joined with the session's draft and a summary. */
import { untilAborted } from '../../shared/abort.ts'
import type { Agent, WorkItem } from '../../shared/ports/agent.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { Bilingual, DraftChanges, DraftEdit } from '../../shared/wire.ts'
import { withChanges } from '../brief/facts/changes.ts'
import { listFacts, textsOf } from '../brief/facts/items.ts'
import { changedTexts, removalOf } from '../brief/facts/removals.ts'
import { gatherFacts } from '../brief/gather.ts'
import { assembleBrief, type Brief, type Material } from '../brief/material.ts'
import type { Summary } from '../brief/render/brief.ts'
import { summarize } from '../brief/summarize/summarize.ts'
import { realWindow } from '../brief/window.ts'
import { handoversBehind } from '../state/links.ts'
import type { Draft, Predecessor } from '../state/record.ts'
import { draftIn, EMPTY_DRAFT } from '../state/transition.ts'
import { because } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import { briefTokenLimit } from '../trigger/threshold.ts'
import type { Attempt } from './attempts.ts'
import { configFor, type HandoffContext, recordOf, successorKindFor } from './context.ts'

export interface ReadyBrief extends Brief, Pick<Material, 'facts'> {
  /** The draft that it holds, and what the person should know about its summary. */
  draftRevision: number
  warning: Bilingual | undefined
  /** What the person did to it, free of secrets. */
  edits: Pick<Predecessor, 'changes' | 'removed'>
}

export const textsIn = ({ goal, notes, editedSummary, facts = [] }: DraftEdit): string[] =>
  [goal, notes, editedSummary, ...facts.map(({ text }) => text)].filter((text) => typeof text === 'string')

export const draftOf = (context: HandoffContext, session: Session): Draft => draftIn(recordOf(context, session))

/** How many tokens a brief may take. A model that dsh cannot describe is taken to be like the last one. */
export async function briefRoom(context: HandoffContext, session: Session): Promise<number> {
  const { host, usageOf } = context
  const agent = host.agentOf(session)
  const picked =
    agent && (await host.successors.pickedWindow(agent, successorKindFor(context, session)).catch(() => undefined))
  const assumed = usageOf(session).contextWindow
  return briefTokenLimit(configFor(context, session), picked ?? (agent ? realWindow(host, agent, assumed) : assumed))
}

/** A dev server outlasts many handoffs, and a successor that was not told of it would start another. */
async function workOfChain({ host, usageOf, machine }: HandoffContext, agent: Agent): Promise<WorkItem[]> {
  const handovers = [...handoversBehind(usageOf(agent.session).briefId, machine.recordOf)]
  const before = handovers.map(({ link }) => link.sessionId).reverse()
  // A session that dsh has not loaded has nothing running.
  const agents = before.flatMap((id) => host.liveSession(id) ?? []).flatMap((session) => host.agentOf(session) ?? [])
  const earlier = (await Promise.all(agents.map((one) => one.ongoingWork()))).flat()
  // A subagent successor is a running child of its predecessor, and only this session's reminders can move.
  const others = earlier.filter(({ kind, id }) => kind !== 'reminder' && ![...before, agent.session.id].includes(id))
  return [...others, ...(await agent.ongoingWork())]
}

/** `attempt` is the agent alone when the brief is only to be shown. */
export async function readMaterial(
  context: HandoffContext,
  { agent, signal, heldGoal, purpose }: Partial<Attempt> & Pick<Attempt, 'agent'>,
  changes: DraftChanges,
): Promise<Material> {
  const { session } = agent
  const room = briefRoom(context, session)
  const maxTokens = await (signal ? untilAborted(room, signal) : room)
  const { turn, endReason, briefId, wrapUp } = context.usageOf(session)
  const hasNewGoal = changes.goal.trim() !== ''
  const ending = {
    turn,
    stopped: endReason === 'aborted' && !hasNewGoal,
    wrappedUp: wrapUp.stoppedAt !== undefined && !hasNewGoal,
  }
  const { entries, facts: logged } = await gatherFacts({
    agent,
    briefId,
    goalIsArmed: heldGoal?.wasArmed ?? agent.goal()?.armed ?? false,
    earlier: await context.inheritance.factsBehind(briefId, signal),
    work: await workOfChain(context, agent),
  })
  const { clean } = await context.secrets.of(session, { extra: [...textsIn(changes), ...textsOf(logged)], signal })
  const changed = withChanges(logged, changes)
  return {
    ...ending,
    agent,
    sessionId: session.id,
    briefId,
    reason: purpose === 'automatic' ? 'threshold' : 'manual',
    outlook: context.host.successors.outlook(successorKindFor(context, session)),
    template: context.config().handoff.promptTemplate,
    language: context.language,
    maxTokens,
    changes,
    entries,
    logged,
    facts: await clean(changed),
    attachments: changed.said.flatMap(({ attachments = [] }) => attachments),
    redact: clean,
  }
}

/** What the person should know about the draft's summary. */
export function warningOf({ warning, summary, editedSummary }: Draft): Bilingual | undefined {
  return warning ?? (summary?.cutOff && editedSummary === undefined ? TEXT.both((t) => t.draft.cutOff) : undefined)
}

async function summaryOf({ redact }: Material, { summary, editedSummary }: Draft): Promise<Summary | undefined> {
  if (editedSummary?.trim() === '') return undefined
  const chosen = editedSummary === undefined ? summary : { text: editedSummary, cutOff: false, edited: true }
  // The session may have shown since then that something in it is a secret.
  return chosen && { ...chosen, text: await redact(chosen.text) }
}

/** Calls no model. It throws a Refusal if the brief cannot be made to fit. */
export async function composeDraft(material: Material, draft: Draft): Promise<ReadyBrief> {
  const { facts, logged, redact } = material
  const brief = await assembleBrief(material, await summaryOf(material, draft))
  const changes = await redact({ goal: draft.goal, notes: draft.notes, facts: draft.facts })
  const changed = changes.facts.length > 0 ? changedTexts(listFacts(logged), changes.facts) : []
  const edits = { changes, removed: changed.map(([text, wording]) => removalOf(text, wording)) }
  return { ...brief, facts, warning: warningOf(draft), draftRevision: draft.revision, edits }
}

/**
 * Asks the model, notes what that was billed, and gives its summary or the reason why there is none. Nobody looks an
 * automatic brief over, so for that one it rejects instead, and the next turn tries again. After a turn that ended for
 * the handoff there may be no next turn, so then the facts go alone.
 */
export async function trySummary(
  { host, config, machine }: HandoffContext,
  material: Material,
  draft: Draft,
  signal: AbortSignal,
): Promise<Pick<Draft, 'summary' | 'warning'>> {
  const { sessionId, turn, reason, wrappedUp } = material
  // A brief that cannot fit fails here, before the call is paid for.
  await composeDraft(material, draft)
  if (config().dryRun) return { warning: TEXT.both((t) => t.draft.dryRunFacts) }
  try {
    const summary = await summarize(material, {
      model: host,
      config: config().summary,
      stop: signal,
      onBilled: (call) => void machine.apply(sessionId, { kind: 'summary-billed', call }),
    })
    if (summary) return { summary: { ...summary, turn } }
    if (reason === 'threshold') return {}
    throw TEXT.refusal((t) => t.summaryCall.tooShort)
  } catch (error) {
    signal.throwIfAborted()
    if (reason === 'threshold' && !wrappedUp) throw error
    const hasOther = await summaryOf(material, draft)
    return { warning: because(error, (t) => (hasOther ? t.draft.keptOldSummary : t.draft.factsOnly)) }
  }
}

/**
 * The stored draft joined with the facts as of now; a `goal` that is not empty takes the place of the draft's. The model
 * is asked only if the person has seen no summary, nor why there is none. An automatic brief takes no draft.
 */
export async function writeBrief(context: HandoffContext, attempt: Attempt, goal = ''): Promise<ReadyBrief> {
  const readDraft = (): Draft =>
    attempt.purpose === 'automatic' ? EMPTY_DRAFT : draftOf(context, attempt.agent.session)
  const stored = readDraft()
  const draft = goal ? { ...stored, goal } : stored
  const material = await readMaterial(context, attempt, draft)
  if ((draft.summary ?? draft.warning ?? draft.editedSummary) !== undefined) return composeDraft(material, draft)
  const written = await trySummary(context, material, draft, attempt.signal)

  // The person may have changed the draft while the model wrote.
  await context.draftQueue
  const latest = readDraft()
  if (latest.revision === stored.revision) return composeDraft(material, { ...draft, ...written })
  const changed = { ...latest, goal: latest.goal === stored.goal ? draft.goal : latest.goal, ...written }
  return composeDraft(await readMaterial(context, attempt, changed), changed)
}
