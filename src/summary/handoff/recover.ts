/** Settles a pending handoff: at the end of its pass, or after dsh stopped in the middle of one. */
import type { Agent } from '../../shared/ports/agent.ts'
import type { Bilingual } from '../../shared/wire.ts'
import { recount, type Usage } from '../trigger/usage.ts'
import { type Desk, FRESH } from './desk.ts'
import { joined, SAY } from './outcome-text.ts'
import type { HandoffRecord } from './record.ts'

export type Pending = NonNullable<HandoffRecord['pending']>

const KEPT_HANDOFFS = 10

export function commit(desk: Desk, { handoff, arming }: Pending, outcome: Bilingual): Promise<void> {
  const to = [...desk.record.to, handoff].slice(-KEPT_HANDOFFS)
  return desk.conclude('done', outcome, { ...arming, ...FRESH, to, pending: undefined, spareId: undefined })
}

/** The successor never got its brief. It is hidden, and the next pass fills it rather than make another. */
export async function release(desk: Desk, successorId: string): Promise<void> {
  const { host } = desk.office
  await host.successors.withdraw(successorId).catch(host.fault)
  await desk.note({ pending: undefined, spareId: successorId })
}

/** Undefined when there is no such session, `unknown` when dsh cannot say. */
async function inspect({ office }: Desk, { handoff, idKnown }: Pending): Promise<Usage | undefined | 'unknown'> {
  if (!idKnown) return 'unknown'
  try {
    const session = await office.host.findSession(handoff.link.sessionId)
    return session && recount(session)
  } catch (error) {
    office.host.fault(error)
    return 'unknown'
  }
}

async function settle(desk: Desk, agent: Agent, pending: Pending): Promise<void> {
  const { link } = pending.handoff
  const successor = await inspect(desk, pending)
  // In doubt the crossing counts as spent: no successor is a smaller harm than two.
  if (successor === 'unknown')
    return desk.conclude('failed', SAY.unconfirmed, { ...pending.arming, ...FRESH, pending: undefined })
  if (successor?.openingTurn === undefined) {
    // dsh may have handed the blank session to the person as a new one. Then it is theirs.
    if (!successor?.inputs) await release(desk, link.sessionId)
    return desk.conclude('dropped', SAY.interrupted, { pending: undefined })
  }
  if (pending.movesGoal && successor.hasGoal) agent.pauseGoal()
  return commit(
    desk,
    pending,
    joined(SAY.done(link), pending.movesGoal && !successor.hasGoal ? SAY.goalStayed : undefined),
  )
}

/** Undefined when there is nothing to recover. The promise never rejects. */
export function recover(desk: Desk): Promise<void> | undefined {
  if (desk.recovery) return desk.recovery
  const { host } = desk.office
  const pending = desk.pass ? undefined : desk.record.pending
  const agent = pending && host.agentOf(desk.session)
  if (!pending || !agent) return undefined
  desk.recovery = settle(desk, agent, pending)
    .catch(host.fault)
    .finally(() => (desk.recovery = undefined))
  return desk.recovery
}
