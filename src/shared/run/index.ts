/**
 * The run model. A run is the person's task across sessions: a chain of handoffs, with its subagents, limits and spend.
 * The entry makes it once and gives it to every subsystem, so it does not matter which of them are switched off.
 */
import { contained } from '../health.ts'
import type { PacerEvent } from '../log/events.ts'
import type { Language } from '../language.ts'
import type { Agent } from '../ports/agent.ts'
import type { HandoffLinks, Listed } from '../ports/catalog.ts'
import type { Host } from '../ports/host.ts'
import type { Session } from '../ports/session.ts'
import type { SecretPorts } from '../secrets/redactor.ts'
import { PriceBook, type PriceTable, type Prices } from '../spend/prices.ts'
import { type Pausable, runInSlices } from '../slices.ts'
import { addSpends, noSpend } from '../spend/spend.ts'
import type { Spend } from '../wire.ts'
import { AwayRecords } from './away-records.ts'
import { BudgetKeeper, type BudgetState } from './budget-keeper.ts'
import { type Chain, currentOf, isDelegate, ownerOf, selectChain } from './chain.ts'
import { Contributors, type Owner } from './contributors.ts'
import { HeadlessEnding } from './idle/headless-ending.ts'
import { IdleOwner } from './idle/idle-owner.ts'
import { coveredMs, familyOf } from './meter.ts'
import { Sessions } from './sessions.ts'
import type { Turns, WorkLeft } from './turns.ts'
import { UnloggedRecorder } from './unlogged/recorder.ts'

/** The events at which a budget can be set, or more of it can be known to be used. */
const BUDGET_EVENTS = new Set<PacerEvent['kind']>(['turn-start', 'turn-end', 'step-start', 'notice', 'command-done'])

export interface RunParts {
  links: HandoffLinks
  priceTable: PriceTable
  language: Language
  /** For what is said of budgets. */
  budgetLanguage: Language
}

/** A whole run, as its logs have it now. */
export interface RunState {
  chain: Chain
  /** The logs that could be read, in the order of `chain.sessions`. */
  logs: Session[]
  /** The session that has the work now. */
  currentId: string
  /** Undefined before its first turn. */
  startedAt: number | undefined
  /** How long at least one of its agents has worked. */
  workedMs: number
  spend: Spend
  /** Logs that are gone or cannot be read. The figures lack them. */
  unreadLogs: number
  /** The current session's. */
  budget: BudgetState | undefined
}

/** What a subsystem is given. */
export type RunHost = Host & SecretPorts & { readonly run: Run }

export class Run {
  readonly links: HandoffLinks
  readonly prices: PriceBook
  readonly recorder: UnloggedRecorder
  readonly budgets: BudgetKeeper
  readonly idle: IdleOwner
  readonly headless: HeadlessEnding
  readonly away: AwayRecords
  readonly #host: Host
  readonly #sessions: Sessions
  /** What the stored logs of the run that was last asked for were billed, which spares an open tab reading them again. */
  #billed = new Map<string, { revision: string; spend: Spend }>()
  readonly #listeners = new Contributors<(session: Session, event: PacerEvent) => void>()
  readonly #budgetWatchers = new Contributors<(holder: Session) => void>()

  constructor(host: Host & SecretPorts, { links, priceTable, language, budgetLanguage }: RunParts) {
    const prices = new PriceBook(priceTable, host.fault)
    const budgetMoved = contained(host, (session: Session) => {
      const holder = budgets.holderOf(session)
      if (budgets.has(holder)) this.#budgetWatchers.ask((watcher) => watcher(holder))
    })
    const recorder = new UnloggedRecorder(host, budgetMoved)
    const onEvent = (session: Session, event: PacerEvent, hasSetBudget: boolean): void => {
      // They come first, since what follows reads handoff records, and a fault there must not cost them the event.
      this.#listeners.ask((listener) => listener(session, event))
      this.idle.follow(session, event)
      if (hasSetBudget) this.actOnBudget(session)
      const movesBudget = BUDGET_EVENTS.has(event.kind) && budgets.has(budgets.holderOf(session))
      if (movesBudget) queueMicrotask(() => budgetMoved(session))
    }
    const sessions = new Sessions({ host, links, recorder, isRecording: () => budgets.isKept, onEvent })
    const budgets: BudgetKeeper = new BudgetKeeper({
      host,
      sessions,
      prices,
      language: budgetLanguage,
      now: recorder.now,
    })
    this.links = links
    this.prices = prices
    this.recorder = recorder
    this.budgets = budgets
    this.away = new AwayRecords(host.files, links)
    this.#host = host
    this.#sessions = sessions
    this.headless = new HeadlessEnding(host, language)
    this.idle = new IdleOwner({ host, sessions, budgets, headless: this.headless, language: budgetLanguage })

    host.onIdle((agent) => {
      budgetMoved(agent.session)
      this.idle.decide(agent, 'turn-ended')
    })
    host.holdSteps((session, step) => budgets.forbids(session, step))
    host.beforeStep((session) => budgets.noticesFor(session))
  }

  /** Whether the session is a subagent that works for another agent, rather than in place of a main session. */
  isDelegate(session: Session): boolean {
    return isDelegate(session, this.links)
  }

  /** For a session that has no agent, await `budgets.load` or `read` first, which read its log with pauses. */
  turnsOf(session: Session): Turns {
    return this.#sessions.turnsOf(session)
  }

