/** Finishes a handoff in the middle of which dsh stopped. It never starts a successor. */
import type { SessionLink } from '../../shared/wire.ts'
import { recount, type Usage } from '../log/usage.ts'
import type { LoadedSource } from '../source.ts'
import type { PendingHandoff } from '../state/record.ts'
import { joined } from '../text/compose.ts'
import { goalDigest, moveReminders, release } from './successor.ts'

/** What the successor's log holds: undefined when there is no such session, and `unknown` when dsh cannot say. */
async function inspect({ host }: LoadedSource, pending: PendingHandoff): Promise<Usage | undefined | 'unknown'> {
  if (!pending.idKnown) return 'unknown'
  try {
    const session = await host.findSession(pending.handoff.link.sessionId)
    return session && (await recount(session))
  } catch (error) {
    host.fault(error)
    return 'unknown'
  }
}

/** Nobody is there to move the goal of a run that is away. Resolves with whether the successor has it now. */
async function moveGoalIfAway({ host, agent, away }: LoadedSource, link: SessionLink): Promise<boolean> {
  if (link.subagent || !away) return false
  const successor = await host.loadAgent(link.sessionId)
  return successor !== 'elsewhere' && agent.holdGoal()?.leave(successor) === true
}

async function settle(source: LoadedSource, pending: PendingHandoff): Promise<void> {
  const { link } = pending.handoff
  const successor = await inspect(source, pending)
  if (successor === 'unknown') return source.apply({ kind: 'successor-unconfirmed', pending })
  if (successor?.openingTurn === undefined) {
    // dsh may have handed the blank session to the person as a new one. Then it is theirs.
    if (successor?.inputs) await source.apply({ kind: 'successor-released', spareId: undefined })
    else await release(source, link.sessionId)
    return source.apply({ kind: 'dropped', cause: 'unload', text: joined((t) => t.outcome.interrupted) })
  }
  const hasMoved = pending.movesGoal && (successor.hasGoal || (await moveGoalIfAway(source, link)))
  const goal = hasMoved ? source.agent.goal() : undefined
  if (goal) source.agent.pauseGoal()
  const text = joined(
    (t) => t.outcome.done(link),
    pending.movesGoal && !hasMoved && ((t) => t.outcome.goalStayed),
    await moveReminders(source, link),
  )
  return source.apply({ kind: 'handed-off', pending, text, movedGoal: goal && goalDigest(goal) })
}

/**
 * Settles the session's pending handoff, if it has one that no attempt of this process is working on. A second call
 * joins the first. The promise never rejects; after a fault the handoff is still pending.
 */
export function recover(source: LoadedSource): Promise<void> {
  const { recoveries, unfinished } = source.context
  const { id } = source.session
  const { record, attempt } = source.state
  if (record.pending && attempt?.successorId === undefined && !recoveries.has(id))
    recoveries.set(id, unfinished.add(settle(source, record.pending).finally(() => recoveries.delete(id))))
  return recoveries.get(id) ?? Promise.resolve()
}
