import assert from 'node:assert/strict'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { CROSS, heldReply, overflow, THRESHOLD } from '../support/handoffs.js'
import { recorderFor } from '../support/notified.js'
import { call, startServices, until } from '../support/services.js'
import { allow, work } from '../support/timing.js'

const MINUTE = 60_000
const NEVER = { approvals: [{ answer: 'never' }] }

async function start(t, { notify, config, with: features = [], script } = {}) {
  const notified = recorderFor(t, script)
  const configOf = (changes) => ({
    ...config,
    notify: { command: notified.command, afterMs: 0, ...notify, ...changes },
  })
  const dsh = await startServices(t, { config: configOf(), with: ['bash', ...features] })
  if (features.includes('web')) {
    const { workspace } = await dsh.api('workspace', 'create', { path: dsh.workspace })
    await dsh.api('sessions', 'create', { sessionId: 'main', workspaceId: workspace.workspaceId })
  }
  const main = await dsh.session()
  /** The events so far. Two tests run first, so that an alert that was under way has arrived. */
  async function events() {
    for (let round = 0; round < 2; round++) assert.equal((await main.command('/pacer notify')).kind, 'success')
    return notified.events().filter((event) => event !== 'test')
  }
  const pacer = async () => (await main.command('/pacer details')).text
  return { dsh, main, notified, events, pacer, reload: (changes) => dsh.load(configOf(changes)) }
}

async function stop(main) {
  main.cancel()
  await main.idle()
}

test('an approval that waits is told once, also across a reload and a crash', async (t) => {
  const { dsh, main, notified, events, reload } = await start(t, { notify: { afterMs: '30s' } })
  await main.turn('Go', [work(1, { ask: true })], allow(29_000))
  main.prompt('Again', [work(1, { ask: true, private: 'an-argument' })], NEVER)
  await until(() => main.events('approval/asked').length === 2, 'the second approval')
  assert.deepEqual(await events(), [])

  // The time passes while the bundle is not loaded.
  await dsh.unload()
  dsh.clock.advance(45_000)
  await reload()
  const { title, ...run } = (await notified.first(3)).at(-1)
  assert.deepEqual(run, { event: 'approval', sessionId: 'main', text: 'work has waited 45s for your approval.' })
  assert.match(notified.env(), /^PACER_TEXT=work has waited 45s for your approval\.$/m)
  assert.ok(notified.env().includes(`PACER_TITLE=${title}\n`))

  await reload({ afterMs: '20s' })
  assert.deepEqual(await events(), ['approval'])
  await dsh.restart({ crash: true })
  await main.turn('Go on')
  assert.deepEqual(await events(), ['approval'])
})

test('a question is told without its words, with every other subsystem off', async (t) => {
  const config = { introspect: false, approval: false, summary: false, locale: 'zh' }
  const { main, notified } = await start(t, { config, with: ['askUser'] })
  const question = call('ask_user_question', { questions: [{ id: 'q', question: 'Which one?' }] })
  main.prompt('Ask', [question], { answers: [{ never: true }] })
  const [{ event, text }] = await notified.first(1)
  assert.deepEqual([event, text], ['question', '一个问题已等待你回答 100ms。'])
  await stop(main)
})

const COST = / · Used [\d,]+ tokens(?:, ~\$[\d.]+)?$/
/** Each run's event and text. A text that lacks the cost shows as that. */
const endings = (runs) =>
  runs
    .filter(({ event }) => event !== 'test')
    .map(({ event, text }) => `${event}: ${COST.test(text) ? text.replace(COST, '') : `no cost in ${text}`}`)
const todos = (status) => call('todo_write', { todos: [{ content: 'Ship', status }] })

