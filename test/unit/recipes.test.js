// The patches of docs/recipes.md, read as dsh and the bundle read them.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { thresholdOf } from '../../src/summary/trigger/threshold.ts'
import { readPatch } from '../support/patches.js'

const page = readFileSync(new URL('../../docs/recipes.md', import.meta.url), 'utf8')

test('each recipe is accepted, with the figures that its text gives', () => {
  const [overnight, ci, phone, small] = [...page.matchAll(/```yaml\n([^`]+)```/g)].map(([, patch]) => readPatch(patch))
  const { introspect, summary } = overnight
  assert.deepEqual([introspect.budget, thresholdOf(summary, 1000), summary.maxUnattended], [8 * 3_600_000, 600, 10])
  assert.equal(ci.introspect.budget, 30 * 60_000)
  assert.deepEqual([phone.notify.command.length, phone.notify.afterMs], [3, 120_000])
  assert.deepEqual([small.summary.metric, small.summary.thresholdTokens], ['context', 40_000])
})
