/** What the parts of the handoff share, and how they read a session's present situation. */
import type { Language, Refusal } from '../../shared/language.ts'
import type { Agent } from '../../shared/ports/agent.ts'
import type { Alerts } from '../../shared/ports/alerts.ts'
import type { Host } from '../../shared/ports/host.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { SuccessorKind } from '../../shared/ports/successors.ts'
import { namesSuccessor, type SummaryConfig, successorKind } from '../config.ts'
import type { RunPorts } from '../../shared/run/index.ts'
import type { Redactor, SecretPorts } from '../../shared/secrets/redactor.ts'
import { TEXT } from '../text/index.ts'
import type { Obstacle, Situation } from '../trigger/decide.ts'
import { type Progress, progressOf, rearmed } from '../trigger/threshold.ts'
import type { Usage } from '../trigger/usage.ts'
import type { Attempts } from './attempts.ts'
import type { Inheritance } from './inheritance.ts'
import type { Machine } from '../state/machine.ts'
import type { Arming, HandoffRecord } from '../state/record.ts'
import type { State } from '../state/transition.ts'

export interface HandoffContext {
  host: Host & Alerts & RunPorts & SecretPorts
  language: Language
  config(): SummaryConfig
  usageOf(session: Session): Usage
  machine: Machine
  attempts: Attempts
  inheritance: Inheritance
  /** It obeys `redactSecrets`, which `host.secrets` does not. */
  secrets: Redactor
  /** The recoveries that are under way, by session id. */
  recoveries: Map<string, Promise<void>>
  /** Ends when the latest save or discard of a draft has, so that they take effect in the order of their arrival. */
  draftQueue: Promise<unknown>
}

export const recordOf = ({ machine }: HandoffContext, session: Session): HandoffRecord => machine.recordOf(session.id)

export const refusalFor = (context: HandoffContext, session: Session, obstacle: Obstacle): Refusal =>
  TEXT.refusal((t) => t.reason.obstacle[obstacle](recordOf(context, session)))

/** Whether this is a headless run's first agent, or one that has taken its place. */
export const endsRun = (context: HandoffContext, session: Session): boolean =>
  context.host.headless.isRunning() && !context.host.run.isDelegate(session)

/** A subagent's successor is always a subagent. */
export function successorKindFor(context: HandoffContext, session: Session): SuccessorKind {
  const written = context.config()
  const profile = { hostsSessions: context.host.successors.hostsSessions(), endsRun: endsRun(context, session) }
  const forSubagent = { ...written, handoff: { ...written.handoff, target: 'subagent' as const } }
  return successorKind(session.isSubagent ? forSubagent : written, profile)
}

/** A run that is away hands off by the size of its context, unless the config sets a trigger or the window is unknown. */
export function configFor(context: HandoffContext, session: Session): SummaryConfig {
  const config = context.config()
  if (config.thresholdTokens !== undefined || !context.host.run.away.standingOf?.(session)) return config
  return context.usageOf(session).contextWindow === undefined ? config : { ...config, metric: 'context' }
}

/** The getters ask dsh only when a decision needs them, so that an ordinary turn pays for none. */
export function situationOf(context: HandoffContext, agent: Agent, arming: Arming): Situation {
  const { session } = agent
  const config = configFor(context, session)
  const usage = context.usageOf(session)
  const away = context.host.run.away.standingOf?.(session)
  return {
    config,
    usage,
    away,
    agent,
    get isDelegate(): boolean {
      return context.host.run.isDelegate(session)
    },
    get belongsToCaller(): boolean {
      return !namesSuccessor(config) && context.host.successors.callerOwnsSessions()
    },
    get endsRun(): boolean {
      return endsRun(context, session)
    },
    get progress(): Progress | null {
      const progress = progressOf(arming, config, usage, () => agent.contextTokens())
      // A context that does not fit has crossed the threshold, whatever the counts say.
      const used = progress?.used ?? 0
      return away?.hasOverflowed ? { used, armedAt: Math.min(used, progress?.armedAt ?? 0) } : progress
    },
    get isArchived(): boolean {
      return context.host.isArchived(session.id)
    },
    get isPausedByBudget(): boolean {
      return context.host.run.budgets.isHeld(session)
    },
    get openTodos(): number {
      return context.host.run.workLeft(agent).openTodos
    },
    get isBusy(): boolean {
      // Nobody is there to stop a server that never ends, and the brief lists it.
      return agent.hasRunningChild() || (!away && agent.hasRunningJob())
    },
    get target(): SuccessorKind['target'] {
      return successorKindFor(context, session).target
    },
  }
}

/** Asks one of the functions of `decide.ts` about the agent as it is now. */
export function decideNow<Rest extends unknown[], Decision>(
  context: HandoffContext,
  agent: Agent,
  decide: (state: State, now: Situation, ...rest: Rest) => Decision,
  ...rest: Rest
): Decision {
  const state = context.machine.stateOf(agent.session.id)
  return decide(state, situationOf(context, agent, state.record), ...rest)
}

/** For a session that dsh has not loaded, the size of its last request stands in for the size of its context. */
export function progressNow(context: HandoffContext, session: Session, arming: Arming): Progress | null {
  const usage = context.usageOf(session)
  return progressOf(arming, configFor(context, session), usage, () => {
    const agent = context.host.agentOf(session)
    return agent ? agent.contextTokens() : usage.lastReplyTokens
  })
}

/** Where the trigger would stand if it were armed again now. */
export function rearmedNow(context: HandoffContext, session: Session): Arming {
  const record = recordOf(context, session)
  const progress = progressNow(context, session, record)
  return rearmed(record, { config: configFor(context, session), usage: context.usageOf(session), progress })
}
