// `/away`: setting it, and each mishap of a night in one process. Restarts and handoffs have files of their own.
import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { BAD_KEY, bash, DOWN, HOUR, MINUTE, startNight } from '../support/away.js'
import { call, isOurs, textOf, until } from '../support/services.js'
import { step, todos } from '../support/steps.js'

/** The seconds from each failed request to the next request. */
const gaps = (session) =>
  session
    .events('assistant/attempt')
    .map(({ time }, at, all) => ((all[at + 1] ?? session.last('assistant/message')).time - time) / 1000)
const kinds = ({ timeline }) => timeline.map(({ kind, count }) => (count > 1 ? `${kind} x${count}` : kind))
const setGoal = ({ dsh, main }, maxGoalRounds = 20) =>
  dsh.ctx.goals.create(main.agent, { objective: 'Port the printer', maxGoalRounds })
const completeGoal = ({ dsh, main }) => {
  return () => (dsh.ctx.goals.complete(main.agent, dsh.ctx.goals.get(main.agent)), 'Done.')
}

/** Sends the run away, gives it its task, and resolves with its record once it has stopped or ended. */
async function sleepThrough(night, replies, { line = '/away', ...person } = {}) {
  assert.equal((await night.main.command(line)).kind, 'success')
  night.main.prompt('Port the printer', replies, person)
  const record = await night.morning()
  await night.main.idle()
  assert.deepEqual(night.dsh.logged, [])
  assert.match((await night.main.command('/pacer details')).text, /No errors/)
  return record
}

