/** Alerts when a run's budget is used up, also in the middle of a long call. */
import type { Alerts } from '../shared/ports/alerts.ts'
import type { Session } from '../shared/ports/session.ts'
import type { RunHost } from '../shared/run/index.ts'
import { linesOf, shareUsed } from '../shared/run/limits.ts'
import { TEXT } from './text/index.ts'

/** The id of each session's budget, while some of it is left. It outlives a reload, so one that ran out during it is told. */
const withSomeLeft = new WeakMap<Session, string>()

/**
 * Gives false if this budget is on record already. A crash loses some of the time used, so the same budget can run out
 * again after a restart.
 */
async function record({ files }: RunHost, sessionId: string, budgetId: string): Promise<boolean> {
  const path = ['pacer', 'notified', `${sessionId}.json`]
  const json = JSON.stringify({ budget: budgetId })
  if (files.read(path) === json) return false
  await files.write(path, json)
  return true
}

/** A budget must first have been seen with some left, so a fork or a successor that starts with a spent one stays silent. */
export function alertAtBudgets(host: RunHost, alert: Alerts['alert'], isHeard: (session: Session) => boolean): void {
  host.run.watchBudgets(host, (session) => {
    if (!isHeard(session)) return void withSomeLeft.delete(session)
    const budget = host.run.budgets.of(session)
    if (budget && shareUsed(budget) < 1) return void withSomeLeft.set(session, budget.id)
    const hadSomeLeft = budget !== undefined && withSomeLeft.get(session) === budget.id
    withSomeLeft.delete(session)
    const spent = hadSomeLeft && linesOf(budget).find(({ share }) => share >= 1)
    if (!spent) return
    // A file that cannot be used does not stop the alert.
    const isNew = record(host, session.id, budget.id).catch((error: unknown) => {
      host.fault(error)
      return true
    })
    const text = TEXT.both((t) => t.alert.budget(spent))
    alert({ event: 'budget', sessionId: session.id, text }, isNew)
  })
}
