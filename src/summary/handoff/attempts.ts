/** Runs the slow work of handoffs: at most one attempt for each session, which can be stopped from outside. */
import { Refusal } from '../../shared/language.ts'
import type { Stops } from '../../shared/ports/agent.ts'
import type { Bilingual } from '../../shared/wire.ts'
import type { LoadedSource } from '../source.ts'
import type { Attempt, DropCause } from '../state/transition.ts'
import { joined } from '../text/compose.ts'

/** The reason with which an attempt is stopped. It is not a failure. */
export class Dropped extends Refusal {
  /** What the record is told of it. */
  readonly event: { kind: 'dropped'; cause: DropCause; text: Bilingual }

  /** `detail` says what has changed. */
  constructor(cause: DropCause, detail?: Bilingual) {
    const text = joined((t) => t.outcome.dropped[cause], detail)
    super(text, 'cancelled')
    this.event = { kind: 'dropped', cause, text }
  }
}

/**
 * Starts `job` in this tick. Unless it only writes a draft's summary, the agent is kept idle and its goal held back; if
 * the agent is at work, nothing runs and the result is undefined. The caller has checked that the session has no attempt,
 * and `caller` cancels this one.
 */
export function runAttempt<T>(
  source: LoadedSource,
  purpose: Attempt['purpose'],
  job: (attempt: Attempt) => Promise<T>,
  caller?: AbortSignal,
): Promise<T> | undefined {
  const { agent, session, host } = source
  const { machine, unloading, unfinished } = source.context
  if (unloading.aborted) throw new Dropped('unload')

  async function run(hold?: Stops): Promise<T> {
    const [stopped, ended] = [new AbortController(), new AbortController()]
    const drop = (cause: DropCause): void => stopped.abort(new Dropped(cause))
    for (const signal of [hold?.byPerson, caller]) signal?.addEventListener('abort', () => drop('cancel'), ended)
    for (const signal of [hold?.byHost, unloading]) signal?.addEventListener('abort', () => drop('unload'), ended)
    if (caller?.aborted) drop('cancel')
    const attempt: Attempt = { purpose, signal: stopped.signal, drop, heldGoal: hold && agent.holdGoal() }
    try {
      void source.apply({ kind: 'attempt-began', purpose })
      machine.attempts.set(session.id, attempt)
      return await job(attempt)
    } finally {
      machine.attempts.delete(session.id)
      ended.abort()
      const reason: unknown = attempt.signal.reason
      if (hold && reason instanceof Dropped && reason.event.cause === 'cancel') host.run.idle.noteCancel(session)
      attempt.heldGoal?.rearm()
    }
  }

  const running = purpose === 'summary' ? run() : agent.hasInput() ? undefined : host.run.idle.hold(agent, run)
  void unfinished.add(Promise.allSettled([running]))
  return running
}
