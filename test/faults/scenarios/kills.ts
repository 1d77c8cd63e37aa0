import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import type { Session } from '../../rig/session.ts'
import { checkSessions, settle, successorCounts } from '../checks.ts'
import { ageLeftovers } from '../leaks.ts'
import { conclude, type Counts, forEach, type Plan, type Scenario, shuffled } from '../scenario.ts'
import { Trial } from '../trial.ts'

async function workHard(trial: Trial, session: Session, plan: Plan): Promise<void> {
  const stretches = shuffled(plan, [['overrun', 'reflect'], ['approve'], ['delegate'], ['doze']] as const)
  await session.command('/time budget 1s')
  await trial.work(session, ...stretches.flat())
  await trial.cross(session)
  await settle(trial)
}

/** How many events a stretch of hard work has, and how long its handoff takes here from the summary call on. */
async function measure(trial: Trial, session: Session, plan: Plan): Promise<{ events: number; handoffMs: number }> {
  await workHard(trial, session, plan)
  const summaryAt = trial.host.llm.requests.findLast(({ kind }) => kind === 'aux')?.time ?? NaN
  const { last } = await trial.host.ask('handoff', { sessionId: session.id })
  return { events: session.live().length, handoffMs: (last?.at ?? NaN) - summaryAt }
}

function afterEvents(session: Session, count: number): () => boolean {
  const from = session.live().length
  return () => session.live().length >= from + count
}

function afterSummaryCall({ host: { llm } }: Trial, ms: number): () => boolean {
  const from = llm.requests.length
  return () => llm.requests.slice(from).some(({ kind, time }) => kind === 'aux' && Date.now() >= time + ms)
}

/** Kills dsh when it is time to, or else when the work is over. */
async function crash({ host }: Trial, isTime: () => boolean, work: Promise<void>): Promise<void> {
  let isOver = false
  const working = work.finally(() => (isOver = true))
  await Promise.race([working, host.until(() => isOver || isTime(), 'the moment to kill')])
  await host.stop('SIGKILL')
  await working.catch(() => undefined)
}

const isHalfStarted = (record: string): boolean =>
  existsSync(record) && 'pending' in (JSON.parse(readFileSync(record, 'utf8')) as object)

async function survive(trial: Trial, plan: Plan, kills: number): Promise<Counts> {
  const { host } = trial
  await host.boot()
  const { events, handoffMs } = await measure(trial, await host.createSession(), plan)
  const counts = { kills, 'in a turn': 0, 'with a successor half started': 0, 'in a write': 0 }

  for (let round = 1; round <= kills; round++) {
    // A session hands off by itself only once, so each round has its own.
    const session = await host.createSession()
    // A handoff is a small share of the time and most of the risk, so every other kill is aimed at one.
    const share = plan.random()
    const isTime = round % 2 ? afterEvents(session, share * events) : afterSummaryCall(trial, share * handoffMs)
    await crash(trial, isTime, workHard(trial, session, plan))
    if (isHalfStarted(trial.recordOf(session))) counts['with a successor half started']++
    if (!trial.jobs.at(-1)?.done) counts['in a turn']++
    counts['in a write'] += ageLeftovers(trial)

    await host.boot()
    const successors = successorCounts(await checkSessions(trial)).get(session.id)
    // dsh keeps no session that was killed before it had written anything.
    if (!successors) continue
    const state = await trial.pacer(session)
    assert.ok(!successors.includes(0), `after kill ${round}, the crossing has no successor:\n${state}`)
    assert.match(state, /No errors\.$/)
  }
  assert.match(await trial.cross(await host.createSession()), /^Handed off/)
  return { ...counts, ...(await conclude(trial)) }
}

/** Every session takes a turn after every kill, and each handoff adds one, so the long run uses five homes. */
export const kills: Scenario = (plan) =>
  forEach(plan, plan.quick ? [2] : [6, 6, 6, 6, 6], (count, own) =>
    Trial.run({}, (trial) => survive(trial, own, count)),
  )
