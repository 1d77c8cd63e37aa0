/** A live dsh agent, with its goal, jobs and children. */
import { contained, type Reporter } from '../../health.ts'
import { asObject } from '../../json.ts'
import type { Route } from '../../log/events.ts'
import type { Agent, AgentPorts, Goal, HeldGoal, Stops, WorkItem } from '../../ports/agent.ts'
import type { Notice } from '../../ports/session.ts'
import type { SessionLink } from '../../wire.ts'
import { hasRunningChild, runningChildren } from '../background/children.ts'
import { liveJobs, runningJobs } from '../background/jobs.ts'
import { activeReminders } from '../background/reminders.ts'
import { openTeamTasks } from '../background/team-tasks.ts'
import { optional, required } from '../dsh/services.ts'
import type { DshAgent, DshContext, DshGoal, GoalRef, PlanMode } from '../dsh/shapes.ts'
import type { Feed } from '../log/feed.ts'
import { isFromPerson, toMessage } from '../log/messages.ts'
import { type HostSession, sessionOf } from '../log/session.ts'
import { HostWorkspace } from './workspace.ts'

const refOf = ({ id, revision }: DshGoal): GoalRef => ({ id, revision })
const isArmed = (goal: DshGoal): boolean => goal.phase === 'active' && goal.activation === 'armed'
const roundsLeft = (goal: DshGoal): number => goal.maxGoalRounds - goal.roundsStarted

export const routeOf = ({ provider, model, reasoningEffort }: Route): Route => ({
  provider,
  model,
  ...(reasoningEffort !== undefined && { reasoningEffort }),
})

function stopsOf(cancelled: AbortSignal): Stops {
  const [byPerson, byHost] = [new AbortController(), new AbortController()]
  cancelled.addEventListener('abort', () => (asObject(cancelled.reason).kind === 'user' ? byPerson : byHost).abort())
  return { byPerson: byPerson.signal, byHost: byHost.signal }
}

/** The agents of which dsh is telling its listeners, right now, that they have gone idle. */
const goingIdle = new WeakSet<DshAgent>()

export class HostAgent implements Agent {
  readonly raw: DshAgent
  readonly session: HostSession
  readonly #ctx: DshContext

  constructor(ctx: DshContext, raw: DshAgent) {
    this.#ctx = ctx
    this.raw = raw
    this.session = sessionOf(raw.session)
  }

  get isSideQuestion(): boolean {
    return this.raw.session.header.origin === 'side'
  }

  link(): SessionLink {
    return this.session.link()
  }

