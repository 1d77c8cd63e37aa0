// A run that is away, across restarts, handoffs and a headless run's exit.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { BAD_KEY, bash, DOWN, HOUR, startNight } from '../support/away.js'
import { call, startServices, textOf, until } from '../support/services.js'
import { step, todos } from '../support/steps.js'

const kinds = ({ timeline }) => timeline.map(({ kind, count }) => (count > 1 ? `${kind} x${count}` : kind))
const OVERFLOW = { error: { code: 'CONTEXT_WINDOW_EXCEEDED', message: 'Too long' } }
const hang = () => call('work', { hang: true })
const setGoal = (dsh, session) => dsh.ctx.goals.create(session.agent, { objective: 'Port it', maxGoalRounds: 20 })
const completeGoal = (dsh) => (request) => {
  const agent = dsh.ctx.agents.get(request.sessionId)
  dsh.ctx.goals.complete(agent, dsh.ctx.goals.get(agent))
  return 'Done.'
}
const untilHanging = (dsh, id = 'main') =>
  until(
    () =>
      dsh.ctx.agents
        .get(id)
        ?.session.snapshotEvents()
        .findLast(({ type }) => type.startsWith('tool/'))
        ?.data.arguments?.includes('hang'),
    'the call',
  )

/** Leaves `main` away and inside a call that never ends. */
async function hangingNight(t, options, replies = () => [todos('pending'), hang()]) {
  const night = await startNight(t, options)
  await night.main.command('/away')
  night.main.prompt('Port the printer', replies(night))
  await untilHanging(night.dsh)
  await night.stored('the beginning', ({ hasBegun }) => hasBegun)
  return night
}

