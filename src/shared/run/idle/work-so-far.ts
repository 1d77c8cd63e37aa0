/** Since when each session has been at its present work: turns that follow one another, also across handoffs. */
import type { PacerEvent } from '../../log/events.ts'
import type { Session } from '../../ports/session.ts'
import { isDelegate } from '../chain.ts'
import type { Sessions } from '../sessions.ts'
import type { Next } from './next.ts'

/** The work that a decision is about. There is none for a delegate, or once an earlier decision has ended it. */
export interface WorkSoFar {
  since: number
  /** Nothing goes on with it. */
  hasEnded: boolean
}

interface OpenWork {
  since: number
  /** Only a job is left of it. */
  awaitsJob?: boolean
}

/** It outlives a reload, but no restart. */
const works = new WeakMap<Session, OpenWork>()

/** Call it for a session that is in a turn. A successor's first turn takes its predecessor's work with it. */
export function beginWork(sessions: Sessions, session: Session): void {
  if (works.has(session) || isDelegate(session, sessions.links)) return
  const { firstStartedAt, runningSince = Date.now() } = sessions.turnsOf(session)
  const predecessor = runningSince === firstStartedAt ? sessions.predecessorOf(session) : undefined
  const taken = predecessor && works.get(predecessor)
  if (predecessor) works.delete(predecessor)
  works.set(session, { since: taken && !taken.awaitsJob ? taken.since : runningSince })
}

/** Call it with each decision. `exits` says that dsh is about to, whatever was decided. */
export function noteDecision(session: Session, next: Next, exits: boolean): WorkSoFar | undefined {
  const work = works.get(session)
  if (!work) return undefined
  const hasEnded = exits || next.kind === 'stop' || next.kind === 'finished' || next.kind === 'hold'
  if (hasEnded) works.delete(session)
  else if (next.kind === 'wait' && next.on === 'job') work.awaitsJob = true
  return { since: work.since, hasEnded }
}

/** If the person is back before the job has ended, what follows is new work. */
export function followJobWait(sessions: Sessions, session: Session, event: PacerEvent): void {
  const isBack = event.kind === 'input' && event.fromPerson
  const work = isBack || event.kind === 'turn-end' ? works.get(session) : undefined
  if (!work?.awaitsJob) return
  work.awaitsJob = false
  if (isBack) work.since = sessions.turnsOf(session).runningSince ?? event.time
}
