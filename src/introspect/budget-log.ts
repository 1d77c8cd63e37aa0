/** A session's budget, as its log has it: `/time budget` or a first notice sets it, and our notices show what has been said. */
import { readDuration } from '../shared/config/typed-values.ts'
import type { EventOf } from '../shared/events.ts'
import { readSummary } from '../shared/wire/notices.ts'
import { type Budget, markAt, markIn } from './budget.ts'

/** The ledger drives it. Each `activeMs` is the session's active time at that event. */
export class BudgetLog {
  budget: Budget | undefined
  /** The session has had a budget, or the person has said that it is to have none. */
  isChosen = false
  /** How many times the model has replied here. */
  replies = 0

  set(totalMs: number | 'off', activeMs: number): void {
    this.isChosen = true
    this.budget = totalMs === 'off' ? undefined : { totalMs, fromMs: activeMs, told: -1, compacted: false }
  }

  noteCompaction(): void {
    if (this.budget) this.budget.compacted = true
  }

  readNotice({ summary }: EventOf<'notice'>, activeMs: number): void {
    const mark = markIn(summary)
    if (mark === undefined) return
    if (!this.isChosen) return this.#open(summary, activeMs)
    if (!this.budget) return
    this.budget.told = Math.max(this.budget.told, mark)
    this.budget.compacted = false
  }

  /** Forgets all, for a subagent whose log begins with a copy of its parent's. */
  reset(): void {
    this.budget = undefined
    this.isChosen = false
    this.replies = 0
  }

  #open(summary: string, activeMs: number): void {
    const { kind, values = {} } = readSummary(summary) ?? {}
    if (kind !== 'budgetDefault' && kind !== 'budgetInherited') return
    const [totalMs, usedMs] = [readDuration(values.total ?? ''), readDuration(values.used ?? '0s')]
    if (totalMs === undefined || usedMs === undefined) return
    this.isChosen = true
    this.budget = { totalMs, fromMs: activeMs - usedMs, told: markAt({ totalMs, usedMs }), compacted: false }
  }
}
