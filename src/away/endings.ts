/** How a run waits, stops or ends: what is stored, and whom it tells. */
import type { Alert } from '../shared/ports/alerts.ts'
import type { Session } from '../shared/ports/session.ts'
import { writeAssignment } from '../shared/run/budget/assignments.ts'
import { chainUpTo, currentOf } from '../shared/run/chain.ts'
import { oneLine } from '../shared/text.ts'
import type { AwayStopCause, RequestFailure } from '../shared/wire.ts'
import { type AwayContext, withoutSecrets } from './context.ts'
import type { AwayRun } from './runs.ts'
import { TEXT } from './text/index.ts'

const BY_PERSON = new Set<AwayStopCause>(['person', 'archived', 'goal-paused'])

/** Tells the person of a wait, unless the record shows that they know of it. So a reload or a restart repeats nothing. */
export function tellOfWait({ host }: AwayContext, run: AwayRun, alert: Omit<Alert, 'sessionId'>): void {
  if (run.record.notified === alert.event) return
  const stored = run.change({ notified: alert.event }).then(() => true)
  host.alert({ ...alert, sessionId: currentOf(run.record.sessionId, host.run.links) }, stored)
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
    void runs.track(withoutSecrets(context, session, failure.message).then(addDetail))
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
  const { limits, budgetBefore: before, usedAtStart: start } = run.record
  const now = budgets.of(session)
  const isOurs = now && (['ms', 'tokens', 'cost'] as const).every((key) => now.limits[key] === limits[key])
  const stays = !isOurs || (by !== 'finished' && budgets.isHeld(session))
  if (!stays)
    run.record = {
      ...run.record,
      budgetAtEnd: { limits, used: now.used, ...(now.unpriced !== undefined && { unpriced: now.unpriced }) },
    }
  const stored = runs.end(run, by)
  if (stays) return stored
  const used = (key: keyof typeof now.used): number =>
    Math.max(0, (before?.used[key] ?? 0) + now.used[key] - (start?.[key] ?? 0))
  const restored = before && {
    limits: before.limits,
    used: { ms: used('ms'), tokens: used('tokens'), cost: used('cost') },
  }
  const ids = chainUpTo(session.id, host.run.links)
  const assignment = { at: Date.now(), use: restored ?? null }
  for (const id of ids.slice(0, Math.max(0, ids.indexOf(run.record.sessionId)) + 1)) {
    const loaded = id === session.id ? session : host.liveSession(id)
    void runs.track(loaded ? budgets.set(loaded, assignment.use) : writeAssignment(host.files, id, assignment))
  }
  return stored
}

export function finishRun(context: AwayContext, run: AwayRun, session: Session): void {
  const text = TEXT.both((t) => t.alert.finished(run.command !== undefined))
  const stored = endRun(context, run, session, 'finished').then(() => true)
  context.host.alert({ event: 'finished', sessionId: session.id, text }, stored)
}