describe('after a restart', () => {
  for (const crash of [true, false]) {
    const how = crash ? 'a crash' : 'a shutdown'
    test(`by ${how}, the run is resumed with no page open, and the agent is told what is unknown`, async (t) => {
      const { dsh, main, morning, told, record } = await hangingNight(t)
      let counted
      dsh.llm.script('main', () => ((counted = record().resumes), todos('completed')), 'Done.')
      await dsh.restart({ crash, resume: false })
      const ended = await morning()
      assert.deepEqual(
        [ended.ended?.by, kinds(ended), told(), counted],
        ['finished', ['restart'], ['away', 'awayRestart'], 1],
      )
      assert.match(
        main.notices().join(),
        /unknown, so check what they did before you repeat them: \["work"\]\n.*\["Port the printer"\]/,
      )
    })

    test(`by ${how} in a goal's round, the goal goes on`, async (t) => {
      const replies = ({ dsh, main }) => [() => (setGoal(dsh, main), step()), 'So far.', hang()]
      const { dsh, main, morning } = await hangingNight(t, { with: ['goals'] }, replies)
      dsh.llm.script('main', step(), 'So far.', completeGoal(dsh))
      await dsh.restart({ crash, resume: false })
      const { ended, stop } = await morning()
      assert.deepEqual([ended?.by, stop, main.events('turn/start').length], ['finished', undefined, 4])
    })
  }

  test('an outage that goes on is not told again, and one that follows a reply is', async (t) => {
    const { dsh, main, waits, notified, morning } = await startNight(t)
    const NO_CREDIT = { error: { code: 'QUOTA', message: 'Insufficient Balance' } }
    waits.paused = true
    await main.command('/away')
    main.prompt('Port the printer', [NO_CREDIT])
    await notified.first(1)
    dsh.llm.script('main', NO_CREDIT)
    await dsh.restart({ crash: true, resume: false })
    await until(() => dsh.llm.requests.length === 2, 'the second failure')
    // Alerts with one cause are gathered for a second and a half.
    await new Promise((resolve) => setTimeout(resolve, 2500))
    assert.deepEqual(notified.events(), ['stopped-no-credit'])

    dsh.llm.script('main', step(), NO_CREDIT, 'Done.')
    waits.release()
    await morning()
    await notified.first(3)
    assert.deepEqual(notified.events().toSorted(), ['finished', 'stopped-no-credit', 'stopped-no-credit'])
  })

  test("a subagent's outage is not told again after its parent has had a reply", async (t) => {
    const { dsh, main, waits, notified, morning } = await startNight(t, { with: ['subagents'] })
    const NO_CREDIT = { error: { code: 'QUOTA', message: 'Insufficient Balance' } }
    waits.paused = true
    await main.command('/away')
    dsh.llm.script('any', NO_CREDIT, NO_CREDIT, 'Found.')
    const afterAlert = () => notified.first(1).then(() => ({ text: 'Delegated.', delayMs: 1000 }))
    main.prompt('Go', [call('subagent', { description: 'Look', prompt: 'Look' }), afterAlert, 'Done.'])
    await main.waitFor('turn/end')
    waits.release()
    await morning()
    // Alerts with one cause are gathered for a second and a half.
    await new Promise((resolve) => setTimeout(resolve, 2000))
    assert.deepEqual(notified.events(), ['stopped-no-credit', 'finished'])
  })

  for (const folder of ['away', 'away/in-force', 'budgets']) {
    test(`a run whose file in ${folder} is damaged does not go on, and /pacer names the file`, async (t) => {
      const { dsh, main, stored } = await startNight(t)
      await main.command('/away --until false')
      main.prompt('Port the printer', [hang()])
      await untilHanging(dsh)
      await stored('the beginning', ({ hasBegun }) => hasBegun)
      const path = join(dsh.profileDir, 'pacer', folder, 'main.json')
      fs.writeFileSync(path, '{"cut')
      await dsh.restart({ crash: true })
      await until(async () => (await main.command('/pacer details')).text.includes(`${path} is damaged`), 'the error')
      if (folder === 'budgets') assert.equal((await stored('the stop', ({ stop }) => stop)).stop.cause, 'error')
      await main.idle()
      assert.equal(main.events('turn/start').length, 1)
    })
  }

  test('three resumes with no progress are the last', async (t) => {
    const { dsh, morning, notified } = await hangingNight(t)
    dsh.llm.fallback = hang()
    for (let resumes = 0; resumes < 3; resumes++) {
      const sent = dsh.llm.requests.length
      await dsh.restart({ crash: true, resume: false })
      await until(() => dsh.llm.requests.length > sent, 'the resume')
      await untilHanging(dsh)
    }
    const sent = dsh.llm.requests.length
    await dsh.restart({ crash: true, resume: false })
    const record = await morning()
    assert.deepEqual(
      [record.stop.cause, kinds(record), dsh.llm.requests.length],
      ['restarts', ['restart x3', 'stop'], sent],
    )
    assert.equal((await notified.first(1))[0].event, 'stopped')
  })

  test('progress starts that count afresh', async (t) => {
    const { dsh, stored } = await hangingNight(t)
    dsh.llm.script('main', step(), hang())
    await dsh.restart({ crash: true, resume: false })
    await stored('the new count', ({ resumes, timeline }) => resumes === 0 && timeline.length === 1)
  })

  test('a run that is past its clock time stays stopped', async (t) => {
    const { dsh, main, morning } = await hangingNight(t)
    dsh.freeze()
    dsh.clock.advance(25 * HOUR)
    await dsh.restart({ crash: true, resume: false })
    assert.deepEqual([(await morning()).stop.cause, main.sent().length], ['clock', 2])
  })

  test('a second dsh on the same home leaves a run that the first has', async (t) => {
    const { dsh, config, record } = await hangingNight(t)
    await dsh.flush()
    const before = record()
    const second = await startServices(t, {
      config: false,
      with: ['web'],
      hostConfig: { 'session-persistence-jsonl': { root: join(dsh.home, 'sessions') } },
    })
    fs.symlinkSync(join(dsh.profileDir, 'pacer'), join(second.profileDir, 'pacer'))
    const resolve = t.mock.method(second.ctx.sessionController, 'resolveAgent')
    await second.load(config)
    await until(() => resolve.mock.callCount() > 0, 'the try')
    assert.equal((await resolve.mock.calls[0].result).error.code, 'session/writer-held')
    await second.unload()
    assert.deepEqual([record(), second.llm.requests], [before, []])
  })

  test('no session is loaded for a run that is over, or that has not begun', async (t) => {
    const { dsh, main, morning } = await startNight(t)
    await main.command('/away')
    main.prompt('Go', ['Done.'])
    await morning()
    await (await dsh.session('other')).command('/away')
    await dsh.restart({ resume: false })
    await dsh.unload()
    assert.deepEqual(dsh.ctx.agents.list(), [])
  })

  test('the person can stop a run, and let a stored one go on', async (t) => {
    const { dsh, stored } = await hangingNight(t)
    assert.equal((await dsh.ask('run-stop', { sessionId: 'main' })).ok, true)
    await stored('the stop', ({ stop }) => stop?.cause === 'person')
    await dsh.restart({ resume: false })
    dsh.llm.script('main', 'Shall I go on?', todos('completed'), 'Done.')
    assert.equal((await dsh.ask('run-go-on', { sessionId: 'main' })).ok, true)
    await stored('the end', ({ ended }) => ended?.by === 'finished')
  })

  test('Go on after the clock time ends being away, and the agent takes one turn', async (t) => {
    const { dsh, main, stored } = await hangingNight(t)
    await dsh.ask('run-stop', { sessionId: 'main' })
    await stored('the stop', ({ stop }) => stop?.cause === 'person')
    await dsh.restart()
    dsh.clock.advance(25 * 3_600_000)
    dsh.llm.script('main', todos('pending'), 'Shall I go on?')
    await dsh.ask('run-go-on', { sessionId: 'main' })
    await stored('the end', ({ ended }) => ended?.by === 'clock')
    await main.idle()
    assert.equal(main.events('turn/end').at(-1).data.reason.kind, 'completed')
    assert.equal(main.events('turn/start').length, 2)
  })
})

