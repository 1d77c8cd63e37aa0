/**
 * Starts a successor from a text, at most once. The order is what makes a crash safe: store the successor's id, create
 * it, send the brief, and only then record success. `recover.ts` finishes from any point between.
 */
import { randomUUID } from 'node:crypto'
import { Refusal } from '../../shared/language.ts'
import type { Agent } from '../../shared/ports/agent.ts'
import type { Started, SuccessorKind } from '../../shared/ports/successors.ts'
import { oneLine } from '../../shared/text.ts'
import type { Bilingual } from '../../shared/wire.ts'
import { untilAborted } from '../abort.ts'
import { BRIEF_TEXT } from '../brief/brief-text.ts'
import { isRequest } from '../brief/facts.ts'
import type { Brief } from '../brief/write.ts'
import { successorKind } from '../config.ts'
import { unattendedHandoffs } from '../trigger/trigger.ts'
import { recount, SUCCESSOR_PREFIX } from '../trigger/usage.ts'
import type { Desk } from './desk.ts'
import { joined, SAY } from './outcome-text.ts'
import type { Pass } from './pass.ts'
import { commit, type Pending, release } from './recover.ts'

/** How long a message to the old session waits for word that the successor has its brief. */
const LAST_WAIT_MS = 3000

export interface Launched extends Started {
  successor: Agent | undefined
  outcome: Bilingual
}

export function kindFor({ office, session }: Desk): SuccessorKind {
  const config = office.config()
  const forSubagent = { ...config, handoff: { ...config.handoff, target: 'subagent' as const } }
  return successorKind(session.isSubagent ? forSubagent : config, office.host.successors.hostsSessions())
}

/** Throws if the successor could not be started or recorded. It runs before the summary call is paid for. */
export async function checkLaunch(desk: Desk): Promise<void> {
  desk.office.host.successors.check(kindFor(desk))
  await desk.update({}).catch((error: unknown) => {
    throw new Refusal(SAY.unwritable(error))
  })
}

/** The id of an earlier, unfinished attempt is used again, unless the person has since made that session their own. */
async function chooseId({ office, record: { spareId } }: Desk, kind: SuccessorKind): Promise<string> {
  const reusable = async (id: string): Promise<boolean> => {
    const spare = await office.host.findSession(id)
    return !spare || (kind.target === 'session' && !spare.isSubagent && recount(spare).inputs === 0)
  }
  return spareId && (await reusable(spareId).catch(() => false)) ? spareId : SUCCESSOR_PREFIX + randomUUID()
}

/** Until the brief is in the successor's log, it can still be lost. An abort is too late now, and only bounds the wait. */
async function briefIsLost({ desk, signal }: Pass, { link, firstTurnEnded }: Started): Promise<boolean> {
  const session = desk.office.host.liveSession(link.sessionId)
  if (!session) return false
  const opened = desk.office.usageOf(session).opened()
  const endedFirst = Promise.race([opened.then(() => false), firstTurnEnded.then(() => true)])
  const suspect = await untilAborted(endedFirst, signal)
    .catch(() => untilAborted(endedFirst, AbortSignal.timeout(LAST_WAIT_MS)))
    .catch(() => false)
  return suspect && recount(session).openingTurn === undefined
}

async function send(pass: Pass, brief: Brief): Promise<{ started: Started; pending: Pending }> {
  const { desk, agent, signal } = pass
  const { host, store, language } = desk.office
  const kind = kindFor(desk)
  const idKnown = host.successors.takesId(kind)
  const handoffs = brief.reason === 'manual' ? 0 : unattendedHandoffs(desk.record, desk.usage) + 1
  const arming = { ...desk.rearmed(), unattended: { handoffs, inputs: desk.usage.inputs } }
  const pendingFor = (link: Started['link']): Pending => {
    const handoff = { link, at: Date.now(), turn: desk.usage.turn, reason: brief.reason, brief: brief.text }
    return { handoff, idKnown, movesGoal: pass.goal !== undefined, arming }
  }
  const sourceId = desk.session.id
  const from = { link: agent.link(), brief: brief.text, facts: brief.facts, summary: brief.summary }
  const endow = (id: string): Promise<void> => store.update(id, { from, unattended: { handoffs, inputs: 0 } })
  const reserve = async (sessionId: string): Promise<void> => {
    const subagent = kind.target === 'subagent' ? ({ parentSessionId: sourceId, mode: 'continuable' } as const) : null
    await store.update(sourceId, { pending: pendingFor({ sessionId, subagent }) })
    if (idKnown) await endow(sessionId)
    signal.throwIfAborted()
  }

  const id = await chooseId(desk, kind)
  let successorId = id
  try {
    await reserve(id)
    const topic = brief.facts.said.findLast(isRequest)?.text ?? brief.facts.goal?.objective ?? sourceId
    const label = `${oneLine(desk.office.config().handoff.labelPrefix, 200)}: ${oneLine(topic, 60)}`
    const prepared = await host.successors.prepare(agent, kind, id, label)
    successorId = prepared.id
    if (successorId !== id) await reserve(successorId)
    const started = await prepared.start({ text: brief.text, summary: BRIEF_TEXT[language].notice(sourceId) }, signal)
    // Without this file the next handoff quotes the brief whole, which is no reason to fail this one.
    if (started.link.sessionId !== successorId) await endow(started.link.sessionId).catch(host.fault)
    // In doubt the brief counts as taken: to fail the pass now would be to send it twice.
    if (await briefIsLost(pass, started).catch(host.fault)) throw new Refusal(SAY.briefLost)
    return { started, pending: pendingFor(started.link) }
  } catch (error) {
    await release(desk, successorId)
    throw error
  }
}

/** Once the brief is sent nothing fails the pass: the goal must not be armed again here, nor another successor made. */
export async function launch(pass: Pass, brief: Brief): Promise<Launched> {
  const { desk, agent, goal } = pass
  const { host } = desk.office
  if (desk.pass) desk.pass.stage = 'starting'
  const busy = agent.runningJobs().length > 0 || agent.hasRunningChild()
  const twin = desk.record.to.findLast(({ turn }) => turn === desk.usage.turn)
  const { started, pending } = await send(pass, brief)
  pass.goal = undefined
  desk.handedOffSinceDraft = true

  const session = host.liveSession(started.link.sessionId)
  const successor = session && host.agentOf(session)
  let goalMoved = false
  try {
    goalMoved = goal?.leave(started.link.subagent ? undefined : successor) ?? false
    await Promise.all([successor?.flush(), agent.flush()])
  } catch (error) {
    host.fault(error)
  }
  const outcome = joined(
    SAY.done(started.link),
    brief.warning,
    goal && !goalMoved ? SAY.goalStayed : undefined,
    goalMoved && !goal?.wasArmed ? SAY.goalWaits : undefined,
    busy ? SAY.stillBusy : undefined,
    twin && SAY.twin(twin.link),
  )
  await commit(desk, pending, outcome)
  return { ...started, successor, outcome }
}
