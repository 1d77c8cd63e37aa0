// Which headless tasks get a successor, and how the run then ends. host/headless.test.js runs the real profile.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { costing, CROSS, heldReply, startHandoffs, THRESHOLD } from '../support/handoffs.js'
import { registerOtherAgent } from '../support/other-agent.js'
import { call, startServices, until } from '../support/services.js'
import { step, steps, todos } from '../support/steps.js'

/** The service that dsh's headless profile provides for its command line. */
const asHeadless = (ctx) => void ctx.provide('headlessStartup', { json: false, sessionId: undefined })

/** Unloads the bundle, as dsh does before it exits. `code` is undefined when dsh's own stands. */
async function exitOf(t, dsh) {
  const { write } = process.stdout
  const exit = { stdout: '', stderr: [], code: undefined }
  const mocks = [
    // The test runner reports through the same stream, in buffers.
    t.mock.method(process.stdout, 'write', (chunk, ...rest) =>
      typeof chunk === 'string' ? (exit.stdout += chunk) : write.call(process.stdout, chunk, ...rest),
    ),
    t.mock.method(console, 'error', (line) => exit.stderr.push(line.replace('dsh-pacer: ', ''))),
    t.mock.method(process, 'once', (_event, listener) => {
      const { exitCode } = process
      listener(0)
      exit.code = process.exitCode
      process.exitCode = exitCode
    }),
  ]
  await dsh.fiber.dispose()
  for (const { mock } of mocks) mock.restore()
  return exit
}

const FINISHED = 'Finished: The last turn completed with no work left. No check confirmed it.'

async function startRun(t, summary, { with: features = [], ...options } = {}) {
  t.mock.method(console, 'error', () => {})
  const bench = await startHandoffs(t, summary, {
    web: false,
    with: ['todo', ...features],
    setup: asHeadless,
    ...options,
  })
  return { ...bench, exit: () => exitOf(t, bench.dsh) }
}

describe('a task that crosses the threshold', () => {
  const CASES = {
    'and ends by itself': [false, [step(), CROSS]],
    'and ends with its todos done': [false, [todos('pending'), todos('completed'), CROSS]],
    'and ends with an open todo': [true, [todos('in_progress'), CROSS]],
    'and ends as it was asked to': [true, [step(THRESHOLD), 'The printer is left.']],
    'and was asked to end, but had finished': [false, [step(THRESHOLD), todos('completed'), 'All done.']],
    'and ends long after it was asked to': [false, [step(THRESHOLD), ...steps(26), 'All done.']],
    'and ends by itself, when the config names a target': [true, [CROSS], { handoff: { target: 'session' } }],
  }
  for (const [name, [handsOff, replies, summary]] of Object.entries(CASES)) {
    test(`${name} gets ${handsOff ? 'a' : 'no'} successor`, async (t) => {
      const { dsh, main, workers, summaryCalls, exit } = await startRun(t, summary)
      dsh.llm.script('any', 'Finished.')
      await main.turn('Port it', replies)
      const [successor] = workers()
      assert.equal(summaryCalls().length, handsOff ? 1 : 0)
      assert.equal(main.events('turn/start').length, 1)
      // The successor leaves the todo that it took over open.
      const state = name.endsWith('open todo') ? 'Needs you: The agent ended its turn with todos open.' : FINISHED
      const stderr = [`To go on from here, run dsh with --session-id ${successor}`, state]
      assert.deepEqual(
        await exit(),
        handsOff ? { stdout: 'Finished.\n', stderr, code: 0 } : { stdout: '', stderr: [FINISHED], code: undefined },
      )
    })
  }
})

test('a goal moves, and the run lasts until its rounds are over', async (t) => {
  const { dsh, main, workers, exit } = await startRun(t, {}, { with: ['goals'] })
  dsh.llm.script('any', 'Took over.', 'Round one.', 'Round two.')
  const setGoal = () => {
    dsh.ctx.goals.create(main.agent, { objective: 'Make the tests pass', maxGoalRounds: 2 })
    return CROSS
  }
  await main.turn('Port it', [setGoal])
  assert.equal(dsh.ctx.goals.get(dsh.ctx.agents.get(workers()[0])).phase, 'blocked')
  assert.equal((await exit()).stdout, 'Round two.\n')
})

test("the run lasts until a successor has its own subagent's answer", async (t) => {
  const { dsh, main, exit } = await startRun(t, {}, { with: ['subagents'] })
  const child = heldReply()
  const byRole = ({ sessionId }) =>
    sessionId.startsWith('session-') && !isChild(sessionId) ? replies.shift() : child.reply()
  const isChild = (id) => dsh.ctx.agents.get(id).session.header.origin === 'subagent'
  const replies = ['Waiting.', 'The child found it.']
  dsh.llm.script('any', call('subagent', { description: 'Look', prompt: 'Look' }), byRole, byRole, byRole)
  const running = main.turn('Port it', [step(THRESHOLD), 'The printer is left.'])
  await until(() => replies.length === 1, 'the successor to wait')
  child.answer('Found.')
  await running
  assert.equal((await exit()).stdout, 'The child found it.\n')
})

test('a chain of subagents ends with the last one, and wakes none before it', async (t) => {
  const summary = { handoff: { target: 'subagent' } }
  const { dsh, main, workers, exit } = await startRun(t, summary, { with: ['subagents'] })
  dsh.llm.script('any', step(), step(THRESHOLD), 'One is left.', 'Finished.')
  await main.turn('Port it', [step(THRESHOLD), 'Two are left.'])
  assert.deepEqual([workers().length, dsh.llm.requests.filter(({ kind }) => kind === 'agent').length], [2, 6])
  assert.deepEqual(await exit(), { stdout: 'Finished.\n', stderr: [FINISHED], code: 0 })
})

