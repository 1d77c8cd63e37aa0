// What a session does while the bundle starts. An edit of the patch reloads it at any moment, and a long log takes a while to read.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate as nextTick, setTimeout as sleep } from 'node:timers/promises'
import { Health } from '../../src/shared/health.ts'
import { Seam } from '../../src/shared/host/index.ts'
import { lengthenLog } from '../bench/logs.js'
import { costing, CROSS, heldReply, startHandoffs } from '../support/handoffs.js'
import { startServices, until } from '../support/services.js'
import { step, todos } from '../support/steps.js'

async function lengthen(dsh, id) {
  await dsh.restart({ resume: false })
  dsh.clock.advance(lengthenLog(dsh, id, 20_000) - Date.now())
  await dsh.session(id)
}

/** Reloads, and calls `act` once the new commands are there and long logs are still being read. */
async function whileCatchingUp(dsh, config, act) {
  await dsh.unload()
  const load = { isOver: false }
  const loading = dsh.load(config).finally(() => (load.isOver = true))
  const [agent] = dsh.ctx.agents.list()
  while (!dsh.ctx.commands.list(agent).some(({ name }) => name === 'time')) await nextTick()
  assert.equal(load.isOver, false)
  await Promise.all([act(), loading])
}

const HUGE = 1_000_000_000

for (const [name, queues, lastReply] of [
  ['a queued /handoff', true, 'Done.'],
  ['a crossing', false, costing(HUGE)],
])
  test(`${name} is carried out when its turn ends while the log is being read`, async (t) => {
    const summary = { thresholdTokens: HUGE }
    const { dsh, main, record } = await startHandoffs(t, summary, { contextWindow: null })
    await main.turn('Go', [step()])
    await lengthen(dsh, 'main')
    const held = heldReply()
    main.prompt('Port it', [held.reply])
    await held.asked
    if (queues) assert.equal((await main.command('/handoff')).kind, 'success')
    await whileCatchingUp(dsh, { summary }, () => held.answer(lastReply))
    await main.idle()
    assert.equal(record()?.to.length, 1)
  })

test('a successor keeps its tools, and so its cache, while another log is being read', async (t) => {
  const { dsh, main, successorOf } = await startHandoffs(t, {}, { contextWindow: null })
  await (await dsh.session('long')).turn('Go', [step()])
  await main.turn('Port it', [CROSS])
  const successor = await successorOf()
  await lengthen(dsh, 'long')
  await dsh.session(successor.id)
  await whileCatchingUp(dsh, {}, () => successor.turn('Go on'))
  assert.ok(
    successor
      .sent()
      .at(-1)
      .tools.some(({ name }) => name === 'handoff_recall'),
  )
})

test('a budget that is raised while the log is being read lets the goal go on', async (t) => {
  const config = { introspect: { pauseAtBudget: true }, summary: { enabled: false } }
  const dsh = await startServices(t, { config, with: ['goals'], contextWindow: null })
  const main = await dsh.session()
  await main.turn('Go', [step()])
  await lengthen(dsh, 'main')
  await main.command('/time budget 1m')
  dsh.llm.script('main', step(100, { ms: 120_000 }), 'Round one')
  dsh.ctx.goals.create(main.agent, { objective: 'Port it', maxGoalRounds: 2 })
  const goal = () => dsh.ctx.goals.get(main.agent)
  await until(() => goal().phase === 'blocked', 'the hold')
  await whileCatchingUp(dsh, config, () => main.command('/time budget 1h'))
  await until(() => goal().roundsStarted === 2, 'the next round', 3000)
})

/** Reloads with a dsh that is slow to give the log, and calls `act` while the bundle has nothing mounted. */
async function whileLogIsFetched(t, dsh, act) {
  await dsh.unload()
  const { sessionQuery } = dsh.ctx
  const observe = sessionQuery.observeSession.bind(sessionQuery)
  async function slowly(...request) {
    act()
    await sleep(200)
    return observe(...request)
  }
  t.mock.method(sessionQuery, 'observeSession', slowly, { times: 1 })
  await dsh.load({})
}

test('a run past its limit takes no step during a reload', async (t) => {
  const dsh = await startServices(t, { with: ['web', 'todo'] })
  await dsh.api('sessions', 'create', { sessionId: 'main', cwd: dsh.workspace })
  const main = await dsh.session()
  await main.command('/away 50k tokens')
  const held = heldReply()
  main.prompt('Port it', [todos('pending'), held.reply, step(), step()])
  await held.asked
  await whileLogIsFetched(t, dsh, () => held.answer(step(100_000)))
  await main.idle()
  assert.equal(main.sent().length, 2)
  assert.match((await main.command('/pacer')).text, /^Stopped/m)
})

test('the step after a call that ends during a reload has all our tools', async (t) => {
  const { dsh, main } = await startHandoffs(t, {}, { config: {} })
  const held = heldReply()
  main.prompt('Port it', [held.reply, 'Done.'])
  await held.asked
  await whileLogIsFetched(t, dsh, () => held.answer(step()))
  await main.idle()
  const [before, after] = main.sent()
  assert.deepEqual(after.tools, before.tools)
})

test('a start that fails lets the waiting agents go', async (t) => {
  const dsh = await startServices(t, { config: false })
  const main = await dsh.session()
  async function apply(ctx) {
    await new Seam(ctx, new Health({}, () => {})).follow([])
    main.prompt('Go')
    await sleep(50)
    assert.equal(main.sent().length, 0)
    throw new Error('It cannot start')
  }
  await assert.rejects(dsh.ctx.plugin({ name: 'probe', apply }).await(), /It cannot start/)
  await until(() => main.last('turn/end')?.data.reason.kind === 'completed', 'the turn')
})
