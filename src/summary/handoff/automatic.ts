/** Carries out what `decide.ts` calls for at the moments that dsh brings about: a turn's end and a compaction. */
import { Refusal } from '../../shared/language.ts'
import type { Participant } from '../../shared/run/idle/idle-owner.ts'
import type { GivenFacts, RunFacts } from '../../shared/run/idle/next.ts'
import { writeSummary } from '../../shared/wire/notices.ts'
import { type HandoffContext, LoadedSource } from '../source.ts'
import type { OfferCause } from '../state/record.ts'
import { type Attempt, holdsAgent, type State } from '../state/transition.ts'
import { TEXT } from '../text/index.ts'
import { runAttempt } from './attempts.ts'
import { crossingHasEnded, offersAfterCompaction, whenIdle } from './decide.ts'
import { handOff } from './hand-off.ts'
import { recover } from './recover.ts'

/** The offers that come of something that the person has just done. The work then waits for their choice. */
const PERSON_DECIDES = new Set<OfferCause | undefined>(['cancelled', 'archived', 'draft', 'confirm'])

/** The handoff that the person queued, or else an automatic one. If other work has the agent, the next turn tries again. */
function beginHandoff(source: LoadedSource): void {
  const { host, agent, session } = source
  const confirmed = source.record.queued
  async function job(attempt: Attempt): Promise<void> {
    const handedOff = await handOff(source, attempt, confirmed)
    // The headless profile exits, and a subagent is disposed of, once this agent is idle. So those wait for the successor.
    if (host.successors.hostsSessions() && !session.isSubagent) return
    await host.run.idle.outlast(agent, handedOff, attempt.signal)
    // A subagent's end wakes this agent, which cuts the wait above short.
    await handedOff.newsRecorded()
    if (!handedOff.link.subagent) await handedOff.successor?.flush()
  }
  runAttempt(source, confirmed ? 'manual' : 'automatic', job)?.catch((error: unknown) => {
    // A Refusal has already been recorded as the outcome, and nobody is waiting for an answer.
    if (!(error instanceof Refusal)) host.fault(error)
  })
}

/** An attempt that has just ended is not tried again before the next turn has, whatever came of it. */
function mayBegin(source: LoadedSource, { moment }: RunFacts): boolean {
  if (moment === 'budget-set') return source.record.offer === 'budget'
  return moment === 'turn-ended' || (moment === 'reloaded' && source.isStranded)
}

const holdsTriggerBack = ({ record, damage }: State): boolean =>
  record.baseTokens > 0 || record.spent || damage !== undefined

function factsOf(source: LoadedSource, known: RunFacts): GivenFacts {
  const { host, context, agent, session } = source
  context.machine.forgetEndedDryRun()
  // An ordinary turn reads no file. But a record that holds the trigger back may have been mended or deleted since.
  const mayAct = mayBegin(source, known) && (holdsTriggerBack(source.state) || whenIdle(source) !== undefined)
  const decision = mayAct ? whenIdle(source.reread()) : undefined
  // A recovery pauses this session's goal, which must not be taken for the person's doing.
  const isRecovering = decision === 'recover' || context.recoveries.has(session.id)
  if (isRecovering)
    recover(source)
      // After a fault the handoff is still pending.
      .then(() => source.record.pending ?? host.run.idle.decide(agent, 'turn-ended'))
      .catch(host.fault)
  else if (typeof decision === 'object') void source.apply(decision)

  const { isStranded } = source
  const { record, attempt } = source.state
  if (decision === 'hand-off') return { isStranded, handoff: 'due' }
  if (isRecovering || holdsAgent(attempt)) return { isStranded, handoff: 'under-way' }
  if (record.to.at(-1)?.turn === source.usage.turn) return { isStranded, handoff: 'made' }
  return { isStranded, handoff: PERSON_DECIDES.has(record.offer) ? 'needs-person' : undefined }
}

/** The handoff's part in what an idle agent does next. */
export const handoffParticipant = (context: HandoffContext): Participant => ({
  facts: (agent, known) => factsOf(new LoadedSource(context, agent), known),
  act(agent, { kind }) {
    const { language } = context
    if (kind === 'hand-off') beginHandoff(new LoadedSource(context, agent))
    if (kind === 'go-on') agent.wake({ summary: writeSummary('goOn', {})[language], text: TEXT[language].notice.goOn })
  },
})

/** The context may grow back before the turn ends, so a crossing that has ended is noted now. */
export function onCompacted(source: LoadedSource): void {
  if (crossingHasEnded(source.reread())) void source.apply({ kind: 'crossing-ended' })
  if (offersAfterCompaction(source)) void source.apply({ kind: 'compaction-offered' })
}