describe('a handoff', () => {
  const WINDOW = { contextWindow: 100_000 }
  const full = () => call('work', { n: Math.random() }, { usage: { input: 61_000, output: 10 } })
  /** A session's share of the work. Its last reply ends the turn as the wrap-up notice asks. */
  const stint = () => [
    step(),
    step(),
    step(),
    todos('pending'),
    full(),
    { text: 'More is left.', usage: { input: 61_000 } },
  ]
  const leads = (dsh) => [
    ...new Set(dsh.llm.requests.filter(({ kind }) => kind === 'agent').map(({ sessionId }) => sessionId)),
  ]

  test('comes at 60% of the window, with no cap while there is progress, and the limits go along', async (t) => {
    const { dsh, main, morning, told } = await startNight(t, WINDOW)
    await main.command('/away 3h')
    dsh.llm.script(
      'any',
      ...Array.from({ length: 5 }, stint).flat(),
      DOWN,
      step(),
      'Shall I go on?',
      todos('completed'),
      'Done.',
    )
    main.prompt('Port the printer')
    const record = await morning()
    assert.deepEqual([record.ended?.by, leads(dsh).length, kinds(record)], ['finished', 6, ['outage', 'nudge']])
    const last = await dsh.session(leads(dsh).at(-1))
    assert.deepEqual(told(last), ['away', 'awayTodos'])
    assert.match(last.notices().join(), /of the 3h of active time.* 6\d\d,\d+ tokens used/)
  })

  test('does not come early if the config sets a trigger, or for a run that is not away', async (t) => {
    const { dsh, main, morning } = await startNight(t, { ...WINDOW, config: { summary: { thresholdTokens: 1e7 } } })
    await main.command('/away')
    main.prompt('Go', [...stint(), todos('completed'), 'Done.'])
    await morning()
    await dsh.load({})
    await main.turn('Go', stint())
    assert.deepEqual(leads(dsh), ['main'])
  })

  for (const isLoaded of [true, false]) {
    test(`leaves no limit of the run in the old session, ${isLoaded ? 'loaded' : 'stored'}, once it has ended`, async (t) => {
      const { dsh, main, morning } = await startNight(t, WINDOW)
      await main.command('/time budget 2h')
      // A replay takes a command of the same millisecond for the later one.
      dsh.clock.advance(1000)
      await main.command('/away')
      dsh.llm.script('any', ...(isLoaded ? [] : [hang()]), todos('completed'), 'Done.')
      main.prompt('Go', [todos('pending'), OVERFLOW])
      if (!isLoaded) {
        await untilHanging(dsh, await until(() => leads(dsh)[1], 'the successor'))
        await dsh.restart({ crash: true, resume: false })
      }
      assert.equal((await morning()).ended?.by, 'finished')
      await dsh.restart()
      const { text } = await main.command('/time budget')
      assert.deepEqual([/of 2h/.test(text), /200M/.test(text)], [true, false], text)
    })
  }

  test('follows an overflow', async (t) => {
    const { dsh, main, morning } = await startNight(t, WINDOW)
    await main.command('/away')
    dsh.llm.script('any', todos('completed'), 'Done.')
    main.prompt('Go', [todos('pending'), OVERFLOW])
    assert.deepEqual([(await morning()).ended?.by, leads(dsh).length], ['finished', 2])
  })

  test('goes ahead beside a server, whose end does not set the old session working', async (t) => {
    const { dsh, main, morning } = await startNight(t, { ...WINDOW, with: ['jobs'] })
    await main.command('/away')
    const endServer = async () => {
      fs.writeFileSync(join(dsh.workspace, 'quit'), '')
      await until(() => main.events('turn/end').length === 2, 'the news of the job')
      return todos('completed')
    }
    dsh.llm.script('any', endServer, 'Done.')
    main.prompt('Go', [bash('until test -f quit; do sleep 0.05; done', { run_in_background: true }), ...stint()])
    assert.equal((await morning()).ended?.by, 'finished')
    assert.equal(main.sent().length, 7)
    assert.match((await dsh.session(leads(dsh)[1])).sent()[0].messages.map(textOf).join(), /until test -f quit/)
  })

  test('waits for a running subagent', async (t) => {
    const { dsh, main, morning } = await startNight(t, { ...WINDOW, with: ['subagents'] })
    await main.command('/away')
    let leadsMeanwhile
    const child = async () => {
      await main.waitFor('turn/end')
      await main.idle()
      leadsMeanwhile = dsh.sessions().length
      return 'Found it.'
    }
    dsh.llm.script('any', child, todos('completed'), 'Done.')
    const last = [todos('pending'), { text: 'More is left.', usage: { input: 61_000 } }]
    main.prompt('Go', [call('subagent', { description: 'Look', prompt: 'Look' }), ...stint(), ...last])
    assert.deepEqual([(await morning()).ended?.by, leadsMeanwhile, leads(dsh).length], ['finished', 2, 3])
  })

  test('is made although the provider is down for its summary', async (t) => {
    const { dsh, main, morning } = await startNight(t, WINDOW)
    await main.command('/away')
    dsh.llm.script('aux', ...Array(5).fill({ status: 402, error: { code: 'QUOTA' } }))
    dsh.llm.script('any', DOWN, DOWN, todos('completed'), 'Done.')
    main.prompt('Go', stint())
    assert.deepEqual([(await morning()).ended?.by, leads(dsh).length], ['finished', 2])
  })

  for (const [when, lane] of [
    ['while its summary is written', 'aux'],
    ["at the successor's first request", 'any'],
  ]) {
    test(`that a crash cuts off ${when} ends with one successor, which has the goal`, async (t) => {
      const { dsh, main, morning } = await startNight(t, { ...WINDOW, with: ['goals'] })
      await main.command('/away')
      const reached = Promise.withResolvers()
      dsh.llm.script(lane, async () => (await dsh.flush(), dsh.freeze(), reached.resolve(), { hang: true }))
      main.prompt('Go', [() => (setGoal(dsh, main), step()), ...stint()])
      await reached.promise
      const sent = main.sent().length
      dsh.llm.script('any', todos('completed'), 'So far.', completeGoal(dsh))
      await dsh.restart({ crash: true, resume: false })
      const { ended, stop } = await morning()
      assert.deepEqual([ended?.by, stop, leads(dsh).length, main.sent().length], ['finished', undefined, 2, sent])
      assert.deepEqual(dsh.llm.clear('any'), [])
    })
  }

  test('that a crash cuts off between the brief and the move of the goal still moves it', async (t) => {
    const { dsh, main, morning } = await startNight(t, { ...WINDOW, with: ['goals'] })
    await main.command('/away')
    let frozen
    dsh.ctx.on('session/event', ({ id }, { type }) => {
      if (id === 'main' || type !== 'goal/change' || frozen) return
      frozen = dsh.freeze()
      // The successor's log has reached the disk up to this event, and no further.
      const [log] = fs.globSync(join(frozen, 'sessions', '*', id, '*.jsonl'))
      const [header] = fs.readFileSync(log, 'utf8').split('\n')
      const events = dsh.ctx.agents
        .get(id)
        .session.snapshotEvents()
        .filter((event) => event.type !== type)
      fs.writeFileSync(log, [header, ...events.map((event) => JSON.stringify(event)), ''].join('\n'))
    })
    dsh.llm.script('any', { hang: true })
    main.prompt('Go', [() => (setGoal(dsh, main), step()), ...stint()])
    await until(() => leads(dsh).length === 2, 'the successor')
    dsh.llm.script('any', todos('completed'), 'So far.', completeGoal(dsh))
    await dsh.restart({ crash: true, resume: false })
    assert.equal((await morning()).ended?.by, 'finished')
    assert.equal(dsh.ctx.goals.get(dsh.ctx.agents.get(leads(dsh)[1]))?.phase, 'complete')
  })

  test('that waits for the person stops the run', async (t) => {
    const { main, morning } = await startNight(t, { ...WINDOW, config: { summary: { handoff: { confirm: true } } } })
    await main.command('/away')
    main.prompt('Go', stint())
    assert.equal((await morning()).stop.cause, 'handoff')
  })
})

