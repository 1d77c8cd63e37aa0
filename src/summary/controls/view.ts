/** A session's handoff state, for the header and for `/pacer`. Nothing here changes it. */
import { createHash } from 'node:crypto'
import type { Goal } from '../../shared/ports/agent.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { Bilingual, Caution, HandoffView, LinkedSession, SessionLink } from '../../shared/wire.ts'
import { configFor, type HandoffContext, progressNow, recordOf, situationOf } from '../handoff/context.ts'
import { type HandoffRecord, hasOpenDraft } from '../state/record.ts'
import { goalDigest } from '../handoff/successor.ts'
import { isSending } from '../state/phase.ts'
import { offerText } from '../state/transition.ts'
import { around } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import {
  goalCanMove,
  handoffWillFollow,
  isStranded,
  leavesPlanMode,
  type Situation,
  unattendedHandoffs,
  unattendedLimit,
} from '../trigger/decide.ts'
import { thresholdNotes } from '../trigger/notes.ts'
import { isCrossed, isSpent, progressOf, shareOf, startOf } from '../trigger/threshold.ts'

function goalCaution(goal: Goal, { to }: HandoffRecord, now: Situation): Caution {
  const moved = goal.phase === 'paused' && to.findLast(({ movedGoal }) => movedGoal === goalDigest(goal))
  if (moved) return { kind: 'goal-moved', text: TEXT.both((t) => t.caution.goalMoved(moved.link.sessionId)) }
  if (goal.phase !== 'active') return { kind: 'goal-stays', text: TEXT.both((t) => t.caution.goalStopped) }
  if (!goalCanMove(goal, now)) return { kind: 'goal-stays', text: TEXT.both((t) => t.caution.goalCannotMove) }
  return {
    kind: 'goal-moves',
    text: goal.armed ? TEXT.both((t) => t.caution.goalRunsOn) : TEXT.both((t) => t.caution.goalWaits),
  }
}

/** What a handoff would do now that the person may not expect. Only the first is known before dsh loads the session. */
export function cautionsOf(context: HandoffContext, session: Session): Caution[] {
  const { record, attempt } = context.machine.stateOf(session.id)
  const cautions: Caution[] = []
  const [first] = record.to
  if (first)
    cautions.push({ kind: 'second-successor', text: TEXT.both((t) => t.caution.secondSuccessor(first.link.sessionId)) })
  const agent = context.host.agentOf(session)
  // An attempt that holds the agent has disarmed its goal for the while, which would be described wrongly.
  if (!agent || (attempt && attempt.purpose !== 'summary')) return cautions
  const now = situationOf(context, agent, record)
  if (leavesPlanMode(now)) cautions.push({ kind: 'plan-mode', text: TEXT.both((t) => t.caution.planMode) })
  const goal = agent.goal()
  if (goal && goal.phase !== 'complete') cautions.push(goalCaution(goal, record, now))
  if (now.isBusy) cautions.push({ kind: 'busy', text: TEXT.both((t) => t.outcome.stillBusy) })
  return cautions
}

/** Before dsh loads the session, only the causes in the config and the record are known. */
function onlyOffers(context: HandoffContext, session: Session): boolean {
  const { record } = context.machine.stateOf(session.id)
  const agent = context.host.agentOf(session)
  if (agent) return !handoffWillFollow(record, situationOf(context, agent, record))
  return context.config().handoff.confirm || hasOpenDraft(record) || record.to.length > 0
}

/** The ring's whole percent, by the size of the last request. It is asked for often, so it has dsh measure nothing. */
function roughPercent(context: HandoffContext, session: Session, record: HandoffRecord): number | null {
  const [config, usage] = [configFor(context, session), context.usageOf(session)]
  const progress = progressOf(record, config, usage, () => usage.lastReplyTokens)
  return progress && Math.round(shareOf(progress, record, config) * 100)
}

/**
 * It also covers what changes the view and leaves no mark in the state: dsh loading the session, its goal, an archiving,
 * and the tokens of a running turn.
 */
export function revisionOf(context: HandoffContext, sessionId: string): string {
  const { machine, host } = context
  const state = machine.stateOf(sessionId)
  const session = host.liveSession(sessionId)
  const agent = session && host.agentOf(session)
  const goal = agent?.goal()
  const { to, from } = state.record
  const archived = [from, ...to].map((other) => other && host.isArchived(other.link.sessionId))
  const percent = session && roughPercent(context, session, state.record)
  return createHash('sha256')
    .update(JSON.stringify([state, agent !== undefined, goal?.phase, goal?.armed, archived, percent]))
    .digest('base64url')
}