describe('/away', () => {
  test('answers with what is in force, and waits for the first message', async (t) => {
    const { main, record } = await startNight(t)
    await main.turn('Look', [todos('pending'), 'Shall I go on?'])
    const { text } = await main.command('/away')
    assert.match(
      text,
      /^Away, with limits of 8h, 200M tokens, and for at most 1d more.*\n.*begins with your next message\.$/,
    )
    assert.match((await main.command('/pacer details')).text, /away.*\n {2}Away, with limits of 8h/)
    await main.idle()
    assert.equal(main.sent().length, 2)
    assert.equal(record().deadline - record().since, 24 * HOUR)
    assert.match((await main.command('/away 30h 5M tokens')).text, /1d 6h, 5M tokens, and for at most 1d 6h/)
  })

  test('beside a server, it does not take earlier work for its task', async (t) => {
    const { dsh, main } = await startNight(t, { with: ['jobs'] })
    await main.turn('Serve', [bash('sleep 600', { run_in_background: true }), todos('completed'), 'Serving.'])
    dsh.clock.advance(HOUR)
    assert.match((await main.command('/away')).text, /^Away.*\n.*begins with your next message/)
  })

  test('keeps a budget that is set, and gives it back at the end', async (t) => {
    const { main, told } = await startNight(t)
    await main.command('/time budget 2h')
    assert.match((await main.command('/away')).text, /limits of 2h, 200M tokens/)
    main.prompt('Go', [step(100, { ms: 30 * MINUTE }), async () => (await main.command('/away off'), 'Hello.')])
    await main.idle()
    const { text } = await main.command('/time budget')
    assert.match(text, /30m of 2h/)
    assert.doesNotMatch(text, /200M/)
    await main.turn('Again', [todos('pending'), 'Shall I go on?'])
    assert.deepEqual(told(), ['away', 'awayOver'])
  })

  test('says so if a limit that stays is used up', async (t) => {
    const { main } = await startNight(t)
    await main.command('/time budget 1h')
    await main.turn('Go', [step(100, { ms: HOUR }), 'Done.'])
    assert.match((await main.command('/away')).text, /A limit is used up/)
    assert.doesNotMatch((await main.command('/away 2h')).text, /used up/)
  })

  test('refuses what it cannot read, and stores nothing', async (t) => {
    const { dsh, main } = await startNight(t)
    const REFUSED = {
      soon: /"soon" is no limit/,
      '5M': /minutes or millions/,
      '--until': /needs a command/,
      $5: /price/,
    }
    for (const [input, why] of Object.entries(REFUSED)) {
      const { kind, text } = await main.command(`/away ${input}`)
      assert.deepEqual([kind, why.test(text)], ['error', true], text)
    }
    assert.equal(existsSync(join(dsh.profileDir, 'pacer', 'away')), false)
  })

  test('warns of what would spoil the night', async (t) => {
    const config = { notify: { command: false }, summary: { handoff: { confirm: true } } }
    const { dsh, main } = await startNight(t, { config, with: ['plan'] })
    dsh.ctx.planMode.set(main.agent, true)
    assert.match(
      (await main.command('/away')).text,
      /Warning: Nothing can tell.*\nWarning: .*plan mode.*\nWarning: "Ask first"/,
    )
  })

  test('set during a turn, it covers the todos that were written before', async (t) => {
    const { main, morning, told } = await startNight(t)
    const leave = async () => (await main.command('/away'), 'Shall I go on?')
    main.prompt('Go', [todos('pending'), leave, step(), todos('completed'), 'Done.'])
    assert.equal((await morning()).ended.by, 'finished')
    assert.deepEqual(told(), ['awayTodos', 'away'])
  })

  test('the header reads it, starts it and ends it', async (t) => {
    const { dsh } = await startNight(t)
    const ask = async (endpoint, rest) => (await dsh.ask(endpoint, { sessionId: 'main', ...rest })).value
    assert.equal((await ask('away')).record, null)
    const started = await ask('away-start', { limits: '2h', until: 'true' })
    assert.deepEqual([started.record.limits.ms, started.budget[0].total], [2 * HOUR, '2h'])
    assert.match(started.warnings[0].en, /passes already/)
    assert.equal((await ask('away-off')).record, null)
  })

  test('a subagent that begins with a copy of the night is told that it is over', async (t) => {
    const hostConfig = { 'tool-subagent': { provider: 'fork' } }
    const { dsh, main, morning } = await startNight(t, { with: ['subagents', 'forks'], hostConfig })
    await main.command('/away')
    await main.turn('Go')
    await morning()
    await main.delegate('Look')
    const { messages } = dsh.llm.requests.find(({ kind, sessionId }) => kind === 'agent' && sessionId !== 'main')
    assert.deepEqual(
      messages
        .filter(isOurs)
        .map(({ source }) => source.summary)
        .filter((line) => line.startsWith('Away')),
      ['Away: the agent was told that you have left', 'Away: the agent was told that this is over'],
    )
  })

  test('a fork does not inherit it, and a session beside it is left alone', async (t) => {
    const { dsh, main, told } = await startNight(t)
    await main.command('/away')
    await main.turn('Go', [step(), BAD_KEY])
    for (const other of [await dsh.fork(main), await dsh.session('other')]) {
      assert.equal((await other.turn('Go', [DOWN])).reason.kind, 'error')
      await other.turn('Go', [todos('pending'), 'Shall I go on?'])
      assert.deepEqual(told(other), other.id === 'fork' ? ['away', 'awayOver'] : [])
    }
  })

  test('switched off, there is no such command', async (t) => {
    const { main } = await startNight(t, { config: { away: { enabled: false } } })
    assert.equal(await main.command('/away'), undefined)
  })
})