describe('a headless run', () => {
  async function exitCodeOf(t, away, replies, options) {
    t.mock.method(console, 'error', () => {})
    const setup = (ctx) => void ctx.provide('headlessStartup', { json: false })
    const night = await startNight(t, { config: { away }, web: false, setup, ...options })
    night.main.prompt('Go', replies(night))
    // dsh exits as soon as this resolves.
    await night.main.agent.whenIdle()
    const { exitCode } = process
    let code = 0
    t.mock.method(
      process,
      'once',
      (_event, listener) => (listener(0), (code = process.exitCode), (process.exitCode = exitCode)),
    )
    await night.dsh.fiber.dispose()
    return [code, night.record().ended?.by ?? night.record().stop?.cause]
  }

  const CASES = {
    'finishes after an outage and a nudge': [
      [0, 'finished'],
      { always: true },
      () => [DOWN, todos('pending'), 'Go on?', todos('completed'), 'Done.'],
    ],
    'finishes when its check passes': [
      [0, 'finished'],
      { until: 'test -f ported' },
      () => ['Done.', bash('touch ported'), 'Done.'],
    ],
    "finishes after a goal's rounds": [
      [0, 'finished'],
      { always: true },
      ({ dsh, main }) => [() => (setGoal(dsh, main), step()), 'So far.', step(), 'So far.', completeGoal(dsh)],
    ],
    'fails if its check never passes': [[1, 'needs-person'], { until: 'false' }, () => []],
    'fails on a bad key': [[1, 'error'], { always: true }, () => [BAD_KEY]],
  }
  for (const [what, [expected, away, replies]] of Object.entries(CASES))
    test(what, async (t) => assert.deepEqual(await exitCodeOf(t, away, replies, { with: ['goals'] }), expected))
})