  workLeft(agent: Agent): WorkLeft {
    return this.turnsOf(agent.session).workLeft(agent)
  }

  /** `listener` gets each live event once `turnsOf` shows it. dsh is still writing the event, so it must leave agents alone. */
  onEvent(owner: Owner, listener: (session: Session, event: PacerEvent) => void): void {
    this.#listeners.add(owner, listener)
  }

  /** `watcher` is called with the session that has the budget, around each step and every few seconds while its run works. */
  watchBudgets(owner: Owner, watcher: (holder: Session) => void): void {
    this.#budgetWatchers.add(owner, watcher)
  }

  /** The run that a live or stored session belongs to. It reads every log of the run, and resumes none. */
  async read(sessionId: string, signal?: AbortSignal, known?: Listed): Promise<RunState> {
    const [host, { links }] = [this.#host, this]
    const listed = known ?? (await host.listSessions(signal))
    const ownerId = ownerOf(sessionId, listed, links)
    const [chain, currentId] = [selectChain(ownerId, listed, links), currentOf(ownerId, links)]
    const logs: Session[] = []
    const { spend, unreadLogs } = await this.#spendOf(chain, signal, logs)
    const meters = logs.map((log) => this.#sessions.of(log).meter)
    const current = logs.find(({ id }) => id === currentId)
    if (current) await this.budgets.load(current)
    const startedAt = meters.map(({ turns }) => turns.firstStartedAt).find((time) => time !== undefined)
    // The budget is counted first, or a working run could have used more of it than it has worked.
    const budget = current && this.budgets.of(current)
    return {
      chain,
      logs,
      currentId,
      startedAt,
      workedMs: coveredMs(
        meters,
        [startedAt ?? Infinity, this.recorder.now()],
        (id) => host.liveSession(id) !== undefined,
      ),
      spend,
      unreadLogs,
      budget,
    }
  }

  /** The spend of `read` for a main session or a successor, without reading a stored log twice. Null if a log is unread. */
  async spendOfChain(sessionId: string, signal?: AbortSignal): Promise<Spend | null> {
    const listed = await this.#host.listSessions(signal)
    const { spend, unreadLogs } = await this.#spendOf(selectChain(sessionId, listed, this.links), signal)
    return unreadLogs === 0 ? spend : null
  }

  /** With `logs`, it opens every log and adds it to them. */
  async #spendOf(
    chain: Chain,
    signal?: AbortSignal,
    logs?: Session[],
  ): Promise<Pick<RunState, 'spend' | 'unreadLogs'>> {
    const prices = await this.prices.load()
    const [before, billed] = [this.#billed, new Map<string, { revision: string; spend: Spend }>()]
    let [spend, unreadLogs] = [noSpend(prices.currency), chain.missing.length]
    for (const { id, revision } of chain.sessions.map(({ session }) => session)) {
      signal?.throwIfAborted()
      const known = before.get(id)
      let own = !logs && known?.revision === revision ? known?.spend : undefined
      const log = own ? undefined : await this.#host.readListed(id).catch(() => undefined)
      if (log) {
        own = await this.#spendInLog(log, prices, 0, signal)
        logs?.push(log)
      }
      if (!own) unreadLogs++
      else spend = [spend, own, prices.spendOf(this.links.summaryCallsOf(id))].reduce(addSpends)
      if (own && revision !== undefined) billed.set(id, { revision, spend: own })
    }
    this.#billed = billed
    return { spend, unreadLogs }
  }

  /** What the session and its summary calls were billed from the time `since` on, without its subagents. */
  async ownSpendOf(session: Session, since: number): Promise<Spend> {
    const prices = await this.prices.load()
    const logged = await this.#spendInLog(session, prices, since)
    return addSpends(logged, prices.spendOf(this.links.summaryCallsOf(session.id), since))
  }

  /** What the log says was billed from the time `since` on. It reads the log and prices its calls with pauses. */
  async #spendInLog(log: Session, prices: Prices, since: number, signal?: AbortSignal): Promise<Spend> {
    await this.#sessions.of.catchUp(log)
    return runInSlices(this.#sessions.of(log).meter.bill.addUp(prices, since), signal)
  }

  /** What the session, its subagents and its summary calls were billed after the time `from`, up to the time `to`. */
  async spendBetween(session: Session, from: number, to: number, signal?: AbortSignal): Promise<Spend> {
    const prices = await this.prices.load()
    await this.#sessions.read(session)
    const bills = familyOf(this.#sessions.of(session).meter).map(({ bill }) => bill.calls)
    const lists = [...bills, this.links.summaryCallsOf(session.id)]
    function* sum(): Pausable<Spend> {
      let spend = noSpend(prices.currency)
      for (const calls of lists)
        for (const call of calls) {
          if (call.at > from && call.at <= to) spend = addSpends(spend, prices.spendOf([call]))
          yield
        }
      return spend
    }
    return runInSlices(sum(), signal)
  }

  /** Call it when the person has set a budget. What a hold kept from the session and from its subagents may then go on. */
  actOnBudget(holder: Session): void {
    const act = (): void => {
      for (const { id } of familyOf(this.#sessions.of(holder).meter)) {
        const agent = this.#host.agentOf({ id })
        if (agent) this.idle.decide(agent, 'budget-set')
      }
    }
    // dsh may still be writing the event that has set it.
    queueMicrotask(contained(this.#host, act))
  }
}