  workspace(): HostWorkspace {
    return new HostWorkspace(this.#ctx, this.raw.session)
  }

  hasGuestInput(): boolean {
    return this.session.hasGuestInput()
  }

  hasInput(): boolean {
    const { nextTurn, nextStep } = this.raw.inbox
    return nextTurn.length > 0 || nextStep.some((message) => isFromPerson(message.source))
  }

  isIdle(): boolean {
    return this.raw.status === 'idle'
  }

  hasKeptInput(): boolean {
    return this.raw.inbox.nextStep.length > 0
  }

  takeUpKeptInput(): void {
    // dsh wakes an agent only for a new message, so the last one is sent again in its own place.
    const last = this.raw.inbox.nextStep.at(-1)
    if (last && this.raw.inbox.remove(last.id)) this.raw.steer(last)
  }

  wake(notice: Notice): boolean {
    // If the turn began at once, later listeners would hear `running` before `idle`, and the page would show no Stop button.
    if (goingIdle.has(this.raw)) void this.whileIdle(() => Promise.resolve())
    try {
      this.raw.followup(toMessage(this.raw.session, notice))
      return true
    } catch {
      // Later releases refuse a message for an agent that is closing, by errors of no fixed name.
      return false
    }
  }

  whileIdle<T>(job: (stops: Stops) => Promise<T>): Promise<T> | undefined {
    const run = this.raw.runMaintenance.bind(this.raw)
    try {
      return run((cancelled) => job(stopsOf(cancelled)))
    } catch {
      // dsh shows running maintenance in no other way than by refusing more.
      return undefined
    }
  }

  /** The plan mode service of this agent's preset, or else the profile's. */
  planMode(): PlanMode | undefined {
    return optional(this.#ctx, 'agentPresets')?.serviceFor(this.raw, 'planMode') ?? optional(this.#ctx, 'planMode')
  }

  isPlanning(): boolean {
    const state = this.planMode()?.get(this.raw)
    if (state) return state.pending ?? state.active
    return this.session.ofType('plan/mode').at(-1)?.data.active === true
  }

  lastRoute(): Route | undefined {
    const config = this.raw.session.requestHeader()?.config
    return config && routeOf(config)
  }

  /** The route that the person has picked. dsh logs a choice when it is made, and the next request supersedes it. */
  pickedRoute(): Route | undefined {
    if (this.raw.model) return this.raw.model.current()
    const choice = this.session.ofType('model/selection').at(-1)
    const requestedAt = this.session.ofType('request/header').at(-1)?.seq ?? -1
    return choice && choice.seq > requestedAt ? (choice.data as unknown as Route) : undefined
  }

  nextRoute(): Route | undefined {
    const { provider, model } = this.raw.options ?? {}
    const first = provider && model ? { provider, model } : optional(this.#ctx, 'agentDefaultModel')?.currentSelection()
    return this.pickedRoute() ?? this.lastRoute() ?? first
  }

  contextTokens(): number | undefined {
    return optional(this.#ctx, 'tokenMeter')?.measure(this.raw.session).totalTokens
  }

  hasRunningJob(): boolean {
    return liveJobs(this.#ctx, this.raw).length > 0
  }

  hasRunningChild(): boolean {
    return hasRunningChild(this.#ctx, this.raw)
  }

  async ongoingWork(): Promise<WorkItem[]> {
    const kinds = [runningJobs, runningChildren, activeReminders, openTeamTasks]
    const listed = await Promise.allSettled(kinds.map(async (list) => list(this.#ctx, this.raw)))
    return listed.flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
  }

  goal(): Goal | undefined {
    const goal = optional(this.#ctx, 'goals')?.get(this.raw)
    return goal && { objective: goal.objective, phase: goal.phase, armed: isArmed(goal), roundsLeft: roundsLeft(goal) }
  }

  holdGoal(): HeldGoal | undefined {
    const goals = optional(this.#ctx, 'goals')
    const goal = goals?.get(this.raw)
    if (!goals || goal?.phase !== 'active') return undefined
    let wasArmed = isArmed(goal)
    if (wasArmed) goals.disarm(this.raw)
    const untouched = (): boolean => {
      const now = goals.get(this.raw)
      return now?.id === goal.id && now.revision === goal.revision
    }
    return {
      get wasArmed(): boolean {
        return wasArmed
      },
      countAsArmed: () => void (wasArmed = true),
      rearm: () => {
        if (wasArmed && untouched() && roundsLeft(goal) > 0) goals.resume(this.raw, refOf(goal))
      },
      leave: (successor) => {
        if (!untouched()) return false
        const moves = successor instanceof HostAgent && roundsLeft(goal) > 0
        // Created first: whatever fails in between, one of the two sessions has it.
        if (moves) goals.create(successor.raw, { objective: goal.objective, maxGoalRounds: roundsLeft(goal) })
        if (moves && !wasArmed) goals.disarm(successor.raw)
        goals.pause(this.raw, refOf(goal))
        return moves
      },
    }
  }

  pauseGoal(): void {
    const goals = optional(this.#ctx, 'goals')
    const goal = goals?.get(this.raw)
    if (goal?.phase === 'active') goals?.pause(this.raw, refOf(goal))
  }

  blockGoal(code: string, message: string): void {
    const goals = optional(this.#ctx, 'goals')
    const goal = goals?.get(this.raw)
    if (goal?.phase === 'active') goals?.block(this.raw, refOf(goal), { code, message })
  }

  unblockGoal(code: string): void {
    const goals = optional(this.#ctx, 'goals')
    const goal = goals?.get(this.raw)
    if (goal?.blockedReason?.code === code && roundsLeft(goal) > 0) goals?.resume(this.raw, refOf(goal))
  }

  async flush(): Promise<void> {
    await required(this.#ctx, 'sessions').flush(this.raw.session)
  }
}

export function agentPorts(ctx: DshContext, reporter: Reporter, feed: Feed): AgentPorts {
  return {
    agents: () => (optional(ctx, 'agents')?.list() ?? []).map((raw) => new HostAgent(ctx, raw)),
    agentOf(session) {
      const agent = optional(ctx, 'agents')?.get(session.id)
      return agent && new HostAgent(ctx, agent)
    },
    onLoad(listener) {
      const onCreated = ({ agent }: { agent: DshAgent }): void => listener(new HostAgent(ctx, agent))
      ctx.on('agent/created', contained(reporter, onCreated))
    },
    onIdle(listener) {
      const onStatus = ({ agent, status }: { agent: DshAgent; status: string }): void => {
        // A turn that is cancelled or fails during a reload is decided on when the reload has ended.
        if (status !== 'idle' || feed.isBehind(agent.session)) return
        goingIdle.add(agent)
        try {
          listener(new HostAgent(ctx, agent))
        } finally {
          goingIdle.delete(agent)
        }
      }
      ctx.on('agent/status', contained(reporter, onStatus), { prepend: true })
    },
    onInput(isWatched, listener) {
      const onInserted = ({ agent }: { agent: DshAgent }): void => {
        const session = sessionOf(agent.session)
        if (isWatched(session) && new HostAgent(ctx, agent).hasInput()) listener(session)
      }
      ctx.on('agent/inbox/inserted', contained(reporter, onInserted))
    },
  }
}
