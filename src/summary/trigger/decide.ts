/** What each moment in a session's life calls for, if anything. All of it is pure: the callers carry the decision out. */
import type { Agent, Goal } from '../../shared/ports/agent.ts'
import type { SuccessorKind } from '../../shared/ports/successors.ts'
import type { AwayStanding } from '../../shared/run/away-records.ts'
import type { Confirmed } from '../../shared/wire.ts'
import { DEFAULT_MAX_UNATTENDED, namesSuccessor, type SummaryConfig } from '../config.ts'
import { type Arming, type HandoffRecord, type OfferCause, hasOpenDraft } from '../state/record.ts'
import type { HandoffEvent, State } from '../state/transition.ts'
import { isCrossed, isSpent, type Progress, rearmed, thresholdOf } from './threshold.ts'
import type { Usage } from './usage.ts'
import type { WrapUpKind } from './wrap-up.ts'

const COMPACTIONS_BEFORE_OFFER = 2

/** All that a decision depends on, besides the handoff state. */
export interface Situation {
  readonly config: SummaryConfig
  readonly usage: Readonly<Omit<Usage, 'apply' | 'opened'>>
  readonly agent: Pick<Agent, 'isSideQuestion' | 'hasGuestInput' | 'hasInput' | 'isPlanning' | 'goal'>
  readonly progress: Progress | null
  /** A subagent that works for another agent. One that has taken over from a main session does not. */
  readonly isDelegate: boolean
  /** Another program drives this session, and the config does not ask for a successor all the same. */
  readonly belongsToCaller: boolean
  /** The run is headless, and is over once this agent is done. */
  readonly endsRun: boolean
  readonly isArchived: boolean
  readonly openTodos: number
  /** A job or a child is running, and will wake this session. */
  readonly isBusy: boolean
  /** The budget is used up, and nothing more may start by itself. */
  readonly isPausedByBudget: boolean
  /** Set while this session has the work of a run that is away. */
  readonly away: AwayStanding | undefined
  /** What the successor would be. */
  readonly target: SuccessorKind['target']
}

/** Why a handoff cannot go ahead. */
export type Obstacle =
  | 'empty'
  | 'side-question'
  | 'caller'
  | 'running'
  | 'under-way'
  | 'dry-run'
  | 'archived'
  | 'second-successor'
  | 'plan-mode'
  | 'turn-stopped'
  | 'not-crossed'
  | 'damaged'

type EventOf<Kind> = Extract<HandoffEvent, { kind: Kind }>
type Verdict = { kind: 'hand-off' } | { kind: 'refuse'; obstacle: Obstacle }

/** Find out what became of the successor of a handoff that was interrupted, and then decide again. */
const RECOVER = { kind: 'recover' } as const
const HAND_OFF: Verdict = { kind: 'hand-off' }
const refuse = (obstacle: Obstacle): Verdict => ({ kind: 'refuse', obstacle })

/** Automatic handoffs since the person last spoke. */
export function unattendedHandoffs({ unattended }: Arming, { inputs }: Situation['usage']): number {
  return inputs > unattended.inputs ? 0 : unattended.handoffs
}

type Standing = Pick<Situation, 'config' | 'usage' | 'away'>

const briefAloneReaches = ({ config, usage }: Standing): boolean =>
  usage.sinceBrief?.briefAloneReaches(thresholdOf(config, usage.contextWindow) ?? Infinity) ?? false

const isRealWork = ({ config, usage }: Standing): boolean =>
  usage.sinceBrief?.isRealWork(thresholdOf(config, usage.contextWindow) ?? Infinity) ?? false

/** A successor that overflows after a few calls may have made the very call by which its predecessor did. */
const overflowedEarly = (now: Standing): boolean =>
  now.away?.hasOverflowed === true && now.usage.sinceBrief !== undefined && !isRealWork(now)

/** A chain that overflows early, or whose brief alone reaches the threshold, could spin, so it gets no higher limit. */
export function unattendedLimit(now: Standing): number {
  const limit = now.away?.hasProgress ? Infinity : now.config.maxUnattended || Infinity
  return briefAloneReaches(now) || overflowedEarly(now) ? Math.min(limit, DEFAULT_MAX_UNATTENDED) : limit
}

/** The count after one more automatic handoff. One that has no limit starts it afresh. */
export function handoffsAfterNext(arming: Arming, now: Standing): number {
  const isFresh = now.away?.hasProgress && unattendedLimit(now) === Infinity
  return isFresh ? 1 : unattendedHandoffs(arming, now.usage) + 1
}

/** A subagent has no plan mode, so it could change files before any plan is approved. */
export const leavesPlanMode = (now: Situation): boolean => now.target === 'subagent' && now.agent.isPlanning()

export const goalCanMove = (goal: Goal, { target }: Situation): boolean => target === 'session' && goal.roundsLeft > 0

