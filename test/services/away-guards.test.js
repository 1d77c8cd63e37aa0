// Ways in which a run that is away could go on wrongly.
import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { BAD_KEY, bash, DOWN, HOUR, MINUTE, startNight } from '../support/away.js'
import { call, textOf, until } from '../support/services.js'
import { step, steps, todos } from '../support/steps.js'

const NEVER = { answer: 'never' }
const OVERFLOW = { error: { code: 'CONTEXT_WINDOW_EXCEEDED', message: 'Too long' } }
const guarded = () => step(100, { ask: true })
const kinds = ({ timeline }) => timeline.map(({ kind }) => kind)
const lastSent = (session) => session.sent().at(-1).messages.map(textOf).join()

test("our retries leave dsh's log alone, and still show in Chat and in the turn's time", async (t) => {
  const { dsh, main, morning } = await startNight(t)
  await main.command('/away')
  main.prompt('Go', [DOWN, DOWN, 'Done.'])
  await morning()
  await dsh.restart()
  assert.deepEqual([main.events('llm/retry'), main.events('llm/retry-started')], [[], []])
  const { retries } = (await dsh.ask('away', { sessionId: 'main' })).value
  assert.deepEqual(retries, [{ turn: 1, count: 2, cause: 'Service unavailable' }])
  assert.match((await main.command('/time 1')).text, /15s.*retr|retr.*15s/i)
})

