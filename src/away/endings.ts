/** How a run waits, stops or ends: what is stored, and whom it tells. */
import type { Alert } from '../shared/ports/alerts.ts'
import type { Session } from '../shared/ports/session.ts'
import { chainUpTo, currentOf } from '../shared/run/chain.ts'
import { amountsOf, MEASURES, shareUsed } from '../shared/run/limits.ts'
import { oneLine } from '../shared/text.ts'
import type { AwayStopCause, RequestFailure } from '../shared/wire.ts'
import { type AwayContext, withoutSecrets } from './context.ts'
import type { AwayRun } from './runs.ts'
import { TEXT } from './text/index.ts'

const BY_PERSON = new Set<AwayStopCause>(['person', 'archived', 'goal-paused'])

/**
 * Tells the person of this session's wait, unless they were told the same, of any agent of the run, and this one has since
 * had no reply and no message from them. The record and the log decide, so a reload or a restart repeats nothing.
 */
export function tellOfWait(
  { host }: AwayContext,
  run: AwayRun,
  session: Session,
  alert: Omit<Alert, 'sessionId'>,
): void {
  const { toldAt, sessionId } = run.record
  if ((toldAt?.[alert.event] ?? -Infinity) >= host.run.turnsOf(session).heardAt) return
  const stored = run.change({ toldAt: { ...toldAt, [alert.event]: Date.now() } }).then(() => true)
  host.alert({ ...alert, sessionId: currentOf(sessionId, host.run.links) }, stored)
}

/** Stores and tells only the first stop since the run last went on. `failure` is cleaned here, and needs its session loaded. */
export function stopRun(
  context: AwayContext,
  run: AwayRun,
  sessionId: string,
  { cause, failure }: { cause: AwayStopCause; failure?: RequestFailure | undefined },
): void {
  const { host, runs } = context
  if (run.record.stop) return
  const stop = { at: Date.now(), cause }
  run.isResuming = false
  const stored = run.note(sessionId, { kind: 'stop', cause }, { stop, wait: undefined })
  const session = host.liveSession(sessionId)
  if (failure && session) {
    const addDetail = (detail: string): unknown =>
      run.record.stop === stop && run.change({ stop: { ...stop, detail: oneLine(detail, 400) } })
    void runs.work.add(withoutSecrets(context, session, failure.message).then(addDetail))
  }
  if (BY_PERSON.has(cause)) return
  const text = TEXT.both((t) => t.alert.stopped(t.status.causes[cause], failure?.message))
  host.alert(
    { event: 'stopped', sessionId, text, cause: failure?.code ?? cause },
    stored.then(() => true),
  )
}

/**
 * Ends being away, and gives each session of the run the budget from before. A budget that the person has changed
 * meanwhile stays. So does one that is used up, since lifting it would set the held work going with no limit.
 */
export function endRun(
  { host, runs }: AwayContext,
  run: AwayRun,
  session: Session,
  by: 'person' | 'finished' | 'clock',
): Promise<boolean> {
  const { budgets } = host.run
  const { limits, budgetBefore: before } = run.record
  const now = budgets.of(session)
  const isOurs = now && MEASURES.every((measure) => now.limits[measure] === limits[measure])
  const stays = !isOurs || (by !== 'finished' && shareUsed(now) >= 1)
  if (!stays) run.record = { ...run.record, budgetAtEnd: { limits, used: now.used, unpriced: now.unpriced } }
  const stored = runs.end(run, by)
  if (stays) return stored
  const restored = before && {
    limits: before.limits,
    used: amountsOf((measure) => before.used[measure] + now.used[measure]),
  }
  const ids = chainUpTo(session.id, host.run.links)
  for (const id of ids.slice(0, Math.max(0, ids.indexOf(run.record.sessionId)) + 1))
    void runs.work.add(budgets.set({ id }, restored ?? null))
  return stored
}

/** The same where the session that has the work may not be loaded. With its log gone, there is no budget to give back. */
export async function endStoredRun(context: AwayContext, run: AwayRun, by: 'person' | 'clock'): Promise<boolean> {
  const { host, runs } = context
  const session = await host.readOnce(currentOf(run.record.sessionId, host.run.links)).catch(() => undefined)
  if (!session) return runs.end(run, by)
  await host.run.budgets.load(session)
  // dsh may have loaded the session meanwhile, and the run that it has now may be a new one.
  return (runs.of(session) ?? run) === run && endRun(context, run, session, by)
}

export function finishRun(context: AwayContext, run: AwayRun, session: Session): void {
  const text = TEXT.both((t) => t.alert.finished(run.command !== undefined))
  const stored = endRun(context, run, session, 'finished').then(() => true)
  context.host.alert({ event: 'finished', sessionId: session.id, text }, stored)
}
