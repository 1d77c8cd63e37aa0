/** Raises an alert for each approval or question that stays open for long. A wait is told at most once, and only while open. */
import { formatDuration } from '../shared/duration.ts'
import { contained } from '../shared/health.ts'
import { POLICY_DECISION_MS } from '../shared/log/events.ts'
import { waitBegunBy } from '../shared/log/open-waits.ts'
import type { Alert } from '../shared/ports/alerts.ts'
import type { Session } from '../shared/ports/session.ts'
import type { RunHost } from '../shared/run/index.ts'
import type { Wait } from '../shared/wire.ts'
import { TEXT } from './text/index.ts'

interface WaitParts {
  afterMs: number
  alert(this: void, alert: Alert): void
  /** Called when a wait that was told is over. */
  onOver(this: void): void
}

/** The open waits of each session that have been told. A session is the same object after a reload, so this outlives one. */
const toldWaits = new WeakMap<Session, Set<string>>()

/** An alert is kept for a while, so what it is given must hold no session. */
const has = (told: Set<string>, key: string) => (): boolean => told.has(key)

/** Returns the way to take over the waits that were open when the bundle was loaded. */
export function alertAtWaits(host: RunHost, { alert, onOver, ...parts }: WaitParts): () => void {
  // What a policy decides at once was never a wait for the person.
  const afterMs = Math.max(parts.afterMs, POLICY_DECISION_MS)
  /** By the id of each session that has open waits. */
  const timers = new Map<string, NodeJS.Timeout[]>()

  function startTimer(sessionId: string, told: Set<string>, key: string, { kind, tool, since }: Wait): NodeJS.Timeout {
    const waitedMs = (): number => Math.max(0, Date.now() - since)
    const onDue = contained(host, () => {
      told.add(key)
      const waited = formatDuration(Math.max(afterMs, Math.floor(waitedMs() / 1000) * 1000))
      const subject = kind === 'question' && tool === 'exit_plan_mode' ? 'plan' : kind
      alert({ event: kind, sessionId, text: TEXT.both((t) => t.alert[subject](waited, tool)), isOpen: has(told, key) })
    })
    return setTimeout(onDue, Math.max(0, afterMs - waitedMs())).unref()
  }

  /** Makes the session's timers match the waits that are open now. */
  function update(session: Session): void {
    const told = toldWaits.get(session) ?? new Set()
    toldWaits.set(session, told)
    // A model may use a call's id again, so the time is part of the key.
    const waits = new Map([...host.run.turnsOf(session).waits.all].map(([id, wait]) => [`${id} ${wait.since}`, wait]))
    for (const key of told) if (!waits.has(key) && told.delete(key)) onOver()
    timers.get(session.id)?.forEach(clearTimeout)
    const started = [...waits].flatMap(([key, wait]) => (told.has(key) ? [] : startTimer(session.id, told, key, wait)))
    if (waits.size > 0) timers.set(session.id, started)
    else timers.delete(session.id)
  }

  host.run.onEvent(host, (session, event) => {
    if (timers.has(session.id) || waitBegunBy(event)) update(session)
  })
  host.onUnload(async () => [...timers.values()].flat().forEach(clearTimeout))
  return () => host.agents().forEach(({ session }) => update(session))
}
