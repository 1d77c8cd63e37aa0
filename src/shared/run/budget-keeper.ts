/** A run's limits and their use. It tells the models of them, and keeps back the steps that they forbid. */
import { type Language, Refusal } from '../language.ts'
import type { Host, NextStep } from '../ports/host.ts'
import type { Notice, Session } from '../ports/session.ts'
import type { PriceBook } from '../spend/prices.ts'
import { runInSlices } from '../slices.ts'
import { addSpends, noSpend } from '../spend/spend.ts'
import type { Bilingual, BudgetUse, Limits, Spend } from '../wire.ts'
import { Contributors, type Owner } from './contributors.ts'
import { isTimeOnly, NOTHING_USED, shareUsed } from './limits.ts'
import { coveredMs, familyOf, type Meter } from './meter.ts'
import type { Sessions } from './sessions.ts'
import { TEXT } from './text/index.ts'
import { ASSIGNMENTS, type Budget } from './budget/budget-log.ts'
import { firstNotice, liftedNotice, markAt, markNotice, USED_UP } from './budget/notices.ts'

/** How a subsystem wants a session's budget kept. A budget for which no subsystem has rules does nothing. */
export interface BudgetRules {
  /** The limits of a new main session. */
  first?: Limits | undefined
  /** Once the budget is used up, only the person starts a turn. */
  holds: boolean
  /** From this share of a limit on, such as 1.1, the run's turns are ended before their next step. */
  endsTurnsAt?: number | undefined
}

export interface BudgetState extends BudgetUse {
  /** Tells this budget from an earlier one of the same session, also after a restart. */
  id: string
}

export interface BudgetParts {
  host: Host
  sessions: Sessions
  prices: PriceBook
  language: Language
  now(this: void): number
}

export class BudgetKeeper {
  readonly #parts: BudgetParts
  readonly #rules = new Contributors<(session: Session) => BudgetRules | undefined>()
  #hasSaidUnpriced = false

  constructor(parts: BudgetParts) {
    this.#parts = parts
  }

  get isKept(): boolean {
    return !this.#rules.isEmpty
  }

  /** `rulesFor` is asked at each step, about the session that has the budget. */
  addRules(owner: Owner, rulesFor: (session: Session) => BudgetRules | undefined): void {
    this.#rules.add(owner, rulesFor)
  }

  /** The session whose budget covers this one's work: itself or, for a subagent, one that it works for. */
  holderOf(session: Session): Session {
    const { sessions } = this.#parts
    const parent = sessions.parentOf(session)
    const hasOwn = (): boolean => sessions.of(session).budgetLog.budget !== undefined || !!this.#first(session)
    return parent && !hasOwn() ? this.holderOf(parent) : session
  }

