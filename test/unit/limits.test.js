import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { readConfig } from '../../src/config.ts'
import { readEdit } from '../../src/settings/index.ts'
import { BudgetLog } from '../../src/shared/run/budget/budget-log.ts'
import { firstNotice, markNotice, readNotice } from '../../src/shared/run/budget/notices.ts'
import { readLimits, TIME_LIMIT_MS } from '../../src/shared/run/limits.ts'
import { coveredMs, Meter } from '../../src/shared/run/meter.ts'
import { approval, log, replied, turn } from '../support/ledgers.js'

const HOUR = 3_600_000
const ALL = { ms: 8 * HOUR, tokens: 200e6, cost: 10, currency: 'USD' }

function meterOf(events, sleptMs = () => 0) {
  const meter = new Meter('main', { sleeps: { overlapMs: sleptMs }, shutdownAt: () => undefined })
  for (const event of events) meter.apply(event)
  return meter
}

test('limits are read as people type them, in any order', () => {
  for (const [typed, limits] of [
    ['8h 200M tokens $10', ALL],
    ['10 USD, 200 million tokens and 8 hours', ALL],
    ['2亿token、10美元、8小时', ALL],
    ['8小时5美元', { ms: 8 * HOUR, cost: 5, currency: 'USD' }],
    ['7小时60分钟2亿token10美元', ALL],
    ['8h200M tokens$10', ALL],
    ['2e8 tokens US$10 7H60M', ALL],
    ['1H30M 5US$', { ms: 1.5 * HOUR, cost: 5, currency: 'USD' }],
    ['1h 30m 5m tokens', { ms: 1.5 * HOUR, tokens: 5e6 }],
    ['1,500,000 tokens', { tokens: 1.5e6 }],
    ['５Ｍ　Tokens', { tokens: 5e6 }],
    ['¥0.5', { cost: 0.5, currency: 'CNY' }],
    ['5 Min', { ms: 300_000 }],
  ])
    assert.deepEqual(readLimits(typed), limits, typed)
  const refused = [
    '',
    '5M',
    '2h 5M',
    '5M $3',
    '2小时5M',
    '1M500k tokens',
    '5M3USD',
    '20',
    '5k',
    '$0',
    '0 tokens',
    '1.5 tokens',
    '$1 $2',
    '-$5',
    '1,5h',
    '31d',
  ]
  for (const typed of [...refused, '1 '.repeat(500_000)]) assert.equal(readLimits(typed), undefined, typed.slice(0, 20))
})

test('the patch and the card take the same words, and refuse a bare 5M with both spellings', () => {
  const both = /5m for minutes, or 5M tokens/
  assert.equal(readConfig({ introspect: { budget: '2h $20' } }).introspect.budget, '2h $20')
  assert.equal(readEdit({ key: 'introspect.budget', text: '5M tokens' }).value, '5M tokens')
  assert.throws(() => readConfig({ introspect: { budget: '5M' } }), both)
  assert.throws(() => readEdit({ key: 'introspect.budget', text: '5M' }), both)
})

test("the patch refuses a budget in another currency than the prices'", () => {
  const prices = { mine: { input: '¥1', output: '¥2' } }
  assert.throws(() => readConfig({ introspect: { budget: '2h ¥20' } }), /budget is "2h ¥20"; expected money in USD/)
  assert.throws(() => readConfig({ introspect: { budget: '$20', prices } }), /expected money in CNY/)
  assert.equal(readConfig({ introspect: { budget: '20元', prices } }).introspect.budget, '20元')
})

test('a first notice reads back as its budget, and any other as its mark, in either language', async () => {
  const amounts = (min) => ({
    ms: fc.integer({ min, max: TIME_LIMIT_MS.max / 1000 }).map((seconds) => seconds * 1000),
    tokens: fc.integer({ min, max: 2e9 }),
    cost: fc.integer({ min, max: 1e6 }).map((cents) => cents / 100),
  })
  const someLimits = fc.record(amounts(1), { requiredKeys: [] }).filter((limits) => Object.keys(limits).length > 0)
  const readsBack = fc.property(
    someLimits,
    fc.record(amounts(0)),
    fc.constantFrom('en', 'zh'),
    (set, all, language) => {
      const limits = { ...set, ...(set.cost && { currency: 'CHF' }) }
      const used = Object.fromEntries(
        Object.entries(all).map(([measure, amount]) => [measure, set[measure] ? amount : 0]),
      )
      const { summary } = firstNotice({ limits, used }, true, language)
      const { first, mark } = readNotice(summary)
      assert.ok(summary.length <= 120)
      assert.deepEqual(first, { limits, used })
      assert.deepEqual(readNotice(markNotice({ limits, used }, 'mark', language).summary), { mark })
    },
  )
  await fc.assert(readsBack, { seed: 1, numRuns: 300 })
})

test('only a /time command that succeeded sets the budget, and the 5M of an old log is still minutes', () => {
  const command = (args, { name = 'time', failed = false } = {}) => [
    { kind: 'command', id: 'command', name, args },
    { kind: 'command-done', id: 'command', failed },
  ]
  const after = (...items) => {
    const budgetLog = new BudgetLog(meterOf([]))
    for (const event of log(command(' budget 1m'), items)) budgetLog.apply(event)
    return budgetLog.budget?.limits.ms
  }
  assert.equal(after(command(' budget 5M')), 300_000)
  assert.equal(after(command(' budget OFF')), undefined)
  assert.equal(after(command(' budget 2m', { failed: true })), 60_000)
  assert.equal(after(command(' budget 2m', { name: 'other' })), 60_000)
  assert.equal(after(command(' budget 2m')[0]), 60_000)
  assert.equal(after(command(' budget'), command(' 3')), 60_000)
})

test('an agent does not work between turns, while it waits for the person, or in a pause before a retry', () => {
  const failed = { ...replied(), source: 'failed-attempt' }
  const ownPause = [failed, { kind: 'retry-start' }, 9000, { kind: 'retry-end' }, 20, replied()]
  const otherPause = [failed, 300_000, replied({}, [{ block: 'answer', agoMs: 3 }])]
  assert.equal(meterOf(log(turn(700, approval(60_000)), HOUR, turn(100, ownPause, otherPause))).workedMs(), 823)

  const usedSoon = (...items) => {
    const events = log(turn(100), { kind: 'turn-start' }, items)
    return meterOf(events).workedMs(events.at(-1).time + 5000)
  }
  assert.deepEqual([usedSoon(), usedSoon(approval(0)[0]), usedSoon(failed)], [5100, 100, 100])
})

test('agents that work at the same time count once', () => {
  const meters = [log(turn(100), 1000, turn(10)), log(50, turn(100)), log(60, turn(20), 500, turn(7))].map((events) =>
    meterOf(events),
  )
  assert.equal(
    coveredMs(meters, [0, Infinity], () => true),
    167,
  )
})
