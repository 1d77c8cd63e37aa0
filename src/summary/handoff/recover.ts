/** Finishes a handoff in the middle of which dsh stopped. It never starts a successor. */
import type { Agent } from '../../shared/ports/agent.ts'
import type { SessionLink } from '../../shared/wire.ts'
import { joined } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import { recount, type Usage } from '../trigger/usage.ts'
import type { HandoffContext } from './context.ts'
import type { Pending } from '../state/record.ts'
import { goalDigest, moveReminders, releaseSuccessor } from './successor.ts'

/** What the successor's log holds: undefined when there is no such session, and `unknown` when dsh cannot say. */
async function inspect({ host }: HandoffContext, pending: Pending): Promise<Usage | undefined | 'unknown'> {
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
async function moveGoalIfAway({ host }: HandoffContext, agent: Agent, link: SessionLink): Promise<boolean> {
  if (link.subagent || !host.run.away.standingOf?.(agent.session)) return false
  const successor = await host.loadAgent(link.sessionId)
  return successor !== 'elsewhere' && agent.holdGoal()?.leave(successor) === true
}

async function settle(context: HandoffContext, agent: Agent, pending: Pending): Promise<void> {
  const { machine } = context
  const { session } = agent
  const { link } = pending.handoff
  const successor = await inspect(context, pending)
  if (successor === 'unknown') return machine.apply(session.id, { kind: 'successor-unconfirmed', pending })
  if (successor?.openingTurn === undefined) {
    // dsh may have handed the blank session to the person as a new one. Then it is theirs.
    if (successor?.inputs) await machine.apply(session.id, { kind: 'successor-released', spareId: undefined })
    else await releaseSuccessor(context, session, link.sessionId)
    const text = TEXT.both((t) => t.outcome.interrupted)
    return machine.apply(session.id, { kind: 'dropped', cause: 'unload', text })
  }
  const hasGoal = successor.hasGoal || (pending.movesGoal && (await moveGoalIfAway(context, agent, link)))
  const goal = pending.movesGoal && hasGoal ? agent.goal() : undefined
  if (goal) agent.pauseGoal()
  const goalRemark = pending.movesGoal && !hasGoal ? TEXT.both((t) => t.outcome.goalStayed) : undefined
  const text = joined((t) => t.outcome.done(link), goalRemark, await moveReminders(context, session, link))
  return machine.apply(session.id, { kind: 'handed-off', pending, text, movedGoal: goal && goalDigest(goal) })
}

/**
 * Settles the session's pending handoff, if it has one that no attempt of this process is working on. A second call
 * joins the first. The promise never rejects; after a fault the handoff is still pending.
 */
export function recover(context: HandoffContext, agent: Agent): Promise<void> {
  const { host, machine, recoveries } = context
  const { id } = agent.session
  const underWay = recoveries.get(id)
  if (underWay) return underWay
  const { record, attempt } = machine.stateOf(id)
  if (!record.pending || attempt?.successorId !== undefined) return Promise.resolve()
  const recovery = settle(context, agent, record.pending)
    .catch(host.fault)
    .finally(() => recoveries.delete(id))
  recoveries.set(id, recovery)
  return recovery
}