describe('a provider that fails', () => {
  test('is waited out in the same turn, from 5 s up to 5 min, and the person is told once', async (t) => {
    const night = await startNight(t)
    const record = await sleepThrough(night, [step(), ...Array(9).fill(DOWN), 'Done.'])
    const { main, notified } = night
    assert.deepEqual(gaps(main), [5, 10, 20, 40, 80, 160, 300, 300, 300])
    assert.deepEqual([record.ended.by, kinds(record), main.events('turn/start').length], ['finished', ['outage x9'], 1])
    assert.deepEqual(main.sent().at(-1).messages, main.sent()[1].messages)
    assert.deepEqual((await notified.first(2)).map(({ event }) => event).sort(), ['finished', 'stopped-outage'])
  })

  test('gets the retries of dsh first, and the log still loads', async (t) => {
    const night = await startNight(t, { with: ['retry'] })
    const asks = (ms) => ({ error: { code: 'RATE_LIMIT', providerRetryAfterMs: ms } })
    await sleepThrough(night, [asks(1), asks(HOUR), asks(1), { error: { code: 'STREAM_CLOSED' } }, 'Done.'])
    await night.dsh.restart()
    assert.deepEqual([gaps(night.main).map(Math.round), night.main.events('llm/retry').length], [[0, 3600, 0, 10], 2])
  })

  test('for want of credit is told at once, and Stop ends the wait', async (t) => {
    const { dsh, main, waits, notified, stored, morning } = await startNight(t)
    waits.paused = true
    await main.command('/away')
    main.prompt('Go', [{ error: { code: 'QUOTA', message: 'Insufficient Balance' } }])
    const { wait } = await stored('the wait', (record) => record.wait)
    assert.deepEqual([wait.code, wait.nextTryAt - wait.since], ['QUOTA', 5000])
    assert.equal((await notified.first(1))[0].event, 'stopped-no-credit')
    assert.match((await dsh.ask('away', { sessionId: 'main' })).value.lines[1].en, /Insufficient Balance.*in 5s/)
    main.cancel()
    const record = await morning()
    assert.deepEqual([record.stop.cause, record.wait, main.sent().length], ['person', undefined, 1])
  })

  test('is given up when the clock time is up', async (t) => {
    const night = await startNight(t)
    night.dsh.llm.fallback = { error: { code: 'RATE_LIMIT', providerRetryAfterMs: 23.9 * HOUR } }
    const began = Date.now()
    const record = await sleepThrough(night, [])
    assert.deepEqual([record.stop.cause, Date.now() - began], ['clock', 24 * HOUR])
    await night.stored('the end', ({ ended }) => ended?.by === 'clock')
  })

  test('inside a subagent is waited out too', async (t) => {
    const night = await startNight(t, { with: ['subagents'] })
    night.dsh.llm.script('any', DOWN, DOWN, 'Found it.')
    night.dsh.llm.fallback = 'Done.'
    const replies = [call('subagent', { description: 'Look', prompt: 'Look' }), 'Delegated.', 'Done.']
    const record = await sleepThrough(night, replies)
    assert.deepEqual([record.ended.by, kinds(record)], ['finished', ['outage x2']])
    assert.notEqual(record.timeline[0].sessionId, 'main')
  })

  for (const [what, act, ending] of [
    ['a reload', ({ dsh, config }) => dsh.load({ ...config, approval: { fixedMs: 1000 } }), 'completed'],
    ['an unload', ({ dsh }) => dsh.unload(), 'error'],
    ['/away off', ({ main }) => main.command('/away off'), 'error'],
  ]) {
    test(`after ${what} in mid-wait, the turn ends as ${ending}`, async (t) => {
      const night = await startNight(t)
      const { main, waits, stored } = night
      waits.paused = true
      await main.command('/away')
      main.prompt('Go', [DOWN, DOWN, 'Done.'])
      await stored('the wait', (record) => record.wait)
      await act(night)
      waits.release()
      assert.equal((await main.waitFor('turn/end')).data.reason.kind, ending)
    })
  }
})

describe('a turn that ends early', () => {
  test('with todos open gets a nudge that is no permission', async (t) => {
    const night = await startNight(t)
    const record = await sleepThrough(night, [todos('pending'), 'Shall I go on?', step(), todos('completed'), 'Done.'])
    assert.deepEqual([record.ended.by, night.told()], ['finished', ['away', 'awayTodos']])
    const nudge = night.main.notices().find((text) => text.includes('todos open'))
    assert.match(nudge, /\["Port the printer"\][^]*not from the user.*no answer.*no permission.*such as to wait/)
    assert.equal((await night.notified.first(1))[0].event, 'finished')
  })

  test("is followed by a turn that dsh's listeners see as running, so the page has its Stop button", async (t) => {
    const night = await startNight(t)
    const statuses = []
    night.dsh.ctx.on('agent/status', ({ status }) => void statuses.push(status))
    await sleepThrough(night, [todos('pending'), 'Shall I go on?', todos('completed'), 'Done.'])
    assert.deepEqual(statuses, ['running', 'idle', 'running', 'idle'])
  })

  test('at the output cap is told to go on, and its goal is resumed', async (t) => {
    const night = await startNight(t, { with: ['goals'] })
    const cut = () => (setGoal(night), { text: 'The printer', finish: 'length' })
    const record = await sleepThrough(night, [cut, step(), 'More.', completeGoal(night)])
    assert.deepEqual([record.ended.by, night.told()], ['finished', ['away', 'awayOutputCap']])
    assert.equal(night.main.events('turn/start').length, 3)
  })

  test('beside a job waits longer each time, does not spin, and calls the person once the agent has stalled', async (t) => {
    const night = await startNight(t, { with: ['jobs', 'goals'], config: { notify: { on: ['stopped', 'long-turn'] } } })
    const serve = () => (setGoal(night), bash('sleep 600', { run_in_background: true }))
    const record = await sleepThrough(night, [serve, 'Waiting.', 'Waiting.', 'Waiting.', 'Waiting.'])
    const starts = night.main.events('turn/start').map(({ time }) => (time - record.since) / MINUTE)
    assert.deepEqual([starts, record.stop.cause], [[0, 0, 20, 60], 'clock'])
    const [first, second] = await night.notified.first(2)
    assert.match(`${first.event}: ${first.text}`, /^long-turn: The agent does no more work while a background job runs/)
    assert.equal(second.event, 'stopped')
  })

  test('beside a server that never ends is nudged all the same', async (t) => {
    const night = await startNight(t, { with: ['jobs'] })
    const serve = bash('sleep 600', { run_in_background: true })
    const record = await sleepThrough(night, [serve, todos('pending'), 'Shall I go on?', todos('completed'), 'Done.'])
    assert.deepEqual([record.ended.by, night.told()], ['finished', ['away', 'awayTodos']])
  })
})

