// /pacer report, the state in /pacer, and what the Runs page is given.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { BAD_KEY, DOWN, startNight } from '../support/away.js'
import { bash, CROSS, heldReply, startHandoffs } from '../support/handoffs.js'
import { registerOtherAgent } from '../support/other-agent.js'
import { call, until } from '../support/services.js'
import { step, todos } from '../support/steps.js'

const SECRET = 'hunter2-Zq81xLm4'

async function start(t, features = []) {
  const bench = await startHandoffs(t, {}, { with: ['todo', 'channel', ...features] })
  const { dsh, main } = bench
  const ask = async (endpoint, payload = {}) => {
    const reply = await dsh.ask(endpoint, payload)
    assert.ok(reply.ok, JSON.stringify(reply))
    return reply.value
  }
  async function rows() {
    for (;;) {
      const list = await ask('runs')
      if (list.unread === 0) return list.rows
    }
  }
  const report = async (session = main) => JSON.parse((await session.command('/pacer report --json')).text)
  const called = async (unfinished = []) => (await ask('run-calls', { unfinished })).calls.map((one) => one.sessionId)
  return { ...bench, ask, rows, report, called }
}

function deleteLog(dsh, id) {
  const root = join(dsh.home, 'sessions')
  const folder = readdirSync(root, { recursive: true }).find((name) => name.endsWith(id))
  rmSync(join(root, folder), { recursive: true })
}

const stateOf = ({ state, cause }) => `${state} ${cause}`

describe('the state is the same in the report, in /pacer and on the page, and after a restart', () => {
  const CASES = [
    ['finished completed', /^Finished: .*No check confirmed it/, [todos('completed'), 'Done.']],
    ['needs-you todos', /^Needs you: .*todos open/, [todos('pending'), 'Shall I go on?']],
    [
      'stopped error',
      /^Stopped: .*error \(.*Insufficient Balance\)/,
      [{ status: 402, message: 'Insufficient Balance' }],
    ],
    ['stopped output-cap', /^Stopped: .*output cap/, [{ text: 'And so', finish: 'length' }]],
  ]
  for (const [expected, line, replies] of CASES) {
    test(expected, async (t) => {
      const { dsh, main, report, rows, called } = await start(t)
      await main.turn('Port it', replies)
      const { type, version, ...rest } = await report()
      assert.deepEqual([type, version, stateOf(rest)], ['run_report', 1, expected])
      assert.match((await main.command('/pacer')).text, line)
      assert.deepEqual((await rows()).map(stateOf), [expected])
      assert.deepEqual(await called(), expected.startsWith('finished') ? [] : ['main'])

      await dsh.restart({ resume: false })
      assert.deepEqual((await rows()).map(stateOf), [expected])
      assert.deepEqual(dsh.ctx.sessions.list(), [], 'no session was resumed')
    })
  }
})

test('a session with no turn is no run', async (t) => {
  const { main, rows } = await start(t)
  assert.deepEqual(await main.command('/pacer report'), { kind: 'error', text: 'No turn has run in this session yet.' })
  assert.deepEqual(await rows(), [])
})

test("a running turn is working, and the person's own Stop calls nobody", async (t) => {
  const { main, report, called } = await start(t)
  const held = heldReply()
  main.prompt('Go', [held.reply])
  await held.asked
  assert.equal(stateOf(await report()), 'working model')
  main.cancel()
  held.answer('Late.')
  await main.idle()
  assert.equal(stateOf(await report()), 'stopped person')
  assert.deepEqual(await called(), [])
})

for (const [expected, end] of [
  ['stopped error', (_, held) => held.answer(BAD_KEY)],
  ['stopped person', (main) => main.agent.cancel({ kind: 'user' }, { keepInbox: true })],
])
  for (const line of ['/pacer', '/away'])
    test(`after ${line}, a message queued behind a turn that is ${expected} does not make it a working run`, async (t) => {
      const { dsh, main, notified } = await startNight(t, { with: ['channel'] })
      await main.command(line)
      const held = heldReply()
      main.prompt('Go', [held.reply])
      await held.asked
      main.prompt('And then this', [])
      end(main, held)
      await main.idle()
      assert.deepEqual((await dsh.ask('runs', {})).value.rows.map(stateOf), [expected])
      if (expected === 'stopped error') await until(() => notified.events().includes('stopped'), 'the notification')
    })

