/** The messages that the model gets around a handoff. None of them stops a turn or a call. */
import { untilAborted } from '../../shared/abort.ts'
import type { Language } from '../../shared/language.ts'
import type { Agent } from '../../shared/ports/agent.ts'
import type { Notice, Session } from '../../shared/ports/session.ts'
import { formatCount } from '../../shared/text.ts'
import { writeSummary } from '../../shared/wire/notices.ts'
import { carryOverNotice } from '../brief/carry-over.ts'
import { visitEntries } from '../log/entries.ts'
import type { Entry } from '../log/entry.ts'
import { newRecord } from '../state/record.ts'
import { TEXT } from '../text/index.ts'
import { whenStepping } from '../trigger/decide.ts'
import { isCrossed } from '../trigger/threshold.ts'
import { briefRoom } from './briefing.ts'
import { decideNow, type HandoffContext, progressNow, recordOf, successorKindFor } from './context.ts'

/** How long a step waits to learn whether a successor can be started. */
const CHECK_MS = 5000

/** Most steps end here, without a look at the state file. No arming triggers earlier than a new record's. */
function mayHaveCrossed(context: HandoffContext, session: Session): boolean {
  const progress = progressNow(context, session, newRecord(session.id))
  return progress !== null && isCrossed(progress)
}

/** A handoff that is bound to fail would leave the work half done. Its attempt at the turn's end reports the cause. */
async function canStartSuccessor(context: HandoffContext, agent: Agent): Promise<boolean> {
  const { session } = agent
  const checks = [
    context.host.successors.check(agent, successorKindFor(context, session)),
    context.machine.checkWritable(session.id),
  ]
  return untilAborted(Promise.all(checks), AbortSignal.timeout(CHECK_MS)).then(
    () => true,
    () => false,
  )
}

/** Whether each session's goal was armed when its agent was last asked to end a turn. It outlives a reload, but no restart. */
const armedWhenAsked = new WeakMap<Session, boolean>()

/** dsh disarms a goal when a reply hits the output cap. If that reply answered our notice, the goal would stop for our sake. */
export function goalStoppedForNotice(context: HandoffContext, session: Session): boolean {
  const { endReason, wrapUp } = context.usageOf(session)
  return endReason === 'max-tokens' && wrapUp.stoppedAt !== undefined && armedWhenAsked.get(session) === true
}

/**
 * Gives the hook for `beforeStep` that asks a model to end a long turn, so that the handoff can follow. Once a check has
 * failed, it leaves the rest of that turn alone.
 */
export function wrapUpNotices(context: HandoffContext): (session: Session, step: number) => Promise<Notice[]> {
  const turnsLeftAlone = new WeakMap<Session, number>()
  return async (session, step) => {
    if (step === 1 || !context.config().midTurn || !mayHaveCrossed(context, session)) return []
    const agent = context.host.agentOf(session)
    const { turn } = context.usageOf(session)
    if (!agent || turnsLeftAlone.get(session) === turn) return []
    const decision = decideNow(context, agent, whenStepping)
    if (decision?.kind === 'notices-ignored') void context.machine.apply(session.id, decision)
    if (!decision || decision.kind === 'notices-ignored') return []
    if (!(await canStartSuccessor(context, agent))) {
      turnsLeftAlone.set(session, turn)
      return []
    }
    armedWhenAsked.set(session, agent.goal()?.armed === true)
    // `WrapUp` reads the count back from the summary.
    const summary = writeSummary(decision.kind, { tokens: formatCount(decision.used) })[context.language]
    return [{ summary, text: TEXT[context.language].notice[decision.kind] }]
  }
}

/** How long a turn waits to learn whether a handoff that a crash interrupted has a successor. */
const RECOVERY_MS = 5000

/**
 * Keeps the agent of a session that was handed off from doing its successor's work. Call it at a turn's first step. It
 * gives one notice for each successor, and the log says whether that was sent.
 */
export async function successorNotices(context: HandoffContext, session: Session): Promise<Notice[]> {
  const recovery = context.recoveries.get(session.id)
  if (recovery) await untilAborted(recovery, AbortSignal.timeout(RECOVERY_MS)).catch(() => undefined)
  const link = recordOf(context, session).to.at(-1)?.link
  if (!link || link.sessionId === context.usageOf(session).toldOfSuccessor) return []
  // A subagent that has ended has given the work back, with its result.
  if (link.subagent && !context.host.agentOf(session)?.hasRunningChild()) return []
  // `Usage` reads the id back from the summary.
  const summary = writeSummary('handedOff', { sessionId: link.sessionId })[context.language]
  return [{ summary, text: TEXT[context.language].notice.handedOff(link.sessionId) }]
}

export const goOnNotice = (language: Language): Notice => ({
  summary: writeSummary('goOn', {})[language],
  text: TEXT[language].notice.goOn,
})

/** Call it at the step after a compaction. */
export async function carryOver(context: HandoffContext, session: Session): Promise<Notice[]> {
  const { clean: redact } = await context.secrets.of(session)
  const { briefId } = context.usageOf(session)
  const entries: Entry[] = []
  await visitEntries(session, (entry) => entries.push(entry))
  const earlier = await context.inheritance.factsBehind(briefId)
  const maxTokens = await briefRoom(context, session)
  const notice = await carryOverNotice({ entries, earlier, briefId, language: context.language, redact, maxTokens })
  return notice ? [notice] : []
}
