/** A session's handoff state, for the header and for `/pacer`. Nothing here changes it. */
import { hash } from 'node:crypto'
import type { Bilingual, Caution, HandoffView, LinkedSession, SessionLink } from '../../shared/wire.ts'
import { handoffWillFollow, unattendedLimit } from '../handoff/decide.ts'
import { goalDigest } from '../handoff/successor.ts'
import { type HandoffContext, isCrossed, type TokensToThreshold, Source } from '../source.ts'
import { hasOpenDraft } from '../state/draft.ts'
import { offerText } from '../state/machine.ts'
import { holdsAgent, isSending } from '../state/transition.ts'
import { around } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import { thresholdNotes } from '../threshold.ts'

/** What a handoff would do now that the person may not expect. Only the first is known before dsh loads the session. */
export function cautionsOf(anySource: Source): Caution[] {
  const { record, attempt } = anySource.state
  const cautions: Caution[] = []
  const add = (kind: Caution['kind'], pick: Parameters<typeof TEXT.both>[0]): void =>
    void cautions.push({ kind, text: TEXT.both(pick) })
  const [first] = record.to
  if (first) add('second-successor', (t) => t.caution.secondSuccessor(first.link.sessionId))
  const source = anySource.loaded()
  // An attempt that holds the agent has disarmed its goal for the while, which would be described wrongly.
  if (!source || holdsAgent(attempt)) return cautions
  if (source.leavesPlanMode) add('plan-mode', (t) => t.caution.planMode)
  const goal = source.agent.goal()
  if (goal && goal.phase !== 'complete') {
    const moved = goal.phase === 'paused' && record.to.findLast(({ movedGoal }) => movedGoal === goalDigest(goal))
    if (moved) add('goal-moved', (t) => t.caution.goalMoved(moved.link.sessionId))
    else if (goal.phase !== 'active') add('goal-stays', (t) => t.caution.goalStopped)
    else if (!source.goalCanMove) add('goal-stays', (t) => t.caution.goalCannotMove)
    else add('goal-moves', (t) => (goal.armed ? t.caution.goalRunsOn : t.caution.goalWaits))
  }
  if (source.isBusy) add('busy', (t) => t.outcome.stillBusy)
  return cautions
}

/** The count of tokens from which the way to the next crossing is measured. */
const countedFrom = ({ config, record }: Source): number => (config.metric === 'total' ? record.baseTokens : 0)

/** How far the session has come since the trigger was last armed, from 0 to 1. */
function shareOf(source: Source, progress: TokensToThreshold | null): number | null {
  if (!progress || source.isSpent) return progress && 0
  const start = countedFrom(source)
  return Math.min(1, Math.max(0, (progress.used - start) / (progress.armedAt - start)))
}

/**
 * It also covers what changes the view and leaves no mark in the state: dsh loading the session, its goal, an archiving,
 * and the ring's whole percent. It is asked for often, so it has dsh measure nothing.
 */
export function revisionOf(context: HandoffContext, sessionId: string): string {
  const { machine, host } = context
  const { record, damage, attempt } = machine.stateOf(sessionId)
  const session = host.liveSession(sessionId)
  const source = session && new Source(context, session)
  const agent = source?.loaded()?.agent
  const goal = agent?.goal()
  const archived = [record.from, ...record.to].map((other) => other && host.isArchived(other.link.sessionId))
  const share = source && shareOf(source, source.progress(true))
  const live = [agent !== undefined, goal?.phase, goal?.armed, share && Math.round(share * 100)]
  return hash('sha256', JSON.stringify([record, damage, attempt?.purpose, attempt?.successorId, archived, live]))
}

async function linked({ host }: Source, link: SessionLink): Promise<LinkedSession> {
  // Any other failure, such as a missing service, costs the link only its title.
  const found = await host.titleOf(link.sessionId, link.subagent !== null).catch(() => ({ title: null }))
  if (typeof found === 'string') return { ...link, title: null, state: found }
  return { ...link, ...found, state: host.isArchived(link.sessionId) ? 'archived' : 'available' }
}

