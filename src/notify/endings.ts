/** Raises one alert when a run's work ends, by the idle owner's decisions. A run that is away raises its own. */
import { formatDuration } from '../shared/duration.ts'
import { contained } from '../shared/health.ts'
import type { EventOf } from '../shared/log/events.ts'
import type { Alert } from '../shared/ports/alerts.ts'
import type { Session } from '../shared/ports/session.ts'
import type { IdleFacts, Next } from '../shared/run/idle/next.ts'
import type { RunHost } from '../shared/run/index.ts'
import { keepStart } from '../shared/text.ts'
import { TEXT } from './text/index.ts'

const LONG_MS = 5 * 60_000
/** A job may be a server that never ends, so long work that has waited this long for one is told all the same. */
const JOB_WAIT_MS = 10 * 60_000
/** It is far more than is shown, so that a secret near the start is still whole when it is looked for. */
const MAX_MESSAGE_CHARS = 10_000

/** The end of the turn whose wait for a job has been told. It outlives a reload. */
const toldOfJob = new WeakMap<Session, number>()

type Ending = Omit<Alert, 'sessionId'>

function endingOf(
  next: Next,
  facts: IdleFacts,
  { time, failure }: EventOf<'turn-end'>,
  since: number,
): Ending | undefined {
  const isBrief = time - since <= LONG_MS
  const took = formatDuration(time - since)
  const why = next.kind === 'stop' ? next.cause : next.kind === 'wait' ? next.on : next.kind
  if (why === 'error') {
    const [code, message] = [failure?.code ?? '', keepStart(failure?.message ?? '', MAX_MESSAGE_CHARS)]
    return { event: 'stopped', cause: code, isBrief, text: TEXT.both((t) => t.alert.failed(code, message)) }
  }
  if (why === 'output-cap') return { event: 'stopped', cause: why, isBrief, text: TEXT.both((t) => t.alert.outputCap) }
  if (isBrief || why === 'person') return undefined
  if (why === 'finished') return { event: 'finished', text: TEXT.both((t) => t.alert.finished(took)) }
  return { event: 'long-turn', text: TEXT.both((t) => t.alert.ended(took, why, facts.openTodos)) }
}

export function alertAtEndings(host: RunHost, alert: (alert: Alert) => void): void {
  const jobTimers = new Map<string, NodeJS.Timeout>()

  function stopJobTimer(id: string): void {
    clearTimeout(jobTimers.get(id))
    jobTimers.delete(id)
  }

  host.run.idle.join(host, {
    observe({ session }, next, facts, work) {
      const sessionId = session.id
      const { end } = host.run.turnsOf(session).latest
      stopJobTimer(sessionId)
      const ending = work && end && !facts.isAway && endingOf(next, facts, end, work.since)
      if (!ending) return
      if (work.hasEnded) return alert({ ...ending, sessionId })
      if (next.kind !== 'wait' || next.on !== 'job' || toldOfJob.get(session) === end.time) return
      const tell = contained(host, () => {
        stopJobTimer(sessionId)
        // A later turn may be running.
        if (host.run.turnsOf(session).latest.end !== end) return
        toldOfJob.set(session, end.time)
        alert({ ...ending, sessionId })
      })
      jobTimers.set(sessionId, setTimeout(tell, Math.max(0, end.time + JOB_WAIT_MS - Date.now())).unref())
    },
  })
  host.onUnload(async () => jobTimers.forEach((timer) => clearTimeout(timer)))
}