  /** Whether the session has a budget of its own, or begins one with its next step. It counts nothing. */
  has(session: Session): boolean {
    return !!(this.#parts.sessions.of(session).budgetLog.budget ?? this.#first(session))
  }

  /** Reads what `of` needs and may lack after a restart: the logs of subagents, and the prices. */
  async load(session: Session): Promise<void> {
    const { sessions, prices } = this.#parts
    await sessions.of.catchUp(session)
    const { budget } = sessions.of(session).budgetLog
    if ((budget ?? this.#first(session)?.use)?.limits.cost !== undefined) await prices.load()
    if (!budget) return
    await sessions.read(session)
    if (!isTimeOnly(budget.limits)) await runInSlices(budget.bill.addUp(prices.loaded ?? prices.withoutList))
  }

  /** The session's own budget, with its subagents' use. For a new session it is the one that its next step begins. */
  of(session: Session): BudgetState | undefined {
    if (!this.has(session) || this.#rulesFor(session).length === 0) return undefined
    const { meter, budgetLog } = this.#parts.sessions.of(session)
    const { budget } = budgetLog
    if (!budget) {
      const first = this.#first(session)
      return first && { ...first.use, id: 'first' }
    }
    const { limits, usedBefore, since, fromMs } = budget
    const family = familyOf(meter)
    const spend = this.#spendOf(budget, meter, family)
    const isInCurrency = spend.currency === limits.currency
    const used = {
      ms: usedBefore.ms + this.#workedMs(budget, meter, family),
      tokens: usedBefore.tokens + spend.tokens,
      cost: usedBefore.cost + (isInCurrency ? (spend.cost ?? 0) : 0),
    }
    // Files hold the first form, so it must not change.
    const id = isTimeOnly(limits)
      ? `${limits.ms} from ${fromMs - usedBefore.ms}`
      : `${JSON.stringify(limits)} at ${since}`
    const [model] = isInCurrency ? Object.keys(spend.unpriced) : [meter.bill.route.model]
    return { limits, used, unpriced: this.#reportUnpriced(limits, model), id }
  }

  /** The budget is used up, and nothing but the person may start a turn. */
  isHeld(session: Session): boolean {
    const holder = this.holderOf(session)
    const use = this.has(holder) && this.#rulesFor(holder).some(({ holds }) => holds) && this.of(holder)
    return !!use && shareUsed(use) >= 1
  }

  /** Throws a Refusal if the limits have money, and the cost of the session's next request cannot be told in it. */
  async check(session: Session, limits: Limits): Promise<void> {
    if (limits.cost === undefined) return
    await this.#parts.prices.load()
    const model = this.#nextUnpriced(session, limits)
    if (model !== undefined) throw new Refusal(this.whyUnpriced(limits, model))
  }

  /**
   * Gives a session a budget from now on, or lifts it, and sets no agent going. It holds at once, and goes on to successors
   * but not to forks. It rejects if it could not be stored, and then holds until a reload.
   */
  set({ id }: Pick<Session, 'id'>, use: BudgetUse | null): Promise<void> {
    const { host, sessions, now } = this.#parts
    const [assignment, session] = [{ at: now(), use }, host.liveSession(id)]
    if (session) sessions.of(session).budgetLog.assign(assignment)
    return ASSIGNMENTS.write(host.files, id, assignment)
  }

  /** Whether the step must not happen. A turn that is under way may finish, unless the rules end it. */
  forbids(session: Session, next: NextStep): false | Promise<boolean> {
    const holder = this.holderOf(session)
    return this.isKept && this.has(holder) && this.#forbids(session, holder, next)
  }

  async #forbids(session: Session, holder: Session, { step, fromPerson, isGoalRound }: NextStep): Promise<boolean> {
    const { meter, budgetLog } = this.#parts.sessions.of(holder)
    await this.load(holder)
    // A session's first step has no budget yet. For a successor it is the handoff that was asked for.
    if (!budgetLog.budget) return false
    const use = this.of(holder)
    const share = use ? shareUsed(use) : 0
    const rules = this.#rulesFor(holder)
    if (rules.some(({ endsTurnsAt = Infinity }) => share >= endsTurnsAt)) {
      budgetLog.isOverruled ||= fromPerson && holder === session
      // dsh takes a round that is refused for a fault of the goal, so a goal is held while its agent is idle.
      return !budgetLog.isOverruled && !isGoalRound
    }
    const servesRunningTurn = holder !== session && meter.turns.runningSince !== undefined
    const startsByItself = step === 1 && !fromPerson && !isGoalRound && !servesRunningTurn
    return startsByItself && share >= 1 && rules.some(({ holds }) => holds)
  }

  /** The notice that the session's next step is due, if any. */
  noticesFor(session: Session): Notice[] {
    const { budgetLog } = this.#parts.sessions.of(session)
    // Only the log says what has been told, so a notice that an error kept us from reading would be sent at every step.
    if (!this.isKept || budgetLog.awaitsNotice) return []
    const notice = this.#dueNotice(session)
    budgetLog.awaitsNotice = notice !== undefined
    return notice ? [notice] : []
  }

  #dueNotice(session: Session): Notice | undefined {
    const { sessions, language } = this.#parts
    const { budget, lastTold } = sessions.of(session).budgetLog
    const first = this.#first(session)
    if (first) return firstNotice(first.use, first.isInherited, language)
    const use = this.of(this.holderOf(session))
    if (!use) return lastTold === undefined ? undefined : liftedNotice(language)
    const mark = markAt(use)
    if (lastTold === USED_UP && mark < USED_UP) return markNotice(use, 'raised', language)
    // A subagent hears only of the end.
    if (!budget) return mark === USED_UP && lastTold !== USED_UP ? markNotice(use, 'mark', language) : undefined
    if (mark > budget.told) return markNotice(use, 'mark', language)
    return budget.compacted ? markNotice(use, 'again', language) : undefined
  }

  #rulesFor(session: Session): BudgetRules[] {
    return this.#rules.ask((rulesFor) => rulesFor(session))
  }

  /** The budget that a session starts with: its predecessor's, or the config's. */
  #first(session: Session): { use: BudgetUse; isInherited: boolean } | undefined {
    const { budget, replies } = this.#parts.sessions.of(session).budgetLog
    // A subagent whose id dsh chooses is known to be a successor only from its second step.
    if (budget !== undefined || replies > (session.isSubagent ? 1 : 0)) return undefined
    const handover = this.#parts.sessions.links.handoverTo(session.id)
    const limits = session.isSubagent ? undefined : this.#rulesFor(session).find(({ first }) => first)?.first
    const use = handover ? handover.budget : limits && { limits, used: NOTHING_USED }
    if (!use) return undefined
    const unpriced = this.#reportUnpriced(use.limits, this.#nextUnpriced(session, use.limits))
    return { use: { ...use, unpriced }, isInherited: handover !== undefined }
  }

  #workedMs(budget: Budget, meter: Meter, family: Meter[]): number {
    const { host } = this.#parts
    const now = this.#parts.now()
    const isLoaded = (id: string): boolean => host.liveSession(id) !== undefined
    const ownMs = meter.workedMs(isLoaded(meter.id) ? now : undefined) - budget.fromMs
    if (family.length === 1) return ownMs
    const known = budget.subagentsAlone?.agents === family.length ? budget.subagentsAlone : undefined
    const { until, ms } = known ?? { until: budget.since, ms: 0 }
    const moreMs = coveredMs(family, [until, now], isLoaded) - coveredMs([meter], [until, now], isLoaded)
    budget.subagentsAlone = { until: Math.max(until, now), ms: ms + moreMs, agents: family.length }
    return ownMs + ms + moreMs
  }

