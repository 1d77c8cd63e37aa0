import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { expectCensus } from '../leaks.ts'
import { busySession, conclude, type Scenario } from '../scenario.ts'
import { Trial } from '../trial.ts'

/** Reloads with the switches that the low bits of `round` give, and waits until exactly those parts are running. */
async function reload(trial: Trial, round: number): Promise<void> {
  const [introspect, approval, summary] = [1, 2, 4].map((bit) => (round & bit) === 0)
  trial.configure({
    introspect: { enabled: introspect },
    approval: { enabled: approval },
    summary: { enabled: summary },
  })
  const only = (switches: Record<string, boolean | undefined>) => Object.keys(switches).filter((name) => switches[name])
  const { tools } = await expectCensus(trial, {
    commands: only({ handoff: summary, pacer: true, time: introspect }),
    parts: only({ approval, bundle: true, introspect, summary }).map((area) => `pacer-${area}`),
  })
  assert.equal(tools.length, introspect ? 6 : 0)
}

export const reloads: Scenario = ({ quick, random }) =>
  Trial.run({}, async (trial) => {
    await trial.host.boot()
    const session = await busySession(trial)
    const { listeners, tools, commands, parts } = await trial.census()

    const rounds = quick ? 8 : 50
    let isReloading = true
    async function keepWorking(): Promise<void> {
      while (isReloading) await trial.work(session, 'overrun', 'reflect', 'approve', 'cross', 'delegate')
    }
    async function keepReloading(): Promise<void> {
      // Counting down ends with every switch on.
      for (let round = rounds - 1; round >= 0; round--) {
        const started = trial.jobs.length
        await trial.host.until(() => trial.jobs.length > started, 'the next turn')
        await sleep(random() * 200)
        await reload(trial, round)
      }
    }
    await Promise.all([keepWorking(), keepReloading().finally(() => (isReloading = false))])

    await expectCensus(trial, { listeners, tools, commands, parts })
    assert.match(await trial.cross(await trial.host.createSession()), /^Handed off/)
    assert.match(await trial.pacer(session), /No errors\.$/)
    return { reloads: rounds, ...(await conclude(trial)) }
  })