/** The view, less the titles, for which dsh may have to read other sessions' logs. */
function plainView(context: HandoffContext, session: Session): Omit<HandoffView, 'predecessor' | 'successors'> {
  const [config, usage] = [configFor(context, session), context.usageOf(session)]
  const { record, damage, attempt } = context.machine.stateOf(session.id)
  const progress = progressNow(context, session, record)
  // The threshold may have been raised since the offer.
  const cause = progress && !isCrossed(progress) ? undefined : record.offer
  const isOpen = progress !== null && isCrossed(progress) && !isSpent(record, config) && !attempt
  const offer =
    (cause && offerText(record, cause)) ??
    (isOpen && isStranded(record, usage) ? TEXT.both((t) => t.reason.stranded) : undefined) ??
    (record.compactionOffer === 'open' ? TEXT.both((t) => t.reason.compacted) : null)
  return {
    revision: revisionOf(context, session.id),
    metric: config.metric,
    progress,
    share: progress && shareOf(progress, record, config),
    countedFrom: startOf(record, config),
    spent: isSpent(record, config),
    dryRun: config.dryRun,
    onlyOffers: onlyOffers(context, session),
    offer: record.queued ? null : offer,
    pass: attempt ? (attempt.successorId === undefined ? 'writing' : 'starting') : null,
    sending: isSending({ attempt }),
    queued: record.queued !== undefined,
    waitsForRound: context.host.agentOf(session)?.goal()?.armed ?? false,
    overdue: record.last?.kind === 'overdue' && usage.wrapUp.repliesOverdue !== undefined,
    hasDraft: record.draft !== undefined,
    last: record.last?.kind === 'overdue' && attempt ? null : (record.last ?? null),
    blocked: damage === undefined ? null : TEXT.both((t) => t.outcome.damaged(damage)),
    notes: thresholdNotes(config, usage).map(({ text }) => text),
    cautions: cautionsOf(context, session),
    from: (usage.briefId && context.machine.recordOf(usage.briefId).from?.link) || null,
    to: record.to.at(-1)?.link ?? null,
  }
}

async function linked({ host }: HandoffContext, link: SessionLink): Promise<LinkedSession> {
  // Any other failure, such as a missing service, costs the link only its title.
  const found = await host.titleOf(link.sessionId, link.subagent !== null).catch(() => ({ title: null }))
  if (typeof found === 'string') return { ...link, title: null, state: found }
  return { ...link, ...found, state: host.isArchived(link.sessionId) ? 'archived' : 'available' }
}

export async function handoffView(context: HandoffContext, session: Session): Promise<HandoffView> {
  await context.recoveries.get(session.id)
  const view = plainView(context, session)
  const successors = await Promise.all(recordOf(context, session).to.map(({ link }) => linked(context, link)))
  return { ...view, successors, predecessor: view.from && (await linked(context, view.from)) }
}

export async function describeHandoff(context: HandoffContext, session: Session): Promise<Bilingual[]> {
  const view = await handoffView(context, session)
  const { progress, offer, last, from } = view
  const successors = view.successors.map(({ sessionId }) => sessionId)
  const unreadable = view.successors.concat(view.predecessor ?? []).filter(({ state }) => state === 'unreadable')
  const compactsFirst = view.metric === 'context' && context.usageOf(session).compactedMidTurn && !view.to && !offer
  const goalStays = view.cautions.find(({ kind }) => kind === 'goal-stays')
  const usage = context.usageOf(session)
  const unattended = unattendedHandoffs(recordOf(context, session), usage)
  const workWaits = isStranded(recordOf(context, session), usage) && !view.pass && offer?.en !== TEXT.en.reason.stranded
  const lines = [
    progress ? TEXT.both((t) => t.status.progress(progress, view)) : TEXT.both((t) => t.status.unmeasured),
    compactsFirst && TEXT.both((t) => t.status.compactsFirst),
    view.blocked,
    usage.wrapUp.isAwaited && !view.overdue && TEXT.both((t) => t.status.askedToWrapUp),
    workWaits && TEXT.both((t) => t.status.stranded),
    view.pass && TEXT.both((t) => t.status.underWay),
    view.queued && !view.pass && TEXT.both((t) => t.status.queued),
    hasOpenDraft(recordOf(context, session)) && !view.queued && !view.pass && TEXT.both((t) => t.status.draft),
    offer && around(offer, (t) => t.status.offer),
    offer && (goalStays?.text ?? null),
    last && around(last.text, (t) => t.status.last),
    successors.length > 1 && TEXT.both((t) => t.status.successors(successors)),
    from && TEXT.both((t) => t.status.continues(from.sessionId)),
    !view.to &&
      unattended > 0 &&
      !context.host.run.away.standingOf?.(session) &&
      TEXT.both((t) =>
        t.status.unattended(unattended, unattendedLimit({ config: context.config(), usage, away: undefined })),
      ),
    ...unreadable.map(({ sessionId }) => TEXT.both((t) => t.status.unreadable(sessionId))),
  ]
  return lines.filter((line) => line !== null && line !== false)
}
