/** The one owner of an idle agent. It gathers the facts, asks `whatNext`, and acts in the same tick. */
import { untilAborted } from '../../abort.ts'
import type { Language } from '../../language.ts'
import type { PacerEvent } from '../../log/events.ts'
import type { Agent, Stops } from '../../ports/agent.ts'
import type { Host } from '../../ports/host.ts'
import type { Session } from '../../ports/session.ts'
import type { Started } from '../../ports/successors.ts'
import type { BudgetKeeper } from '../budget-keeper.ts'
import { isDelegate } from '../chain.ts'
import { Contributors, type Owner } from '../contributors.ts'
import { linesOf } from '../limits.ts'
import type { Sessions } from '../sessions.ts'
import { TEXT } from '../text/index.ts'
import type { HeadlessEnding } from './headless-ending.ts'
import {
  type Action,
  type GivenFacts,
  hasRoundsLeft,
  type IdleFacts,
  type Moment,
  type Next,
  type RunFacts,
  whatNext,
} from './next.ts'
import { beginWork, followJobWait, noteDecision, type WorkSoFar } from './work-so-far.ts'

/** Marks the goals that we blocked. Logs hold it, so it must not change. */
const BLOCK_CODE = 'pacer-budget'

/** dsh has no event for a turn that will not start, so a headless run that waits for one looks this often. */
const POLL_MS = 100

/** Whether the agent's own goal, subagent or job will start its next turn. */
const awaitsOwnWork = (next: Next): boolean => next.kind === 'wait' && ['goal', 'subagent', 'job'].includes(next.on)

/** A subsystem's part in what idle agents do. */
export interface Participant {
  /** It may bring the subsystem's own state up to date, but must leave the agent alone. */
  facts?(agent: Agent, known: RunFacts): GivenFacts
  /** Carries out the action if it is one of its own. One that takes time does so in `hold`, and a new decision follows. */
  act?(agent: Agent, action: Action, facts: IdleFacts): void
  /** Told of each decision after `act`. A turn leads to at most one `stop` or `finished`. */
  observe?(agent: Agent, next: Next, facts: IdleFacts, work: WorkSoFar | undefined): void
  /** Told of the person's Stop at once, since a crash can come before the turn has ended. */
  stop?(agent: Agent): void
  /** Work that a headless run must not exit before. Undefined when there is none. */
  pending?(): Promise<void> | undefined
}

export interface IdleParts {
  host: Host
  headless: HeadlessEnding
  budgets: BudgetKeeper
  language: Language
  sessions: Sessions
}

/** The sessions whose last turn ran in this dsh and has not led to a stop. It outlives a reload, but no restart. */
const unsettled = new WeakSet<Session>()

export class IdleOwner {
  readonly #parts: IdleParts
  readonly #participants = new Contributors<Participant>()
  readonly #cancelled = new WeakSet<Session>()
  /** While a held agent is decided on again, the work that this starts goes on in the same hold. */
  readonly #openHolds = new WeakMap<Session, { stops: Stops; work?: Promise<unknown> }>()
  readonly #held = new WeakSet<Session>()
  #isUnloaded = false

  constructor(parts: IdleParts) {
    this.#parts = parts
  }

  join(owner: Owner, participant: Participant): void {
    this.#participants.add(owner, participant)
  }

