/** What a person can ask of a handoff, through `/handoff` or the header. Each function refuses by throwing a Refusal. */
import type { Agent } from '../../shared/ports/agent.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { Confirmed } from '../../shared/wire.ts'
import type { Attempt } from '../handoff/attempts.ts'
import { decideNow, type HandoffContext, rearmedNow, recordOf, refusalFor } from '../handoff/context.ts'
import { type HandedOff, handOff } from '../handoff/hand-off.ts'
import { recover } from '../handoff/recover.ts'
import { droppedText } from '../state/transition.ts'
import { TEXT } from '../text/index.ts'
import { isStranded, obstacleToBrief, whenAsked } from '../trigger/decide.ts'

/**
 * Await it before a change to the record of a session that may not be loaded. dsh locks a session for the one process
 * that has it loaded, so no other writes its record. One that dsh cannot load at all is in no process.
 */
export async function takeSession({ host }: HandoffContext, session: Session): Promise<void> {
  if (session.isSubagent || host.agentOf(session)) return
  const loaded = await host.loadAgent(session.id).catch(() => undefined)
  if (loaded === 'elsewhere') throw TEXT.refusal((t) => t.refusal.elsewhere)
}

export function loadedAgent({ host }: HandoffContext, session: Session): Agent {
  const agent = host.agentOf(session)
  if (!agent) throw TEXT.refusal((t) => (session.isSubagent ? t.refusal.childEnded : t.refusal.notLoaded))
  return agent
}

/** The session's agent, if a brief can be written for the person now. The caller begins its attempt in the same tick. */
export function agentForBrief(context: HandoffContext, session: Session): Agent {
  const agent = loadedAgent(context, session)
  const obstacle = decideNow(context, agent, obstacleToBrief)
  if (obstacle) throw refusalFor(context, session, obstacle)
  return agent
}

/** Hands off now, and `caller` cancels that. During a turn it resolves with undefined instead, having queued the handoff. */
export async function requestHandoff(
  context: HandoffContext,
  session: Session,
  { confirmed, goal, caller }: { confirmed: Confirmed; goal?: string; caller?: AbortSignal },
): Promise<HandedOff | undefined> {
  await context.draftQueue
  await recover(context, loadedAgent(context, session))
  const agent = loadedAgent(context, session)
  const decision = decideNow(context, agent, whenAsked, confirmed)
  if (decision.kind === 'queued') return context.machine.apply(session.id, decision).then(() => undefined)
  if (decision.kind === 'refuse') throw refusalFor(context, session, decision.obstacle)
  const job = (attempt: Attempt): Promise<HandedOff> => handOff(context, attempt, confirmed, goal)
  const running = context.attempts.holdingAgent(agent, 'manual', job, caller)
  if (!running) throw refusalFor(context, session, 'running')
  return running
}

/** Stops the attempt that is under way, or takes back a queued handoff. Resolves with whether there was either. */
export async function cancel(context: HandoffContext, session: Session): Promise<boolean> {
  const { machine, attempts } = context
  await takeSession(context, session)
  const { record, attempt } = machine.stateOf(session.id)
  if (attempt) attempts.drop(session.id, 'cancel')
  else if (record.queued)
    await machine.apply(session.id, { kind: 'dropped', cause: 'cancel', text: droppedText('cancel') })
  return attempt !== undefined || record.queued !== undefined
}

/** Dismisses any open offer, and the last outcome if it is a failure. A crossing's offer arms the trigger again. */
export async function dismiss(
  context: HandoffContext,
  session: Session,
): Promise<'offer' | 'compactionOffer' | 'failure'> {
  await takeSession(context, session)
  const record = recordOf(context, session)
  const offer = record.offer !== undefined || isStranded(record, context.usageOf(session))
  const followsCompaction = record.compactionOffer === 'open'
  if (!offer && !followsCompaction && record.last?.kind !== 'failed') throw TEXT.refusal((t) => t.refusal.noOffer)
  await context.machine.apply(session.id, {
    kind: 'dismissed',
    arming: offer ? rearmedNow(context, session) : undefined,
  })
  return offer ? 'offer' : followsCompaction ? 'compactionOffer' : 'failure'
}
