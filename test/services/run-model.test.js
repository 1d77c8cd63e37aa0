// The run model and the idle owner as a subsystem sees them, with every real subsystem off.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Health } from '../../src/shared/health.ts'
import { Seam } from '../../src/shared/host/index.ts'
import { Run } from '../../src/shared/run/index.ts'
import { NOTHING_USED } from '../../src/shared/run/limits.ts'
import { priceTableOf } from '../../src/shared/spend/price-table.ts'
import { handoffRecords } from '../../src/summary/state/links.ts'
import { call, startServices, until } from '../support/services.js'
import { todos } from '../support/steps.js'
import { think, work } from '../support/timing.js'

/** `join` gets the host and the run at each start. */
async function start(t, join, options) {
  const mounted = { health: new Health({}, () => {}) }
  const plugin = async (ctx) => {
    const seam = new Seam(ctx, mounted.health)
    await seam.follow(['run'])
    seam.mount('run', 'en', (host) => {
      const { links } = handoffRecords(host)
      const run = new Run(host, { links, priceTable: priceTableOf(), language: 'en', budgetLanguage: 'en' })
      join(host, run)
      return Object.assign(mounted, { host, run })
    })
    seam.release()
  }
  const dsh = await startServices(t, { plugin: { name: 'probe', apply: plugin }, ...options })
  t.after(() => assert.deepEqual(mounted.health.errors, []))
  return Object.assign(mounted, { dsh, main: await dsh.session() })
}

const nameOf = ({ kind, cause, on }) => [kind, cause ?? on ?? []].flat().join(' ')
const observing = (seen) => (host, run) => run.idle.join(host, { observe: (_, next) => seen.push(nameOf(next)) })

test('observers learn how each turn ends, and of a stop only once nothing goes on', async (t) => {
  const seen = []
  const { dsh, main, run, host } = await start(t, observing(seen), { with: ['todo', 'goals'] })
  await main.turn('Go')
  run.idle.decide(host.agents()[0], 'budget-set')
  await main.turn('Go', [todos('pending'), 'Shall I go on?'])
  await main.turn('Go', [{ status: 401 }])
  await main.turn('Go', [{ text: 'Cut', finish: 'length' }])
  assert.deepEqual(seen.splice(0), ['finished', 'stop todos', 'stop error', 'stop output-cap'])
  dsh.ctx.goals.create(main.agent, { objective: 'Pass', maxGoalRounds: 2 })
  await until(() => seen.length === 2, 'two rounds')
  assert.deepEqual(seen, ['wait goal', 'stop goal'])
})

test('work that holds the agent is followed by a new decision, whose wake comes before the agent is free', async (t) => {
  let check = 'due'
  const seen = []
  const { main } = await start(t, (host, run) => {
    observing(seen)(host, run)
    const runCheck = async () => void (check = await new Promise((resolve) => setTimeout(resolve, 20, 'failed')))
    run.idle.join(host, {
      facts: () => ({ handoff: check === 'due' ? 'due' : undefined, isStranded: check === 'failed' }),
      act(agent, { kind }) {
        if (kind === 'hand-off') void run.idle.hold(agent, runCheck)
        else check = agent.wake({ summary: 'Check', text: 'The check failed.' })
      },
    })
  })
  main.prompt('Go')
  await main.agent.whenIdle()
  assert.deepEqual(seen, ['hand-off', 'go-on', 'finished'])
  assert.deepEqual(main.notices(), ['The check failed.'])
})

test("a headless run that must finish stays up for its goal's rounds", async (t) => {
  const setup = (ctx) => void ctx.provide('headlessStartup', { json: false })
  const join = (host, run) => run.idle.join(host, { facts: () => ({ mustFinish: true }) })
  const { dsh, main, host, run } = await start(t, join, { with: ['goals'], setup })
  const setGoal = () => dsh.ctx.goals.create(main.agent, { objective: 'Pass', maxGoalRounds: 2 }) && 'Set.'
  main.prompt('Go', [setGoal])
  await main.agent.whenIdle()
  assert.equal(main.sent().length, 3)
  const exit = t.mock.method(host.headless, 'setExitCode', () => {})
  run.headless.end()
  assert.deepEqual(exit.mock.calls[0].arguments, [1])
})

test('limits that a subsystem sets end a turn at 10% over, outlast a restart, and skip a fork', async (t) => {
  const seen = []
  const bench = await start(t, (host, run) => {
    observing(seen)(host, run)
    run.budgets.addRules(host, () => ({ holds: true, endsTurnsAt: 1.1 }))
  })
  const { dsh, main } = bench
  const usedMs = (id) => bench.run.budgets.of(bench.host.liveSession(id))?.used.ms
  await main.turn('Before', [think(9000)])
  dsh.clock.advance(1)
  await bench.run.budgets.set(bench.host.liveSession('main'), { limits: { ms: 100_000 }, used: NOTHING_USED })
  const { reason, unused } = await main.turn('Go', [work(100_000), work(9999), work(1), work(5000)])
  assert.deepEqual([reason.kind, unused.length, seen.at(-1)], ['blocked', 1, 'hold'])
  await dsh.restart()
  assert.equal(usedMs('main'), 110_000)
  assert.equal(usedMs((await dsh.fork(main)).id), undefined)
  assert.equal((await main.turn('One more thing', [work(1000), work(1000)])).reason.kind, 'completed')
})

test('a run is read from any of its sessions, live or stored', async (t) => {
  const bench = await start(t, () => {}, { with: ['subagents', 'sessionQuery', 'todo'] })
  const { dsh, main } = bench
  const usage = { input: 1000, output: 0 }
  dsh.llm.script('any', { text: 'Found', usage })
  const startedAt = Date.now()
  await main.turn('Go', [call('subagent', { description: 'Look', prompt: 'Look' }), 'Waiting', 'Heard'])
  await dsh.ctx.subagents.waitForChildren(main.agent)
  await main.idle()
  await main.turn('Go', [todos('pending'), think(4000)])
  const live = await bench.run.read('main')
  const [, child] = live.chain.sessions.map(({ session }) => session.id)
  assert.deepEqual([live.currentId, live.startedAt, live.workedMs, live.unreadLogs], ['main', startedAt, 4000, 0])
  assert.ok(child && live.spend.tokens > 1000)
  await dsh.restart()
  const stored = await bench.run.read(child)
  assert.deepEqual({ ...stored, chain: live.chain, logs: live.logs }, live)
})
