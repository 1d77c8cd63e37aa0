/**
 * One handoff, from top to bottom. The order is what makes a crash safe: store the successor's id, create it, send the
 * brief, and only then record success. `recover.ts` finishes from any point in between.
 */
import { untilAborted } from '../../shared/abort.ts'
import { Refusal } from '../../shared/language.ts'
import type { Agent } from '../../shared/ports/agent.ts'
import type { Started, Substitutes, SuccessorKind } from '../../shared/ports/successors.ts'
import type { Bilingual, Confirmed, SessionLink } from '../../shared/wire.ts'
import type { Pending, Predecessor } from '../state/record.ts'
import { offerText } from '../state/transition.ts'
import { because, joined } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import { handoffsAfterNext, whenStarting } from '../trigger/decide.ts'
import { type Attempt, Dropped } from './attempts.ts'
import { type ReadyBrief, writeBrief } from './briefing.ts'
import {
  decideNow,
  endsRun,
  type HandoffContext,
  rearmedNow,
  recordOf,
  refusalFor,
  situationOf,
  successorKindFor,
} from './context.ts'
import { goalStoppedForNotice } from './notices.ts'
import {
  briefIsLost,
  chooseSuccessorId,
  goalDigest,
  moveReminders,
  releaseSuccessor,
  successorTitle,
} from './successor.ts'
import { recordFirstRequest, startWatched, type Watched } from './watched-start.ts'

export interface HandedOff extends Started {
  /** Undefined for a successor that runs outside this dsh, or that has already ended. */
  successor: Agent | undefined
  outcome: Bilingual
  /** Resolves at once if the successor's first request is still open, and otherwise when its end has been recorded. */
  newsRecorded(): Promise<void>
}

interface Sent {
  started: Watched
  pending: Pending
  title: string
}

/**
 * `confirmed` is what the person confirmed when they asked for it, and an automatic handoff has none. The outcome is
 * recorded however it ends. It rejects with a Refusal if no successor got the brief.
 */
export async function handOff(
  context: HandoffContext,
  attempt: Attempt,
  confirmed: Confirmed | undefined,
  goal?: string,
): Promise<HandedOff> {
  const { host, machine } = context
  const { session } = attempt.agent
  let brief: ReadyBrief
  let substitutes: Substitutes
  let wasBusy: boolean
  let sent: Sent
  if (goalStoppedForNotice(context, session)) attempt.heldGoal?.countAsArmed()
  try {
    // What is bound to fail does so here, before the summary call is paid for.
    const kind = successorKindFor(context, session)
    substitutes = await untilAborted(host.successors.check(attempt.agent, kind), attempt.signal)
    await machine.checkWritable(session.id)
    await host.run.budgets.load(session)

    brief = await writeBrief(context, attempt, goal)
    // This is read now, since a successor that is a subagent would itself count as a running child.
    wasBusy = situationOf(context, attempt.agent, recordOf(context, session)).isBusy
    sent = await startSuccessor(context, attempt, { kind, brief, confirmed })
  } catch (error) {
    throw await recordSetback(context, attempt, error)
  }

  // The successor has its brief, so nothing below may fail the attempt: that would lead to a second successor.
  const { started, pending, title } = sent
  if (endsRun(context, session)) host.run.headless.handOver(session, started.link)
  const { successor, goalRemark, movedGoal } = await moveGoalAndFlush(context, attempt, started.link)
  const remindersRemark = await moveReminders(context, session, started.link)
  const sameTurn = recordOf(context, session).to.findLast(({ turn }) => turn === pending.handoff.turn)
  const { model, directory } = substitutes
  const outcome = joined(
    (t) => t.outcome.done(started.link),
    model && ((t) => t.outcome.otherModel(model)),
    directory && ((t) => t.outcome.otherDirectory(directory)),
    brief.warning,
    goalRemark,
    remindersRemark,
    wasBusy ? (t) => t.outcome.stillBusy : undefined,
    sameTurn && ((t) => t.outcome.sameTurn(sameTurn.link)),
  )
  await machine.apply(session.id, { kind: 'handed-off', pending, text: outcome, title, movedGoal })
  const recorded = recordFirstRequest(context, session, started, outcome).catch(context.host.fault)
  let news = Promise.resolve()
  void started.firstRequest.then(() => void (news = recorded))
  const firstTurnEnded = started.firstTurnEnded.then(() => recorded)
  return { ...started, firstTurnEnded, successor, outcome, newsRecorded: () => news }
}

