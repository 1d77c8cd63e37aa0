/** A session's budget, as its log has it: `/time budget` or a first notice sets it, and our notices show what has been said. */
import Schema from '@deepseek-ai/schemastery'
import { AcceptedInputs } from '../../log/accepted-inputs.ts'
import type { PacerEvent } from '../../log/events.ts'
import type { Fold } from '../../ports/session.ts'
import { Bill } from '../../spend/bill.ts'
import type { Amounts, BudgetUse, Limits } from '../../wire.ts'
import { NOTHING_USED, readAmounts } from '../limits.ts'
import type { Meter } from '../meter.ts'
import { storedKind } from '../stored.ts'
import { readNotice } from './notices.ts'

/** What follows `budget` in the input of `/time`, or undefined when the input is about something else. */
export const budgetArgument = (input: string): string | undefined =>
  /^(?:budget(?!s)|预算)[ :=]*(.*)$/i.exec(input.normalize('NFKC').trim().replaceAll(/\s+/g, ' '))?.[1]

export const isOff = (argument: string): boolean => /^(?:off|关闭)$/i.test(argument)

export interface Budget {
  readonly limits: Limits
  /** When it was set, and what had been used of it by then, as by a predecessor. */
  readonly since: number
  readonly usedBefore: Amounts
  /** How long the session's own agent had worked by then. */
  readonly fromMs: number
  /** That agent's requests since. A fork goes on with its source's. */
  readonly bill: Bill
  /** What subagents add to its own time since, less their pauses that it waited through. It is added to, and counted anew when another one's log is read. */
  subagentsAlone?: { until: number; ms: number; agents: number }
  /** The highest mark that the model has been told of, or -1. */
  told: number
  /** dsh has compacted the context since the model was last told. */
  compacted: boolean
}

/** A budget that was set, or lifted, by other means than the log shows. */
export interface Assignment {
  at: number
  use: BudgetUse | null
}

export const ASSIGNMENTS = storedKind<Assignment>(['pacer', 'budgets'], () => {
  const [amount, limit] = [Schema.number().min(0).required(), Schema.number().min(0)]
  const limits = Schema.object({ ms: limit, tokens: limit, cost: limit, currency: Schema.string() }).required()
  const used = Schema.object({ ms: amount, tokens: amount, cost: amount }).required()
  return { at: amount, use: Schema.object({ limits, used }).default(null as never) }
})

/** Give it each event after the meter has had it. */
export class BudgetLog implements Fold {
  /** How many times the model has replied here. */
  replies = 0
  /** The mark that the model was last told of, for whichever budget. Undefined if none, or if it knows of the end. */
  lastTold: number | undefined
  /** A notice was sent and has not been read back from the log. */
  awaitsNotice = false
  /** The person began or steered the running turn when the budget was already far exceeded. */
  isOverruled = false
  #budget: Budget | null | undefined
  #assignment: Assignment | undefined
  readonly #meter: Meter
  readonly #handedOver: () => BudgetUse | undefined
  readonly #inputs = new AcceptedInputs()

  /** `handedOver` gives what the predecessor passed on. The first notice has the same, but rounded. */
  constructor(meter: Meter, assignment?: Assignment, handedOver = (): BudgetUse | undefined => undefined) {
    this.#handedOver = handedOver
    this.#meter = meter
    this.#assignment = assignment
  }

  /** Null once the session is to have none, and undefined if nobody has said anything. */
  get budget(): Budget | null | undefined {
    if (this.#assignment) this.assign(this.#assignment)
    return this.#budget
  }

  assign({ at, use }: Assignment): void {
    this.#assignment = undefined
    const bill = new Bill()
    bill.route = this.#meter.bill.route
    const fromMs = this.#meter.workedMs(at)
    this.#budget = use && {
      limits: use.limits,
      since: at,
      usedBefore: use.used,
      fromMs,
      bill,
      told: -1,
      compacted: false,
    }
  }

  /** Call it before the meter gets an event of this time. */
  reach(time: number): void {
    if (this.#assignment && time >= this.#assignment.at) this.assign(this.#assignment)
  }

  /** Returns whether the event has set or lifted the budget by the person's command. */
  apply(event: PacerEvent): boolean {
    const budget = this.#budget
    budget?.bill.apply(event.kind === 'usage' && event.inherited ? { ...event, inherited: false } : event)
    const input = this.#inputs.read(event)
    if (input !== undefined) this.#readCommand(budgetArgument(input) ?? '', event.time)
    else if (event.kind === 'usage' && event.source === 'reply') this.replies++
    else if (event.kind === 'notice') this.#readNotice(event.summary, event.time)
    else if (event.kind === 'compaction-end' && !event.failed && budget) budget.compacted = true
    else if (event.kind === 'turn-end') this.isOverruled = this.awaitsNotice = false
    return input !== undefined && budget !== this.#budget
  }

  #set(at: number, use: BudgetUse | null): void {
    const later = this.#assignment
    this.assign({ at, use })
    this.#assignment = later
  }

  #readCommand(argument: string, time: number): void {
    const limits = readAmounts(argument)
    if (limits) this.#set(time, { limits, used: NOTHING_USED })
    else if (isOff(argument)) this.#set(time, null)
  }

  #readNotice(summary: string, time: number): void {
    const read = readNotice(summary)
    if (!read) return
    this.awaitsNotice = false
    if (read === 'lifted') return void (this.lastTold = undefined)
    if (read.first && this.#budget === undefined) this.#set(time, this.#handedOver() ?? read.first)
    const budget = this.#budget
    this.lastTold = Math.max(budget?.told ?? 0, read.mark)
    if (budget) Object.assign(budget, { told: this.lastTold, compacted: false })
  }
}