test('the end of long work is told with its outcome and cost, and never from the past', async (t) => {
  const { dsh, main, notified, events, reload } = await start(t, { with: ['todo'] })
  await main.turn('Go', [work(5 * MINUTE)])
  await main.turn('Go', [work(6 * MINUTE)])
  await notified.first(1)
  await main.turn('Go', [todos('pending'), work(7 * MINUTE)])
  assert.deepEqual(endings(await notified.first(2)), [
    'finished: Finished after 6m.',
    'long-turn: Ended its turn after 7m, with 1 todo open.',
  ])
  await reload({ afterMs: 1 })
  await dsh.restart()
  await (await dsh.fork(main)).turn('Go')
  await main.turn('Go')
  assert.deepEqual(await events(), ['finished', 'long-turn'])
})

test("an error and the output cap are told however short the turn, once, and the provider's words stay text", async (t) => {
  const { dsh, main, notified, events, reload } = await start(t)
  const words = 'No credit $(echo 1)\n<b>for</b>'
  await main.turn('Go', [
    work(1),
    { status: 402, message: `${words} ghp_${'a1B2c3'.repeat(6)} ${'and so on '.repeat(99)}` },
  ])
  // The reload comes before the notification has gone out.
  await reload({ afterMs: 1 })
  const [failed] = endings(await notified.first(1))
  assert.match(
    failed,
    /^stopped: Stopped on an error \(\w+\): No credit \$\(echo 1\) <b>for<\/b> \[secret removed\] and so.*…$/,
  )
  assert.equal(notified.runs()[0].text.length, 500)
  await main.turn('Go', [{ text: 'Half', finish: 'length' }])
  assert.equal(endings(await notified.first(2))[1], 'stopped: Stopped: a reply reached the output cap.')
  await dsh.restart()
  await (await dsh.fork(main)).turn('Go')
  await main.turn('Go', [{ status: 402 }])
  await notified.first(3)
  assert.deepEqual(await events(), ['stopped', 'stopped', 'stopped'])
})

test("the person's Stop and dsh's shutdown tell nothing, even after long work", async (t) => {
  const { dsh, main, events } = await start(t)
  for (const end of [() => stop(main), () => dsh.restart()]) {
    const held = heldReply()
    main.prompt('Go', [work(6 * MINUTE), held.reply])
    await held.asked
    await end()
  }
  assert.deepEqual(await events(), [])
})

test("a goal's rounds are one piece of work", async (t) => {
  const { dsh, main, notified, events } = await start(t, { with: ['goals'] })
  dsh.llm.script('any', work(6 * MINUTE), 'Next.', work(6 * MINUTE), 'Next.', { status: 401, message: 'Bad key' })
  await main.command('/goal Port the parser')
  assert.deepEqual(endings(await notified.first(1)), ['stopped: Stopped on an error (AUTH): Bad key'])
  assert.deepEqual(await events(), ['stopped'])
})

test('work that waits for a job is told when it ends, and once before that if the job goes on and on', async (t) => {
  const { dsh, main, notified, events, reload } = await start(t, { with: ['jobs'] })
  const go = join(dsh.workspace, 'go')
  const job = call('bash', {
    command: `until [ -e ${go} ]; do sleep 0.05; done`,
    description: 'Build',
    run_in_background: true,
  })
  await main.turn('Go', [job, work(6 * MINUTE)])
  assert.deepEqual(await events(), [])
  // The time passes while the bundle is not loaded.
  await dsh.unload()
  dsh.clock.advance(10 * MINUTE)
  await reload()
  await notified.first(3)
  await reload({ afterMs: 1 })
  writeFileSync(go, '')
  assert.deepEqual(endings(await notified.first(4)), [
    'long-turn: Ended its turn after 6m, with a background job still running.',
    'finished: Finished after 16m.',
  ])
  assert.deepEqual(await events(), ['long-turn', 'finished'])
})

