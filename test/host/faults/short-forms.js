// The short version of `npm run faults`. Each group of scenarios has a file, so that the groups can run side by side.
import { describe, test } from 'node:test'
import { makePlan } from '../../faults/scenario.ts'
import { SCENARIOS } from '../../faults/scenarios/index.ts'

export function testShortForms(group) {
  describe('every session opens, nothing is lost, the buckets sum and nothing leaks after', () => {
    for (const { fault, run } of SCENARIOS.filter((scenario) => scenario.group === group)) {
      test(fault, async (t) => t.diagnostic(JSON.stringify(await run(makePlan({ quick: true }, 1)))))
    }
  })
}
