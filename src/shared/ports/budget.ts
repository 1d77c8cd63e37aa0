/** What introspect, which keeps budgets, and summary, which hands sessions on, need of each other. The entry joins them. */
import type { Session } from './session.ts'

export interface BudgetUse {
  totalMs: number
  /** It can be more than the total. */
  usedMs: number
}

/** As the entry passes it on, no method throws. */
export interface Budgets {
  of(session: Session): BudgetUse | undefined
  /** The budget is used up, and the config says that nothing more may then start by itself. */
  isPaused(session: Session): boolean
}

export interface BudgetState extends BudgetUse {
  /** Tells this budget from an earlier one of the same session, also after a restart. */
  id: string
}

export interface BudgetHandoffs {
  /** Undefined for a session that is no successor. Its `budget` is undefined if its predecessor had none. */
  inheritedBy(session: Session): { budget: BudgetUse | undefined } | undefined
  /** The person has raised or cleared the budget, so a handoff that waited for that may start. */
  onRaised(session: Session): void
}