test('the bell hears the same with no command: news since it began to listen, and any wait that is open', async (t) => {
  const { dsh, main, reload } = await start(t, { notify: { command: null }, with: ['channel'] })
  const listen = async (known) => (await dsh.ask('alerts', { listenedMs: 0, known })).value
  await main.turn('Go', [work(6 * MINUTE)])
  const [finished] = await listen([])
  assert.match(finished.text.en, /^Finished after 6m\. · Used/)
  assert.match(finished.text.zh, /^已完成，用时 6m。/)
  main.prompt('Again', [work(1, { ask: true })], NEVER)
  const [, wait] = await listen([finished.key])
  await reload({ afterMs: 1 })
  dsh.clock.advance(MINUTE)
  assert.deepEqual(await listen([]), [{ ...wait, isWait: true }])
  const held = listen([wait.key])
  await stop(main)
  assert.deepEqual(await held, [])
  await reload({ enabled: false })
  assert.equal((await dsh.ask('alerts', { listenedMs: 0, known: [] })).code, 'off')
})

test('each ending of a long run that is away is told once, with its cost', async (t) => {
  const { main, notified, events } = await start(t, { with: ['web'] })
  await main.command('/away')
  await main.turn('Go', [work(6 * MINUTE), { status: 401, message: 'Bad key' }])
  await notified.first(1)
  await main.turn('Go', [work(6 * MINUTE)])
  const [stopped, finished] = endings(await notified.first(2))
  assert.match(stopped, /^stopped: (?!no cost).*Bad key/)
  assert.match(finished, /^finished: (?!no cost)/)
  assert.deepEqual(await events(), ['stopped', 'finished'])
})

test('a list that names only long-turn hears each end of long work under that name', async (t) => {
  const { main, notified } = await start(t, { notify: { on: ['long-turn'] } })
  await main.turn('Go', [work(1), { text: 'Half', finish: 'length' }])
  await main.turn('Go', [work(6 * MINUTE)])
  await notified.first(1)
  await main.turn('Go', [work(6 * MINUTE), { status: 401, message: 'Bad key' }])
  assert.deepEqual(endings(await notified.first(2)), [
    'long-turn: Finished after 6m.',
    'long-turn: Stopped on an error (AUTH): Bad key',
  ])
})

test('runs that fail together for one cause make one notification, and another cause its own', async (t) => {
  const { dsh, notified, events } = await start(t, { with: ['channel'] })
  const sessions = await Promise.all(['a', 'b', 'c', 'd'].map((id) => dsh.session(id)))
  await Promise.all(sessions.map((one) => one.turn('Go', [{ status: one.id === 'd' ? 401 : 402 }])))
  const runs = await notified.first(2)
  const groups = runs.map(({ sessionId, others = [] }) => [sessionId, ...others].toSorted().join(''))
  assert.deepEqual(groups.toSorted(), ['abc', 'd'])
  assert.match(runs.find(({ others }) => others).text, /^3 runs, this one first: Stopped on an error/)
  assert.deepEqual(await events(), ['stopped', 'stopped'])
  const notes = (await dsh.ask('alerts', { listenedMs: 0, known: [] })).value
  assert.deepEqual(notes.map(({ isOfSeveral }) => isOfSeveral).toSorted(), [false, true])
})

test('a notification that fails is tried again, and a test is not', async (t) => {
  const { main, notified, events } = await start(t, { script: { after: '[ "$(wc -l < "$0")" -gt 2 ]' } })
  assert.equal((await main.command('/pacer notify')).kind, 'error')
  await main.turn('Go', [work(6 * MINUTE)])
  const [, once, again] = await notified.first(3)
  assert.deepEqual(again, once)
  assert.deepEqual(await events(), ['finished', 'finished'])
})

test("a subagent's long turn is not told beside its parent's", async (t) => {
  const { dsh, main, notified, events } = await start(t, { with: ['subagents'] })
  dsh.llm.script('any', work(6 * MINUTE), 'Looked.')
  await main.delegate('Look')
  await events()
  assert.deepEqual(
    notified.runs().filter(({ sessionId }) => sessionId !== 'main'),
    [],
  )
  assert.equal(dsh.llm.clear('any').length, 0)
})

