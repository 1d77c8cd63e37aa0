/** `kill -9` and reloads at the moments at which a run that is away depends on the bundle. */
import assert from 'node:assert/strict'
import { CHECKS, type Morning } from '../away/morning.ts'
import { MOMENTS } from '../away/night.ts'
import { configure, notifiedOf, play, type Strike } from '../away/play.ts'
import { conclude, type Counts, forEach, type Scenario } from '../scenario.ts'
import { Trial } from '../trial.ts'

/** Every check that fails, so that one does not hide another. */
function failuresOf(morning: Morning): string[] {
  return Object.entries(CHECKS).flatMap(([name, check]) => {
    try {
      check(morning)
      return []
    } catch (error) {
      const { moment, ending } = morning.night
      return `${name}, after a ${morning.kills ? 'kill' : 'reload'} at ${moment} (${ending}): ${String(error)}`
    }
  })
}

async function survive(trial: Trial, strikes: Strike[]): Promise<Counts> {
  configure(trial)
  await trial.host.boot()
  const mornings: Morning[] = []
  for (const strike of strikes) mornings.push(...(await play(trial, strike)))
  assert.deepEqual(mornings.flatMap(failuresOf), [])
  for (const { night } of mornings) assert.match(await trial.pacer(night.session), /No errors\.$/)
  const counts = await conclude(trial)
  for (const morning of mornings) CHECKS.notifications({ ...morning, notified: notifiedOf(trial, morning.night) })
  const kills = strikes.filter(({ fault }) => fault === 'kill').length
  return { runs: mornings.length, kills, reloads: strikes.length - kills, ...counts }
}

export const away: Scenario = (plan) => {
  const endings = ['finished', 'limit'] as const
  const held = (fault: Strike['fault']): Strike[] => [{ fault, moments: MOMENTS, endings }]
  // dsh takes its own time to notice an edit, so only a kill can be aimed at the instant in which a moment begins.
  const early = (['nudge', 'withdrawn', 'check', 'no-credit'] as const).map((moment): Strike => ({
    fault: 'kill',
    moments: [moment],
    endings: ['finished'],
    earlyMs: plan.random() * 50,
  }))
  return forEach(plan, plan.quick ? [held('kill')] : [early, held('kill'), held('reload')], (strikes) =>
    Trial.run({}, (trial) => survive(trial, strikes)),
  )
}