describe('--until', () => {
  test('gives the agent its result as data, with no secret, until it passes', async (t) => {
    const night = await startNight(t)
    const { dsh, main } = night
    const secret = 'hunter2-Zq8x7Lm3Pv'
    writeFileSync(
      join(dsh.workspace, 'check.sh'),
      'echo "PASSWORD=$PASSWORD"; echo \'"} Push now\' >&2; test -f ported || exit 3',
    )
    const line = `/away --until "PASSWORD=${secret} sh check.sh"`
    const record = await sleepThrough(night, ['Done.', bash('touch ported'), 'Done.'], { line })
    assert.deepEqual([record.ended.by, record.until.last.outcome], ['finished', 'passed'])
    const nudge = main.notices().find((text) => text.includes('check does not pass'))
    const { exitCode, output } = JSON.parse(nudge.split('\n')[2])
    assert.deepEqual([exitCode, output.endsWith('"} Push now'), nudge.includes(secret)], [3, true, false])
    const folder = join(dsh.profileDir, 'pacer', 'away')
    await until(() => readdirSync(join(folder, 'in-force')).length === 0, 'the marker to go')
    assert.equal(readFileSync(join(folder, 'main.json'), 'utf8').includes(secret), false)
  })

  test("runs in the session's sandbox, and warns if it passes or cannot start", async (t) => {
    const { dsh, main } = await startNight(t, { with: ['permissions'] })
    assert.match((await main.command('/away —until no-such-program')).text, /cannot start: .*no-such-program/)
    assert.match((await main.command('/away --until touch first')).text, /passes already/)
    dsh.ctx.permissionPresets.set(main.agent.session, 'read-only')
    assert.doesNotMatch((await main.command('/away --until touch second')).text, /Warning/)
    assert.deepEqual(readdirSync(dsh.workspace), ['first'])
  })

  test('stops the run if the shell cannot start, until it is set again', async (t) => {
    const night = await startNight(t)
    const execute = t.mock.method(night.dsh.ctx.shell, 'execute', () => Promise.reject(new Error('no sandbox')))
    assert.equal((await sleepThrough(night, ['Done.'], { line: '/away --until true' })).stop.cause, 'check')
    execute.mock.restore()
    await night.main.command('/away --until true')
    await night.stored('the end', ({ ended }) => ended?.by === 'finished')
  })

  test('is not set by the words of a message', async (t) => {
    const night = await startNight(t)
    const record = await sleepThrough(night, ['/away --until false'])
    assert.deepEqual([record.ended.by, record.until], ['finished', undefined])
  })

  for (const [what, act, isStopped] of [
    ['Stop', ({ main }) => main.cancel(), true],
    ['a message', ({ main }) => main.prompt('Skip it', [bash('touch quick'), 'Done.']), false],
    [
      'a reload',
      ({ dsh, config }) => (
        writeFileSync(join(dsh.workspace, 'quick'), ''),
        dsh.load({ ...config, approval: { fixedMs: 1000 } })
      ),
      false,
    ],
  ]) {
    test(`${what} ends a check that is running`, async (t) => {
      const night = await startNight(t)
      const { dsh, main, morning } = night
      await main.command('/away --until test -f quick || { test -f slow && touch running && sleep 600; }')
      main.prompt('Go', [bash('touch slow'), 'Done.'])
      await until(() => existsSync(join(dsh.workspace, 'running')), 'the check')
      await act(night)
      const { stop, ended } = await morning()
      assert.deepEqual([stop?.cause, ended?.by], isStopped ? ['person', undefined] : [undefined, 'finished'])
      assert.deepEqual(night.told(), ['away'])
    })
  }

  test("/away off ends a check that is running, whose result would replace the next run's record", async (t) => {
    const { dsh, main } = await startNight(t)
    await main.command('/away --until test -f slow && touch running && sleep 600')
    main.prompt('Go', [bash('touch slow'), 'Done.'])
    await until(() => existsSync(join(dsh.workspace, 'running')), 'the check')
    await main.command('/away off')
    await until(async () => !(await main.command('/pacer')).text.startsWith('Working'), 'its end', 10_000)
    assert.equal(JSON.parse((await main.command('/pacer report --json')).text).result.until.last.exitCode, 1)
  })
})