  /** Call it with each live event, after the session's folds have had it. */
  follow(session: Session, event: PacerEvent): void {
    if (event.kind === 'turn-start') this.#begin(session)
    else followJobWait(this.#parts.sessions, session, event)
  }

  /** Makes the session's last turn count as just ended, so that it can lead to a wake again. Each turn's start does it. */
  unsettle(session: Session): void {
    unsettled.add(session)
    this.#cancelled.delete(session)
  }

  /** The person has cancelled work that held the agent, so nothing of ours wakes it before its next turn. */
  noteCancel(session: Session): void {
    this.#cancelled.add(session)
  }

  /** Call it just before the person's Stop reaches the agent that has a run's work, in a turn or between turns. */
  noteStop(agent: Agent): void {
    this.noteCancel(agent.session)
    this.#participants.ask((one) => one.stop?.(agent))
  }

  /** Call it when the bundle begins to unload. What is unsettled then is decided by `resume` after a reload. */
  close(): void {
    this.#isUnloaded = true
  }

  /** Call it once the subsystems have started. */
  resume(): void {
    for (const agent of this.#parts.host.agents()) {
      // A turn can have begun while the bundle was not listening.
      if (!agent.isIdle()) this.#begin(agent.session)
      else if (unsettled.has(agent.session)) this.decide(agent, 'reloaded')
    }
  }

  /** Decides and acts now, unless the agent is in a turn. A tick after its end, a goal would have queued its next round. */
  decide(agent: Agent, moment: Moment): void {
    if (this.#isUnloaded) return
    if (moment === 'budget-set') agent.unblockGoal(BLOCK_CODE)
    if (!agent.isIdle()) return
    const { session } = agent
    if (moment === 'person-resumed') this.unsettle(session)
    const facts = this.#factsOf(agent, moment)
    const next = whatNext(facts)
    const isOver = next.kind === 'stop' || next.kind === 'finished' || (next.kind === 'wait' && next.on === 'successor')
    if (isOver) unsettled.delete(session)
    const endsRun = this.#parts.host.headless.isRunning() && !facts.isDelegate
    if (endsRun) this.#parts.headless.note(session, facts, next)
    this.#act(agent, next, facts)
    // A headless run exits with its first agent's turn, whatever that has left running.
    const exits =
      endsRun && awaitsOwnWork(next) && !facts.mustFinish && !this.#parts.sessions.links.predecessorOf(session.id)
    const work = noteDecision(session, next, exits)
    if (!(isOver && facts.isSettled)) this.#participants.ask((one) => one.observe?.(agent, next, facts, work))
    if (endsRun) this.#keepUp(agent, next, facts)
  }

  /**
   * Runs `job` while prompts wait and a headless run stays up, and then decides again before it lets the agent go.
   * Undefined, and no job, if the agent is at work. It does not hold a goal back: `Agent.holdGoal` does that.
   */
  hold<T>(agent: Agent, job: (stops: Stops) => Promise<T>): Promise<T> | undefined {
    const { session } = agent
    const open = this.#openHolds.get(session)
    if (open) return open.work ? undefined : (open.work = job(open.stops))
    return agent.whileIdle(async (stops) => {
      stops.byPerson.addEventListener('abort', () => this.noteCancel(session))
      const result = job(stops)
      this.#held.add(session)
      for (let work: Promise<unknown> | undefined = result; work; work = this.#decideInHold(agent, stops))
        await work.catch(() => undefined)
      this.#held.delete(session)
      return result
    })
  }

  /** Whether work that was given to `hold` is under way. */
  isHolding({ session }: Agent): boolean {
    return this.#held.has(session)
  }

  /** The headless profile exits, and a subagent is disposed of, once this agent is idle. Await this in a hold to delay that. */
  async outlast({ session }: Agent, successor: Started, signal: AbortSignal): Promise<void> {
    const endsRun = this.#parts.host.headless.isRunning() && !isDelegate(session, this.#parts.sessions.links)
    const allItsWork = endsRun ? this.#parts.headless.follow(session, successor) : undefined
    await untilAborted(Promise.all([successor.firstTurnEnded, allItsWork]), signal).catch(() => undefined)
  }

  #begin(session: Session): void {
    this.unsettle(session)
    beginWork(this.#parts.sessions, session)
  }

  #decideInHold(agent: Agent, stops: Stops): Promise<unknown> | undefined {
    if (stops.byHost.aborted) return undefined
    const open: { stops: Stops; work?: Promise<unknown> } = { stops }
    this.#openHolds.set(agent.session, open)
    try {
      this.decide(agent, 'work-ended')
    } catch (error) {
      this.#parts.host.fault(error)
    }
    this.#openHolds.delete(agent.session)
    return open.work
  }

  #factsOf(agent: Agent, moment: Moment): IdleFacts {
    const { session } = agent
    const { sessions, budgets } = this.#parts
    const turns = sessions.turnsOf(session)
    const ending = turns.latest.end?.reason
    // After an error or a cancel dsh leaves the queue as it is. Only a message that came during a hold starts a turn.
    const isQueueStuck = (ending === 'error' || ending === 'aborted') && moment !== 'work-ended'
    const known: RunFacts = {
      ...turns.workLeft(agent),
      moment,
      ending,
      isSettled: !unsettled.has(session),
      wasCancelled: this.#cancelled.has(session),
      isDelegate: isDelegate(session, sessions.links),
      hasInput: agent.hasInput() && !isQueueStuck,
      isHeld: budgets.isHeld(session),
      hasKeptInput: ending === 'blocked' && agent.hasKeptInput(),
    }
    return Object.assign({}, known, ...this.#participants.ask((one) => one.facts?.(agent, known))) as IdleFacts
  }

  #act(agent: Agent, next: Next, facts: IdleFacts): void {
    switch (next.kind) {
      case 'wait':
      case 'stop':
      case 'finished':
        return
      case 'hold':
        return this.#holdGoal(agent, facts)
      case 'take-up':
        return agent.takeUpKeptInput()
      default:
        this.#participants.ask((one) => one.act?.(agent, next, facts))
    }
  }

  /** dsh stops the goal itself after a cancel or its last round, and a new budget must not undo that. */
  #holdGoal(agent: Agent, { goal, ending }: IdleFacts): void {
    if (!hasRoundsLeft(goal) || ending === 'aborted') return
    const { host, budgets, language } = this.#parts
    const text = TEXT[language].budget
    agent.blockGoal(BLOCK_CODE, text.held)
    const use = budgets.of(agent.session)
    if (use && !host.successors.hostsSessions()) host.say(text.heldHeadless(linesOf(use)))
  }

  /** A headless run exits, and ends its programs, once its agent is idle and not held. */
  #keepUp(agent: Agent, next: Next, { mustFinish, wasCancelled, isAway }: IdleFacts): void {
    const pending = agent.session.isSubagent ? [] : this.#participants.ask((one) => one.pending?.())
    // The end of a job from before the handoff has cut `outlast` short.
    const awaitsTurn =
      (mustFinish && awaitsOwnWork(next)) || (isAway && this.#parts.headless.awaitsSuccessor(agent.session))
    if (wasCancelled || (pending.length === 0 && !awaitsTurn)) return
    const waited = Promise.all([...pending, awaitsTurn && new Promise((resolve) => setTimeout(resolve, POLL_MS))])
    const wait = ({ byPerson, byHost }: Stops): Promise<unknown> =>
      untilAborted(waited, AbortSignal.any([byPerson, byHost])).catch(() => undefined)
    this.hold(agent, wait)?.catch(this.#parts.host.fault)
  }
}
