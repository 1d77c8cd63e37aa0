/** What each moment in a session's life calls for, if anything. Nothing here changes anything: the callers do that. */
import type { Confirmed } from '../../shared/wire.ts'
import { DEFAULT_MAX_UNATTENDED, namesSuccessor } from '../config.ts'
import type { WrapUpKind } from '../log/wrap-up.ts'
import { isCrossed, type LoadedSource, type Obstacle, type TokensToThreshold, type Source } from '../source.ts'
import { hasOpenDraft } from '../state/draft.ts'
import type { OfferCause } from '../state/record.ts'
import { type HandoffEvent, holdsAgent } from '../state/transition.ts'
import { Dropped } from './attempts.ts'

const COMPACTIONS_BEFORE_OFFER = 2

const briefAloneReaches = ({ usage, threshold }: Source): boolean =>
  usage.sinceBrief?.briefAloneReaches(threshold) ?? false

const isRealWork = ({ usage, threshold }: Source): boolean => usage.sinceBrief?.isRealWork(threshold) ?? false

/** How many automatic handoffs may follow each other. */
export function unattendedLimit(source: Source): number {
  const { away, config, usage } = source
  const limit = away?.hasProgress ? Infinity : config.maxUnattended || Infinity
  // A successor that overflows after a few calls may have made the very call by which its predecessor did.
  const overflowedEarly = away?.hasOverflowed && usage.sinceBrief !== undefined && !isRealWork(source)
  // Such a chain could spin, and so could one whose brief alone reaches the threshold.
  return overflowedEarly || briefAloneReaches(source) ? Math.min(limit, DEFAULT_MAX_UNATTENDED) : limit
}

/** A context that does not fit has crossed the threshold, whatever the counts say. */
function progressOf(source: Source): TokensToThreshold | null {
  const progress = source.progress()
  const used = progress?.used ?? 0
  return source.away?.hasOverflowed ? { used, armedAt: Math.min(used, progress?.armedAt ?? 0) } : progress
}

function isBelowThreshold(source: Source): boolean {
  const progress = progressOf(source)
  return progress !== null && !isCrossed(progress)
}

/** Why a crossing must only raise an offer. Undefined lets it hand off. */
function offerCause(source: LoadedSource): OfferCause | undefined {
  const { record, host, agent, session } = source
  // This comes first, so that no passing cause takes its place and then lets the handoff run after all.
  if (record.offer === 'cancelled') return 'cancelled'
  if (source.belongsToCaller) return 'caller'
  if (host.isArchived(session.id)) return 'archived'
  if (record.to.length > 0 || record.unconfirmed) return 'handed-off'
  // dsh limits a guest's own turns, but would not limit a successor's.
  if (agent.hasGuestInput()) return 'guest'
  if (source.leavesPlanMode) return 'plan'
  if (hasOpenDraft(record)) return 'draft'
  if (host.run.budgets.isHeld(session)) return 'budget'
  if (source.isBusy) return 'busy'
  if (agent.goal()?.armed && !source.goalCanMove) return 'goal'
  if (source.config.handoff.confirm) return 'confirm'
  return source.unattendedHandoffs >= unattendedLimit(source) ? 'unattended' : undefined
}

/** Why a handoff that the person asked for cannot go ahead, once the agent is free. */
export function obstacleTo(source: LoadedSource, confirmed: Confirmed): Obstacle | undefined {
  if (source.agent.isSideQuestion) return 'side-question'
  if (source.belongsToCaller) return 'caller'
  if (source.config.dryRun) return 'dry-run'
  if (source.host.isArchived(source.session.id)) return 'archived'
  if (source.record.to.length > confirmed.knownSuccessors) return 'second-successor'
  return !confirmed.leavePlanMode && source.leavesPlanMode ? 'plan-mode' : undefined
}

/** Whether this is a successor's first turn, and it has done too little for another handoff to gain anything. */
function hasOnlyBegun(source: Source): boolean {
  const { usage, away } = source
  if (usage.turn !== usage.openingTurn || (source.isDelegate && source.record.from === undefined)) return false
  // After an overflow the session can do no more, so a run that is away has only a handoff left.
  return !isRealWork(source) && !(away?.hasOverflowed && away.hasProgress)
}

/** The progress, if the threshold is crossed and that calls for an offer or a handoff once the turn has ended well. */
function openCrossing(source: LoadedSource): TokensToThreshold | null {
  // Nearly every step and turn ends at this test, so it comes first.
  const progress = progressOf(source)
  if (!isCrossed(progress) || source.isSpent || source.state.damage !== undefined) return null
  if (source.agent.isSideQuestion || (source.isDelegate && !source.config.summarizeSubagentSessions)) return null
  // The person is typing into this session, and the next turn will cross the threshold again.
  return source.usage.awaitsTypedReply || source.agent.hasInput() || hasOnlyBegun(source) ? null : progress
}

