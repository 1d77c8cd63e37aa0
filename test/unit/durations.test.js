import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { readDuration } from '../../src/shared/config/typed-values.ts'
import { formatDuration } from '../../src/shared/duration.ts'

const [S, M, H, D] = [1000, 60_000, 3_600_000, 86_400_000]

test('a duration is rounded down as dsh rounds a turn, and shown in at most two units', () => {
  const shown = {
    '0ms': [0, -5],
    '850ms': [850],
    '1s': [999.6, 1999],
    '6s': [6600],
    '59s': [59 * S, M - 1],
    '1m': [M, M + 999],
    '2m 8s': [128 * S],
    '59m 40s': [H - 20 * S],
    '59m 59s': [H - 400],
    '1h': [H, H + 59 * S],
    '1h 5m': [65 * M],
    '23h 59m': [D - M, D - 20 * S],
    '1d': [D],
    '2d 4h': [52 * H],
    '400d': [400 * D],
  }
  for (const [text, values] of Object.entries(shown)) for (const ms of values) assert.equal(formatDuration(ms), text)
})

test('a duration that is shown reads back within its rounding', async () => {
  const ms = fc.tuple(fc.double({ min: 0, max: 2, noNaN: true }), fc.constantFrom(S, M, H, D), fc.nat(2 * M))
  const holds = fc.property(
    ms.map(([count, unit, rest]) => Math.round(count * unit) + rest),
    (value) => {
      const text = formatDuration(value)
      const step = value >= D ? H : value >= H ? M : S
      const lostMs = value - readDuration(text)
      assert.ok(lostMs >= 0 && lostMs < step, text)
      assert.doesNotMatch(text, /\b(60[sm]|24h|1000ms| 0)\b/)
    },
  )
  await fc.assert(holds, { seed: 1, numRuns: 2000 })
})

test('durations are read as people type them', () => {
  const typed = [
    [
      30 * M,
      ['30m', '30 min', '30mins', '30 Minutes', ' 30M ', '30分钟', '30 分', '３０分钟', '0.5h', '.5 hr', '1800s'],
    ],
    [90 * M, ['1h30m', '1h 30m', '1.5h', '1 hour 30 minutes', '1小时30分钟', '1.5个小时']],
    [90 * S, ['90s', '90 sec', '90秒', '90秒钟', '1分30秒']],
    [30 * M, ['半小时', '半个小时']],
    [90 * M, ['1个半小时', '1 hour and 30 minutes', '1h, 30m', '1小时，30分钟']],
    [150 * M, ['2个半小时']],
    [45 * S, ['45,000ms', '45 000 ms', '45_000ms']],
    [850, ['850ms', '850毫秒']],
    [2 * D, ['2d', '2天']],
  ]
  for (const [ms, forms] of typed) for (const form of forms) assert.equal(readDuration(form), ms, form)
})

test('text that would have to be guessed at is not a duration', () => {
  const forms = [
    '',
    '30',
    '1h30',
    '1:30',
    '-5m',
    '1h-5m',
    '1,5h',
    '0,500s',
    '1 30m',
    '1h and',
    '1h,',
    '1半小时',
    '1.5个半小时',
    '1.2.3h',
    '30x',
    'm',
    'about 30m',
    '30m or so',
    '1e3s',
    '5 constructor',
    '1s'.repeat(100),
  ]
  for (const form of forms) assert.equal(readDuration(form), undefined, form)
})