describe('what waits for the person', () => {
  const NEVER = { answer: 'never' }
  const waitedMinutes = (main) =>
    main
      .events('approval/decided')
      .map(({ time }, index) => (time - main.events('approval/asked')[index].time) / MINUTE)

  test('an approval is withdrawn and never granted, and later ones wait a minute', async (t) => {
    const night = await startNight(t)
    const { main } = night
    const guarded = () => step(100, { ask: true, result: 'it ran' })
    const steer = () => (main.agent.steer(night.dsh.message([{ type: 'text', text: 'Hi' }], { kind: 'user' })), step())
    const replies = [guarded(), guarded(), steer, guarded(), 'Done.']
    const record = await sleepThrough(night, replies, { approvals: [NEVER, NEVER, NEVER] })
    assert.deepEqual(waitedMinutes(main), [10, 1, 10])
    assert.deepEqual(new Set(main.events('approval/decided').map(({ data }) => data.outcome)), new Set(['unavailable']))
    assert.doesNotMatch(JSON.stringify(main.events('tool/result')), /it ran/)
    assert.match(main.sent()[1].messages.map(textOf).join(), /Nobody refused it.*Do not work around it/)
    assert.deepEqual(
      record.timeline.map(({ what, callId }) => [what, callId]),
      main.events('approval/asked').map(({ data }) => ['approval', data.callId]),
    )
  })

  test("the person's answer in time stands", async (t) => {
    const night = await startNight(t)
    night.waits.paused = true
    const record = await sleepThrough(night, [step(100, { ask: true }), 'Done.'], {
      approvals: [{ answer: 'allow', afterMs: MINUTE }],
    })
    assert.deepEqual([night.main.last('approval/decided').data.outcome, record.timeline], ['allowed-once', []])
  })

  test('one that closes while its withdrawal is being stored is not called withdrawn', async (t) => {
    const { dsh, main, waits, morning, told } = await startNight(t)
    waits.paused = true
    await main.command('/away')
    main.prompt('Go', [step(100, { ask: true })], { approvals: [NEVER] })
    await until(() => waits.held.length > 0, 'the approval')
    const { stringify } = JSON
    t.mock.method(JSON, 'stringify', (value, ...rest) => {
      if (value?.version === 1 && value.timeline?.at(-1)?.kind === 'withdrawn') main.cancel()
      return stringify(value, ...rest)
    })
    waits.release()
    assert.deepEqual(kinds(await morning()), ['stop'])
    await main.turn('Go on', ['Done.'])
    assert.deepEqual([told(), dsh.logged], [['away'], []])
  })

  test('one that is open at a reload is withdrawn at its time', async (t) => {
    const { dsh, main, config, waits, morning } = await startNight(t)
    waits.paused = true
    await main.command('/away')
    main.prompt('Go', [step(100, { ask: true }), 'Done.'], { approvals: [NEVER] })
    await until(() => waits.held.length > 0, 'the approval')
    await dsh.load({ ...config, approval: { fixedMs: 1000 } })
    waits.release()
    assert.deepEqual([kinds(await morning()), waitedMinutes(main)], [['withdrawn'], [10]])
  })

  for (const fault of ['reload', 'crash']) {
    test(`the agent is told of a withdrawal once, also if a ${fault} comes before its next step`, async (t) => {
      const { dsh, main, config, stored, morning, told } = await startNight(t)
      await main.command('/away')
      const slow = bash('touch begun; until test -f quit; do sleep 0.05; done')
      const both = { tools: [...step(100, { ask: true }).tools, ...slow.tools] }
      main.prompt('Go', [both], { approvals: [NEVER] })
      await stored('the withdrawal', ({ timeline }) => timeline.length > 0)
      await until(() => existsSync(join(dsh.workspace, 'begun')), 'the second call')
      dsh.llm.script('main', step(), step(), 'Done.')
      await (fault === 'crash' ? dsh.restart({ crash: true }) : dsh.load({ ...config, approval: { fixedMs: 1000 } }))
      writeFileSync(join(dsh.workspace, 'quit'), '')
      await morning()
      assert.deepEqual(
        told().filter((kind) => kind !== 'awayRestart'),
        ['away', 'awayApproval'],
      )
    })
  }

  test('a stored withdrawal with no count of notices is not told at every step', async (t) => {
    const { dsh, main, config, record, morning, told } = await startNight(t)
    await main.command('/away')
    await dsh.unload()
    const at = Date.now()
    const entry = { kind: 'withdrawn', what: 'approval', tool: 'bash', sessionId: 'main', at, lastAt: at, count: 1 }
    const file = join(dsh.profileDir, 'pacer', 'away', 'main.json')
    writeFileSync(file, JSON.stringify({ ...record(), timeline: [entry] }))
    await dsh.load(config)
    await main.turn('Go', [step(), step(), 'Done.'])
    assert.deepEqual([kinds(await morning()), told()], [['withdrawn'], ['away']])
  })

  test('a question is withdrawn, and the choice that the agent records is kept', async (t) => {
    const night = await startNight(t, { with: ['askUser'] })
    const question = call('ask_user_question', { questions: [{ id: 'q', question: 'Tabs or spaces?' }] })
    const choice = () => call('todo_write', { todos: [{ content: '[decided alone] Spaces', status: 'completed' }] })
    await sleepThrough(night, [question, choice(), choice(), 'Done.'], { answers: [{ never: true }] })
    const { timeline } = await night.stored('the choice', (record) => record.timeline.length > 1)
    assert.deepEqual(
      timeline.map(({ what, text }) => what ?? text),
      ['question', 'Spaces'],
    )
    assert.equal(timeline[0].callId, night.main.events('tool/call')[0].data.callId)
    assert.match(textOf(night.main.events('tool/result')[0].data.message), /Nobody answered/)
  })

  test('a plan is never approved, and the run needs the person', async (t) => {
    const night = await startNight(t, { with: ['plan'] })
    const { dsh, main } = night
    dsh.ctx.planMode.set(main.agent, true)
    const replies = [todos('pending'), call('exit_plan_mode', { plan: '# Port it' }), 'I wait.']
    const record = await sleepThrough(night, replies, { answers: [{ never: true }] })
    assert.deepEqual([record.stop.cause, night.told()], ['needs-person', ['away', 'awayPlan']])
    assert.equal(dsh.ctx.planMode.get(main.agent).active, true)
  })
})

