/** Carries out what `decide.ts` calls for at the moments that dsh brings about: a turn's end and a compaction. */
import { Refusal } from '../../shared/language.ts'
import type { Agent } from '../../shared/ports/agent.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { Participant } from '../../shared/run/idle/idle-owner.ts'
import type { GivenFacts, RunFacts } from '../../shared/run/idle/next.ts'
import type { Confirmed } from '../../shared/wire.ts'
import type { OfferCause } from '../state/record.ts'
import { droppedText } from '../state/transition.ts'
import { isStranded, PERSON_DECIDES, whenCompacted, whenIdle } from '../trigger/decide.ts'
import type { Attempt } from './attempts.ts'
import { decideNow, type HandoffContext, recordOf, refusalFor } from './context.ts'
import { handOff, outlastSuccessor } from './hand-off.ts'
import { goOnNotice } from './notices.ts'
import { recover } from './recover.ts'

/** With `confirmed`, this is the handoff that the person queued. If other work has the agent, the next turn tries again. */
function beginHandoff(context: HandoffContext, agent: Agent, confirmed: Confirmed | undefined): void {
  const job = async (attempt: Attempt): Promise<void> =>
    outlastSuccessor(context, attempt, await handOff(context, attempt, confirmed))
  context.attempts.holdingAgent(agent, confirmed ? 'manual' : 'automatic', job)?.catch((error: unknown) => {
    // A Refusal has already been recorded as the outcome, and nobody is waiting for an answer.
    if (!(error instanceof Refusal)) context.host.fault(error)
  })
}

/** An attempt that has just ended is not tried again before the next turn has, whatever came of it. */
function mayBegin({ moment }: RunFacts, offer: OfferCause | undefined, wasAskedToEnd: boolean): boolean {
  if (moment === 'budget-set') return offer === 'budget'
  return moment === 'turn-ended' || (moment === 'reloaded' && wasAskedToEnd)
}

/** Decides again once it is known what became of the interrupted handoff. After a fault it is still pending. */
function recoverFirst(context: HandoffContext, agent: Agent): void {
  recover(context, agent)
    .then(() => recordOf(context, agent.session).pending ?? context.host.run.idle.decide(agent, 'turn-ended'))
    .catch(context.host.fault)
}

function factsOf(context: HandoffContext, agent: Agent, known: RunFacts): GivenFacts {
  const { session } = agent
  const usage = context.usageOf(session)
  context.machine.forgetEndedDryRun()
  const before = recordOf(context, session)
  const decision = mayBegin(known, before.offer, isStranded(before, usage))
    ? decideNow(context, agent, whenIdle)
    : undefined
  // A recovery pauses this session's goal, which must not be taken for the person's doing.
  const isRecovering = decision?.kind === 'recover' || context.recoveries.has(session.id)
  if (isRecovering) recoverFirst(context, agent)
  else if (decision?.kind === 'refuse') {
    const text = droppedText('unwanted', refusalFor(context, session, decision.obstacle).text)
    void context.machine.apply(session.id, { kind: 'dropped', cause: 'unwanted', text })
  } else if (decision && decision.kind !== 'hand-off') void context.machine.apply(session.id, decision)

  const { record: after, attempt } = context.machine.stateOf(session.id)
  const stranded = { isStranded: isStranded(after, usage) }
  if (decision?.kind === 'hand-off') return { ...stranded, handoff: 'due' }
  if (isRecovering || (attempt && attempt.purpose !== 'summary')) return { ...stranded, handoff: 'under-way' }
  if (after.to.at(-1)?.turn === usage.turn) return { ...stranded, handoff: 'made' }
  return { ...stranded, handoff: PERSON_DECIDES.has(after.offer) ? 'needs-person' : undefined }
}

/** The handoff's part in what an idle agent does next. */
export const handoffParticipant = (context: HandoffContext): Participant => ({
  facts: (agent, known) => factsOf(context, agent, known),
  act(agent, { kind }) {
    if (kind === 'hand-off') beginHandoff(context, agent, recordOf(context, agent.session).queued)
    else if (kind === 'go-on') agent.wake(goOnNotice(context.language))
  },
})

export function onCompacted(context: HandoffContext, session: Session): void {
  const agent = context.host.agentOf(session)
  const events = agent ? decideNow(context, agent, whenCompacted, context.host.successors.hostsSessions()) : []
  for (const event of events) void context.machine.apply(session.id, event)
}
