// A budget covers the whole run: tokens and money, subagents, and every turn that the person did not start.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { heldReply, startHandoffs } from '../support/handoffs.js'
import { call, textOf, until } from '../support/services.js'
import { linesOf, startMain, think, timeText, work } from '../support/timing.js'

/** A million tokens of input cost a dollar. */
const prices = { 'scripted-model': { input: 1, output: 0 } }
const billed = (millions, reply = work(0)) => ({ ...reply, usage: { input: millions * 1e6, output: 0 } })
const DONE = billed(0, { text: 'Done' })
const delegate = billed(0, call('subagent', { description: 'Look', prompt: 'Look' }))
const REMINDER = { source: { kind: 'plugin:reminders' } }

function start(t, introspect = {}, features = []) {
  const config = { introspect: { prices, ...introspect }, summary: { enabled: false } }
  return startMain(t, { config, with: features, contextWindow: 1e9 })
}

const ofSubagents = (dsh) => dsh.llm.requests.filter(({ kind, sessionId }) => kind === 'agent' && sessionId !== 'main')

for (const [typed, total, eighty, over] of [
  ['5M tokens', '5M tokens', '4M tokens used and 1M tokens left', '6M tokens used, which is 1M tokens over'],
  ['$5', '$5.00', '$4.00 used and $1.00 left', '$6.00 used, which is $1.00 over'],
]) {
  test(`a budget of ${typed} has the marks of one in time, also across a restart and in a fork`, async (t) => {
    const { dsh, main } = await start(t)
    await main.turn('Before', [billed(9), DONE])
    assert.match(await timeText(main, `budget ${typed}`), /^Budget set: \S+( tokens)? from now/)
    await main.turn('Go', [billed(3), billed(1), DONE])
    await dsh.restart()
    const fork = await dsh.fork(main)
    await fork.turn('Go', [billed(2), billed(1), DONE])
    assert.deepEqual(
      linesOf(fork).map(({ en }) => en),
      [`Budget: ${total}`, `Budget: 80% of ${total} reached`, `Budget: 100% of ${total} reached`],
    )
    assert.ok(fork.notices()[1].startsWith(`Budget: ${eighty}`), fork.notices()[1])
    assert.ok(fork.notices()[2].startsWith(`Budget: ${over}`), fork.notices()[2])
    assert.match(fork.notices()[2], /start nothing new/)
  })
}

test('a bare 5M, another currency and an unpriced model are refused, and change nothing', async (t) => {
  const { dsh, main } = await start(t)
  const refusal = async (typed) => {
    const { kind, text } = await main.command(`/time budget ${typed}`)
    assert.equal(kind, 'error')
    return text
  }
  assert.match(await refusal('2h 5M'), /write 5m for the time, or 5M tokens/)
  assert.match(await refusal('¥20'), /in CNY cannot be kept, since the prices are in USD/)
  await dsh.load({})
  assert.match(await refusal('1h $20'), /scripted-model has no price/)
  assert.match(await timeText(main, 'budget'), /^No budget is set/)
})

test("the config's limits follow a chain, with what the summary call cost", async (t) => {
  const config = { introspect: { prices, budget: '$20 1h 30M tokens' }, summary: { thresholdTokens: '1B' } }
  const { dsh, main, successorOf } = await startHandoffs(t, {}, { config, contextWindow: 1e9 })
  dsh.llm.script('aux', billed(2, { text: 'The parser is ported. '.repeat(20) }))
  dsh.llm.script('any', billed(1, { text: 'Done' }))
  await main.turn('Go', [billed(3, work(60_000)), DONE])
  await main.command('/handoff')
  const successor = await successorOf()
  await dsh.restart()
  await dsh.session(successor.id)
  assert.equal(
    await timeText(successor, 'budget'),
    'Budget: 1m of 1h used, 59m left; 6M tokens of 30M tokens used, 24M tokens left; $6.00 of $20.00 used, $14.00 left',
  )
})

test('a handoff adds nothing to the time used, so a report has one figure for it', async (t) => {
  const { dsh, main, successorOf } = await startHandoffs(
    t,
    {},
    { config: { introspect: { budget: '1h' } }, with: ['sessionQuery'] },
  )
  dsh.llm.script('any', work(10_200), DONE)
  await main.turn('Go', [work(10_400), DONE])
  await main.command('/handoff')
  const successor = await successorOf()
  await successor.idle()
  await dsh.restart()
  const { cost } = JSON.parse((await main.command('/pacer report --json')).text)
  assert.deepEqual([cost.workedMs, cost.budget.used.ms], [20_600, 20_600])
})