test('an open approval is given in full, and after a crash the log is not taken to tell more than it does', async (t) => {
  const { dsh, main, report, rows, ask } = await start(t)
  main.prompt('Go', [call('work', { ask: true, note: 'push to main' })], { approvals: [{ answer: 'never' }] })
  await main.waitFor('approval/asked')
  const waiting = await report()
  assert.equal(stateOf(waiting), 'needs-you approval')
  assert.equal(waiting.needsYou[0].text, 'work\nask: true\nnote: push to main')

  await dsh.restart({ crash: true, resume: false })
  assert.deepEqual((await rows()).map(stateOf), ['stopped no-end'])
  assert.doesNotMatch((await ask('run-report', { sessionId: 'main' })).en, /Waiting for your approval/)
  assert.equal(stateOf(await report(await dsh.session('main'))), 'stopped cut-off')
})

test('a goal that is paused, blocked or disarmed is not finished', async (t) => {
  const { dsh, main, report } = await start(t, ['goals'])
  await main.turn('Go', ['Done.'])
  const { goals } = dsh.ctx
  const ref = () => ({ id: goals.get(main.agent).id, revision: goals.get(main.agent).revision })
  goals.create(main.agent, { objective: 'Port it', maxGoalRounds: 3 })
  goals.disarm(main.agent)
  assert.equal(stateOf(await report()), 'stopped goal-idle')
  goals.pause(main.agent, ref())
  assert.equal(stateOf(await report()), 'stopped goal-paused')
  goals.resume(main.agent, ref())
  goals.block(main.agent, ref(), { code: 'stuck', message: 'No access' })
  assert.equal(stateOf(await report()), 'needs-you goal-blocked')
})

test('a held budget is a stop, with the use of each limit, and the findings are there', async (t) => {
  const { dsh, main, report } = await start(t)
  await dsh.load({ introspect: { pauseAtBudget: true } })
  await main.command('/time budget 1m')
  await main.turn('Go', [step(100, { ms: 90_000 }), 'Wrapped up.'])
  assert.equal(stateOf(await report()), 'stopped limit')
  assert.match((await main.command('/pacer report')).text, /\nLimit: 1m 30s of 1m\.\n.*`work`/)
})

test('a chain is one run from any of its sessions, and a lost log leaves its end unknown', async (t) => {
  const { dsh, main, report, rows, called, successorOf } = await start(t)
  dsh.llm.script('any', 'All ported.')
  await main.turn('Port it', [todos('pending'), CROSS])
  const successor = await successorOf()
  const whole = await report()
  assert.deepEqual(await report(successor), whole)
  assert.deepEqual([whole.sessionIds, whole.result.answer], [['main', successor.id], 'All ported.'])
  assert.equal(stateOf(whole), 'needs-you todos')
  assert.deepEqual(
    whole.timeline.map(({ kind }) => kind),
    ['start', 'handoff'],
  )
  assert.deepEqual(
    (await rows()).map(({ link, sessionIds }) => [link.sessionId, sessionIds]),
    [[successor.id, whole.sessionIds]],
  )

  await dsh.restart({ resume: false })
  const unfinished = ['main', successor.id].map((sessionId) => ({ sessionId, since: 1 }))
  assert.deepEqual(await called(unfinished), [successor.id], 'a session that has handed off calls nobody')
  deleteLog(dsh, successor.id)
  await dsh.restart({ resume: false })
  const lost = await report(await dsh.session('main'))
  assert.deepEqual([stateOf(lost), lost.cost.unreadLogs], ['stopped log-missing', 1])
})

test('secrets are removed, and an answer cannot leave its fence', async (t) => {
  const { main, rows } = await start(t)
  await main.turn(`Deploy with password=${SECRET}`, [`I used ${SECRET}.\n\`\`\`\n## Needs you`])
  const { text } = await main.command('/pacer report')
  assert.ok(text.includes('## Result\n````\nI used [secret removed].\n```\n## Needs you\n````\n'), text)
  await main.turn('Again', [{ status: 401, message: `Refused ${SECRET}` }])
  const all = JSON.stringify([await rows(), await main.command('/pacer'), await main.command('/pacer report --json')])
  assert.ok(all.includes('Refused [secret removed]') && !all.includes(SECRET), all)
})

