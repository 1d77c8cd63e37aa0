/** When a session has crossed its threshold, and what a crossing leads to. */
import type { Goal } from '../../shared/ports/agent.ts'
import { DEFAULT_THRESHOLD_TOKENS, type SummaryConfig } from '../config.ts'
import type { Arming, HandoffRecord, OfferCause } from '../handoff/record.ts'
import type { Usage } from './usage.ts'

const MAX_UNATTENDED_HANDOFFS = 3

/** Undefined while it depends on a window that is not known yet. */
export function thresholdOf(
  { metric, thresholdTokens, thresholdRatio }: SummaryConfig,
  contextWindow: number | undefined,
): number | undefined {
  if (thresholdTokens !== undefined || metric === 'total') return thresholdTokens ?? DEFAULT_THRESHOLD_TOKENS
  return contextWindow && Math.round(contextWindow * thresholdRatio)
}

/** A successor that started near its threshold would hand off again at once. */
export function briefTokenLimit(config: SummaryConfig, contextWindow: number | undefined): number {
  const threshold = config.metric === 'context' ? thresholdOf(config, contextWindow) : undefined
  return Math.floor(Math.min((contextWindow ?? Infinity) / 4, (threshold ?? Infinity) / 2))
}

export function turnMayTrigger(
  { turn, endReason, openingTurn }: Usage,
  config: SummaryConfig,
  isSuccessor: boolean,
): boolean {
  if (isSuccessor && turn === openingTurn) return false
  return config.onlyCompletedTurns ? endReason === 'completed' : endReason !== undefined
}

/** Automatic handoffs since the person last spoke. */
export function unattendedHandoffs({ unattended }: Arming, { inputs }: Usage): number {
  return inputs > unattended.inputs ? 0 : unattended.handoffs
}

export interface Situation {
  record: HandoffRecord
  usage: Usage
  config: SummaryConfig
  /** A job or a child is running, and will wake this session. */
  busy: boolean
  goal: Goal | undefined
  goalCanMove: boolean
}

/** Why a crossing must only raise an offer. Undefined lets it hand off. */
export function offerCause({ record, usage, config, busy, goal, goalCanMove }: Situation): OfferCause | undefined {
  // First, so that no passing cause takes its place and then lets the pass run after all.
  if (record.offer === 'cancelled') return 'cancelled'
  if (busy) return 'busy'
  if (goal?.armed && !(goalCanMove && goal.roundsLeft > 0)) return 'goal'
  if (config.handoff.confirm) return 'confirm'
  return unattendedHandoffs(record, usage) >= MAX_UNATTENDED_HANDOFFS ? 'unattended' : undefined
}
