import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import os from 'node:os'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { call, hostPackage, until } from '../support/services.js'
import { estimate, startMain, think, timeJson, timeText, work } from '../support/timing.js'

const HOUR = 3_600_000

const filePath = (dsh) => join(dsh.profileDir, 'pacer', 'unlogged-time', 'main.json')

/** Returns a way to put the machine to sleep: its uptime and its date move on, and no timer runs meanwhile. */
function sleeper(t) {
  const { uptime } = os
  let sleptMs = 0
  os.uptime = () => uptime() + sleptMs / 1000
  syncBuiltinESMExports()
  t.after(() => {
    os.uptime = uptime
    syncBuiltinESMExports()
  })
  return (dsh, ms) => {
    sleptMs += ms
    dsh.clock.advance(ms)
  }
}

async function startHangingCall(main) {
  const after = main.last()?.seq
  main.prompt('Go', [work(2000), call('work', { hang: true })])
  await main.waitFor('tool/call', { after, where: ({ data }) => data.arguments.includes('hang') })
}

test('8 h of sleep is named inside human and uses no budget, after a restart and in a fork too', async (t) => {
  const sleep = sleeper(t)
  const { dsh, main } = await startMain(t)
  await main.command('/time budget 1h')
  dsh.ctx.on('tools/execute', (execution, next) => {
    if (execution.arguments.sleep) sleep(dsh, 8 * HOUR)
    return next()
  })
  await main.turn('Go', [work(1_200_000), work(0, { sleep: true }), think(1000)])
  const expected = { buckets: { model_ms: 1000, tool_ms: 1_200_000, human_ms: 8 * HOUR }, asleep_ms: 8 * HOUR }
  assert.partialDeepStrictEqual(await timeJson(main), expected)
  assert.match(await timeText(main), /8h {2}Waiting for you\n +8h {4}machine asleep\n[^]*\nBudget: 20m 1s of 1h used/)
  await dsh.restart()
  assert.partialDeepStrictEqual(await timeJson(main), expected)
  assert.partialDeepStrictEqual(await timeJson(await dsh.fork(main)), expected)
})

test('a sleep in mid-call is known as soon as somebody asks', async (t) => {
  const sleep = sleeper(t)
  const { dsh, main } = await startMain(t)
  await startHangingCall(main)
  sleep(dsh, 8 * HOUR)
  assert.match(await timeText(main), /^Turn 1 \(running\): 8h, of which 2s active\n/)
})

test("a virtual machine's sleep shows as a jump of the date alone", async (t) => {
  const { dsh, main } = await startMain(t)
  await startHangingCall(main)
  dsh.clock.advance(8 * HOUR)
  await until(() => existsSync(filePath(dsh)), 'the timer to see the jump')
  assert.ok((await timeJson(main)).running_turn.asleep_ms > 7.9 * HOUR)
})

test('a clean shutdown in mid-call keeps the time up to the shutdown', async (t) => {
  const { dsh, main } = await startMain(t)
  await main.command('/time budget 10s')
  await startHangingCall(main)
  dsh.clock.advance(15_000)
  assert.match(await timeText(main, 'budget'), /7s over$/)
  await dsh.restart()
  dsh.clock.advance(HOUR)
  assert.match(await timeText(main, 'budget'), /7s over$/)
  assert.partialDeepStrictEqual(await timeJson(main), {
    total_ms: 17_000,
    buckets: { tool_ms: 17_000 },
    incomplete_turns: 0,
  })
})

test('a crash in a long call gives back to the budget only the time since the last note', async (t) => {
  const { dsh, main } = await startMain(t)
  await main.command('/time budget 1h')
  t.mock.timers.enable({ apis: ['setInterval'] })
  await startHangingCall(main)
  for (let seconds = 0; seconds < 68; seconds += 2) {
    dsh.clock.advance(2000)
    t.mock.timers.tick(2000)
  }
  t.mock.timers.reset()
  const notedMs = () => JSON.parse(readFileSync(filePath(dsh), 'utf8')).shutdowns.map(([from, to]) => to - from)
  await until(() => existsSync(filePath(dsh)) && notedMs().join() === '62000', 'the last note')
  await dsh.restart({ crash: true })
  assert.match(await timeText(main, 'budget'), /^Budget: 1m 2s of 1h used/)
})

test('after a crash nothing is guessed, even if the bundle was reloaded earlier in the turn', async (t) => {
  const { dsh, main } = await startMain(t)
  const reload = async () => (await dsh.load(), work(3000))
  main.prompt('Go', [reload, call('work', { hang: true })])
  await main.waitFor('tool/call', { where: ({ data }) => data.arguments.includes('hang') })
  dsh.clock.advance(15_000)
  await dsh.restart({ crash: true })
  assert.match(
    await timeText(main),
    /^Session \(1 turn\): 3s\n[^]*\nTime may be missing: no end is recorded for the turn,/,
  )
})

test('a damaged file is reported and left alone, and the log is still counted', async (t) => {
  const { dsh, main } = await startMain(t)
  await main.turn('Go', [think(5000)])
  mkdirSync(dirname(filePath(dsh)), { recursive: true })
  for (const text of [
    '{"version":1',
    'null',
    '{"version":2}',
    '{"version":1,"sleeps":[["a"]],"reviews":[],"shutdowns":[]}',
  ]) {
    writeFileSync(filePath(dsh), text)
    await dsh.restart()
    assert.equal((await timeJson(main, 1)).total_ms, 5000)
    assert.match((await main.command('/pacer details')).text, /unlogged-time\/main\.json is damaged/)
    await startHangingCall(main)
    await dsh.restart()
    assert.equal(readFileSync(filePath(dsh), 'utf8'), text)
  }
})

test("auto review is not the tool's time, and our own tools get none, whichever plugin loads first", async (t) => {
  const mountReview = async (ctx) => ctx.plugin(await hostPackage('dsh-experimental-auto-review'))
  for (const reviewLoadsFirst of [true, false]) {
    const setup = reviewLoadsFirst ? mountReview : undefined
    const { dsh, main } = await startMain(t, { with: ['permissions', 'directory'], setup })
    if (!reviewLoadsFirst) await mountReview(dsh.ctx)
    dsh.ctx.permissionPresets.set(main.agent.session, 'auto')
    const verdict = (risk, decision) => ({ text: JSON.stringify({ risk, decision }), delayMs: 717 })
    dsh.llm.script('aux', verdict('low', 'allow'), verdict('high', 'deny'))
    const approvals = [{ answer: 'reject', afterMs: 5000 }]
    await main.turn('Go', [estimate(9000), work(1000), work(1000)], { approvals })
    assert.equal(dsh.llm.requests.filter(({ kind }) => kind === 'aux').length, 2)
    const expected = {
      buckets: { model_ms: 1434, tool_ms: 1000, human_ms: 5000 },
      auto_review_ms: 1434,
      estimates: { made: 1 },
    }
    assert.partialDeepStrictEqual(await timeJson(main), expected)
    await dsh.restart({ setup: mountReview })
    assert.partialDeepStrictEqual(await timeJson(main), expected)
  }
})
