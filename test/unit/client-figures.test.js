import assert from 'node:assert/strict'
import { test } from 'node:test'
import { BUCKETS, percentIn } from '../../client/tab/buckets.ts'
import { toolRows } from '../../client/tab/cost-rows.ts'
import { chartTopMs, stackOf, turnLabel } from '../../client/tab/scale.ts'
import { inChinese } from '../../src/shared/wire.ts'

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
    for (const others of [2, 9, 199]) {
      const bars = [...Array(others).fill(turn(50_000)), turn(20_000, { [outlier]: EIGHT_HOURS })]
      assert.equal(chartTopMs(bars), 60_000, `${outlier} among ${others}`)
    }
  }
})

test('the chart has room for its usual turns, however short or long', () => {
  for (const ms of [0, 999, 60_000, EIGHT_HOURS, 30 * EIGHT_HOURS]) assert.ok(chartTopMs([turn(ms)]) > ms)
})

test('of two turns, the longer sets the scale', () => {
  assert.equal(chartTopMs([turn(3000), turn(20_000, { toolMs: 600_000 })]), 720_000)
})

test('a bar that is too tall keeps its proportions, and the others are drawn to the scale', () => {
  const bars = [turn(3000), turn(20_000, { toolMs: 600_000 }), turn(8000)]
  const stacks = bars.map((bar) =>
    Object.values(stackOf(bar, chartTopMs(bars))).map((share) => Math.round(parseFloat(share))),
  )
  // The height, and where the model's time, the tools' and introspection end in it.
  assert.deepEqual(stacks, [
    [30, 100, 100, 100],
    [100, 3, 100, 100],
    [80, 100, 100, 100],
  ])
})

test('the labels under the chart are round, and few enough to fit', () => {
  const labels = (turns, turnsPerBar) =>
    Array.from({ length: Math.ceil(turns / turnsPerBar) }, (_, index) =>
      turnLabel(index * turnsPerBar + 1, turns, turnsPerBar),
    ).filter(Boolean)
  assert.deepEqual(labels(3, 1), [1, 2, 3])
  assert.deepEqual(labels(30, 1), [5, 10, 15, 20, 25, 30])
  assert.deepEqual(labels(250, 2), [50, 100, 150, 200, 250])
  assert.deepEqual(labels(599, 3), [100, 200, 300, 400, 500])
  assert.deepEqual(labels(20_000, 100), [5000, 10_000, 15_000, 20_000])
})

test('no tool is listed with no calls, and none of our own', () => {
  const tools = [
    { name: 'run_code', calls: 0, ms: 40 },
    { name: 'time_introspect_estimate', calls: 1, ms: 2 },
  ]
  const rows = toolRows(tools)
  assert.deepEqual(rows, [{ name: 'run_code', isCode: true, note: 'calls.one', ms: 40 }])
})

test('Chinese counts tokens in 万, and from a hundred million in 亿', () => {
  assert.equal(inChinese('8h, 5M tokens, 200M tokens, 150M tokens'), '8h, 500 万个 token, 2 亿个 token, 1.5 亿个 token')
})