test('a budget is told when it runs out, once for each budget', async (t) => {
  const { dsh, main, notified, events, reload } = await start(t)
  await main.command('/time budget 1m')
  await main.turn('Go', [work(59_000)])
  assert.deepEqual(await events(), [])
  await main.turn('Go', [work(2000), work(2000)])
  assert.equal((await notified.first(3)).at(-1).text, 'The time budget of 1m is used up.')
  await reload({ afterMs: 1 })
  await main.turn('Go', [work(2000)])
  await dsh.restart()
  await (await dsh.fork(main)).turn('Go', [work(2000)])
  assert.deepEqual(await events(), ['budget'])
  await main.command('/time budget 1m')
  await main.turn('Go', [work(MINUTE)])
  await notified.first(6)
  assert.deepEqual(await events(), ['budget', 'budget'])
})

for (const [typed, total] of [
  ['2M tokens', '2M tokens'],
  ['1h $2', '$2.00'],
]) {
  test(`a budget of ${typed} is told by the limit that ran out`, async (t) => {
    const config = {
      introspect: { prices: { 'scripted-model': { input: 1, output: 0 } } },
      summary: { enabled: false },
    }
    const { main, notified } = await start(t, { notify: { on: ['budget'] }, config })
    await main.command(`/time budget ${typed}`)
    await main.turn('Go', [{ ...work(0), usage: { input: 2e6 } }])
    assert.partialDeepStrictEqual(await notified.first(1), [{ text: `The budget of ${total} is used up.` }])
  })
}

test('a budget that runs out in a long step is told then, and not again when a crash has lost that time', async (t) => {
  const { dsh, main, notified, events } = await start(t)
  await main.command('/time budget 1s')
  const held = heldReply()
  main.prompt('Go', [held.reply])
  await Promise.all([held.asked, main.waitFor('session/title')])
  dsh.clock.advance(2000)
  assert.equal((await notified.first(1))[0].event, 'budget')
  await dsh.flush()
  dsh.freeze()
  held.answer('Done.')
  await main.idle()
  await dsh.restart({ crash: true })
  assert.match((await main.command('/time budget')).text, /1s left/)
  await main.turn('Go', [work(5000)])
  assert.deepEqual(await events(), ['budget'])
})

const handoffs = (summary) => ({ config: { summary: { thresholdTokens: THRESHOLD, ...summary } }, with: ['web'] })

test('a handoff is told when it is offered and when it is made', async (t) => {
  const { dsh, main, notified, events, reload } = await start(t, { ...handoffs({ handoff: { confirm: true } }) })
  await main.turn('Go', [CROSS])
  assert.match((await notified.first(1))[0].text, /^The threshold is crossed/)
  await reload({ afterMs: 1 })
  await dsh.restart()
  await main.turn('Go', [CROSS])
  await main.command('/handoff --preview')
  assert.deepEqual(await events(), ['handoff-offered'])
  await main.command('/handoff')
  assert.match((await notified.first(4)).at(-1).text, /^Handed off.* The successor is “handoff: .+”\.$/)
  assert.deepEqual(await events(), ['handoff-offered', 'handoff-made'])
})

test('work is timed across a handoff, and told once when the successor ends it', async (t) => {
  const { dsh, main, notified, events } = await start(t, { notify: { on: ['long-turn', 'finished'] }, ...handoffs() })
  dsh.llm.script('any', work(MINUTE), 'All done.')
  await main.turn('Go', [{ ...CROSS, delayMs: 6 * MINUTE }])
  const runs = await notified.first(1)
  assert.deepEqual(endings(runs), ['finished: Finished after 7m.'])
  assert.notEqual(runs[0].sessionId, 'main')
  assert.deepEqual(await events(), ['finished'])
})

test('a failed handoff is told, and notify.on leaves the other events out', async (t) => {
  const { dsh, main, notified, events } = await start(t, { notify: { on: 'handoff' }, ...handoffs() })
  dsh.llm.script('aux', { status: 401 })
  await main.turn('Go', [{ ...CROSS, delayMs: 6 * MINUTE }])
  await notified.first(1)
  assert.deepEqual(await events(), ['handoff-failed'])
})