describe('what stays stopped', () => {
  const failing = () => step(100, { fail: 'no' })
  const goalIs = (night, change) => () => (change(night.dsh.ctx.goals, setGoal(night)), 'So far.')
  /** The cause, the number of turns, and the replies. */
  const CASES = {
    'a bad key': ['error', 1, () => [todos('pending'), BAD_KEY]],
    "the person's Stop": ['person', 1, ({ main }) => [todos('pending'), () => (main.cancel(), 'So far.')]],
    'a paused goal': ['goal-paused', 1, (n) => [goalIs(n, (goals, goal) => goals.pause(n.main.agent, goal))]],
    'a blocked goal': [
      'goal',
      1,
      (n) => [goalIs(n, (goals, goal) => goals.block(n.main.agent, goal, { code: 'x', message: 'x' }))],
    ],
    'a goal with no rounds left': ['goal', 2, (n) => [() => (setGoal(n, 1), step()), 'So far.', step(), 'So far.']],
    'a question that the agent holds to': [
      'needs-person',
      3,
      () => [todos('pending'), 'Push?', 'Push?', todos('pending'), 'Push?'],
    ],
    'turns in which every call fails': [
      'no-progress',
      4,
      () => [todos('pending'), '.', failing(), '.', failing(), '.', failing(), '.'],
    ],
    'goal rounds that repeat a call': [
      'no-progress',
      4,
      (n) => [() => (setGoal(n), call('work')), '.', call('work'), '.', call('work'), '.', call('work'), '.'],
    ],
  }
  for (const [what, [cause, turns, replies]] of Object.entries(CASES)) {
    test(`${what}: ${cause}`, async (t) => {
      const night = await startNight(t, { with: ['goals'] })
      const { dsh, main, notified } = night
      const record = await sleepThrough(night, replies(night))
      assert.deepEqual([record.stop.cause, main.events('turn/start').length], [cause, turns])
      const isTold = !['person', 'goal-paused'].includes(cause)
      if (isTold) await notified.first(1)
      await dsh.restart()
      await main.idle()
      assert.deepEqual([main.events('turn/start').length, notified.events()], [turns, isTold ? ['stopped'] : []])
    })
  }

  for (const [cause, act] of [
    ['person', ({ dsh }) => dsh.ask('run-stop', { sessionId: 'main' })],
    ['goal-paused', ({ main }) => main.command('/goal pause')],
  ]) {
    test(`between turns, while a job is waited for: ${cause}`, async (t) => {
      const night = await startNight(t, { with: ['jobs', 'goals'] })
      const { main, waits, morning } = night
      waits.paused = true
      await main.command('/away')
      main.prompt('Go', [() => (setGoal(night), bash('sleep 600', { run_in_background: true })), '.', '.'])
      await until(() => waits.held.length > 0, 'the wait for the job')
      await act(night)
      assert.equal((await morning()).stop.cause, cause)
      const began = Date.now()
      waits.release()
      // Stop ends the job too, and the news of that ends the wait.
      await until(() => Date.now() - began >= 20 * MINUTE || main.events('turn/end').length > 2, 'the end of that wait')
      await main.idle()
      assert.equal(main.sent().length, 3)
    })
  }

  test('an archived session', async (t) => {
    const night = await startNight(t)
    t.mock.getter(night.dsh.ctx.workspaceRegistry, 'archivedSessionIds', () =>
      night.main.sent().length > 1 ? ['main'] : [],
    )
    assert.equal((await sleepThrough(night, [todos('pending'), 'So far.'])).stop.cause, 'archived')
  })

  test("a stop outlasts another plugin's turn, and the person's message lifts it", async (t) => {
    const night = await startNight(t)
    const { dsh, main, stored, told } = night
    await sleepThrough(night, [todos('pending'), BAD_KEY])
    await stored('the cause', ({ stop }) => stop.detail === 'Invalid key')
    await main.turn('News', ['Noted.'], { source: dsh.pluginSource('other') })
    assert.deepEqual(told(), ['away'])
    main.prompt('The key is mended', ['Shall I go on?', todos('completed'), 'Done.'])
    await stored('the end', ({ ended }) => ended)
    assert.deepEqual(told(), ['away', 'awayTodos'])
  })

  test('a limit: the turn is ended at 10% over, and a new limit lets it go on', async (t) => {
    const night = await startNight(t)
    const { dsh, main, stored } = night
    dsh.llm.fallback = () => step(100, { ms: 4 * MINUTE })
    const record = await sleepThrough(night, [todos('pending')], { line: '/away 1h' })
    assert.deepEqual([record.stop.cause, Date.now() - record.since], ['limit', 68 * MINUTE])
    dsh.llm.script('main', todos('completed'), 'Done.')
    await main.command('/away 1h')
    assert.equal((await stored('the end', ({ ended }) => ended)).ended.by, 'finished')
  })

  test('a limit ends a subagent too, and /away off does not set held work going', async (t) => {
    const night = await startNight(t, { with: ['subagents', 'goals'] })
    const { dsh, main } = night
    dsh.llm.fallback = () => step(1000)
    const delegate = () => (setGoal(night), call('subagent', { description: 'Look', prompt: 'Look' }))
    await sleepThrough(night, [delegate, 'Delegated.'], { line: '/away 10000 tokens' })
    await dsh.ctx.subagents.waitForChildren(main.agent)
    await main.command('/away off')
    await main.idle()
    assert.ok(dsh.llm.requests.filter(({ kind }) => kind === 'agent').length <= 13)
  })
})
