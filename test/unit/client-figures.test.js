import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parsePercent, parseSeconds, parseTokens } from '../../client/settings/parse.ts'
import { BUCKETS, percentIn } from '../../client/tab/buckets.ts'
import { chartTopMs } from '../../client/tab/scale.ts'

const turn = (modelMs, rest) => ({ modelMs, toolMs: 0, introspectMs: 0, humanMs: 0, estimateMs: null, ...rest })
const EIGHT_HOURS = 8 * 3_600_000

test('the settings card reads numbers as people type them', () => {
  assert.deepEqual(['45', ' 45s ', '４５', '45 s', '.5'].map(parseSeconds), [45_000, 45_000, 45_000, 45_000, 500])
  assert.deepEqual(['20', '20%', '２０％', '7.5'].map(parsePercent), [0.2, 0.2, 0.2, 0.075])
  assert.deepEqual(['200000', '200,000', '200k', '0.2M', '２００Ｋ'].map(parseTokens), Array(5).fill(200_000))
})

test('the settings card refuses what it would have to guess at', () => {
  for (const parse of [parseSeconds, parsePercent, parseTokens]) {
    for (const text of ['', '0', '-1', '1,5', '1e3', '0x10', 'Infinity', '9'.repeat(30), '0.00001']) {
      assert.equal(parse(text), undefined, `${parse.name}(${text})`)
    }
  }
  assert.deepEqual(['999', '200.000'].map(parseTokens), [undefined, undefined])
})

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
