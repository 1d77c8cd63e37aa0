import assert from 'node:assert/strict'
import { test } from 'node:test'
import { BUCKETS, percentIn } from '../../client/tab/buckets.ts'
import { chartTopMs } from '../../client/tab/scale.ts'

const turn = (modelMs, rest) => ({ modelMs, toolMs: 0, introspectMs: 0, humanMs: 0, estimateMs: null, ...rest })
const EIGHT_HOURS = 8 * 3_600_000

test('the four percentages add up to 100', () => {
  const buckets = { modelMs: 4350, toolMs: 1950, introspectMs: 850, humanMs: 2850 }
  assert.equal(
    BUCKETS.reduce((sum, bucket) => sum + Number.parseInt(percentIn(buckets, bucket)), 0),
    100,
  )
  assert.deepEqual(
    BUCKETS.map((bucket) => percentIn(turn(0), bucket)),
    Array(4).fill('0%'),
  )
})

test("one very long wait, call or estimate does not set the chart's scale", () => {
  for (const outlier of ['humanMs', 'toolMs', 'estimateMs']) {
    for (const others of [1, 2, 199]) {
      const bars = [...Array(others).fill(turn(50_000)), turn(20_000, { [outlier]: EIGHT_HOURS })]
      assert.equal(chartTopMs(bars), 60_000, `${outlier} among ${others}`)
    }
  }
})

test('the chart has room for its usual turns, however short or long', () => {
  for (const ms of [0, 999, 60_000, EIGHT_HOURS, 30 * EIGHT_HOURS]) assert.ok(chartTopMs([turn(ms)]) > ms)
})
