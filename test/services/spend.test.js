// What `/time` and the tab say that the work was billed. unit/spend.test.js has the prices themselves.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { heldReply } from '../support/handoffs.js'
import { call, until } from '../support/services.js'
import { startMain, timeJson, timeText } from '../support/timing.js'

/** A token of input costs a millionth of a yuan, so a reply of `millions` costs that many yuan. */
const PRICES = { 'scripted-model': { input: '¥1', output: 0, cacheRead: '0.1元' } }
const billed = (millions, rest) => ({ text: 'Done', usage: { input: millions * 1e6, output: 0 }, ...rest })
const FREE = { usage: { input: 0, output: 0 } }
const figures = ({ tokens, cost, currency }) => [tokens, cost, currency]

const start = (t, features, prices = PRICES) =>
  startMain(t, {
    config: { introspect: { prices }, summary: { thresholdTokens: '1B' } },
    with: features,
    contextWindow: 1e9,
    hostConfig: features.includes('subagents') ? { 'tool-subagent': { maxDepth: 2 } } : {},
  })

test('the spend has the subagents at any depth, in every report and after a restart', async (t) => {
  const { dsh, main } = await start(t, ['subagents', 'sessionQuery', 'channel'])
  const delegate = (prompt) => call('subagent', { description: 'Look', prompt }, FREE)
  // Subagents run in the background, and each end wakes the parent for one more reply.
  const done = billed(0)
  dsh.llm.script('any', delegate('Look deeper'), billed(8), billed(3), done, done, done)
  await main.turn('Go', [delegate('Look around'), billed(0.5)])
  await until(() => main.events('turn/end').length === 2 && dsh.llm.requests.length >= 6, 'the last reply')
  for (const restart of [false, true]) {
    if (restart) await dsh.restart()
    for (const scope of ['', 'chain', 'today', 'week']) {
      assert.deepEqual(figures((await timeJson(main, scope)).spend), [11_500_000, 11.5, 'CNY'], scope)
      assert.match(
        await timeText(main, scope),
        /^Spend: 11,500,000 tokens, about ¥11\.50 \(an estimate at your prices\)$/m,
      )
    }
    assert.match(
      await timeText(main),
      /Look around \(11,000,000 tokens, ~¥11\.00\)[^]*\nTokens without subagents: 500,000 /,
    )
    assert.equal((await dsh.ask('explanation', { sessionId: main.id })).value.spend.cost, 11.5)
  }
})

test('the JSON has every field that the manual names, and no other', async (t) => {
  const { dsh, main } = await start(t, ['subagents', 'sessionQuery'])
  dsh.llm.script('any', billed(1), billed(0))
  const steps = [call('subagent', { description: 'Look', prompt: 'Look' }), call('work', { ms: 60_000 })]
  await main.turn('Go', [...steps, billed(1)])
  const namesIn = (value) =>
    Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([name, field]) => [
      ...(Array.isArray(value) ? [] : [name]),
      ...namesIn(field),
    ])
  const printed = new Set(namesIn([await timeJson(main), await timeJson(main, 'week')]))
  const manual = /### JSON([^]*)### The trace/.exec(
    readFileSync(new URL('../../docs/time.md', import.meta.url), 'utf8'),
  )[1]
  const named = new Set([...manual.matchAll(/`([a-z_]+)(?:\[\])?`/g)].map(([, name]) => name))
  assert.deepEqual([...printed.difference(named)], [])
  // This session ran no command, asked for no approval and lost no log.
  assert.deepEqual([...named.difference(printed)], ['label', 'failed', 'wait_ms', 'subagent_ms', 'reason'])
})

test('a chain is billed for each session and for its summary calls', async (t) => {
  const { dsh, main } = await start(t, ['web'])
  await main.turn('Port the lexer', [billed(2)])
  dsh.llm.script('aux', billed(0.25, { text: 'The lexer is ported, and the parser is next. '.repeat(10) }))
  dsh.llm.script('any', billed(4))
  const [id] = /session-[\w-]+/.exec((await main.command('/handoff')).text)
  const next = await dsh.session(id)
  await until(() => next.last('turn/end'), "the successor's turn")
  const costs = async (session) => {
    const { spend, chain_spend: chain } = await timeJson(session)
    return [spend.cost, chain.cost]
  }
  assert.deepEqual(
    [await costs(main), await costs(next)],
    [
      [2.25, 6.25],
      [4, 6.25],
    ],
  )
  assert.match(await timeText(next), /^Spend of the whole chain: 6,250,000 tokens, about ¥6\.25 /m)
  await dsh.restart({ resume: false })
  const { spend, sessions } = await timeJson(await dsh.session('asker'), 'week')
  assert.deepEqual([spend.cost, sessions.map((row) => row.spend.cost).toSorted((a, b) => a - b)], [6.25, [2.25, 4]])

  const root = join(dsh.home, 'sessions')
  rmSync(
    join(
      root,
      readdirSync(root, { recursive: true }).find((path) => path.endsWith('/main')),
    ),
    { recursive: true },
  )
  assert.equal((await timeJson(await dsh.session(id))).chain_spend, null, 'a part is not given as the whole')
})