test('with delivery parent the first agent is told, and its answer stays the last', async (t) => {
  const { dsh, main, exit } = await startRun(t, { handoff: { delivery: 'parent' } }, { with: ['subagents'] })
  dsh.llm.script('any', 'Finished.')
  main.prompt('Port it', [CROSS, 'My successor has finished.'])
  await main.waitFor('turn/end', { where: ({ data }) => data.turn === 2 })
  await main.idle()
  assert.deepEqual(await exit(), { stdout: '', stderr: [FINISHED], code: undefined })
})

test("another program's answer ends the run too", async (t) => {
  const { dsh, main, record, exit } = await startRun(t, { handoff: { provider: 'other' } }, { with: ['subagents'] })
  const other = registerOtherAgent(dsh.ctx)
  main.prompt('Port it', [CROSS])
  await until(() => record()?.to.length === 1, 'the handoff')
  other.finish()
  await main.idle()
  assert.deepEqual(await exit(), { stdout: 'Finished\n', stderr: [], code: 0 })
})

describe('the run fails', () => {
  test('when the agent ended its turn for a handoff that did not happen', async (t) => {
    const { dsh, main, exit } = await startRun(t)
    const summary = heldReply()
    dsh.llm.script('aux', summary.reply)
    main.prompt('Port it', [step(THRESHOLD), 'The printer is left.'])
    await summary.asked
    assert.deepEqual(await exit(), {
      stdout: '',
      stderr: [
        'The task is not finished: main ended its turn for a handoff that did not happen.',
        'To go on from here, run dsh with --session-id main',
        'Needs you: The agent was asked to end its turn for a handoff, and no successor has the work.',
        'The handoff was dropped, because dsh-pacer was reloaded or stopped.',
      ],
      code: 1,
    })
  })

  test('when dsh stops while a successor is at work', async (t) => {
    const { dsh, main, record, exit } = await startRun(t)
    const working = heldReply()
    dsh.llm.script('any', step(), working.reply)
    main.prompt('Port it', [step(THRESHOLD), 'The printer is left.'])
    await working.asked
    await until(() => record().to.length === 1, 'the handoff')
    const { code, stdout, stderr } = await exit()
    assert.deepEqual([code, stdout], [1, ''])
    assert.match(
      stderr.join('\n'),
      /not finished: session-\S+ was still at work[^]*\nStopped: dsh stopped in the middle/,
    )
  })
})

describe('the time summary', () => {
  const SLOW = () => [
    { ...step(100, { ms: 60_000 }), delayMs: 2000 },
    { text: 'Done.', delayMs: 1000 },
  ]

  for (const [locale, line] of [
    [
      'en',
      `${FINISHED} Time: 1m 3s in 2 steps. Model 3s, Tools 1m. Spend: 210 tokens, unpriced (no price for scripted-model)`,
    ],
    [
      'zh',
      '已完成：最后一轮已完成，没有剩余工作。未经检查确认。用时：1m 3s，共 2 步。模型 3s，工具 1m。花费：210 个 token，未计价（没有 scripted-model 的价格）',
    ],
  ]) {
    test(`counts only this run's turns, also with handoffs off (${locale})`, async (t) => {
      const dsh = await startServices(t, { config: { locale, summary: { enabled: false } }, setup: asHeadless })
      const main = await dsh.session()
      await main.turn('An earlier run', [{ text: 'Done.', delayMs: 9000 }])
      await exitOf(t, dsh)
      dsh.clock.advance(1000)
      await dsh.restart()
      await main.turn('Go', SLOW())
      const { stderr, stdout, code } = await exitOf(t, dsh)
      assert.deepEqual([stderr[0], stdout, code], [line, '', undefined])
      assert.match(stderr[1], /work.*1m/)
    })
  }

  test('counts a subagent that is a successor, and no other', async (t) => {
    t.mock.method(console, 'error', () => {})
    const config = { summary: { thresholdTokens: THRESHOLD, handoff: { target: 'subagent' } } }
    const dsh = await startServices(t, { config, with: ['subagents'], setup: asHeadless })
    const main = await dsh.session()
    await main.delegate('Look around')
    const before = main.sent().length
    await main.turn('Go on', [costing(THRESHOLD)])
    const [line] = (await exitOf(t, dsh)).stderr
    assert.match(line, new RegExp(`in ${before + 2} steps of 2 agents`))
    // The spend has every request: those of both subagents, and the summary call.
    const billed = THRESHOLD + 110 * (dsh.llm.requests.filter(({ kind }) => kind !== 'title').length - 1)
    assert.match(line, new RegExp(`Spend: ${billed.toLocaleString('en')} tokens`))
  })

  test('begins with the state also after a reload in mid-turn', async (t) => {
    const { main, reload, exit } = await startRun(t)
    const working = heldReply()
    main.prompt('Port it', [working.reply, 'Done.'])
    await working.asked
    await reload({ maxUnattended: 5 })
    working.answer(step())
    await main.idle()
    assert.deepEqual((await exit()).stderr, [FINISHED])
  })

  test('is not written in another profile', async (t) => {
    const dsh = await startServices(t)
    await (await dsh.session()).turn('Go', SLOW())
    assert.deepEqual((await exitOf(t, dsh)).stderr, [])
  })
})