const hasWorkLeft = ({ usage, host, agent }: LoadedSource): boolean =>
  usage.wrapUp.stoppedAt !== undefined || host.run.workLeft(agent).openTodos > 0 || agent.goal()?.armed === true

/** A successor would have nothing to do. A headless run whose config asks for one gets it all the same. */
function isFinished(source: LoadedSource): boolean {
  const { todos } = source.host.run.turnsOf(source.session).latest
  return todos?.open === 0 && !hasWorkLeft(source) && !source.endsRun && !source.away?.hasOverflowed
}

function endedWell(source: LoadedSource): boolean {
  const { usage, config } = source
  if (usage.wrapUp.stoppedAt !== undefined || source.away?.hasOverflowed) return true
  if (usage.endReason !== 'completed') return usage.endReason !== undefined && !config.onlyCompletedTurns
  // Nobody will give a headless successor more to do, so after a finished task it could only change the result.
  return !source.endsRun || namesSuccessor(config) || hasWorkLeft(source)
}

/** A crossing ends when the context shrinks or the threshold is raised. The next one starts afresh. */
export function crossingHasEnded(source: Source): boolean {
  const { offer, failures } = source.record
  return (offer !== undefined || failures > 0 || source.isSpent) && isBelowThreshold(source)
}

/** A turn has ended, and the agent is idle. After `recover`, which settles an interrupted handoff, decide again. */
export function whenIdle(source: LoadedSource): HandoffEvent | 'hand-off' | 'recover' | undefined {
  const { record, attempt } = source.state
  if (holdsAgent(attempt)) return undefined
  if (record.pending) return 'recover'
  if (record.queued) {
    const wasStopped = source.usage.endReason === 'aborted'
    if (!wasStopped && source.agent.hasInput()) return undefined
    const obstacle = wasStopped ? 'turn-stopped' : obstacleTo(source, record.queued)
    return obstacle ? new Dropped('unwanted', source.refusal(obstacle).text).event : 'hand-off'
  }
  if (crossingHasEnded(source)) return { kind: 'crossing-ended' }
  const progress = openCrossing(source)
  if (!progress || !endedWell(source)) return undefined
  const cause = offerCause(source) ?? (isFinished(source) ? 'finished' : undefined)
  if (cause) return { kind: 'offered', cause }
  if (attempt) return undefined
  return source.config.dryRun ? { kind: 'dry-run-reported', used: progress.used, arming: source.rearmed() } : 'hand-off'
}

/** Whether a crossing's turn would end in a handoff, and not in an offer. */
export function handoffWillFollow(source: LoadedSource): boolean {
  const { queued } = source.record
  return (queued ? obstacleTo(source, queued) : offerCause(source)) === undefined
}

/**
 * The model is about to be called again in a running turn. A turn that ends early with no handoff after it leaves the
 * work half done, so any doubt keeps the notice back.
 */
export function whenStepping(source: LoadedSource): { kind: WrapUpKind; used: number } | 'ignored' | undefined {
  const progress = openCrossing(source)
  if (!progress || briefAloneReaches(source)) return undefined
  const { config, usage } = source
  const { record, attempt } = source.state
  // The agent that a delegate works for would take an early answer for the whole result.
  if (config.dryRun || source.isDelegate || attempt || record.pending || record.failures > 0) return undefined
  const kind = usage.wrapUp.next(progress.armedAt, config.metric === 'context')
  if ((!kind && usage.wrapUp.repliesOverdue !== 0) || !handoffWillFollow(source)) return undefined
  return kind ? { kind, used: progress.used } : 'ignored'
}

/** An attempt is about to start its successor. What would have prevented it before the brief was written stops it now. */
export function whenStarting(
  source: LoadedSource,
  confirmed: Confirmed | undefined,
): { obstacle?: Obstacle | undefined; cause?: OfferCause | undefined } {
  const { record, attempt, damage } = source.state
  const reservedByAnotherDsh = record.pending && record.pending.handoff.link.sessionId !== attempt?.successorId
  if (reservedByAnotherDsh) return { obstacle: 'under-way' }
  if (confirmed) return { obstacle: obstacleTo(source, confirmed) }
  if (source.config.dryRun) return { obstacle: 'dry-run' }
  if (damage !== undefined) return { obstacle: 'damaged' }
  if (isBelowThreshold(source)) return { obstacle: 'not-crossed' }
  // The person has paused the goal meanwhile, and a successor would go on with its work all the same.
  return { cause: source.away && source.agent.goal()?.phase === 'paused' ? 'cancelled' : offerCause(source) }
}

/** Whether a compaction calls for the one offer that needs no crossing. An offer needs a header to show it. */
export function offersAfterCompaction(source: LoadedSource): boolean {
  const { record, damage } = source.state
  if (source.usage.compactions < COMPACTIONS_BEFORE_OFFER || !source.host.successors.hostsSessions()) return false
  if (damage !== undefined || record.compactionOffer || record.to.length > 0 || record.unconfirmed) return false
  return !source.isDelegate && !source.agent.isSideQuestion && !source.belongsToCaller
}