test("the turns add up to the session, and the tab is told while only a subagent's spend can move", async (t) => {
  const { dsh, main } = await start(t, ['subagents', 'sessionQuery', 'channel'])
  const slow = (millions) => billed(millions, { delayMs: 1000 })
  const hasRunningChild = async () => (await dsh.ask('overview', { sessionId: main.id })).value.hasRunningChild
  const child = heldReply()
  dsh.llm.script('any', child.reply)
  await main.turn('First', [slow(1)])
  await main.turn('Go', [call('subagent', { description: 'Look', prompt: 'Look' }, FREE), slow(2)])
  assert.equal(await hasRunningChild(), true)
  dsh.llm.script('main', slow(8))
  child.answer(slow(4))
  await until(() => main.events('turn/end').length === 3, "the subagent's news")
  assert.equal(await hasRunningChild(), false)
  await dsh.restart()
  const costs = []
  for (const input of ['1', '2', '3', '']) costs.push((await timeJson(main, input)).spend.cost)
  assert.deepEqual(costs, [1, 6, 8, 15])
  assert.match(await timeText(main, '2'), /^Spend: 6,000,000 tokens, about ¥6\.00 /m)
})

test('a failed request and a compaction are billed, and a fork is not billed for its source', async (t) => {
  const { dsh, main } = await start(t, ['retry', 'compaction', 'sessionQuery'])
  await main.command('/time budget ¥100')
  const failed = billed(1, { error: { code: 'SERVER' }, isBilled: true })
  await main.turn('Port the lexer. '.repeat(500), [failed, billed(2)])
  await main.turn('Go on', [billed(0)])
  dsh.llm.script('compaction', billed(4, { text: 'The lexer is ported.' }))
  assert.equal((await main.command('/compact')).kind, 'success')
  const fork = await dsh.fork(main)
  await fork.turn('Go', [billed(8)])
  await dsh.restart()
  const cost = async (session, scope) => (await timeJson(session, scope)).spend.cost
  assert.deepEqual([await cost(main), await cost(fork), await cost(fork, 'week')], [7, 8, 15])
  assert.equal(await timeText(main, 'budget'), 'Budget: ¥7.00 of ¥100.00 used, ¥93.00 left')
})

test("a compaction before a fork's first turn is in the fork's tokens, once", async (t) => {
  const { dsh, main } = await start(t, ['compaction', 'sessionQuery'])
  await main.turn('Port the lexer. '.repeat(500), [billed(2)])
  await main.turn('Go on', [billed(0)])
  const fork = await dsh.fork(main)
  dsh.llm.script('compaction', billed(4, { text: 'The lexer is ported.' }))
  assert.equal((await fork.command('/compact')).kind, 'success')
  for (const scope of ['', 'week']) assert.equal((await timeJson(fork, scope)).tokens.input, 6_000_000, scope)
})

test('a request counts on its own day, also in a turn that runs past midnight', async (t) => {
  const { dsh, main } = await start(t, ['sessionQuery'])
  await main.turn('Go', [call('work', { ms: 86_400_000 }, { usage: billed(1).usage }), billed(2)])
  await dsh.restart()
  assert.deepEqual((await timeJson(main, 'week')).days.map(({ spend }) => spend.cost).slice(-3), [0, 1, 2])
  assert.equal((await timeJson(main, 'today')).spend.cost, 2)
})

test('a model with no price is called unpriced', async (t) => {
  const { main } = await start(t, [], {})
  await main.turn('Go', [billed(1)])
  assert.deepEqual(figures((await timeJson(main)).spend), [1_000_000, null, 'USD'])
  assert.match(await timeText(main), /^Spend: 1,000,000 tokens, unpriced \(no price for scripted-model\)$/m)
})

test('a cache miss costs what its tokens cost more than from the cache', async (t) => {
  const { main } = await start(t, [])
  const reply = (cached) => [{ text: 'Done', usage: { input: 1e6, cached, output: 0 } }]
  for (const cached of [999_000, 0, 0]) await main.turn('Go', reply(cached))
  assert.match(
    await timeText(main),
    /2 requests missed the prompt cache for 2,000,000 tokens\. That cost about ¥1\.80 more\./,
  )
  assert.match(await timeText(main, '2'), /That cost about ¥0\.90 more\./)
})
