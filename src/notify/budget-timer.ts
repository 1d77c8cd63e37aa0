import { contained } from '../shared/health.ts'
import type { Alerts } from '../shared/ports/alerts.ts'
import type { BudgetState } from '../shared/ports/budget.ts'
import type { Host } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import { ALERT_TEXT } from './notify-text.ts'

/** A budget stands still while the person is waited for, so the timer looks again, but no more often than this. */
const SHORTEST_DELAY_MS = 1000
const LONGEST_DELAY_MS = 86_400_000

export interface BudgetTimerParts extends Pick<Alerts, 'alert'> {
  host: Pick<Host, 'files' | 'fault'>
  /** It does not throw. */
  budgetOf(this: void, session: Session): BudgetState | undefined
}

/**
 * Alerts when a session's budget runs out, also in the middle of a long call. A budget must first have been seen with time
 * left, so a fork or a successor that starts with a spent one stays silent.
 */
export class BudgetTimer {
  readonly #parts: BudgetTimerParts
  readonly #session: Session
  readonly #seen: { withTimeLeft?: string | undefined }
  #timer: ReturnType<typeof setTimeout> | undefined

  /** Whoever keeps `seen` across a reload has a budget told that ran out during it. */
  constructor(parts: BudgetTimerParts, session: Session, seen: { withTimeLeft?: string | undefined }) {
    this.#parts = parts
    this.#session = session
    this.#seen = seen
  }

  /** Looks at the budget now and, while a turn runs, again when it would be used up. */
  check(isRunning: boolean): void {
    this.stop()
    const budget = this.#parts.budgetOf(this.#session)
    const leftMs = budget ? budget.totalMs - budget.usedMs : 0
    const hadTimeLeft = budget !== undefined && this.#seen.withTimeLeft === budget.id
    this.#seen.withTimeLeft = leftMs > 0 ? budget?.id : undefined
    if (leftMs <= 0 && hadTimeLeft) {
      const alert = { event: 'budget', sessionId: this.#session.id, text: ALERT_TEXT.budget(budget.totalMs) } as const
      this.#parts.alert(alert, this.#record(budget.id))
    } else if (leftMs > 0 && isRunning) {
      const delayMs = Math.min(Math.max(leftMs, SHORTEST_DELAY_MS), LONGEST_DELAY_MS)
      const checkAgain = contained(this.#parts.host, () => this.check(true))
      this.#timer = setTimeout(checkAgain, delayMs).unref()
    }
  }

  stop(): void {
    clearTimeout(this.#timer)
  }

  /**
   * Gives false if this budget is on record already. A crash loses the time since the last logged event, so the same
   * budget can run out again after a restart. A file that cannot be used does not stop the alert.
   */
  async #record(budgetId: string): Promise<boolean> {
    const { files, fault } = this.#parts.host
    const path = ['pacer', 'notified', `${this.#session.id}.json`]
    const record = JSON.stringify({ budget: budgetId })
    try {
      if (files.read(path) === record) return false
      await files.write(path, record)
    } catch (error) {
      fault(error)
    }
    return true
  }
}
