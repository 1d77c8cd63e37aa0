/**
 * One handoff, from top to bottom. The order is what makes a crash safe: store the successor's id, create it, send the
 * brief, and only then record success. `recover.ts` finishes from any point in between.
 */
import { untilAborted } from '../../shared/abort.ts'
import { Refusal } from '../../shared/language.ts'
import type { Agent } from '../../shared/ports/agent.ts'
import type { ModelFailure } from '../../shared/ports/model.ts'
import type { ExpectedBrief, Prepared, Started } from '../../shared/ports/successors.ts'
import { causeOf } from '../../shared/text.ts'
import type { Bilingual, Confirmed, SessionLink } from '../../shared/wire.ts'
import { writeSummary } from '../../shared/wire/notices.ts'
import { estimateTokens } from '../brief/render/tokens.ts'
import type { LoadedSource } from '../source.ts'
import { offerText } from '../state/machine.ts'
import type { PendingHandoff, Predecessor } from '../state/record.ts'
import type { Attempt } from '../state/transition.ts'
import { because, joined } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import { briefTokenLimit } from '../threshold.ts'
import { Dropped } from './attempts.ts'
import { type Brief, writeBrief } from './briefing.ts'
import { unattendedLimit, whenStarting } from './decide.ts'
import { goalStoppedForNotice } from './notices.ts'
import { briefIsLost, chooseId, goalDigest, moveReminders, release, successorTitle } from './successor.ts'

const MAX_SHORTER_BRIEFS = 3

export interface HandedOff extends Started {
  /** Undefined for a successor that runs outside this dsh, or that has already ended. */
  successor: Agent | undefined
  outcome: Bilingual
  /** Resolves at once if the successor's first request is still open, and otherwise when its end has been recorded. */
  newsRecorded(): Promise<void>
}

interface Sent extends Started {
  /** Resolves at the model's first reply, or when the first turn ends without one. It never rejects. */
  firstRequest: Promise<{ wasShortened: boolean; failure: ModelFailure | undefined }>
}

/**
 * `confirmed` is what the person confirmed when they asked for it, and an automatic handoff has none. The outcome is
 * recorded however it ends. It rejects with a Refusal if no successor got the brief.
 */
export async function handOff(
  source: LoadedSource,
  attempt: Attempt,
  confirmed: Confirmed | undefined,
  goal?: string,
): Promise<HandedOff> {
  const { host, agent, session } = source
  if (goalStoppedForNotice(source)) attempt.heldGoal?.countAsArmed()
  const { sent, pending, title, remarks } = await startSuccessor(source, attempt, confirmed, goal).catch(
    async (error: unknown) => Promise.reject(await recordSetback(source, attempt, error)),
  )

  // The successor has its brief, so nothing below may fail the attempt: that would lead to a second successor.
  const { link } = sent
  const { heldGoal } = attempt
  Object.assign(attempt, { successorId: link.sessionId, heldGoal: undefined })
  if (source.endsRun) host.run.headless.handOver(session, link)
  let successor: Agent | undefined
  let movedGoal: string | undefined
  let goalFate: 'goalStayed' | 'goalWaits' | undefined
  try {
    const dshGoal = agent.goal()
    if (dshGoal && dshGoal.phase !== 'complete') goalFate = 'goalStayed'
    successor = host.agentOf({ id: link.sessionId })
    if (heldGoal?.leave(link.subagent ? undefined : successor)) {
      goalFate = heldGoal.wasArmed ? undefined : 'goalWaits'
      movedGoal = dshGoal && goalDigest(dshGoal)
    }
    await Promise.all([successor?.flush(), agent.flush()])
  } catch (error) {
    host.fault(error)
  }
  const sameTurn = source.record.to.findLast(({ turn }) => turn === pending.handoff.turn)
  const outcome = joined(
    (t) => t.outcome.done(link),
    ...remarks,
    goalFate && ((t) => t.outcome[goalFate]),
    await moveReminders(source, link),
    sameTurn && ((t) => t.outcome.sameTurn(sameTurn.link)),
  )
  await source.apply({ kind: 'handed-off', pending, text: outcome, title, movedGoal })

  const recorded = recordFirstRequest(source, sent, outcome).catch(host.fault)
  let news = Promise.resolve()
  void sent.firstRequest.then(() => void (news = recorded))
  const firstTurnEnded = sent.firstTurnEnded.then(() => recorded)
  return { ...sent, firstTurnEnded, successor, outcome, newsRecorded: () => news }
}

