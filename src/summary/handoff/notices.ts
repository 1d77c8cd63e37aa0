/**
 * The messages that the model gets around a handoff. None of them stops a turn or a call. These run before each step, so
 * they make a promise only when they may have something to say.
 */
import { untilAborted } from '../../shared/abort.ts'
import type { Notice, Session } from '../../shared/ports/session.ts'
import { formatCount } from '../../shared/text.ts'
import { writeSummary } from '../../shared/wire/notices.ts'
import { carryOverNotice } from '../brief/carry-over.ts'
import { readEntries } from '../log/entries.ts'
import type { Source } from '../source.ts'
import { TEXT } from '../text/index.ts'
import { whenStepping } from './decide.ts'
import { briefRoom } from './material.ts'

/** How long a step waits to learn whether a successor can be started, or whether an interrupted handoff has one. */
const WAIT_MS = 5000

/** Whether each session's goal was armed when its agent was last asked to end a turn. It outlives a reload, but no restart. */
const armedWhenAsked = new WeakMap<Session, boolean>()

/** The turn in which it was found that no successor can be started. The rest of that turn is left alone. */
const turnLeftAlone = new WeakMap<Session, number>()

/** dsh disarms a goal when a reply hits the output cap. If that reply answered our notice, the goal would stop for our sake. */
export const goalStoppedForNotice = ({ usage, session }: Source): boolean =>
  usage.endReason === 'max-tokens' && usage.wrapUp.stoppedAt !== undefined && armedWhenAsked.get(session) === true

/** Asks a model to end a long turn, so that the handoff can follow. */
export function wrapUpNotices(anySource: Source): Notice[] | Promise<Notice[]> {
  const source = anySource.config.midTurn && anySource.hasCrossed && anySource.loaded()
  if (!source || turnLeftAlone.get(source.session) === source.usage.turn) return []
  const { host, agent, session, context } = source
  const decision = whenStepping(source) && whenStepping(source.reread())
  if (decision === 'ignored') void source.apply({ kind: 'notices-ignored' })
  if (typeof decision !== 'object') return []
  // A handoff that is bound to fail would leave the work half done. Its attempt at the turn's end reports the cause.
  const checks = [host.successors.check(agent, source.successorKind), context.machine.checkWritable(session.id)]
  return untilAborted(Promise.all(checks), AbortSignal.timeout(WAIT_MS)).then(
    () => {
      armedWhenAsked.set(session, agent.goal()?.armed === true)
      // `WrapUp` reads the count back from the summary.
      const summary = writeSummary(decision.kind, { tokens: formatCount(decision.used) })[context.language]
      return [{ summary, text: TEXT[context.language].notice[decision.kind] }]
    },
    () => {
      turnLeftAlone.set(session, source.usage.turn)
      return []
    },
  )
}

/**
 * Keeps the agent of a session that was handed off from doing its successor's work. Call it at a turn's first step. It
 * gives one notice for each successor, and the log says whether that was sent.
 */
export function successorNotices(source: Source): Notice[] | Promise<Notice[]> {
  const { language, recoveries } = source.context
  function notices(): Notice[] {
    const link = source.record.to.at(-1)?.link
    if (!link || link.sessionId === source.usage.toldOfSuccessor) return []
    // A subagent that has ended has given the work back, with its result.
    if (link.subagent && !source.loaded()?.agent.hasRunningChild()) return []
    // `Usage` reads the id back from the summary.
    const summary = writeSummary('handedOff', { sessionId: link.sessionId })[language]
    return [{ summary, text: TEXT[language].notice.handedOff(link.sessionId) }]
  }
  const recovery = recoveries.get(source.session.id)
  return recovery ? untilAborted(recovery, AbortSignal.timeout(WAIT_MS)).then(notices, notices) : notices()
}

/** Call it at the step after a compaction. */
export async function carryOver(source: Source): Promise<Notice[]> {
  const { language, factsBehind } = source.context
  const { briefId } = source.usage
  const { clean: redact } = await source.secrets()
  const [entries, earlier] = [await readEntries(source.session), await factsBehind(briefId)]
  return carryOverNotice({ entries, earlier, briefId, language, redact, maxTokens: await briefRoom(source) })
}