/** Why a crossing must only raise an offer. Undefined lets it hand off. */
function offerCause(record: HandoffRecord, now: Situation): OfferCause | undefined {
  // This comes first, so that no passing cause takes its place and then lets the handoff run after all.
  if (record.offer === 'cancelled') return 'cancelled'
  if (now.belongsToCaller) return 'caller'
  if (now.isArchived) return 'archived'
  if (record.to.length > 0 || record.unconfirmed) return 'handed-off'
  // dsh limits a guest's own turns, but would not limit a successor's.
  if (now.agent.hasGuestInput()) return 'guest'
  if (leavesPlanMode(now)) return 'plan'
  if (hasOpenDraft(record)) return 'draft'
  if (now.isPausedByBudget) return 'budget'
  if (now.isBusy) return 'busy'
  const goal = now.agent.goal()
  if (goal?.armed && !goalCanMove(goal, now)) return 'goal'
  if (now.config.handoff.confirm) return 'confirm'
  return unattendedHandoffs(record, now.usage) >= unattendedLimit(now) ? 'unattended' : undefined
}

/** Whether this is a successor's first turn, and it has done too little for another handoff to gain anything. */
function hasOnlyBegun({ from }: HandoffRecord, now: Situation): boolean {
  const { usage, away } = now
  if (usage.turn !== usage.openingTurn || (now.isDelegate && from === undefined)) return false
  // After an overflow the session can do no more, so a run that is away has only a handoff left.
  return !isRealWork(now) && !(away?.hasOverflowed && away.hasProgress)
}

/** Whether the latest turn may trigger, provided that it ends well. */
function turnMayTrigger(record: HandoffRecord, now: Situation): boolean {
  if (now.agent.isSideQuestion || (now.isDelegate && !now.config.summarizeSubagentSessions)) return false
  // The person is typing into this session, and the next turn will cross the threshold again.
  return !now.usage.awaitsTypedReply && !hasOnlyBegun(record, now)
}

const hasWorkLeft = (now: Situation): boolean =>
  now.usage.wrapUp.stoppedAt !== undefined || now.openTodos > 0 || now.agent.goal()?.armed === true

/** A successor would have nothing to do. A headless run whose config asks for one gets it all the same. */
const isFinished = (now: Situation): boolean =>
  now.usage.finishedTodos && !hasWorkLeft(now) && !now.endsRun && !now.away?.hasOverflowed

function endMayTrigger(now: Situation): boolean {
  const { usage, config } = now
  if (usage.wrapUp.stoppedAt !== undefined || now.away?.hasOverflowed) return true
  if (usage.endReason !== 'completed') return usage.endReason !== undefined && !config.onlyCompletedTurns
  // Nobody will give a headless successor more to do, so after a finished task it could only change the result.
  return !now.endsRun || namesSuccessor(config) || hasWorkLeft(now)
}

/** The progress, if the threshold is crossed and that calls for an offer or a handoff once the turn is over. */
function openCrossing({ record, damage }: State, now: Situation): Progress | undefined {
  if (!turnMayTrigger(record, now) || isSpent(record, now.config) || damage !== undefined) return undefined
  const { progress } = now
  return progress && isCrossed(progress) && !now.agent.hasInput() ? progress : undefined
}

/** A crossing ends when the context shrinks or the threshold is raised. The next one starts afresh. */
function crossingHasEnded(record: HandoffRecord, now: Situation): boolean {
  const wasCrossed = isSpent(record, now.config) || record.offer !== undefined || record.failures > 0
  return wasCrossed && now.progress !== null && !isCrossed(now.progress)
}

/** What a handoff that the person asked for comes to, once the agent is free. */
function onBehalfOfPerson({ to }: HandoffRecord, confirmed: Confirmed, now: Situation): Verdict {
  if (now.agent.isSideQuestion) return refuse('side-question')
  if (now.belongsToCaller) return refuse('caller')
  if (now.config.dryRun) return refuse('dry-run')
  if (now.isArchived) return refuse('archived')
  if (to.length > confirmed.knownSuccessors) return refuse('second-successor')
  if (!confirmed.leavePlanMode && leavesPlanMode(now)) return refuse('plan-mode')
  return HAND_OFF
}

/** A turn has ended, and the agent is idle. */
export function whenIdle(state: State, now: Situation): Verdict | typeof RECOVER | HandoffEvent | undefined {
  const { record, attempt } = state
  if (attempt && attempt.purpose !== 'summary') return undefined
  if (record.pending) return RECOVER
  if (record.queued) {
    if (now.usage.endReason === 'aborted') return refuse('turn-stopped')
    return now.agent.hasInput() ? undefined : onBehalfOfPerson(record, record.queued, now)
  }
  if (crossingHasEnded(record, now)) return { kind: 'crossing-ended' }
  const progress = endMayTrigger(now) && openCrossing(state, now)
  if (!progress) return undefined
  const cause = offerCause(record, now) ?? (isFinished(now) ? 'finished' : undefined)
  if (cause) return { kind: 'offered', cause }
  if (attempt) return undefined
  return now.config.dryRun ? { kind: 'dry-run-reported', used: progress.used, arming: rearmed(record, now) } : HAND_OFF
}