test("a subagent that works on after its parent's turn uses the budget, and is told at the limit", async (t) => {
  const { dsh, main } = await start(t, {}, ['subagents', 'sessionQuery'])
  await main.command('/time budget 1m 10M tokens')
  const first = heldReply()
  dsh.llm.script('any', first.reply, billed(2, work(40_000)), billed(1, { text: 'Found' }))
  await main.turn('Go', [delegate, billed(0, work(10_000)), DONE])
  dsh.llm.script('main', DONE)
  first.answer(billed(1, work(20_000)))
  await until(() => main.events('turn/end').length === 2, "the subagent's news")
  const told = ofSubagents(dsh).map(({ messages }) => messages.map(textOf).filter((text) => text.startsWith('Budget')))
  assert.deepEqual(
    told.map((notices) => notices.length),
    [0, 0, 1],
  )
  assert.match(told[2][0], /^Budget: 1m 10s used, which is 10s over.*start nothing new/)
  assert.match(main.notices().at(-1), /10s over/)
  const used = 'Budget: 1m 10s of 1m used, 10s over; 4M tokens of 10M tokens used, 6M tokens left'
  assert.equal(await timeText(main, 'budget'), used)
  await dsh.restart()
  assert.equal(await timeText(main, 'budget'), used)
})

test("the pause before dsh's retry uses no budget", async (t) => {
  const { dsh, main } = await start(t, {}, ['retry'])
  await main.command('/time budget 1m')
  dsh.ctx.on('session/event', (_, { type }) => type === 'llm/retry' && queueMicrotask(() => dsh.clock.advance(50_000)))
  await main.turn('Go', [{ status: 503 }, think(2000)])
  assert.equal(main.events('llm/retry').length, 1)
  assert.equal(await timeText(main, 'budget'), 'Budget: 2s of 1m used, 58s left')
})

test("a subagent's pause uses no budget while its parent waits for it in a call", async (t) => {
  const { dsh, main } = await start(t, {}, ['retry', 'workflows', 'sessionQuery'])
  await main.command('/time budget 1m')
  dsh.ctx.on('session/event', (_, { type }) => type === 'llm/retry' && queueMicrotask(() => dsh.clock.advance(50_000)))
  dsh.llm.script('any', { status: 503 }, think(2000))
  const meta = { name: 'look', description: 'Look' }
  await main.turn('Go', [call('workflow', { meta, script: "return agent('Look')" }), think(1000)])
  assert.equal(ofSubagents(dsh).length, 2)
  assert.equal(await timeText(main, 'budget'), 'Budget: 3s of 1m used, 57s left')
  await dsh.restart()
  assert.equal(await timeText(main, 'budget'), 'Budget: 3s of 1m used, 57s left')
})

test(`the config's budget in money is refused at the first step if the model has no such price`, async (t) => {
  const { dsh, main } = await start(t, { budget: '$20', prices: {}, pauseAtBudget: true })
  await main.turn('Go', [billed(1), DONE])
  const why = '$20.00 cannot be kept, since scripted-model has no price in that currency, and counts as used up'
  assert.equal(main.notices().length, 1)
  assert.ok(main.notices()[0].startsWith(`Budget: The user's limit of ${why}. Wrap up`), main.notices()[0])
  assert.match(linesOf(main)[0].zh, /缺少相应价格：scripted-model$/)
  await dsh.restart()
  assert.equal((await main.turn('Reminder', [], REMINDER)).reason.kind, 'blocked')
  assert.ok((await timeText(main, 'budget')).startsWith(`Budget: ${why}\n`))
  await main.command('/time budget 5M tokens')
  await until(() => main.sent().length === 3, 'the kept reminder')
  await main.idle()
  assert.match(main.notices().at(-1), /request to wrap up no longer holds/)
})

test('a refused budget of three limits is read back from the log, however long the name of the model is', async (t) => {
  const { dsh } = await start(t, { budget: '7h 30m 123,456,789 tokens $20' })
  const other = await dsh.session('other', { agentOptions: { provider: 'scripted', model: 'long-'.repeat(30) } })
  await other.turn('Go', [billed(1), DONE])
  assert.equal(other.notices().length, 1)
  await dsh.restart()
  assert.match(await timeText(other, 'budget'), /1M tokens of 123,456,789 tokens used.*\$20\.00 cannot be kept/)
})