/** Creates the successor and gives it the brief. If it throws, the successor has no brief and has been released. */
async function startSuccessor(
  context: HandoffContext,
  attempt: Attempt,
  { kind, brief, confirmed }: { kind: SuccessorKind; brief: ReadyBrief; confirmed: Confirmed | undefined },
): Promise<Sent> {
  const { host, machine } = context
  const { agent, signal } = attempt
  const { session } = agent
  const usage = context.usageOf(session)
  const { turn } = usage
  const idKnown = host.successors.takesId(kind)
  const budget = host.run.budgets.of(session)
  const record = recordOf(context, session)
  const handoffs = confirmed ? 0 : handoffsAfterNext(record, situationOf(context, agent, record))
  const from: Predecessor = {
    link: agent.link(),
    turn,
    at: Date.now(),
    directory: brief.facts.directory,
    briefId: usage.briefId,
    ...(confirmed && brief.edits),
    budget: budget && { limits: budget.limits, used: budget.used },
  }
  const tookOver = { kind: 'took-over', from, handoffs } as const
  const pendingFor = (link: SessionLink): Pending => ({
    handoff: { link, at: Date.now(), turn, reason: confirmed ? 'manual' : 'threshold' },
    idKnown,
    movesGoal: attempt.heldGoal !== undefined,
    arming: { ...rearmedNow(context, session), unattended: { handoffs, inputs: usage.inputs } },
    draftRevision: confirmed && brief.draftRevision,
  })
  const reserve = async (sessionId: string): Promise<void> => {
    const subagent = kind.target === 'subagent' ? ({ parentSessionId: session.id, mode: 'continuable' } as const) : null
    await machine.applyDurably(session.id, { kind: 'successor-reserved', pending: pendingFor({ sessionId, subagent }) })
    if (idKnown) await machine.applyDurably(sessionId, tookOver)
    signal.throwIfAborted()
  }

  const title = await successorTitle(context, session)
  let successorId = await chooseSuccessorId(context, session, kind)
  throwUnlessStillWanted(context, attempt, confirmed)
  try {
    await reserve(successorId)
    const prepared = await host.successors.prepare(agent, kind, { id: successorId, title, todos: brief.facts.todos })
    if (prepared.id !== successorId) await reserve((successorId = prepared.id))
    throwUnlessStillWanted(context, attempt, confirmed)

    const started = await startWatched(context, attempt, prepared, brief)
    // Without its record the successor's next handoff quotes this brief whole, which is no reason to fail this one.
    if (started.link.sessionId !== successorId) await machine.apply(started.link.sessionId, tookOver)
    // In doubt the brief counts as taken, because to fail now would be to send it twice.
    if (await briefIsLost(context, started, signal).catch(host.fault)) throw TEXT.refusal((t) => t.outcome.briefLost)
    return { started, pending: pendingFor(started.link), title }
  } catch (error) {
    await releaseSuccessor(context, session, successorId)
    throw error
  }
}

/** Throws a `Dropped` if the attempt was stopped, or if a setting or the session has changed so as to forbid it. */
function throwUnlessStillWanted(context: HandoffContext, attempt: Attempt, confirmed: Confirmed | undefined): void {
  const { agent, signal } = attempt
  signal.throwIfAborted()
  const decision = decideNow(context, agent, whenStarting, confirmed)
  if (decision.kind === 'refuse')
    throw new Dropped('unwanted', refusalFor(context, agent.session, decision.obstacle).text)
  if (decision.kind !== 'offered') return
  void context.machine.apply(agent.session.id, decision)
  throw new Dropped('unwanted', offerText(recordOf(context, agent.session), decision.cause))
}

/** Records why the attempt started no successor, and returns what to tell whoever asked for it. */
async function recordSetback(context: HandoffContext, { agent, signal }: Attempt, error: unknown): Promise<Refusal> {
  const { session } = agent
  const reason: unknown = signal.aborted ? signal.reason : error
  if (reason instanceof Dropped) {
    await context.machine.apply(session.id, { kind: 'dropped', cause: reason.dropCause, text: reason.text })
    return reason
  }
  const text = because(error, (t) => t.outcome.failed)
  const limit = context.config().maxConsecutiveFailures
  await context.machine.apply(session.id, { kind: 'failed', text, limit, arming: rearmedNow(context, session) })
  return new Refusal(text, 'failed')
}

/** Moves the held goal to the successor and puts both logs on disk. It never throws, and says what became of the goal. */
async function moveGoalAndFlush(
  { host }: HandoffContext,
  attempt: Attempt,
  link: SessionLink,
): Promise<{ successor: Agent | undefined; goalRemark: Bilingual | undefined; movedGoal: string | undefined }> {
  const { agent, heldGoal } = attempt
  attempt.heldGoal = undefined
  let successor: Agent | undefined
  let goalRemark: Bilingual | undefined
  let movedGoal: string | undefined
  try {
    const goal = agent.goal()
    if (goal && goal.phase !== 'complete') goalRemark = TEXT.both((t) => t.outcome.goalStayed)
    const session = host.liveSession(link.sessionId)
    successor = session && host.agentOf(session)
    const moved = heldGoal?.leave(link.subagent ? undefined : successor)
    if (moved) goalRemark = heldGoal?.wasArmed ? undefined : TEXT.both((t) => t.outcome.goalWaits)
    if (moved && goal) movedGoal = goalDigest(goal)
    await Promise.all([successor?.flush(), agent.flush()])
  } catch (error) {
    host.fault(error)
  }
  return { successor, goalRemark, movedGoal }
}

/** The headless profile exits, and a subagent is disposed of, once this agent is idle. So those wait for the successor. */
export async function outlastSuccessor(context: HandoffContext, attempt: Attempt, handedOff: HandedOff): Promise<void> {
  const { session } = attempt.agent
  if (context.host.successors.hostsSessions() && !session.isSubagent) return
  await context.host.run.idle.outlast(attempt.agent, handedOff, attempt.signal)
  // A subagent's end wakes this agent, which cuts the wait above short.
  await handedOff.newsRecorded()
  if (!handedOff.link.subagent) await handedOff.successor?.flush()
}
