/** What a person can ask of a handoff, through `/handoff` or the header. Each function refuses by throwing a Refusal. */
import type { Confirmed } from '../../shared/wire.ts'
import { Dropped, runAttempt } from '../handoff/attempts.ts'
import { obstacleTo } from '../handoff/decide.ts'
import { type HandedOff, handOff } from '../handoff/hand-off.ts'
import { recover } from '../handoff/recover.ts'
import type { LoadedSource, Source } from '../source.ts'
import { TEXT } from '../text/index.ts'

/**
 * Await it before a change to the record of a session that may not be loaded. dsh locks a session for the one process
 * that has it loaded, so no other writes its record. One that dsh cannot load at all is in no process.
 */
export async function takeSession(source: Source): Promise<void> {
  if (source.session.isSubagent || source.loaded()) return
  const loaded = await source.host.loadAgent(source.session.id).catch(() => undefined)
  if (loaded === 'elsewhere') throw TEXT.refusal((t) => t.refusal.elsewhere)
}

export function requireLoaded(source: Source): LoadedSource {
  const loaded = source.loaded()
  if (!loaded) throw TEXT.refusal((t) => (source.session.isSubagent ? t.refusal.childEnded : t.refusal.notLoaded))
  return loaded
}

/** The session, if a preview or a summary can be written for it now. The caller begins its attempt in the same tick. */
export function readyForBrief(source: Source): LoadedSource {
  const loaded = requireLoaded(source)
  if (loaded.usage.turn === 0) throw source.refusal('empty')
  if (source.state.attempt || source.record.queued) throw source.refusal('under-way')
  return loaded
}

/** Hands off now, and `caller` cancels that. During a turn it resolves with undefined instead, having queued the handoff. */
export async function requestHandoff(
  anySource: Source,
  confirmed: Confirmed,
  { goal, caller }: { goal?: string; caller?: AbortSignal } = {},
): Promise<HandedOff | undefined> {
  await anySource.context.draftChanges.done
  await recover(requireLoaded(anySource))
  const source = requireLoaded(anySource)
  const { turn, endReason } = source.usage
  const isUnderWay = source.state.attempt || source.record.pending
  const obstacle = turn === 0 ? 'empty' : isUnderWay ? 'under-way' : obstacleTo(source, confirmed)
  if (obstacle) throw source.refusal(obstacle)
  if (source.agent.hasInput() || endReason === undefined)
    return void (await source.apply({ kind: 'queued', confirmed }))
  const running = runAttempt(source, 'manual', (attempt) => handOff(source, attempt, confirmed, goal), caller)
  if (!running) throw source.refusal('running')
  return running
}

/** Stops the attempt that is under way, or takes back a queued handoff. Resolves with whether there was either. */
export async function cancel(source: Source): Promise<boolean> {
  await takeSession(source)
  const { record, attempt } = source.state
  if (attempt) attempt.drop('cancel')
  else if (record.queued) await source.apply(new Dropped('cancel').event)
  return attempt !== undefined || record.queued !== undefined
}

/** Dismisses any open offer, and the last outcome if it is a failure. A crossing's offer arms the trigger again. */
export async function dismiss(source: Source): Promise<keyof typeof TEXT.en.command.dismissed> {
  await takeSession(source)
  const { record } = source
  const offer = record.offer !== undefined || source.isStranded
  const followsCompaction = record.compactionOffer === 'open'
  if (!offer && !followsCompaction && record.last?.kind !== 'failed') throw TEXT.refusal((t) => t.refusal.noOffer)
  await source.apply({ kind: 'dismissed', arming: offer ? source.rearmed() : undefined })
  return offer ? 'offer' : followsCompaction ? 'compactionOffer' : 'failure'
}
