import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { lengthenLog } from '../bench/logs.js'
import { call, startServices } from '../support/services.js'
import {
  allow,
  estimate,
  figuresOf,
  lastFigures,
  OVERRUN,
  own,
  readArchive,
  reportsIn,
  resultsOf,
  runCode,
  startMain,
  think,
  timeText,
  work,
} from '../support/timing.js'

test("a 400 s approval of a 1 s command is the person's time: a notice with both times, and no report", async (t) => {
  const { dsh, main } = await startMain(t, { tools: ['bash'] })
  await main.turn('Go', [estimate(6000), call('bash', { ms: 1000, escalate: true })], allow(400_000))
  assert.deepEqual(await lastFigures(dsh), { total: 401_000, human: 400_000, tool: 1000, 'tool bash': 1000 })
  await main.turn('Next')
  assert.equal(main.notices().length, 1)
  assert.match(main.notices()[0], /^Approval wait: .* 6m 40s .* bash .* took 1s\./)
})

test("the person's time is kept apart with approval switched off, for questions and plans too", async (t) => {
  const { dsh, main } = await startMain(t, { with: ['askUser', 'plan'], config: { approval: { enabled: false } } })
  await main.command('/plan')
  const question = call('ask_user_question', { questions: [{ id: 'colour', question: 'Which?' }] })
  const answers = [
    { custom: 'Teal', afterMs: 7000 },
    { selected: ['Approve'], afterMs: 500 },
  ]
  await main.turn('Go', [question, call('exit_plan_mode', { plan: '# Plan' }), work(20, { ask: true })], {
    answers,
    ...allow(60_000),
  })
  const [record] = (await readArchive(dsh)).archive
  assert.deepEqual(figuresOf(record), { total: 67_520, human: 67_500, tool: 20, 'tool work': 20 })
  assert.equal(record.time_consume_details.human.waits, 3)
})

test('three parallel 10 s reads in a 12 s turn are 10 s of tool time', async (t) => {
  const { dsh, main } = await startMain(t, { tools: ['read'] })
  await main.turn('Go', [{ tools: Array(3).fill({ name: 'read', args: { ms: 10_000 } }), delayMs: 1500 }, think(500)])
  assert.deepEqual(await lastFigures(dsh), { total: 12_000, model: 2000, tool: 10_000, 'tool read': 10_000 })
})

test('parallel calls are charged in call order, inside run_code too', async (t) => {
  const { dsh, main } = await startMain(t, { tools: ['a', 'b', 'c'] })
  const calls = Object.entries({ a: 100, b: 900, c: 400 })
  await main.turn('Go', [{ tools: calls.map(([name, ms]) => ({ name, args: { ms } })) }])
  await dsh.restart({ with: ['code'] })
  await main.turn('Go', [
    runCode(`await Promise.all([${calls.map(([name, ms]) => `tools.${name}({ ms: ${ms}, together: 3 })`)}])`),
  ])
  const expected = { total: 900, tool: 900, 'tool a': 100, 'tool b': 800 }
  assert.deepEqual((await readArchive(dsh)).archive.map(figuresOf), [expected, expected])
})

test('an 8 s window inside one run_code of a 10 s turn leaves buckets that sum to 10 s', async (t) => {
  const { dsh, main } = await startMain(t)
  await main.turn('Go', OVERRUN)
  await dsh.restart({ with: ['code'] })
  const code = `await tools.work({ ms: 500 }); await tools.time_introspect_start({})
    await tools.work({ ms: 8000 }); await tools.time_introspect_stop({})`
  await main.turn('Go', [runCode(code, { delayMs: 1500 })])
  assert.deepEqual(await lastFigures(dsh), {
    total: 10_000,
    model: 1500,
    introspect: 8000,
    tool: 500,
    'tool work': 500,
  })
})