/** Whether a crossing's turn would end in a handoff, and not in an offer. */
export const handoffWillFollow = (record: HandoffRecord, now: Situation): boolean =>
  record.queued ? onBehalfOfPerson(record, record.queued, now).kind === 'hand-off' : !offerCause(record, now)

/**
 * The model is about to be called again in a running turn. A turn that ends early with no handoff after it leaves the
 * work half done, so any doubt keeps the notice back.
 */
export function whenStepping(
  state: State,
  now: Situation,
): { kind: WrapUpKind; used: number } | EventOf<'notices-ignored'> | undefined {
  const { record, attempt } = state
  const { config, usage } = now
  // The agent that a delegate works for would take an early answer for the whole result.
  if (config.dryRun || now.isDelegate || attempt || record.pending || record.failures > 0) return undefined
  const progress = openCrossing(state, now)
  if (!progress || briefAloneReaches(now)) return undefined
  const notice = usage.wrapUp.next(progress.armedAt, config.metric === 'context')
  if ((!notice && usage.wrapUp.repliesOverdue !== 0) || !handoffWillFollow(record, now)) return undefined
  return notice ? { kind: notice, used: progress.used } : { kind: 'notices-ignored' }
}

/** Whether the latest turn ended because of our notice, and no successor has or may have taken its work. */
export const isStranded = ({ to, pending, unconfirmed }: HandoffRecord, { wrapUp }: Situation['usage']): boolean =>
  wrapUp.stoppedAt !== undefined && to.length === 0 && !pending && !unconfirmed

/** The offers that come of something that the person has just done. The work then waits for their choice. */
export const PERSON_DECIDES = new Set<OfferCause | undefined>(['cancelled', 'archived', 'draft', 'confirm'])

/** Why no preview or summary can be written for the person now. */
export function obstacleToBrief({ record, attempt }: State, { usage }: Situation): Obstacle | undefined {
  if (usage.turn === 0) return 'empty'
  return attempt || record.queued ? 'under-way' : undefined
}

export function whenAsked(state: State, now: Situation, confirmed: Confirmed): Verdict | EventOf<'queued'> {
  if (now.usage.turn === 0) return refuse('empty')
  if (state.attempt || state.record.pending) return refuse('under-way')
  const decision = onBehalfOfPerson(state.record, confirmed, now)
  const isRunning = now.agent.hasInput() || now.usage.endReason === undefined
  return decision.kind === 'hand-off' && isRunning ? { kind: 'queued', confirmed } : decision
}

/** An attempt is about to start its successor. What would have prevented it before the brief was written stops it now. */
export function whenStarting(
  { record, attempt, damage }: State,
  now: Situation,
  confirmed: Confirmed | undefined,
): Verdict | EventOf<'offered'> {
  const reservedByAnotherDsh = record.pending && record.pending.handoff.link.sessionId !== attempt?.successorId
  if (reservedByAnotherDsh) return refuse('under-way')
  if (confirmed) return onBehalfOfPerson(record, confirmed, now)
  if (now.config.dryRun) return refuse('dry-run')
  if (damage !== undefined) return refuse('damaged')
  if (now.progress && !isCrossed(now.progress)) return refuse('not-crossed')
  // The person has paused the goal meanwhile, and a successor would go on with its work all the same.
  const cause = now.away && now.agent.goal()?.phase === 'paused' ? 'cancelled' : offerCause(record, now)
  return cause ? { kind: 'offered', cause } : HAND_OFF
}

/** Whether a compaction calls for the one offer that needs no crossing. */
function offersAfterCompaction({ record, damage }: State, now: Situation): boolean {
  if (now.usage.compactions < COMPACTIONS_BEFORE_OFFER || damage !== undefined) return false
  if (record.compactionOffer || record.to.length > 0 || record.unconfirmed) return false
  return !now.isDelegate && !now.agent.isSideQuestion && !now.belongsToCaller
}

/** dsh has compacted the context, which may grow back before the turn ends. An offer needs a header to show it. */
export const whenCompacted = (state: State, now: Situation, hasHeader: boolean): HandoffEvent[] => [
  ...(crossingHasEnded(state.record, now) ? [{ kind: 'crossing-ended' } as const] : []),
  ...(hasHeader && offersAfterCompaction(state, now) ? [{ kind: 'compaction-offered' } as const] : []),
]
