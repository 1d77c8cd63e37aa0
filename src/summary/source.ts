/** A session as the source of a handoff: all that the rest of this subsystem asks about it. */
import type { Language, Refusal } from '../shared/language.ts'
import type { Pending } from '../shared/pending.ts'
import type { Agent } from '../shared/ports/agent.ts'
import type { Alerts } from '../shared/ports/alerts.ts'
import type { Session } from '../shared/ports/session.ts'
import type { SuccessorKind } from '../shared/ports/successors.ts'
import type { Queue } from '../shared/queue.ts'
import type { AwayStanding } from '../shared/run/away-records.ts'
import type { RunHost } from '../shared/run/index.ts'
import type { SecretSearch } from '../shared/secrets/redactor.ts'
import { KEEP_SECRETS, type Secrets } from '../shared/secrets/secrets.ts'
import { namesSuccessor, type SummaryConfig } from './config.ts'
import type { Usage } from './log/usage.ts'
import type { FactsBehind } from './state/inheritance.ts'
import type { Machine } from './state/machine.ts'
import type { Arming, HandoffRecord } from './state/record.ts'
import type { FileStore } from './state/store.ts'
import type { HandoffEvent, State } from './state/transition.ts'
import { TEXT } from './text/index.ts'
import { thresholdOf } from './threshold.ts'

/** What all sessions share. */
export interface HandoffContext {
  host: RunHost & Alerts
  language: Language
  config(): SummaryConfig
  usageOf(session: Session): Usage
  store: FileStore
  machine: Machine
  factsBehind: FactsBehind
  /** Aborts when the subsystem unloads, which then waits for the `unfinished` work. */
  unloading: AbortSignal
  unfinished: Pending
  /** The recoveries that are under way, by session id. */
  recoveries: Map<string, Promise<void>>
  /** Saves and discards of drafts take effect in the order of their arrival. */
  draftChanges: Queue
}

/** The tokens counted so far, and the count at which the trigger fires. */
export interface TokensToThreshold {
  used: number
  armedAt: number
}

export const isCrossed = (progress: TokensToThreshold | null): boolean =>
  progress !== null && progress.used >= progress.armedAt

/** Why a handoff cannot go ahead. */
export type Obstacle = keyof typeof TEXT.en.reason.obstacle

/** It keeps nothing, so each answer is as of now, and one can be made at every step. */
export class Source {
  readonly context: HandoffContext
  readonly host: HandoffContext['host']
  readonly session: Session

  constructor(context: HandoffContext, session: Session) {
    this.context = context
    this.host = context.host
    this.session = session
  }

  /** Undefined if dsh has not loaded the session. */
  loaded(): LoadedSource | undefined {
    const agent = this.host.agentOf(this.session)
    return agent && new LoadedSource(this.context, agent)
  }

  /** Looks at the record's file again, which a person may have changed. Do so before acting on it or showing it. */
  reread(): this {
    this.context.store.read(this.session.id)
    return this
  }

  get state(): State {
    return this.context.machine.stateOf(this.session.id)
  }

  get record(): HandoffRecord {
    return this.state.record
  }

  get usage(): Usage {
    return this.context.usageOf(this.session)
  }

  /** Set while this session has the work of a run that is away. */
  get away(): AwayStanding | undefined {
    return this.host.run.away.standingOf(this.session)
  }

  /** A run that is away hands off by the size of its context, unless the config sets a trigger or the window is unknown. */
  get config(): SummaryConfig {
    const config = this.context.config()
    const keepsMetric = config.thresholdTokens !== undefined || !this.away || this.usage.contextWindow === undefined
    return keepsMetric ? config : { ...config, metric: 'context' }
  }

  get threshold(): number {
    return thresholdOf(this.config, this.usage.contextWindow)
  }

  /** A subagent that works for another agent. One that has taken over from a main session does not. */
  get isDelegate(): boolean {
    return this.host.run.isDelegate(this.session)
  }

  /** Another program drives this session, and the config does not ask for a successor all the same. */
  get belongsToCaller(): boolean {
    return !namesSuccessor(this.config) && this.host.successors.callerOwnsSessions()
  }