describe('what waits for the person', () => {
  test('is withdrawn also if it was open before they left, counted from then', async (t) => {
    const { dsh, main, morning } = await startNight(t)
    main.prompt('Go', [guarded(), 'Done.'], { approvals: [NEVER] })
    await main.waitFor('approval/asked')
    dsh.clock.advance(HOUR)
    await main.command('/away')
    const { since } = await morning()
    const { time, data } = main.last('approval/decided')
    assert.deepEqual([data.outcome, time - since], ['unavailable', 10 * MINUTE])
  })

  test('is left open once they are back', async (t) => {
    const { main, waits } = await startNight(t)
    waits.paused = true
    await main.command('/away')
    main.prompt('Go', [guarded(), 'Done.'], { approvals: [NEVER] })
    await until(() => waits.held.length > 0, 'the wait')
    await main.command('/away off')
    const dueAt = Date.now() + 10 * MINUTE
    waits.release()
    await until(() => Date.now() >= dueAt, 'the time')
    main.cancel()
    assert.equal((await main.waitFor('approval/decided')).data.outcome, 'cancelled')
  })

  test('gives no leave, though the question asked for it', async (t) => {
    const { main, morning } = await startNight(t, { with: ['askUser'] })
    await main.command('/away')
    const question = call('ask_user_question', { questions: [{ id: 'q', question: 'May I commit?' }] })
    main.prompt('Go', [question, 'Done.'], { answers: [{ never: true }] })
    await morning()
    assert.match(lastSent(main), /If you asked whether you may do something, you may not/)
  })

  test('is still not granted in a successor', async (t) => {
    const { dsh, main, morning } = await startNight(t, { contextWindow: 100_000 })
    await main.command('/away')
    dsh.llm.script('any', todos('completed'), 'Done.')
    main.prompt('Go', [todos('pending'), guarded(), OVERFLOW], { approvals: [NEVER] })
    await morning()
    const successor = lastSent(await dsh.session(dsh.llm.requests.at(-1).sessionId))
    assert.match(successor, /Calls that never ran[^#]*work:/)
    assert.match(successor, /None of them was granted\. Do not work around one/)
  })
})

describe('an agent that answers each nudge', () => {
  test('with one call that differs is stopped', async (t) => {
    const { main, morning } = await startNight(t)
    await main.command('/away')
    main.prompt('Go', [todos('pending'), '.', ...steps(30).flatMap((one) => [one, '.'])])
    assert.deepEqual([(await morning()).stop?.cause, main.events('turn/start').length], ['no-progress', 11])
  })

  test('by completing one todo goes on', async (t) => {
    const { main, morning } = await startNight(t)
    const list = (done) =>
      call('todo_write', {
        todos: steps(12).map((_, at) => ({ content: `Part ${at}`, status: at < done ? 'completed' : 'pending' })),
      })
    await main.command('/away')
    main.prompt(
      'Go',
      steps(13).flatMap((one, done) => [one, list(done), 'Shall I go on?']),
    )
    assert.equal((await morning()).ended?.by, 'finished')
  })
})

describe('a turn that never ends', () => {
  const lateOutage = { error: { code: 'RATE_LIMIT', providerRetryAfterMs: 23 * HOUR } }

  test('is ended at 10% over the clock time', async (t) => {
    const { dsh, main, morning } = await startNight(t)
    dsh.llm.fallback = () => step(100, { ms: HOUR })
    await main.command('/away')
    main.prompt('Go', [lateOutage])
    const { stop, since } = await morning()
    assert.deepEqual([stop.cause, stop.at - since], ['clock', 27 * HOUR])
  })

  test('is left to the person who writes after the clock time', async (t) => {
    const { dsh, main, morning } = await startNight(t)
    const steer = () => (main.agent.steer(dsh.message([{ type: 'text', text: 'Hi' }], { kind: 'user' })), step())
    await main.command('/away')
    main.prompt('Go', [lateOutage, step(100, { ms: 2 * HOUR }), steer, step(100, { ms: 3 * HOUR }), step(), 'Done.'])
    assert.equal((await morning()).ended?.by, 'clock')
    assert.equal((await main.waitFor('turn/end')).data.reason.kind, 'completed')
  })
})

describe('a run that has stopped', () => {
  for (const [cause, last] of [
    ['error', () => BAD_KEY],
    ['person', (main) => (main.cancel(), 'So far.')],
  ]) {
    async function keepNewsOfJob(t) {
      const night = await startNight(t, { with: ['jobs'] })
      const { dsh, main, morning } = night
      await main.command('/away')
      const job = bash('until test -f quit; do sleep 0.05; done', { run_in_background: true })
      main.prompt('Go', [job, () => last(main)])
      assert.equal((await morning()).stop.cause, cause)
      writeFileSync(join(dsh.workspace, 'quit'), '')
      await until(() => main.events('turn/end').length === 2, 'the news of the job')
      assert.equal(main.sent().length, 2)
      assert.equal(JSON.parse((await main.command('/pacer report --json')).text).cause, cause)
      return night
    }

    test(`by ${cause} is not set going by the end of its job, whose news is kept`, async (t) => {
      const { main, stored } = await keepNewsOfJob(t)
      main.prompt('Go on', ['Done.'])
      await stored('the end', ({ ended }) => ended)
      assert.match(lastSent(main), /background job/)
    })

    test(`by ${cause} is not set going by /away off, and the news of its job is still kept`, async (t) => {
      const { main } = await keepNewsOfJob(t)
      await main.command('/away off')
      await main.idle()
      assert.equal(main.sent().length, 2)
      await main.turn('Go on', ['Done.'])
      assert.match(lastSent(main), /background job/)
    })
  }

  test('by the clock is not set going by the end of its job, now that it has no limits', async (t) => {
    const { dsh, main, morning } = await startNight(t, { with: ['jobs'] })
    await main.command('/away')
    main.prompt('Go', [bash('until test -f quit; do sleep 0.05; done', { run_in_background: true }), todos('pending')])
    assert.equal((await morning()).ended.by, 'clock')
    const [turns, requests] = [main.events('turn/end').length, main.sent().length]
    writeFileSync(join(dsh.workspace, 'quit'), '')
    await until(() => main.events('turn/end').length > turns, 'the news of the job')
    assert.equal(main.sent().length, requests)
    await main.turn('Go on', ['Done.'])
    assert.match(lastSent(main), /background job/)
  })

  test("is over after its clock time, and the next evening's /away is not spent on the news of its job", async (t) => {
    const { dsh, main, morning, stored, told } = await startNight(t, { with: ['jobs'] })
    await main.command('/away')
    main.prompt('Go', [bash('until test -f quit; do sleep 0.05; done', { run_in_background: true }), BAD_KEY])
    await morning()
    writeFileSync(join(dsh.workspace, 'quit'), '')
    await until(() => main.events('turn/end').length === 2, 'the news of the job')
    dsh.clock.advance(25 * HOUR)
    assert.match((await main.command('/away')).text, /at most 1d.*\nThe agent is idle/)
    main.prompt('Next', [todos('pending'), 'Shall I go on?', todos('completed'), 'Done.'])
    await stored('the end', ({ ended }) => ended?.by === 'finished')
    assert.deepEqual(told(), ['away', 'awayTodos'])
  })

  test('gives the earlier budget back if its clock time passes while dsh is down', async (t) => {
    const { dsh, main, morning, stored } = await startNight(t)
    await main.command('/time budget 2h')
    dsh.clock.advance(MINUTE)
    await main.command('/away 8h')
    main.prompt('Go', [step(100, { ms: 30 * MINUTE }), BAD_KEY])
    await morning()
    dsh.clock.advance(25 * HOUR)
    await dsh.restart({ resume: false })
    await stored('the end', ({ ended }) => ended?.by === 'clock')
    await dsh.restart()
    assert.match((await main.command('/time budget')).text, /30m of 2h/)
  })

  test('for a handoff goes on once the person has made it', async (t) => {
    const config = { summary: { handoff: { confirm: true } } }
    const { dsh, main, morning, stored } = await startNight(t, { config, contextWindow: 100_000 })
    await main.command('/away')
    main.prompt('Go', [...steps(3), todos('pending'), { text: 'More is left.', usage: { input: 61_000 } }])
    assert.equal((await morning()).stop.cause, 'handoff')
    dsh.llm.script('any', step(), 'Shall I go on?', todos('completed'), 'Done.')
    await main.command('/handoff')
    await stored('the end', ({ ended }) => ended?.by === 'finished')
  })
})

test('a session that is archived during an outage gets no further request', async (t) => {
  const { dsh, main, morning } = await startNight(t)
  t.mock.getter(dsh.ctx.workspaceRegistry, 'archivedSessionIds', () => (main.sent().length > 1 ? ['main'] : []))
  await main.command('/away')
  main.prompt('Go', [DOWN, DOWN, DOWN, 'Done.'])
  assert.deepEqual([(await morning()).stop?.cause, main.sent().length], ['archived', 2])
})

test('work that was finished beside a server is not set going by a restart', async (t) => {
  const { dsh, main, waits, morning } = await startNight(t, { with: ['jobs'] })
  waits.paused = true
  await main.command('/away')
  await main.turn('Go', [bash('sleep 600', { run_in_background: true }), todos('completed'), 'Done.'])
  await dsh.flush()
  await dsh.restart({ crash: true, resume: false })
  const record = await morning()
  assert.deepEqual([record.ended?.by, kinds(record), main.sent().length], ['finished', ['restart'], 3])
})

test('a job that ends after the run does not set the session working that was handed off', async (t) => {
  const { dsh, main, morning } = await startNight(t, { contextWindow: 100_000, with: ['jobs'] })
  await main.command('/away')
  dsh.llm.script('any', todos('completed'), 'Done.')
  const job = bash('until test -f quit; do sleep 0.05; done', { run_in_background: true })
  main.prompt('Go', [job, todos('pending'), OVERFLOW])
  assert.equal((await morning()).ended?.by, 'finished')
  writeFileSync(join(dsh.workspace, 'quit'), '')
  await until(() => main.events('turn/end').length === 2, 'the news of the job')
  assert.equal(main.sent().length, 3)
  const text = JSON.stringify((await dsh.ask('handoff', { sessionId: 'main' })).value)
  assert.deepEqual([/Handed off/.test(text), /will wake/.test(text)], [true, false], text)
})

describe('at boot', () => {
  const hang = call('work', { hang: true })

  test('a session whose loading has killed dsh three times is not loaded', async (t) => {
    const { dsh, main, morning, stored, notified } = await startNight(t)
    await main.command('/away')
    main.prompt('Go', [hang])
    await stored('the beginning', ({ hasBegun }) => hasBegun)
    const folder = join(dsh.profileDir, 'pacer', 'away', 'loading')
    mkdirSync(folder)
    writeFileSync(join(folder, 'main.json'), '3')
    await dsh.restart({ crash: true, resume: false })
    assert.deepEqual([(await morning()).stop.cause, dsh.ctx.agents.list()], ['restarts', []])
    assert.equal((await notified.first(1))[0].event, 'stopped')
  })

  test('a run whose successor is a subagent stops, and the person is told', async (t) => {
    const config = { summary: { handoff: { target: 'subagent' } } }
    const { dsh, main, morning, notified } = await startNight(t, {
      config,
      contextWindow: 100_000,
      with: ['subagents'],
    })
    await main.command('/away')
    const reached = Promise.withResolvers()
    dsh.llm.script('any', step(), () => (reached.resolve(), hang))
    main.prompt('Go', [todos('pending'), OVERFLOW])
    await reached.promise
    await dsh.flush()
    await dsh.restart({ crash: true, resume: false })
    assert.equal((await morning()).stop.cause, 'error')
    assert.equal((await notified.first(1))[0].event, 'stopped')
  })
})