test('a successor that needs a shorter brief is still one handoff', async (t) => {
  const { dsh, main, notified, events } = await start(t, handoffs())
  dsh.llm.script('any', overflow())
  await main.turn(`Port these: ${'one more module, '.repeat(900)}`, [CROSS])
  await until(async () => /shorter one/.test((await main.command('/pacer details')).text), 'the shorter brief')
  await notified.first(1)
  assert.deepEqual(await events(), ['handoff-made'])
})

test('a dry run tells nothing', async (t) => {
  const { main, events } = await start(t, handoffs({ dryRun: true, handoff: { confirm: true } }))
  await main.turn('Go', [CROSS])
  assert.deepEqual(await events(), [])
})

test('a title loses its secrets, and stays text', async (t) => {
  const { dsh, main, notified } = await start(t, { ...handoffs({ redactSecrets: false }) })
  await main.turn(`Deploy ghp_${'a1B2c3'.repeat(6)} now.\nDB_PASSWORD=plum7Kettle99`)
  const titled = async (title) => {
    await dsh.api('sessions', 'rename', { sessionId: 'main', title })
    await main.command('/pacer notify')
    return notified.runs().at(-1).title
  }
  assert.equal(await titled('Deploy ghp_a1B2c3a1B2c3a1'), 'Deploy [secret removed]')
  assert.equal(await titled('Log in with plum7Kettle99'), 'Log in with [secret removed]')
  const typed = '-n "it\'s" $(echo 1) `echo 2` 发布'
  assert.equal(await titled(typed), typed)
  assert.ok(notified.env().includes(`PACER_TITLE=${typed}\n`))
})