export async function handoffView(source: Source): Promise<HandoffView> {
  const { context, session } = source
  await context.recoveries.get(session.id)
  const { config, usage } = source
  const { record, damage, attempt } = source.state
  const loaded = source.loaded()
  const progress = source.progress()
  // The threshold may have been raised since the offer.
  const cause = progress && !isCrossed(progress) ? undefined : record.offer
  const workWaits = isCrossed(progress) && !source.isSpent && !attempt && source.isStranded
  const offer =
    (cause && offerText(record, cause)) ??
    (workWaits ? TEXT.both((t) => t.reason.stranded) : undefined) ??
    (record.compactionOffer === 'open' ? TEXT.both((t) => t.reason.compacted) : null)
  const from = (usage.briefId && context.store.known(usage.briefId).record.from?.link) || null
  return {
    revision: revisionOf(context, session.id),
    metric: config.metric,
    progress,
    share: shareOf(source, progress),
    countedFrom: countedFrom(source),
    spent: source.isSpent,
    dryRun: config.dryRun,
    // Before dsh loads the session, only the causes in the config and the record are known.
    onlyOffers: loaded
      ? !handoffWillFollow(loaded)
      : config.handoff.confirm || hasOpenDraft(record) || record.to.length > 0,
    offer: record.queued ? null : offer,
    pass: attempt ? (attempt.successorId === undefined ? 'writing' : 'starting') : null,
    sending: isSending(attempt),
    queued: record.queued !== undefined,
    waitsForRound: loaded?.agent.goal()?.armed ?? false,
    overdue: record.last?.kind === 'overdue' && usage.wrapUp.repliesOverdue !== undefined,
    hasDraft: record.draft !== undefined,
    last: record.last?.kind === 'overdue' && attempt ? null : (record.last ?? null),
    blocked: damage === undefined ? null : TEXT.both((t) => t.outcome.damaged(damage)),
    notes: thresholdNotes(config, usage).map(({ text }) => text),
    cautions: cautionsOf(source),
    from,
    to: record.to.at(-1)?.link ?? null,
    // These come last, since dsh may have to read other sessions' logs for their titles.
    successors: await Promise.all(record.to.map(({ link }) => linked(source, link))),
    predecessor: from && (await linked(source, from)),
  }
}

export async function describeHandoff(source: Source): Promise<Bilingual[]> {
  const view = await handoffView(source)
  const { progress, offer, last, from, pass } = view
  const { usage, unattendedHandoffs } = source
  const successors = view.successors.map(({ sessionId }) => sessionId)
  const unreadable = view.successors.concat(view.predecessor ?? []).filter(({ state }) => state === 'unreadable')
  const isCounting = !view.to && unattendedHandoffs > 0 && !source.away
  const say = (pick: (texts: typeof TEXT.en.status) => string): Bilingual => TEXT.both((t) => pick(t.status))
  const lines = [
    say((t) => (progress ? t.progress(progress, view) : t.unmeasured)),
    view.metric === 'context' && usage.compactedMidTurn && !view.to && !offer && say((t) => t.compactsFirst),
    view.blocked,
    usage.wrapUp.isAwaited && !view.overdue && say((t) => t.askedToWrapUp),
    source.isStranded && !pass && offer?.en !== TEXT.en.reason.stranded && say((t) => t.stranded),
    pass && say((t) => t.underWay),
    view.queued && !pass && say((t) => t.queued),
    hasOpenDraft(source.record) && !view.queued && !pass && say((t) => t.draft),
    offer && around(offer, (t) => t.status.offer),
    offer && (view.cautions.find(({ kind }) => kind === 'goal-stays')?.text ?? null),
    last && around(last.text, (t) => t.status.last),
    successors.length > 1 && say((t) => t.successors(successors)),
    from && say((t) => t.continues(from.sessionId)),
    isCounting && say((t) => t.unattended(unattendedHandoffs, unattendedLimit(source))),
    ...unreadable.map(({ sessionId }) => say((t) => t.unreadable(sessionId))),
  ]
  return lines.filter((line) => line !== null && line !== false)
}
