import assert from 'node:assert/strict'
import { test } from 'node:test'
import { calcPrice, waitForUpdate } from '@pydantic/genai-prices'
import manifest from '../../package.json' with { type: 'json' }
import { readConfig } from '../../src/config.ts'
import { translate } from '../../src/shared/host/log/translate.ts'
import { Bill } from '../../src/shared/spend/bill.ts'
import { PRICE_LIST } from '../../src/shared/spend/price-list.ts'
import { priceTableOf } from '../../src/shared/spend/price-table.ts'
import { PriceBook } from '../../src/shared/spend/prices.ts'
import { addSpends, formatMoney, noSpend } from '../../src/shared/spend/spend.ts'

const M = 1_000_000
const OFF_PEAK = Date.parse('2026-10-14T12:00Z')
const PEAK = Date.parse('2026-10-14T02:00Z')

const tableOf = (prices) => priceTableOf(readConfig({ introspect: { prices } }).introspect.prices)
const pricesOf = (prices) => new PriceBook(tableOf(prices), assert.ifError).load()
const call = (tokens, { at = OFF_PEAK, provider = 'deepseek-official', model = 'deepseek-flash' } = {}) => ({
  at,
  provider,
  model,
  tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, ...tokens },
})
const near = (actual, expected, what) =>
  assert.ok(Math.abs(actual - expected) < 1e-9, `${what}: ${actual}, not ${expected}`)

test('deepseek-flash is priced by kind of token, hour and day of the week', async () => {
  const prices = await pricesOf()
  for (const [tokens, where, cost] of [
    [{ input: M }, {}, 0.15],
    [{ cacheRead: M }, {}, 0.003],
    [{ output: M }, { provider: 'deepseek-account' }, 0.6],
    [{ input: M, cacheRead: M, output: M }, { at: PEAK }, 1.506],
    [{ input: M }, { at: Date.parse('2026-10-14T03:59:59Z') }, 0.3],
    [{ input: M }, { at: Date.parse('2026-10-14T04:00Z') }, 0.15],
    [{ input: M }, { at: Date.parse('2026-10-17T02:00Z') }, 0.15],
  ])
    near(prices.costOf(call(tokens, where)), cost, JSON.stringify([tokens, where]))
})

test('every model of the list costs what the library says, and its prices change only on a half hour', async () => {
  const prices = await pricesOf()
  let compared = 0
  for (const { id: provider, models } of await waitForUpdate()) {
    for (const { id: model, prices: periods } of models) {
      for (const { constraint } of [periods].flat())
        for (const time of [constraint?.start_time, constraint?.end_time]) if (time) assert.match(time, /:[03]0:00Z$/)
      const cost = prices.costOf(
        call({ input: 9000, cacheRead: 290_000, cacheWrite: 1000, output: 500 }, { provider, model }),
      )
      if (cost === undefined) continue
      const usage = { input_tokens: 300_000, cache_read_tokens: 290_000, cache_write_tokens: 1000, output_tokens: 500 }
      const expected = calcPrice(usage, model, { providerId: provider, timestamp: new Date(OFF_PEAK) })
      if (expected.model_price.requests_kcount) continue
      near(cost, expected.total_price, `${provider}/${model}`)
      compared++
    }
  }
  assert.ok(compared > 500, `${compared} models`)
})

test('the date of the prices is that of the version that is installed', () => {
  assert.equal(manifest.dependencies['@pydantic/genai-prices'], PRICE_LIST.version)
})

test('an unknown model, or a known one behind an unknown provider, is unpriced and never free', async () => {
  const prices = await pricesOf()
  const unknown = prices.spendOf([
    call({ input: 5 }, { model: 'mine' }),
    call({ input: 7 }, { provider: 'my-openai', model: 'gpt-5' }),
  ])
  assert.deepEqual(unknown, {
    tokens: 12,
    cost: null,
    currency: 'USD',
    unpriced: { mine: 5, 'gpt-5': 7 },
    pricesOf: null,
  })
  assert.equal(addSpends(noSpend('USD'), unknown).cost, null)
  const mixed = addSpends(unknown, prices.spendOf([call({ input: M })]))
  assert.deepEqual(mixed, { ...unknown, tokens: M + 12, cost: 0.15, pricesOf: PRICE_LIST.date })
})

test('the config gives prices as people type them, and another currency leaves the dollar prices out', async () => {
  const dollars = await pricesOf({ Mine: { input: '$1', output: 2 }, 'proxy/mine': { input: '0.5 USD', output: '1' } })
  assert.equal(dollars.costOf(call({ cacheRead: M, output: M }, { model: 'mine' })), 3)
  assert.equal(dollars.costOf(call({ input: M }, { provider: 'proxy', model: 'mine' })), 0.5)
  assert.equal(dollars.costOf(call({ input: M })), 0.15)
  const yuan = await pricesOf({ mine: { input: 1, output: '４元', cacheRead: '￥0.02' } })
  const spend = yuan.spendOf([call({ cacheRead: M, output: M }, { model: 'mine' }), call({ input: 9 })])
  assert.deepEqual(spend, {
    tokens: 2 * M + 9,
    cost: 4.02,
    currency: 'CNY',
    unpriced: { 'deepseek-flash': 9 },
    pricesOf: null,
  })
  assert.throws(() => addSpends(spend, noSpend('USD')), /USD to CNY/)
})

test('prices that cannot be read are refused with their key', () => {
  for (const [prices, message] of [
    [{ a: { input: '$1', output: '¥2' } }, /introspect\.prices\.a\.output.*in USD/],
    [{ a: { input: 1 } }, /introspect\.prices\.a.*one for output/],
    [{ a: { input: '1,5', output: 1 } }, /introspect\.prices\.a\.input.*million tokens/],
    [{ a: { input: -1, output: 1 } }, /introspect\.prices\.a\.input/],
    [{ a: { input: 1, output: 1, cached: 1 } }, /introspect\.prices\.a\.cached/],
    [{ a: 3 }, /introspect\.prices\.a.*input, output/],
    [['a'], /introspect\.prices.*section of names/],
  ])
    assert.throws(() => tableOf(prices), message)
})

test('a bill has replies, failed attempts and compactions, each at its time and model, and nothing inherited', async () => {
  const usage = { inputTokens: M }
  const flash = { provider: 'deepseek-official', model: 'deepseek-flash' }
  const log = [
    ['request/context', OFF_PEAK, flash],
    ['assistant/message', OFF_PEAK, { usage, message: { source: flash } }],
    ['assistant/attempt', PEAK + 86_400_000, { stream: [{ chunk: { usage } }] }],
    ['compaction/summary', OFF_PEAK + 86_400_000, { usage, ...flash, model: 'deepseek-v4-pro' }],
    ['assistant/message', OFF_PEAK + 86_400_000, { usage, message: { source: flash } }],
  ]
  const [bill, prices] = [new Bill(), await pricesOf()]
  const costs = log.map(([type, time, data], seq) => {
    bill.apply(translate({ type, time, data, seq }, 2))
    return formatMoney(bill.spend(prices).cost, 'USD')
  })
  assert.deepEqual(costs, ['$0.00', '$0.00', '$0.30', '$0.96', '$1.11'])
  assert.equal(bill.spend(prices, OFF_PEAK + 86_400_000).tokens, 2 * M)
})

test('a small cost never reads as free', () => {
  assert.deepEqual(
    [0.000031, 0.05, 0.0512, 1234.5].map((cost) => formatMoney(cost, 'CNY')),
    ['¥0.000031', '¥0.05', '¥0.051', '¥1234.50'],
  )
})