/** Writes the brief, creates the successor and gives it the brief. If it throws, any successor has been released. */
async function startSuccessor(source: LoadedSource, attempt: Attempt, confirmed: Confirmed | undefined, goal?: string) {
  const { host, agent, session, usage, successorKind: kind } = source
  const { machine } = source.context
  // What is bound to fail does so here, before the summary call is paid for.
  const { model, directory } = await untilAborted(host.successors.check(agent, kind), attempt.signal)
  await machine.checkWritable(session.id)
  await host.run.budgets.load(session)

  const brief = await writeBrief(source, attempt, goal)
  const remarks: Parameters<typeof joined> = [
    model && ((t) => t.outcome.otherModel(model)),
    directory && ((t) => t.outcome.otherDirectory(directory)),
    brief.warning,
    // This is read now, since a successor that is a subagent would itself count as a running child.
    source.isBusy && ((t) => t.outcome.stillBusy),
  ]
  const { turn, briefId } = usage
  const idKnown = host.successors.takesId(kind)
  const budget = host.run.budgets.of(session)
  // A handoff that has no limit starts the count afresh.
  const isFresh = source.away?.hasProgress && unattendedLimit(source) === Infinity
  const handoffs = confirmed ? 0 : isFresh ? 1 : source.unattendedHandoffs + 1
  const from: Predecessor = {
    link: agent.link(),
    turn,
    at: Date.now(),
    directory: brief.facts.directory,
    briefId,
    ...brief.edits,
    budget: budget && { limits: budget.limits, used: budget.used },
  }
  const tookOver = { kind: 'took-over', from, handoffs } as const
  const pendingFor = (link: SessionLink): PendingHandoff => ({
    handoff: { link, at: Date.now(), turn, reason: confirmed ? 'manual' : 'threshold' },
    idKnown,
    movesGoal: attempt.heldGoal !== undefined,
    arming: { ...source.rearmed(), unattended: { handoffs, inputs: usage.inputs } },
    draftRevision: confirmed && brief.draftRevision,
  })
  async function reserve(sessionId: string): Promise<void> {
    const subagent = kind.target === 'subagent' ? ({ parentSessionId: session.id, mode: 'continuable' } as const) : null
    const pending = pendingFor({ sessionId, subagent })
    const stored = machine.applyDurably(session.id, { kind: 'successor-reserved', pending })
    attempt.successorId = sessionId
    await stored
    if (idKnown) await machine.applyDurably(sessionId, tookOver)
    attempt.signal.throwIfAborted()
  }

  const title = await successorTitle(source)
  let id = await chooseId(source, kind)
  throwUnlessStillWanted(source, attempt, confirmed)
  try {
    await reserve(id)
    const prepared = await host.successors.prepare(agent, kind, { id, title, todos: brief.facts.todos })
    if (prepared.id !== id) await reserve((id = prepared.id))
    throwUnlessStillWanted(source, attempt, confirmed)

    const sent = await send(source, prepared, brief, attempt.signal)
    // Without its record the successor's next handoff quotes this brief whole, which is no reason to fail this one.
    if (sent.link.sessionId !== id) await machine.apply(sent.link.sessionId, tookOver)
    // In doubt the brief counts as taken, because to fail now would be to send it twice.
    if (await briefIsLost(source, sent, attempt.signal).catch(host.fault))
      throw TEXT.refusal((t) => t.outcome.briefLost)
    return { sent, pending: pendingFor(sent.link), title, remarks }
  } catch (error) {
    await release(source, id)
    throw error
  }
}

/** Throws a `Dropped` if the attempt was stopped, or if a setting or the session has changed so as to forbid it. */
function throwUnlessStillWanted(source: LoadedSource, attempt: Attempt, confirmed: Confirmed | undefined): void {
  attempt.signal.throwIfAborted()
  const { obstacle, cause } = whenStarting(source.reread(), confirmed)
  if (obstacle) throw new Dropped('unwanted', source.refusal(obstacle).text)
  if (!cause) return
  void source.apply({ kind: 'offered', cause })
  throw new Dropped('unwanted', offerText(source.record, cause))
}

/** If the first request overflows, a shorter brief goes into the same session and turn, so there is only one successor. */
async function send(source: LoadedSource, prepared: Prepared, brief: Brief, signal: AbortSignal): Promise<Sent> {
  const { host, context, session } = source
  const shorter: string[] = []
  const shorten: ExpectedBrief['shorten'] = async ({ statedWindow }, replace) => {
    if (shorter.length === MAX_SHORTER_BRIEFS) return false
    const refused = estimateTokens(shorter.at(-1) ?? brief.text)
    const text = await brief.within(Math.min(refused / 2, briefTokenLimit(context.config(), statedWindow)))
    if (estimateTokens(text) >= refused) return false
    if (!replace({ text, summary: writeSummary('shorterBrief', {})[context.language] })) return false
    shorter.push(text)
    return true
  }
  const { text, attachments } = brief
  const watch = host.successors.watchFirstRequest({ sourceId: session.id, successorId: prepared.id, text, shorten })
  try {
    const summary = writeSummary('brief', { sessionId: session.id })[context.language]
    const started = await prepared.start({ text, summary, attachments }, signal)
    // A successor that runs in another program shows us no request.
    started.firstTurnEnded.then(watch.stop).catch(host.fault)
    return { ...started, firstRequest: watch.ended.then((failure) => ({ failure, wasShortened: shorter.length > 0 })) }
  } catch (error) {
    watch.stop()
    throw error
  }
}

/** Records why the attempt started no successor, and returns what to tell whoever asked for it. */
async function recordSetback(source: LoadedSource, { signal }: Attempt, error: unknown): Promise<Refusal> {
  const reason: unknown = signal.aborted ? signal.reason : error
  if (reason instanceof Dropped) return source.apply(reason.event).then(() => reason)
  const text = because(error, (t) => t.outcome.failed)
  await source.apply({ kind: 'failed', text, limit: source.config.maxConsecutiveFailures, arming: source.rearmed() })
  return new Refusal(text, 'failed')
}

/** Adds to the recorded `outcome` what became of the successor's first request, if that is news. */
async function recordFirstRequest(
  source: LoadedSource,
  { link, firstRequest }: Sent,
  outcome: Bilingual,
): Promise<void> {
  const { wasShortened, failure } = await firstRequest
  if (!wasShortened && !failure) return
  let text = joined(outcome, wasShortened && ((t) => t.outcome.shorterBrief))
  if (failure) {
    // A provider's error may quote the key that it refused.
    const cause = causeOf(await (await source.secrets({ extra: [failure.message] })).clean(failure.message))
    const setback = joined((t) => t.outcome.firstRequestFailed(link, cause))
    source.host.fault(setback[source.context.language])
    const isOverflow = failure.kind === 'overflow'
    text = joined(text, setback, (t) => (isOverflow ? t.outcome.needsLargerWindow : t.outcome.mendAndGoOn(link)))
  }
  await source.apply({ kind: 'first-request-ended', failed: failure !== undefined, text })
}