test('the tools work nested in run_code, also when the program does not wait between them', async (t) => {
  const { main } = await startMain(t, { with: ['code'] })
  await main.turn('Go', [
    runCode('await tools.time_introspect_estimate({ estimateMs: 1000 }); await tools.work({ ms: 9000 })'),
  ])
  const calls = [
    ['start', {}],
    ['stop', {}],
    ['shut', { reason: 'Busy' }],
    ['waken', { reason: 'Free' }],
    ['status', {}],
  ]
  const code = `return Promise.all(${JSON.stringify(calls)}.map(([verb, args]) => tools['time_introspect_' + verb](args)))`
  const [result] = resultsOf(await main.turn('Go', [runCode(code)]))
  assert.match(result, /^\[/)
  assert.partialDeepStrictEqual(JSON.parse(result), [
    { started: true },
    { stopped: true },
    { state: 'dormant', changed: true },
    { state: 'active', changed: true },
    { state: 'active', introspection_open: false, last_turn: { overrun_ms: 8000 } },
  ])
})

test('a clock that steps back an hour in mid-call adds no time, and takes none away', async (t) => {
  const { dsh, main } = await startMain(t)
  dsh.ctx.on('tools/execute', (execution, next) => {
    if (execution.arguments.stepBack) dsh.clock.advance(-3_600_000)
    return next()
  })
  await main.turn('Go', [work(300), work(1000, { stepBack: true }), think(2000)])
  assert.deepEqual(await lastFigures(dsh), { total: 2300, model: 2000, tool: 300, 'tool work': 300 })
})

test('a failed call to a tool with the name of an object property is an ordinary row', async (t) => {
  const { dsh, main } = await startMain(t, { tools: ['constructor'] })
  await main.turn('Go', [call('constructor', { ms: 700, fail: 'No' }), call('__proto__')])
  assert.deepEqual((await readArchive(dsh)).archive[0].time_consume_details.tool.details, [
    { name: 'constructor', calls: 1, ms: 700, ratio: 1 },
    { name: '__proto__', calls: 1, ms: 0, ratio: 0 },
  ])
})

test('a crash during an approval archives the turn, with no report and no wait left open', async (t) => {
  const { dsh, main } = await startMain(t)
  main.prompt('Go', [...OVERRUN, work(1, { ask: true })], { approvals: [{ answer: 'never' }] })
  await main.waitFor('approval/asked')
  await dsh.restart({ crash: true })
  dsh.clock.advance(3_600_000)
  await main.turn('Again', [think(400)])
  const { archive } = await readArchive(dsh)
  assert.deepEqual(
    archive.map((record) => [record.turn_info.reason, record.overrun_ms]),
    [
      ['interrupted', null],
      ['completed', null],
    ],
  )
  assert.deepEqual(archive.map(figuresOf), [
    { total: 10_000, tool: 10_000, 'tool work': 10_000 },
    { total: 400, model: 400 },
  ])
  assert.deepEqual(reportsIn(main), [])
})

// 0.2 logs nothing of a reply until it is whole.

test('retry back-off and compaction are named inside model time', async (t) => {
  const { dsh, main } = await startMain(t, {
    with: ['retry', 'compaction'],
    contextWindow: 100_000,
    hostConfig: { 'compaction-basic': { retainTokens: 10 } },
  })
  await main.turn('word '.repeat(2000))
  await main.turn('word '.repeat(2000), [{ text: 'Done', usage: { input: 90_000 } }])
  dsh.llm.script('compaction', { text: 'In short', delayMs: 4000 })
  dsh.ctx.on('session/event', (_session, { type }) => type === 'llm/retry' && dsh.clock.advance(500))
  await main.turn('Go', [{ status: 500 }, think(100)])
  const { model } = (await readArchive(dsh)).archive.at(-1).time_consume_details
  assert.partialDeepStrictEqual(model, { total_ms: 4600, retry_ms: 500, compaction_ms: 4000 })
})

test('installing into an old session counts its past turns', async (t) => {
  const { dsh, main } = await startMain(t, { config: false })
  await main.turn('Go', [work(3000, { ask: true }), think(1000)], allow(60_000))
  await dsh.restart({ config: {} })
  assert.match(await timeText(main), /^Session \(1 turn\): 1m 4s, of which 4s active\n/)
  assert.deepEqual(await lastFigures(dsh), { total: 64_000, human: 60_000, model: 1000, tool: 3000, 'tool work': 3000 })
})

test('reloads and restarts between turns give the same archive and reports as watching live', async (t) => {
  const ms = fc.integer({ min: 1, max: 20_000 })
  const reply = fc.oneof(
    ms.map((value) => estimate(Math.ceil(value / 4))),
    fc.tuple(ms, fc.boolean()).map(([value, ask]) => work(value, { ask })),
    fc
      .tuple(fc.constantFrom('start', 'start', 'stop', 'stop', 'shut', 'waken'), ms)
      .map(([verb, delayMs]) => own(verb, { reason: 'Why' }, { delayMs })),
  )
  const turns = await fc.sample(fc.array(reply, { minLength: 3, maxLength: 8 }), { seed: 7, numRuns: 24 })
  async function play(between) {
    const dsh = await startServices(t)
    const main = await dsh.session()
    for (const [index, replies] of turns.entries()) {
      await main.turn('Go', replies, allow(...replies.map(() => 5000)))
      await between(dsh, index)
    }
    const { archive, injections } = await readArchive(dsh)
    const undated = (key, value) => (key === 'started_at' || key === 'time' ? undefined : value)
    return JSON.parse(JSON.stringify({ archive, injections, reports: reportsIn(main) }, undated))
  }
  const live = await play(() => {})
  assert.ok(live.reports.length >= 3)
  assert.deepEqual(await play((dsh, index) => (index % 3 === 0 ? dsh.restart() : dsh.load({}))), live)
})

test('a long session that works on through a reload has the figures that a replay gives', async (t) => {
  const { dsh, main } = await startMain(t, { contextWindow: null })
  await main.turn('Go', [work(1000)])
  await dsh.restart({ resume: false })
  dsh.clock.advance(lengthenLog(dsh, 'main', 20_000) - Date.now())
  const long = await dsh.session('main')
  await dsh.unload()
  const load = { isOver: false }
  const loading = dsh.load({}).finally(() => (load.isOver = true))
  while (!load.isOver) await long.turn('Go', [work(3000, { ask: true }), work(2000)], allow(60_000))
  await loading
  await long.turn('Go', [work(1000)])
  const live = await timeText(long)
  await dsh.load({ approval: { fixedMs: 1000 } })
  assert.equal(await timeText(long), live)
  assert.match((await long.command('/pacer details')).text, /No errors/i)
})
