// The trace that the tab downloads.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { alphanumeric } from '../support/fake-secrets.js'
import { bash } from '../support/handoffs.js'
import { call, until } from '../support/services.js'
import { allow, runCode, startMain, think, timeJson, work } from '../support/timing.js'
import { readTrace } from '../support/trace.js'

const start = (t, ...features) => startMain(t, { with: ['channel', 'sessionQuery', ...features] })

async function download(dsh, sessionId = 'main') {
  const { ok, value, message } = await dsh.ask('trace', { sessionId })
  assert.ok(ok, message?.en)
  return JSON.parse(JSON.stringify(value))
}

const times = (slices) => slices.map((slice) => slice.slice(0, 3))

test('parallel calls get tracks of their own, and a stored session gives the same trace', async (t) => {
  const { dsh, main } = await start(t)
  const parallel = { delayMs: 1000, tools: [3000, 5000].map((ms) => ({ name: 'work', args: { ms, together: 2 } })) }
  await main.turn('Fix it', [parallel, work(2000, { ask: true }), think(500)], allow(60_000))
  const live = await download(dsh)
  const tracks = readTrace(live)['Session: Fix it']
  assert.deepEqual(Object.fromEntries(Object.entries(tracks).map(([name, slices]) => [name, times(slices)])), {
    Turns: [['Turn 1', 0, 68_500]],
    Model: [
      ['Step', 0, 1000],
      ['Step', 6000, 6000],
      ['Step', 68_000, 68_500],
    ],
    Calls: [
      ['work', 1000, 4000],
      ['work', 6000, 68_000],
    ],
    'Calls (2)': [['work', 1000, 6000]],
    'Waiting for you': [['Approval: work', 6000, 66_000]],
  })
  assert.partialDeepStrictEqual(tracks.Turns[0][3], { prompt: 'Fix it', human_ms: 60_000, reason: 'completed' })
  assert.partialDeepStrictEqual(tracks.Calls[1][3], { ran_ms: 2000, wait_ms: 60_000, end_is_exact: true })
  assert.equal(tracks['Calls (2)'][0][3].end_is_exact, false)
  assert.equal(live.otherData.started_at, new Date(main.last('turn/start').time).toISOString())

  await dsh.restart({ resume: false })
  assert.deepEqual(await download(dsh), live)
  assert.deepEqual(dsh.ctx.sessions.list(), [])
})

test("a subagent is a process of its own, on its parent's clock", async (t) => {
  const { dsh, main } = await start(t, 'subagents')
  await main.turn('Start', [think(4000)])
  dsh.llm.script('any', think(11_000))
  await main.delegate('Find the parser')
  await dsh.restart({ resume: false })
  const processes = readTrace(await download(dsh))
  assert.deepEqual(Object.keys(processes), ['Session: Start', 'Subagent: Find the parser'])
  assert.deepEqual(times(processes['Subagent: Find the parser'].Turns), [['Turn 1', 4000, 15_000]])
})

test('a trace has the labels of commands, and no secret', async (t) => {
  const { dsh, main } = await start(t, 'bash')
  const password = alphanumeric(14, 'trace')
  await main.turn(`Use password=${password}`, [bash(`ls ${password}`), 'Done'])
  const trace = await download(dsh)
  assert.ok(!JSON.stringify(trace).includes(password))
  const [[name, , , { failed }]] = Object.values(readTrace(trace))[0].Calls
  assert.deepEqual([name, failed], ['ls', true])
})

test('calls from code and background jobs have tracks', async (t) => {
  const coded = await start(t, 'code')
  await coded.main.turn('Go', [runCode('await tools.work({ ms: 700 })'), 'Done'])
  assert.deepEqual(times(readTrace(await download(coded.dsh))['Session: Go']['Calls from code']), [['work', 0, 700]])

  const { dsh, main } = await start(t, 'bash', 'jobs')
  await main.turn('Go', [call('bash', { command: 'sleep 1', description: 'Run', run_in_background: true }), 'Done'])
  await until(() => main.last('job/settled'), 'the job')
  await main.idle()
  assert.equal(readTrace(await download(dsh))['Session: Go']['Background jobs'][0][0], 'sleep')
})

test('no turn, a clock that steps back and a running turn all make a sound trace', async (t) => {
  const { dsh, main } = await start(t)
  assert.deepEqual(readTrace(await download(dsh)), {})
  await main.turn('Go', [() => (dsh.clock.advance(-5000), 'Done')])
  main.prompt('More', [work(1, { ask: true })], { approvals: [{ answer: 'never' }] })
  await main.waitFor('approval/asked')
  dsh.clock.advance(9000)
  const tracks = readTrace(await download(dsh))['Session: Go']
  assert.deepEqual(times(tracks.Turns), [['Turn 2', 0, 9000]])
  assert.equal(tracks.Turns[0][3].reason, 'running')
  assert.deepEqual(times(tracks['Turns (2)']), [['Turn 1', 5000, 5000]])
})

test('a call that is still running reaches up to now, and goes on after the download', async (t) => {
  const { dsh, main } = await start(t)
  main.prompt('Go', [work(2000), work(0, { hang: true })])
  await until(() => main.events('tool/call').length === 2, 'the second call')
  dsh.clock.advance(9000)
  const calls = async () =>
    readTrace(await download(dsh))['Session: Go'].Calls.map(([, from, to, args]) => [
      from,
      to,
      args.ran_ms,
      args.running,
    ])
  assert.deepEqual(await calls(), [
    [0, 2000, 2000, undefined],
    [2000, 11_000, 9000, true],
  ])
  dsh.clock.advance(1000)
  main.cancel()
  await main.idle()
  assert.deepEqual((await calls())[1], [2000, 12_000, 10_000, undefined])
})

/** Unloading records that the turn still runs, as the bundle also does in a long silence. */
async function crash(dsh) {
  await dsh.unload()
  await dsh.restart({ crash: true, config: {} })
}

test('a call that a crash cut off reaches as far as its turn', async (t) => {
  const { dsh, main } = await start(t)
  main.prompt('Go', [work(0, { hang: true })])
  await main.waitFor('tool/call')
  dsh.clock.advance(9000)
  await crash(dsh)
  dsh.clock.advance(60_000)
  assert.deepEqual(times(readTrace(await download(dsh))['Session: Go'].Calls), [['work', 0, 9000]])
})

test('an approval that is still open, or was at a crash, is a wait with no outcome', async (t) => {
  const { dsh, main } = await start(t, 'bash')
  const asking = bash('npm test', { sandbox_permissions: 'danger-full-access', justification: 'It needs room.' })
  main.prompt('Go', [asking], { approvals: [{ answer: 'never' }] })
  await main.waitFor('approval/asked')
  dsh.clock.advance(9000)
  const waits = async () => readTrace(await download(dsh))['Session: Go']['Waiting for you']
  assert.deepEqual(await waits(), [['Approval: npm test', 0, 9000, { turn: 1, running: true }]])

  await crash(dsh)
  assert.deepEqual(await waits(), [['Approval: npm test', 0, 9000, { turn: 1 }]])
  assert.partialDeepStrictEqual(await timeJson(main, 'today'), {
    buckets: { human_ms: 9000 },
    commands: [{ label: 'npm test', wait_ms: 9000 }],
    approvals: [{ label: 'npm test', count: 1, ms: 9000 }],
  })
})