  #spendOf({ bill, since, limits }: Budget, meter: Meter, family: Meter[]): Spend {
    const { sessions, prices: book } = this.#parts
    const prices = book.loaded ?? book.withoutList
    if (isTimeOnly(limits)) return noSpend(prices.currency)
    const summaries = prices.spendOf(sessions.links.summaryCallsOf(meter.id), since)
    const ofSubagents = family.slice(1).map((one) => one.bill.spend(prices, since))
    return [bill.spend(prices), summaries, ...ofSubagents].reduce(addSpends)
  }

  /** The model of the session's next request, if it has no price in the currency of these limits. */
  #nextUnpriced(session: Session, { currency }: Limits): string | undefined {
    const { host, prices, now } = this.#parts
    if (currency === undefined) return undefined
    const route = host.agentOf(session)?.nextRoute()
    if (currency !== prices.currency) return route?.model ?? ''
    const call = route && { ...route, at: now(), tokens: { input: 1, output: 0, cacheRead: 0, cacheWrite: 0 } }
    return call && prices.loaded?.costOf(call) === undefined ? call.model : undefined
  }

  /** Gives `model` back if it keeps these limits from being counted, and says so on stderr the first time. */
  #reportUnpriced(limits: Limits, model: string | undefined): string | undefined {
    const { host, prices } = this.#parts
    if (limits.cost === undefined || !prices.loaded) return undefined
    if (model !== undefined && !this.#hasSaidUnpriced) host.say(this.whyUnpriced(limits, model).en)
    this.#hasSaidUnpriced ||= model !== undefined
    return model
  }

  whyUnpriced({ currency = '' }: Limits, model: string): Bilingual {
    const used = this.#parts.prices.currency
    return TEXT.both((t) => (currency === used ? t.budget.unpriced(model) : t.budget.otherCurrency(currency, used)))
  }
}