  /** The run is headless, and is over once this agent is done. */
  get endsRun(): boolean {
    return this.host.headless.isRunning() && !this.isDelegate
  }

  /**
   * A subagent's successor is always a subagent. At the end of a headless run it is by default a session, which can be
   * resumed and can take a goal; a subagent does not wake this agent by default there, because its own answer ends the run.
   */
  get successorKind(): SuccessorKind {
    const { config, endsRun } = this
    const { provider = 'spawn', delivery = endsRun ? 'caller' : 'parent' } = config.handoff
    const target = config.handoff.target ?? (namesSuccessor(config) ? 'subagent' : endsRun ? 'session' : 'auto')
    const isSession = target === 'session' || (target === 'auto' && this.host.successors.hostsSessions())
    return isSession && !this.session.isSubagent ? { target: 'session' } : { target: 'subagent', provider, delivery }
  }

  /** With `context`: the crossing has been dealt with, and the context must shrink before there is another. */
  get isSpent(): boolean {
    return this.config.metric === 'context' && this.record.spent
  }

  /** Whether the latest turn ended because of our notice, and no successor has or may have taken its work. */
  get isStranded(): boolean {
    if (this.usage.wrapUp.stoppedAt === undefined) return false
    const { to, pending, unconfirmed } = this.record
    return to.length === 0 && !pending && !unconfirmed
  }

  /** Automatic handoffs since the person last spoke. */
  get unattendedHandoffs(): number {
    const { handoffs, inputs } = this.record.unattended
    return this.usage.inputs > inputs ? 0 : handoffs
  }

  /**
   * Null while the context's size or the model's window is needed and unknown. The size of the last request stands in for
   * that of the context in a session that dsh has not loaded, and when `isRough`, which spares dsh the measuring.
   */
  progress(isRough = false): TokensToThreshold | null {
    const { threshold, usage } = this
    if (this.config.metric === 'total') return { used: usage.tokens, armedAt: this.record.baseTokens + threshold }
    if (threshold === Infinity) return null
    const agent = isRough ? undefined : this.host.agentOf(this.session)
    const used = agent ? agent.contextTokens() : usage.lastReplyTokens
    // A turn that ended for a handoff must get one, although dsh may have shrunk the context in its last steps.
    return used === undefined ? null : { used: Math.max(used, usage.wrapUp.stoppedAt ?? 0), armedAt: threshold }
  }

  /** Each step asks this, so it looks at the record only once a whole threshold has been billed. */
  get hasCrossed(): boolean {
    return (this.config.metric === 'context' || this.usage.tokens >= this.threshold) && isCrossed(this.progress())
  }

  /** Where the trigger would stand once the present crossing has been dealt with, one way or another. */
  rearmed(): Arming {
    const spent = this.config.metric === 'context' && this.hasCrossed
    return { baseTokens: Math.round(this.usage.tokens), spent, unattended: this.record.unattended }
  }

  /** As `Machine.apply`. */
  apply(event: HandoffEvent): Promise<void> {
    return this.context.machine.apply(this.session.id, event)
  }

  refusal(obstacle: Obstacle): Refusal {
    return TEXT.refusal((t) => t.reason.obstacle[obstacle](this.record))
  }

  /** It obeys `redactSecrets`, which `host.secrets` does not. */
  async secrets(search?: SecretSearch): Promise<Secrets> {
    return this.config.redactSecrets ? this.host.secrets.of(this.session, search) : KEEP_SECRETS
  }
}

export class LoadedSource extends Source {
  readonly agent: Agent

  constructor(context: HandoffContext, agent: Agent) {
    super(context, agent.session)
    this.agent = agent
  }

  /** A job or a child is running, and will wake this session. While away nobody could stop a server, and the brief lists it. */
  get isBusy(): boolean {
    return this.agent.hasRunningChild() || (!this.away && this.agent.hasRunningJob())
  }

  /** A subagent has no plan mode, so it could change files before any plan is approved. */
  get leavesPlanMode(): boolean {
    return this.successorKind.target === 'subagent' && this.agent.isPlanning()
  }

  get goalCanMove(): boolean {
    return this.successorKind.target === 'session' && (this.agent.goal()?.roundsLeft ?? 0) > 0
  }
}