test('a model with no price that joins the run uses up its money, until it is given a price', async (t) => {
  const config = { introspect: { prices }, summary: { enabled: false } }
  const { dsh, main } = await startMain(t, { config, contextWindow: 1e9 })
  await main.command('/time budget $20')
  await main.turn('Go', [billed(1), DONE])
  const stop = dsh.ctx.on('agent/request', async (_, next) => ({ ...(await next()), model: 'other' }))
  await main.turn('Go', [billed(1), billed(1), DONE])
  stop()
  assert.deepEqual(
    linesOf(main).map(({ en }) => en),
    ['Budget: $20.00', 'Budget: $20.00 cannot be kept, with no such price for other'],
  )
  await dsh.load({ ...config, introspect: { prices: { ...prices, other: { input: 2, output: 0 } } } })
  assert.equal(await timeText(main, 'budget'), 'Budget: $5.00 of $20.00 used, $15.00 left')
})

for (const [how, release] of Object.entries({
  'a new budget': (main) => main.command('/time budget 1h'),
  'a lifted budget after a crash': (main, dsh) =>
    dsh.restart({ crash: true }).then(() => main.command('/time budget off')),
  'a new budget after a restart': (main, dsh) => dsh.restart().then(() => main.command('/time budget 1h')),
  "the person's next message": (main) => main.turn('Go on'),
})) {
  test(`a held run calls no model, and what arrives is kept until ${how}`, async (t) => {
    const { dsh, main } = await start(t, { budget: '2s', pauseAtBudget: true })
    await main.turn('Go', [think(5000)])
    for (const text of ['Reminder one', 'Reminder two']) await main.turn(text, [], REMINDER)
    assert.equal(main.sent().length, 1)
    await dsh.flush()
    await release(main, dsh)
    await until(() => main.sent().length === 2, 'the next request')
    await main.idle()
    const kept = main.sent()[1].messages.map(textOf)
    assert.deepEqual(
      kept.filter((text) => text.startsWith('Reminder')),
      ['Reminder one', 'Reminder two'],
    )
    assert.equal(main.sent().length, 2)
  })
}

test("a subagent's news waits in a held run, and the person's turn can still delegate", async (t) => {
  const { dsh, main } = await start(t, { budget: '2s', pauseAtBudget: true }, ['subagents'])
  await main.turn('Go', [think(5000)])
  const child = heldReply()
  dsh.llm.script('any', child.reply)
  await main.turn('Look into it', [delegate, () => child.asked.then(() => DONE)])
  child.answer('The cause is the cache.')
  await until(() => main.last('turn/end').data.reason.kind === 'blocked', 'the held turn')
  assert.equal(main.sent().length, 3)
  await main.command('/time budget off')
  await until(() => main.sent().length === 4, 'the kept news')
  assert.match(main.sent()[3].messages.map(textOf).join('\n'), /The cause is the cache/)
})

test('/away is refused under a budget in money that cannot be kept, and the report says why', async (t) => {
  const { main } = await start(t, { budget: '$20', prices: {} })
  await main.turn('Go', [billed(1), DONE])
  assert.partialDeepStrictEqual(await main.command('/away'), { kind: 'error' })
  assert.match((await main.command('/away 1h')).text, /scripted-model has no price/)
  assert.match((await main.command('/pacer report')).text, /Limit: \$20\.00 cannot be kept, since scripted-model/)
  assert.match((await main.command('/pacer')).text, /cannot be kept, since scripted-model has no price/)
  await main.command('/time budget off')
  assert.doesNotMatch((await main.command('/pacer')).text, /cannot be kept/)
})

test('a budget in tokens is worded in Chinese, and is read back from the log', async (t) => {
  const config = { locale: 'zh', introspect: { budget: '5M tokens' } }
  const { dsh, main } = await startMain(t, { config, contextWindow: 1e9 })
  await main.turn('Go', [billed(0.012345), DONE])
  await dsh.restart()
  const session = await dsh.session('main')
  const texts = [session.notices()[0], linesOf(session)[0].zh]
  for (const line of ['/time budget', '/pacer report', '/time budget 5M tokens'])
    texts.push((await session.command(line)).text)
  for (const text of texts) assert.ok(text.includes('500 万个 token') && !text.includes('tokens'), text)
})
