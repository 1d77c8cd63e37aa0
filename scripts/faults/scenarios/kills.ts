import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Session } from '../../rig/session.ts'
import { checkSessions, readLogs, settle, successorCounts } from '../checks.ts'
import { nextStep } from '../jobs.ts'
import { ageLeftovers } from '../leaks.ts'
import { conclude, type Plan, type Scenario, shuffled } from '../scenario.ts'
import { Trial } from '../trial.ts'

async function workHard(trial: Trial, session: Session, plan: Plan): Promise<void> {
  const stretches = shuffled(plan, [['overrun', 'reflect'], ['approve'], ['delegate'], ['doze']] as const)
  await session.command('/time budget 1s')
  await trial.work(session, ...stretches.flat())
  await trial.cross(session)
  await settle(trial)
}

/** How long a stretch of hard work takes on this machine, and its handoff from the summary call on. */
async function measure(trial: Trial, session: Session, plan: Plan): Promise<{ workMs: number; handoffMs: number }> {
  const start = Date.now()
  await workHard(trial, session, plan)
  const summaryAt = trial.host.llm.requests.findLast(({ kind }) => kind === 'aux')?.time ?? NaN
  const { last } = await trial.host.ask('handoff', { sessionId: session.id })
  return { workMs: Date.now() - start, handoffMs: (last?.at ?? NaN) - summaryAt }
}

/** Kills dsh `afterMs` from now or, with `inHandoff`, from the next summary call. */
async function crash(trial: Trial, working: Promise<void>, inHandoff: boolean, afterMs: number): Promise<void> {
  const { host } = trial
  let killed = false
  const summarizing = Promise.withResolvers<void>()
  host.llm.fallback = (request) => {
    if (request.kind === 'aux') summarizing.resolve()
    return nextStep(request)
  }
  async function kill(): Promise<void> {
    if (inHandoff) await summarizing.promise
    await sleep(afterMs)
    killed = true
    await host.stop('SIGKILL')
  }
  await Promise.all([kill(), working.catch((error: unknown) => assert.ok(killed, error as Error))])
}

export const kills: Scenario = (plan) =>
  Trial.run({}, async (trial) => {
    const { host } = trial
    const session = await (await host.boot()).createSession()
    const { workMs, handoffMs } = await measure(trial, session, plan)
    const counts = { kills: plan.quick ? 4 : 30, 'in a turn': 0, 'in a handoff': 0, 'in a write': 0 }

    for (let round = 0; round < counts.kills; round++) {
      // A handoff is a small share of the time and most of the risk, so every other kill is aimed at one.
      const inHandoff = round % 2 === 1
      const afterMs = plan.random() * (inHandoff ? handoffMs : workMs)
      await crash(trial, workHard(trial, session, plan), inHandoff, afterMs)
      if (trial.jobs.at(-1)?.done) counts['in a handoff'] += Number(inHandoff)
      else counts['in a turn']++

      counts['in a write'] += ageLeftovers(trial)

      await host.boot()
      await checkSessions(trial)
      const last = successorCounts(await readLogs(trial))
        .get(session.id)
        ?.at(-1)
      assert.equal(
        last,
        1,
        `after kill ${round + 1}, the last crossing has no successor:\n${await trial.pacer(session)}`,
      )
      assert.match(await trial.pacer(session), /No errors\.$/)
    }
    assert.match(await trial.cross(session), /^Handed off/)
    return { ...counts, ...(await conclude(trial)) }
  })
