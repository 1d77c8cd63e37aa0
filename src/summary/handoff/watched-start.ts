/** What follows a successor's start: a shorter brief if its first request overflows, and word of it if that request fails. */
import type { ModelFailure } from '../../shared/ports/model.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { ExpectedBrief, Prepared, Started } from '../../shared/ports/successors.ts'
import { causeOf } from '../../shared/text.ts'
import type { Bilingual } from '../../shared/wire.ts'
import { writeSummary } from '../../shared/wire/notices.ts'
import { estimateTokens } from '../brief/render/tokens.ts'
import type { Brief } from '../brief/material.ts'
import { joined } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import { briefTokenLimit } from '../trigger/threshold.ts'
import type { Attempt } from './attempts.ts'
import type { HandoffContext } from './context.ts'

const MAX_SHORTER_BRIEFS = 3

interface FirstRequest {
  /** A shorter brief took the place of the one that was sent. */
  wasShortened: boolean
  failure: ModelFailure | undefined
}

export interface Watched extends Started {
  /** Resolves at the model's first reply, or when the first turn ends without one. It never rejects. */
  firstRequest: Promise<FirstRequest>
}

/** Gives the successor its brief. A shorter one goes into the same session and turn, so there is only ever one successor. */
export async function startWatched(
  context: HandoffContext,
  { agent, signal }: Attempt,
  prepared: Prepared,
  brief: Brief,
): Promise<Watched> {
  const { host, language } = context
  const sourceId = agent.session.id
  const shorter: string[] = []
  const shorten: ExpectedBrief['shorten'] = async ({ statedWindow }, replace) => {
    if (shorter.length === MAX_SHORTER_BRIEFS) return false
    const refused = estimateTokens(shorter.at(-1) ?? brief.text)
    const text = await brief.within(Math.min(refused / 2, briefTokenLimit(context.config(), statedWindow)))
    if (estimateTokens(text) >= refused) return false
    if (!replace({ text, summary: writeSummary('shorterBrief', {})[language] })) return false
    shorter.push(text)
    return true
  }
  const watch = host.successors.watchFirstRequest({ sourceId, successorId: prepared.id, text: brief.text, shorten })
  try {
    const summary = writeSummary('brief', { sessionId: sourceId })[language]
    const started = await prepared.start({ text: brief.text, summary, attachments: brief.attachments }, signal)
    // A successor that runs in another program shows us no request.
    started.firstTurnEnded.then(watch.stop).catch(host.fault)
    return { ...started, firstRequest: watch.ended.then((failure) => ({ failure, wasShortened: shorter.length > 0 })) }
  } catch (error) {
    watch.stop()
    throw error
  }
}

/** Call it once `outcome` is recorded. It adds what became of the first request, if that is news. */
export async function recordFirstRequest(
  { host, machine, secrets, language }: HandoffContext,
  source: Session,
  { link, firstRequest }: Watched,
  outcome: Bilingual,
): Promise<void> {
  const { wasShortened, failure } = await firstRequest
  if (!wasShortened && !failure) return
  // A provider's error may quote the key that it refused.
  const cause =
    failure && causeOf(await (await secrets.of(source, { extra: [failure.message] })).clean(failure.message))
  const setback = cause === undefined ? undefined : TEXT.both((t) => t.outcome.firstRequestFailed(link, cause))
  if (setback) host.fault(setback[language])
  const advice =
    failure &&
    (failure.kind === 'overflow'
      ? TEXT.both((t) => t.outcome.needsLargerWindow)
      : TEXT.both((t) => t.outcome.mendAndGoOn(link)))
  const text = joined(outcome, wasShortened ? (t) => t.outcome.shorterBrief : undefined, setback, advice)
  await machine.apply(source.id, { kind: 'first-request-ended', failed: !!failure, text })
}