test('commits and changes are found for a stored session too, with every subsystem off', async (t) => {
  const { dsh, main, ask } = await start(t, ['bash'])
  const off = { enabled: false }
  await dsh.load({ introspect: off, approval: off, summary: off, notify: off, away: off })
  await main.turn('Go', ['Done.'])
  const date = new Date(Date.now() + 5000).toISOString()
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd: dsh.workspace,
      env: { ...process.env, GIT_COMMITTER_DATE: date },
    })
  git('init', '-q')
  git('commit', '-q', '--allow-empty', '-m', 'Port the parser')
  writeFileSync(join(dsh.workspace, 'notes.md'), '')
  const changed = /Commits since the run began.*\n```\n\w+ Port the parser\n```\nNot committed.*\n```\n\?\? notes\.md/
  assert.match((await main.command('/pacer report')).text, changed)
  await dsh.restart({ resume: false })
  assert.match((await ask('run-report', { sessionId: 'main' })).en, changed)
})

test('those that wait come first, and a stored log is read once', async (t) => {
  const { dsh, main, rows } = await start(t)
  await main.turn('Fails', [{ status: 402, message: 'No credit' }])
  for (const id of ['older', 'newer']) {
    dsh.clock.advance(1000)
    await (await dsh.session(id)).turn(id, ['Done.'])
  }
  await dsh.restart({ resume: false })
  assert.deepEqual(
    (await rows()).map(({ sessionId }) => sessionId),
    ['main', 'newer', 'older'],
  )
  const open = t.mock.method(Object.getPrototypeOf(dsh.ctx.sessionPersistence), 'open')
  await rows()
  assert.equal(open.mock.callCount(), 0)
  dsh.clock.advance(8 * 86_400_000)
  await until(async () => (await rows()).length === 0, 'old runs to leave the list')
})

test('older runs are read without listing the sessions for each page', async (t) => {
  const { dsh, ask } = await start(t)
  for (const id of ['a', 'b', 'c', 'd', 'e']) await (await dsh.session(id)).turn(id, ['Done.'])
  await dsh.restart({ resume: false })
  const list = t.mock.method(Object.getPrototypeOf(dsh.ctx.sessionPersistence), 'list')
  const store = Object.getPrototypeOf(dsh.ctx.sessionPersistence)
  const { open } = store
  t.mock.method(store, 'open', async function (...args) {
    await sleep(150)
    return open.apply(this, args)
  })
  const pages = [await ask('runs')]
  while (pages.at(-1).unread > 0) pages.push(await ask('runs'))
  assert.ok(pages.length >= 5 && pages[0].rows.length + pages[1].rows.length > 0)
  assert.deepEqual([pages.at(-1).rows.length, list.mock.callCount()], [5, 2])
})

test('a title has no secret, also where the first prompt stands in for it', async (t) => {
  const { main, rows } = await start(t)
  await main.turn(`Deploy with password=${SECRET} tonight`, ['Done.'])
  assert.equal((await rows())[0].title, 'Deploy with password=[secret removed] tonight')
})

test('a restart reads no log again, unless it or a price has changed or the saved rows are damaged', async (t) => {
  const { dsh, main, rows } = await start(t)
  await main.turn('Go', ['Done.'])
  await dsh.restart({ resume: false })
  const first = await rows()
  const open = t.mock.method(Object.getPrototypeOf(dsh.ctx.sessionPersistence), 'open')
  await dsh.restart({ resume: false })
  assert.deepEqual([await rows(), open.mock.callCount()], [first, 0])

  await (await dsh.session('main')).turn('Again', [{ status: 402, message: 'No credit' }])
  await dsh.restart({ resume: false })
  assert.deepEqual((await rows()).map(stateOf), ['stopped error'])
  await dsh.restart({ resume: false })
  const file = join(dsh.profileDir, 'pacer', 'runs.json')
  const saved = readFileSync(file, 'utf8').replace('"stopped"', '"finished"')
  for (const text of [saved.replace('"edition":"', '"edition":"old'), saved.slice(0, 99)]) {
    writeFileSync(file, text)
    await dsh.restart({ resume: false })
    assert.deepEqual((await rows()).map(stateOf), ['stopped error'])
  }
})

test('Stop and Go on work with away switched off, and Go on loads a stored session', async (t) => {
  const { dsh, main } = await startNight(t, { with: ['channel'], config: { away: { enabled: false } } })
  const row = async () => (await dsh.ask('runs', {})).value.rows[0]
  const held = heldReply()
  main.prompt('Go', [held.reply])
  await held.asked
  assert.ok((await row()).canStop)
  assert.ok((await dsh.ask('run-stop', { sessionId: 'main' })).ok)
  held.answer('Late.')
  await main.idle()
  await dsh.restart({ resume: false })
  assert.deepEqual([stateOf(await row()), (await row()).canGoOn], ['stopped person', true])
  dsh.llm.script('main', 'Done.')
  assert.ok((await dsh.ask('run-go-on', { sessionId: 'main' })).ok)
  await until(async () => (await row()).state === 'finished', 'the run to finish')
})

for (const line of ['/away', '/pacer'])
  test(`after ${line}, Stop ends a subagent, whose news sets nothing going, and Go on works at once`, async (t) => {
    const { dsh, main } = await startNight(t, { with: ['channel', 'subagents'] })
    const state = async () => stateOf((await dsh.ask('runs', {})).value.rows[0])
    await main.command(line)
    const held = heldReply()
    dsh.llm.script('any', held.reply)
    main.prompt('Go', [call('subagent', { description: 'Look', prompt: 'Look' }), 'Delegated.', 'Done.'])
    await held.asked
    await main.idle()
    assert.equal(await state(), 'working subagent')
    await dsh.ask('run-stop', { sessionId: 'main' })
    await until(() => main.events('turn/end').length > 1, "the turn of the subagent's news")
    await main.idle()
    assert.deepEqual([await state(), main.events('assistant/message').length], ['stopped person', 2])
    if (line === '/away') assert.match((await main.command('/pacer report')).text, /\d {2}Stopped: It was stopped/)
    await dsh.ask('run-go-on', { sessionId: 'main' })
    await until(async () => (await state()) === 'finished completed', 'the run to finish')
  })

test('a goal whose next round waits for a subagent says so', async (t) => {
  const { dsh, main } = await startNight(t, { with: ['channel', 'subagents', 'goals'] })
  const held = heldReply()
  dsh.llm.script('any', held.reply)
  dsh.llm.script('main', call('subagent', { description: 'Look', prompt: 'Look' }), 'Delegated.')
  dsh.ctx.goals.create(main.agent, { objective: 'Port it', maxGoalRounds: 3 })
  await held.asked
  await main.idle()
  assert.deepEqual((await dsh.ask('runs', {})).value.rows.map(stateOf), ['working subagent'])
})

test('Stop ends a handoff that is being written', async (t) => {
  const { dsh, main, ask, rows } = await start(t)
  const held = heldReply()
  dsh.llm.script('aux', held.reply)
  main.prompt('Port it', [todos('pending'), CROSS])
  await held.asked
  assert.deepEqual((await rows()).map(stateOf), ['working between-turns'])
  await ask('run-stop', { sessionId: 'main' })
  await main.idle()
  assert.deepEqual((await rows()).map(stateOf), ['needs-you todos'])
})

test("Stop ends a job and another program's agent, whose news sets nothing going", async (t) => {
  const { dsh, main } = await startNight(t, { with: ['channel', 'subagents', 'bash', 'jobs'] })
  const row = async () => (await dsh.ask('runs', {})).value.rows[0]
  await main.turn('Go', [bash('sleep 600', { run_in_background: true }), 'Started.'])
  assert.deepEqual([stateOf(await row()), (await row()).canStop], ['working job', true])
  registerOtherAgent(dsh.ctx)
  const request = { parent: main.agent, prompt: [{ type: 'text', text: 'Look' }] }
  await dsh.ctx.subagents.startActivation({
    provider: 'other',
    delivery: 'parent',
    label: 'Look',
    request,
    signal: t.signal,
  })
  assert.equal(stateOf(await row()), 'working subagent')

  await dsh.ask('run-stop', { sessionId: 'main' })
  const news = () => main.events('user/message').filter(({ data }) => /jobs|settled/.test(data.source.kind))
  await until(() => dsh.ctx.jobs.list('main')[0].status === 'killed' && news().length > 0, 'the news')
  await main.idle()
  assert.deepEqual([stateOf(await row()), main.events('assistant/message').length], ['stopped person', 2])
  await main.turn('Go on', ['Done.'])
  assert.equal(stateOf(await row()), 'finished completed')
})

test("Stop holds when dsh logs a call that it skips, and a job's news comes after that", async (t) => {
  const { dsh, main } = await startNight(t, { with: ['channel', 'bash'] })
  main.prompt('Go', [{ tools: [...bash('sleep 600').tools, ...bash('true').tools] }])
  await main.waitFor('tool/call')
  await dsh.ask('run-stop', { sessionId: 'main' })
  await main.idle()
  assert.equal(main.events('tool/call').length, 2)
  const { reason } = await main.turn('The job has ended.', ['Going on.'], { source: { kind: 'tool-jobs' } })
  assert.equal(reason.kind, 'aborted')
})

test('the saved rows lose a deleted session, also if the page is not opened again', async (t) => {
  const { dsh, main, rows } = await start(t)
  await main.turn('Private words', ['Done.'])
  await dsh.restart({ resume: false })
  await rows()
  await dsh.unload()
  const saved = () => readFileSync(join(dsh.profileDir, 'pacer', 'runs.json'), 'utf8')
  assert.match(saved(), /Private words/)
  deleteLog(dsh, 'main')
  const timers = t.mock.method(globalThis, 'setTimeout')
  await dsh.load()
  timers.mock.calls.find((one) => one.arguments[1] === 60_000).arguments[0]()
  await until(() => !saved().includes('Private words'), 'the row to go')
})

describe('the count knows of a session that dsh has not loaded', () => {
  const CASES = {
    'a plain turn': [false, ({ main }) => main.turn('Go', ['Done.'])],
    'a goal with no rounds left': [
      true,
      async ({ dsh, main }) => {
        dsh.llm.script('main', 'Not yet.')
        dsh.ctx.goals.create(main.agent, { objective: 'Port it', maxGoalRounds: 1 })
        await main.waitFor('turn/end')
      },
    ],
    'a last reply that goes from nothing to over the limit': [
      true,
      async ({ main }) => {
        await main.command('/time budget 1000 tokens')
        await main.turn('Go', [{ text: 'Done.', usage: { input: 5000 } }])
      },
    ],
    'a turn within its limit': [
      false,
      ({ main }) => main.command('/time budget 1h').then(() => main.turn('Go', ['Done.'])),
    ],
    'a night that finished': [false, (night) => away(night, ['Done.'])],
    'a night that met its limit': [true, (night) => away(night, [step(100, { ms: 610_000 }), 'Wrapped up.'])],
  }
  async function away({ main, morning }, replies) {
    await main.command('/away 10m')
    main.prompt('Go', replies)
    await morning()
  }
  for (const [name, [calls, play]] of Object.entries(CASES))
    test(name, async (t) => {
      const night = await startNight(t, { with: ['channel', 'goals'], config: { introspect: { pauseAtBudget: true } } })
      const { dsh, main } = night
      await play(night)
      await main.idle()
      const { unfinishedAt, isLimited } = dsh.ctx.sessionProjections.snapshot(main.agent.session).values.pacer
      await dsh.restart({ resume: false })
      const unfinished = unfinishedAt ? [{ sessionId: 'main', since: unfinishedAt, needsReading: isLimited }] : []
      assert.equal((await dsh.ask('run-calls', { unfinished })).value.calls.length, Number(calls))
      assert.equal((await dsh.ask('runs', {})).value.rows[0].state !== 'finished', calls)
    })
})

describe('a run that is away', () => {
  const reportOf = async (main) => JSON.parse((await main.command('/pacer report --json')).text)

  test('is confirmed by its check, with its outage folded and what was withdrawn in full', async (t) => {
    const { main, morning } = await startNight(t)
    await main.command('/away --until true')
    const guarded = call('work', { ask: true, note: 'push to main' })
    main.prompt('Go', [DOWN, DOWN, DOWN, guarded, 'Done.'], { approvals: [{ answer: 'never' }] })
    await morning()
    await main.idle()
    const report = await reportOf(main)
    assert.deepEqual([stateOf(report), report.result.until.last.outcome], ['finished confirmed', 'passed'])
    assert.deepEqual(
      report.needsYou.map(({ kind, text }) => [kind, text]),
      [['withdrawn-approval', 'work\nask: true\nnote: push to main']],
    )
    assert.deepEqual(
      report.timeline.map(({ kind, count }) => `${count} ${kind}`),
      ['1 start', '3 outage', '1 withdrawn', '1 finish'],
    )
  })

  test('gives a withdrawn question with its options, the choice made alone, and the limits that it had', async (t) => {
    const { dsh, main, morning } = await startNight(t, { with: ['askUser'] })
    await main.command('/away 2h')
    const options = [{ label: 'Tabs' }, { label: 'Spaces' }]
    const question = call('ask_user_question', { questions: [{ id: 'q', question: 'Tabs or spaces?', options }] })
    const choice = call('todo_write', { todos: [{ content: '[decided alone] Spaces', status: 'completed' }] })
    main.prompt('Go', [question, choice, 'Done.'], { answers: [{ never: true }] })
    await morning()
    await dsh.restart()
    const { needsYou, cost } = await reportOf(await dsh.session('main'))
    assert.deepEqual(
      needsYou.map(({ kind, text }) => [kind, text]),
      [
        ['withdrawn-question', 'ask_user_question\nid: q\nquestion: Tabs or spaces?\nlabel: Tabs\nlabel: Spaces'],
        ['choice', 'Spaces'],
      ],
    )
    assert.deepEqual([cost.budget?.limits.ms, cost.budget?.used.tokens], [2 * 3_600_000, cost.spend.tokens])
  })

  for (const [on, event] of [
    [['budget', 'stopped'], 'stopped'],
    [['budget'], 'budget'],
  ])
    test(`tells of its limit once to a command that hears ${on}`, async (t) => {
      const { main, morning, notified } = await startNight(t, { config: { notify: { on } } })
      await main.command('/away 10m')
      main.prompt('Go', [todos('pending'), step(100, { ms: 610_000 }), 'Wrapped up.'])
      await morning()
      await until(() => notified.events().includes(event), event)
      assert.deepEqual(notified.events(), [event])
    })

  test('is counted as soon as its check ends, by a request that is held', async (t) => {
    const { dsh, main } = await startNight(t, { with: ['channel'] })
    await main.command('/away --until test ! -e slow || { until test -e go; do sleep 0.05; done; }')
    writeFileSync(join(dsh.workspace, 'slow'), '')
    const ask = async (awaitsSettling) => (await dsh.ask('run-calls', { unfinished: [], awaitsSettling })).value
    main.prompt('Go', ['Done.'])
    await until(async () => (await ask(false)).isSettling, 'the check')
    const held = ask(true)
    assert.ok((await ask(false)).isSettling)
    writeFileSync(join(dsh.workspace, 'go'), '')
    assert.equal((await held).isSettling, false)
  })

  test('keeps the last answer when a nudged turn dies before it has one', async (t) => {
    const { main, morning } = await startNight(t)
    await main.command('/away')
    main.prompt('Go', [todos('pending'), 'Half is ported.', BAD_KEY])
    await morning()
    const report = await reportOf(main)
    assert.deepEqual([stateOf(report), report.result.answer], ['stopped error', 'Half is ported.'])
  })

  test('keeps the todos of a turn that the person steered before leaving', async (t) => {
    const { dsh, main, morning } = await startNight(t)
    const steer = () => (
      main.agent.steer(dsh.message([{ type: 'text', text: 'Good night' }], { kind: 'user' })),
      step()
    )
    const leave = () => (dsh.clock.advance(1000), main.command('/away').then(() => 'May I push?'))
    main.prompt('Go', [todos('pending'), steer, leave, 'May I?', 'I wait for you.'])
    await morning()
    const report = await reportOf(main)
    assert.deepEqual([stateOf(report), report.result.todos.length], ['needs-you needs-person', 1])
  })

  test('needs the person when the agent holds to its question, and keeps its todos through the nudges', async (t) => {
    const { main, morning } = await startNight(t)
    await main.command('/away')
    main.prompt('Go', [todos('pending'), 'May I push?', 'May I?', 'I wait for you.'])
    await morning()
    const report = await reportOf(main)
    assert.deepEqual(
      [stateOf(report), report.result.answer, report.result.todos.length],
      ['needs-you needs-person', 'I wait for you.', 1],
    )
  })
})