test("half of a secret is not told where a successor's title or an error was cut", async (t) => {
  const { dsh, main, notified } = await start(t, { ...handoffs({ redactSecrets: false }) })
  const key = `ghp_${'a1B2c3'.repeat(6)}`
  dsh.llm.script('aux', { status: 401, message: `${'No. '.repeat(90)}Refused ${key}` })
  await main.turn(`Unlock it, passphrase: "amber canoe window harbour", and use ${key}`, [CROSS])
  await notified.first(1)
  await main.command('/handoff')
  const [id] = /session-[\w-]+/.exec((await notified.first(2))[1].text)
  const successor = await dsh.session(id)
  await successor.command('/pacer notify')
  const [failed, made, ofSuccessor] = notified.runs()
  assert.match(failed.text, /Refused …/)
  assert.match(made.text, /The successor is “handoff: Unlock it, passphrase: "\[secret/)
  assert.match(ofSuccessor.title, /^handoff: Unlock/)
  assert.doesNotMatch(JSON.stringify(notified.runs()), /amber|a1B2/)
  assert.ok(successor.notices()[0].includes(key), 'the brief keeps it, as the config asks')
})

test('the command runs in the profile folder, without the variables that dsh withholds', async (t) => {
  const names = ['PACER_T_KEY', 'pacer_t_password', 'PACER_T_SECRET', 'PACER_T_TOKEN', 'DSH_PACER_T', 'PACER_T_TOPIC']
  for (const name of names) process.env[name] = 'set'
  t.after(() => names.forEach((name) => delete process.env[name]))
  const { dsh, main, notified } = await start(t)
  assert.equal((await main.command('/pacer notify')).text, 'Sent a test: sh ran and exited with code 0.')
  assert.deepEqual(
    names.filter((name) => notified.env().includes(`${name}=`)),
    ['PACER_T_TOPIC'],
  )
  assert.ok(notified.env().includes(`PWD=${dsh.profileDir}\n`))
})

test('a command that is missing, fails, hangs or floods shows in /pacer and harms no turn', async (t) => {
  const { main, notified, pacer, reload } = await start(t)
  const pidFile = join(notified.folder, 'pid')
  for (const [command, cause, timeoutMs] of [
    [['no-such-notifier', 'private-topic'], /no-such-notifier could not be started: .*not found/],
    [
      ['sh', '-c', 'echo "bad token: API_TOKEN=plum7Kettle99" >&2; exit 3'],
      /sh exited with code 3: .*\[secret removed\]/,
    ],
    [['sh', '-c', 'trap "" TERM; sleep 600 & echo $! > "$0"; wait', pidFile], /sh was ended after 2s/, '2s'],
    [['yes', 'private-topic'], /yes was ended after 300ms/, 300],
  ]) {
    await reload({ command, timeoutMs })
    assert.equal((await main.turn('Go', [work(6 * MINUTE)])).reason.kind, 'completed')
    const shown = await until(async () => cause.test(await pacer()) && pacer(), String(cause))
    assert.doesNotMatch(shown, /private-topic|plum7/)
  }
  const stat = `/proc/${readFileSync(pidFile, 'utf8').trim()}/stat`
  await until(() => !existsSync(stat) || / Z /.test(readFileSync(stat, 'utf8')), 'the hung child to end')
  assert.deepEqual(await main.command('/pacer notify'), {
    kind: 'error',
    text: 'yes was ended after 300ms (notify.timeoutMs).',
  })
})

for (const [program, failure] of [
  ['false', /false exited/],
  ['no-such-notifier', /could not be started/],
]) {
  test(`a notification that waits for another try of ${program} goes to the command in force after a reload`, async (t) => {
    const { main, notified, pacer, reload } = await start(t, { notify: { command: [program] } })
    await main.turn('Go', [work(6 * MINUTE)])
    await until(async () => failure.test(await pacer()), 'the first try')
    await reload({ command: notified.command })
    assert.equal((await notified.first(1))[0].event, 'finished')
  })
}

test('so does that of an approval, unless it was answered during the reload', async (t) => {
  const broken = recorderFor(t, { after: 'false' })
  const { dsh, main, notified, events, reload } = await start(t, { notify: { command: broken.command } })
  const answered = await dsh.session('answered')
  for (const session of [answered, main]) session.prompt('Go', [work(1, { ask: true })], NEVER)
  await broken.first(2)
  await dsh.unload()
  await stop(answered)
  await reload({ command: notified.command })
  assert.equal((await notified.first(1))[0].sessionId, 'main')
  assert.deepEqual(await events(), ['approval'])
  await stop(main)
})

test('a notification that is under way at two reloads, and then fails, goes to the command in force', async (t) => {
  const slow = recorderFor(t, { after: 'until [ -e "$0.go" ]; do sleep 0.05; done; false' })
  const { main, notified, events, reload } = await start(t, { notify: { command: slow.command, timeoutMs: '2m' } })
  await main.turn('Go', [work(6 * MINUTE)])
  await slow.first(1)
  await reload({ afterMs: 1 })
  await reload({ command: notified.command })
  writeFileSync(`${slow.command.at(-1)}.go`, '')
  await notified.first(1)
  assert.deepEqual([await events(), slow.events()], [['finished'], ['finished']])
})

test('a reload neither waits for a notification nor loses it', async (t) => {
  const script = { before: 'until [ -e "$0.go" ]; do sleep 0.05; done' }
  const { dsh, main, notified } = await start(t, { script, notify: { timeoutMs: '2m' } })
  await main.turn('Go', [work(6 * MINUTE)])
  await dsh.load({})
  await main.turn('Go')
  writeFileSync(`${notified.command.at(-1)}.go`, '')
  assert.equal((await notified.first(1))[0].event, 'finished')
})

test('/pacer says what runs when, and why a test cannot be sent', async (t) => {
  const { main, pacer, reload } = await start(t, {
    notify: { command: ['echo', '$PACER_TEXT'], on: ['Question', 'budget'], afterMs: '2m' },
  })
  assert.match(
    await pacer(),
    /^notify: on\n {2}runs echo on: question, budget\n {2}a wait counts from 2m\n {2}No shell runs/m,
  )
  for (const off of [{ command: null }, { command: [] }, { enabled: false }]) {
    await reload(off)
    assert.doesNotMatch(await pacer(), /notify/)
    const { kind, text } = await main.command('/pacer notify')
    assert.equal(kind, 'error')
    assert.match(text, /notify\.command is not set.*cordis\.patch\.yml/)
  }
})
