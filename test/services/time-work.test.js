// `/time chain`, `/time today` and `/time week`, and the routes that give the same to the tab.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { alphanumeric } from '../support/fake-secrets.js'
import { bash, startHandoffs } from '../support/handoffs.js'
import { call, startServices, until } from '../support/services.js'
import { allow, think, timeJson, timeText, work } from '../support/timing.js'

const HOUR = 3_600_000
const DAY = 24 * HOUR

/** The clock stands at local noon of Wednesday, 7 January 2026. */
async function start(t, { with: features = [], ...options } = {}) {
  const dsh = await startServices(t, { with: ['sessionQuery', 'channel', ...features], ...options })
  dsh.clock.advance(new Date(2026, 0, 7, 12).getTime() - Date.now())
  return dsh
}

/** A turn of `ms` that is billed 100 tokens. */
const spend = (session, ms, prompt = 'Go') => session.turn(prompt, [{ ...think(ms), usage: { input: 90, output: 10 } }])

function logOf(dsh, id) {
  const root = join(dsh.home, 'sessions')
  const name = readdirSync(root, { recursive: true }).find((path) => new RegExp(`/${id}/session.*jsonl$`).test(path))
  return join(root, name)
}

function damage(dsh, id) {
  const lines = readFileSync(logOf(dsh, id), 'utf8').split('\n')
  writeFileSync(logOf(dsh, id), lines.with(2, '{"type":').join('\n'))
}

const remove = (dsh, id) => rmSync(join(logOf(dsh, id), '..'), { recursive: true })
const rows = (list, key) => list.map((row) => [row[key], row.turns, row.total_ms])

/** Makes every session a stored one, and opens a new one to ask from. */
async function askAfresh(dsh, changes) {
  await dsh.restart({ resume: false, ...changes })
  return dsh.session('asker')
}

/** The ids of the stored logs that are read from now on. `before` is awaited ahead of each read. */
function watchReads(t, dsh, before) {
  const ids = []
  const prototype = Object.getPrototypeOf(dsh.ctx.sessionPersistence)
  const original = prototype.open
  t.mock.method(prototype, 'open', async function (id, ...rest) {
    ids.push(id)
    await before?.(ids.length)
    return original.call(this, id, ...rest)
  })
  return ids
}

test('a week adds up by day, workspace and session, and resumes no session', async (t) => {
  const dsh = await start(t, { with: ['bash'] })
  const parser = await dsh.session('parser')
  await spend(parser, 99_000, 'Fix the parser')
  dsh.clock.advance(DAY)
  await spend(parser, 20_000, 'Add lists')
  dsh.clock.advance(6 * DAY)
  await spend(parser, 5000)
  const site = await dsh.session('site', { meta: { cwd: dsh.root } })
  await site.turn('Deploy', [work(8000, { ask: true }), work(1000, { ask: true }), 'Done'], allow(40_000, 20_000))
  await site.turn('Check', [call('bash', { command: 'cd . && ls nothing', description: 'Run' }), 'Done'])
  const asker = await askAfresh(dsh)

  const week = await timeJson(asker, 'week')
  assert.deepEqual([week.type, week.version, week.scope, week.turns], ['time_summary', 1, 'week', 4])
  assert.deepEqual(week.buckets, { model_ms: 25_000, tool_ms: 9000, introspect_ms: 0, human_ms: 60_000 })
  assert.deepEqual(rows(week.days, 'day'), [
    ['2026-01-08', 1, 20_000],
    ...['09', '10', '11', '12', '13'].map((day) => [`2026-01-${day}`, 0, 0]),
    ['2026-01-14', 3, 74_000],
  ])
  assert.deepEqual(rows(week.workspaces, 'path'), [
    [dsh.root, 2, 69_000],
    [dsh.workspace, 2, 25_000],
  ])
  assert.deepEqual(rows(week.sessions, 'title'), [
    ['Deploy', 2, 69_000],
    ['Fix the parser', 2, 25_000],
  ])
  assert.equal(week.sessions[1].tokens, 200)
  assert.deepEqual(week.approvals, [{ label: 'work', count: 2, ms: 60_000 }])
  assert.deepEqual(week.commands, [{ label: 'ls', calls: 1, failed: 1, ms: 0, wait_ms: 0 }])
  assert.equal(week.wall_clock, null)
  assert.equal((await timeJson(asker, 'today')).total_ms, 74_000)

  const text = await timeText(asker, 'week')
  assert.match(text, /^Last 7 days \(2 sessions, 4 turns\): 1m 34s, of which 34s active\n/)
  assert.match(text, /\nApprovals that cost most\n +1m {2}work \(2 approvals\)\n/)
  assert.match(text, /\nBy day\n +20s {2}2026-01-08 Thu \(1 turn, 100 tokens\)\n +1m 14s {2}2026-01-14 Wed /)
  assert.match(text, /\n +20s {2}Turn 2: Add lists \(in Fix the parser\)\n/)
  assert.doesNotMatch(await timeText(asker, 'today'), /By day/)

  const { value } = await dsh.ask('work', { sessionId: 'asker', scope: 'week' })
  assert.deepEqual(
    value.sessions.map(({ sessionId, subagent }) => [sessionId, subagent]),
    [
      ['site', null],
      ['parser', null],
    ],
  )
  assert.deepEqual(
    dsh.ctx.sessions.list().map(({ id }) => id),
    ['asker'],
  )
})

test("a fork's inherited turns count once, also when their source is gone", async (t) => {
  const dsh = await start(t)
  const root = await dsh.session('root')
  await spend(root, 1000)
  const middle = await dsh.fork(root, 'middle')
  await spend(root, 2000)
  await spend(middle, 4000)
  const early = await dsh.fork(middle, 'early')
  await spend(middle, 8000)
  const late = await dsh.fork(middle, 'late')
  await spend(early, 16_000)
  await spend(late, 32_000)
  assert.equal((await timeJson(root, 'week')).total_ms, 63_000)
  assert.equal((await timeJson(late, 'chain')).total_ms, (await timeJson(late)).total_ms)

  const asker = await askAfresh(dsh)
  const total = async () => (await timeJson(asker, 'week')).total_ms
  assert.equal(await total(), 63_000)
  remove(dsh, 'middle')
  assert.equal(await total(), 63_000)
  remove(dsh, 'root')
  assert.equal(await total(), 61_000)
})

test("a fork's report has no finding of a turn that its time leaves out", async (t) => {
  const dsh = await start(t)
  const root = await dsh.session('root')
  await root.turn('Go', [work(50_000)])
  const fork = await dsh.fork(root)
  await fork.turn('More', [work(40_000)])
  assert.match((await fork.command('/pacer report')).text, /\nWorked for 40s[^]*\nOne call of `work` took 40s\.\n/)
})

test("a subagent is shown beside its parent's time, and not in it", async (t) => {
  const dsh = await start(t, { with: ['subagents'] })
  const main = await dsh.session()
  dsh.llm.script('any', { ...think(11_000), usage: { input: 400, output: 100 } })
  await main.delegate('Look around')
  await until(async () => (await timeJson(main)).subagents[0]?.tokens === 500, "the subagent's log")
  const own = await timeJson(main)
  for (const scope of ['week', 'chain']) {
    const report = await timeJson(main, scope)
    assert.deepEqual([report.total_ms, report.tokens], [own.total_ms, own.tokens])
    assert.deepEqual(
      report.sessions.map((row) => [row.session_id, row.subagents]),
      [['main', { count: 1, ms: 11_000, tokens: 500 }]],
    )
    assert.deepEqual(report.subagents, own.subagents)
  }
  assert.match(await timeText(main, 'week'), /\nBeside the above: 1 subagent, 11s, 500 tokens$/)
})

test("a subagent's commands rank among its parent's, once, and outside the buckets", async (t) => {
  const dsh = await start(t, { with: ['subagents', 'bash'] })
  const main = await dsh.session()
  const runs = [2000, 30_000, 5000]
  dsh.ctx.on('tools/pre-execute', ({ name }, next) => (name === 'bash' && dsh.clock.advance(runs.shift()), next()))
  await main.turn('Look', [bash('ls'), 'Done'])
  dsh.llm.script('any', bash('cat /dev/null'), bash('ls'), 'Done')
  await main.delegate('Look around')
  await dsh.restart()
  for (const scope of ['', 'chain', 'today', 'week']) {
    assert.deepEqual((await timeJson(main, scope)).commands, [
      { label: 'cat', calls: 1, failed: 0, ms: 30_000, wait_ms: 0, subagent_ms: 30_000 },
      { label: 'ls', calls: 2, failed: 0, ms: 7000, wait_ms: 0, subagent_ms: 5000 },
    ])
    assert.match(await timeText(main, scope), / 7s {2}ls \(2 calls, 5s in subagents\)\n/)
  }
  assert.equal((await timeJson(main, 'week')).total_ms, (await timeJson(main)).total_ms)
})

test('a log is read again only after it has changed, and an old one not at all', async (t) => {
  const dsh = await start(t)
  await spend(await dsh.session('old'), 1000)
  const longAgo = new Date()
  dsh.clock.advance(30 * DAY)
  for (const id of ['same', 'changed']) await spend(await dsh.session(id), 2000)
  const asker = await askAfresh(dsh)
  utimesSync(logOf(dsh, 'old'), longAgo, longAgo)
  const reads = watchReads(t, dsh)
  assert.equal((await timeJson(asker, 'week')).total_ms, 4000)
  assert.deepEqual(reads.splice(0).toSorted(), ['changed', 'same'])
  assert.equal((await timeJson(asker, 'today')).total_ms, 4000)
  assert.deepEqual(reads, [])

  const lines = readFileSync(logOf(dsh, 'changed'), 'utf8').split('\n')
  writeFileSync(logOf(dsh, 'changed'), `${lines[0]}\n`)
  assert.equal((await timeJson(asker, 'week')).total_ms, 2000)
  assert.deepEqual(reads, ['changed'])
  await spend(await dsh.session('same'), 500)
  assert.equal((await timeJson(asker, 'week')).total_ms, 2500)
})

test('a damaged log is skipped with a word, and left as it is', async (t) => {
  const dsh = await start(t)
  for (const id of ['good', 'bad']) await spend(await dsh.session(id), 2000)
  const asker = await askAfresh(dsh)
  damage(dsh, 'bad')
  const before = readFileSync(logOf(dsh, 'bad'), 'utf8')
  const week = await timeJson(asker, 'week')
  assert.deepEqual([week.total_ms, week.skipped], [2000, [{ session_id: 'bad', reason: 'unreadable' }]])
  assert.match(await timeText(asker, 'week'), /\nSkipped 1 log that could not be read: bad$/)
  assert.equal(readFileSync(logOf(dsh, 'bad'), 'utf8'), before)
})

test('a turn that a crash cut off counts as in its own session, and a running one up to now', async (t) => {
  const dsh = await start(t)
  const main = await dsh.session()
  main.prompt('Go', [work(3000), work(1, { ask: true })], { approvals: [{ answer: 'never' }] })
  await main.waitFor('approval/asked')
  assert.match(
    await timeText(main, 'today'),
    /^Today \(1 session, 1 turn\): 3s\n[^]*\nThis includes 1 running turn, up to now\.$/,
  )
  const week = await timeJson(await askAfresh(dsh, { crash: true }), 'week')
  assert.deepEqual([week.turns, week.total_ms, week.incomplete_turns, week.running_turns], [1, 3000, 1, 0])
})

test('in the morning, today has the turn that ran past midnight', async (t) => {
  const dsh = await start(t)
  const main = await dsh.session()
  await spend(main, HOUR)
  await main.turn('Work all night', [work(18 * HOUR), 'Done'])
  const today = await timeJson(main, 'today')
  assert.deepEqual([today.turns, today.total_ms, today.findings[0].kind], [1, 18 * HOUR, 'slow-call'])
  assert.deepEqual(rows((await timeJson(main, 'week')).days.slice(-2), 'day'), [
    ['2026-01-07', 1, HOUR],
    ['2026-01-08', 1, 18 * HOUR],
  ])
  await dsh.fork(main)
  const asker = await askAfresh(dsh)
  remove(dsh, 'main')
  assert.equal((await timeJson(asker, 'today')).total_ms, 18 * HOUR, 'in the fork of a deleted session')
})

test('today has a turn that has been waiting since yesterday, however often it is asked', async (t) => {
  const dsh = await start(t)
  const main = await dsh.session()
  main.prompt('Work all night', [work(HOUR), work(1, { ask: true })], { approvals: [{ answer: 'never' }] })
  await main.waitFor('approval/asked')
  const asker = await dsh.session('asker')
  dsh.clock.advance(17 * HOUR)
  for (const waitedMs of [17 * HOUR, 18 * HOUR]) {
    const { turns, running_turns: running, buckets, sessions } = await timeJson(asker, 'today')
    assert.deepEqual([turns, running, buckets.tool_ms, buckets.human_ms], [1, 1, HOUR, waitedMs])
    assert.equal(sessions[0].title, 'Work all night')
    dsh.clock.advance(HOUR)
  }
})

test('a finding over several sessions says whose turn it means, and only a chain has a wall clock', async (t) => {
  const dsh = await start(t)
  const [main, other] = [await dsh.session(), await dsh.session('other')]
  await spend(main, 1000, 'Build the site')
  dsh.clock.advance(HOUR)
  await main.turn('Again', [work(120_000), 'Done'])
  await other.turn('Deploy', [work(60_000), 'Done'])
  const today = await timeText(main, 'today')
  assert.match(today, /2 slow calls of `work` took 3m\. \(turn 2 in Build the site, …\)\n/)
  assert.doesNotMatch(today, /Wall clock/)
  assert.match(await timeText(main, 'chain'), / \(turn 2\)\n[^]*\nWall clock: 1h 2m \(2m 1s in turns, 1h idle\)\n/)
})

test('reading shows progress, stops in each way, and goes on from there', async (t) => {
  const dsh = await start(t)
  for (let index = 0; index < 16; index++) await spend(await dsh.session(`s${index}`), 1000)
  const asker = await askAfresh(dsh)
  const progress = async (sessionId = 'asker') => (await dsh.ask('work-progress', { sessionId })).value
  let gate
  const reads = watchReads(t, dsh, (count) => (count > gate.passes ? gate.promise : undefined))

  /** Lets two more logs through, stops the reading while it waits for the next, and gives its answer. */
  async function interrupt(begin, stop) {
    gate = { ...Promise.withResolvers(), passes: reads.length + 2 }
    const answer = begin()
    await until(() => reads.length > gate.passes, 'the held read')
    const { read, total } = await progress()
    assert.ok(read > 0 && read < total && total === 17, `${read} of ${total}`)
    assert.equal(await progress('s0'), null)
    await stop()
    gate.resolve()
    return answer
  }

  const byTab = await interrupt(
    () => dsh.ask('work', { sessionId: 'asker', scope: 'week' }),
    () => dsh.ask('work-cancel', { sessionId: 'asker' }),
  )
  assert.equal(byTab.code, 'cancelled')
  const byCommand = await interrupt(
    () => timeText(asker, 'week'),
    async () => assert.equal(await timeText(asker, 'cancel'), 'The reading has been stopped.'),
  )
  assert.match(byCommand, /^Cancelled after \d+ of 17 logs\. The next try goes on from there\.$/)
  const request = new AbortController()
  await interrupt(
    () => assert.rejects(asker.command('/time week', request.signal)),
    () => request.abort(),
  )
  await until(async () => (await progress()) === null, 'the end of the reading')
  assert.ok(reads.length <= 3 * (2 + 2), 'each try read two logs and began two more')

  assert.equal((await timeJson(asker, 'week')).turns, 16)
  // The command reads its four logs without a search for secrets, which the titles in JSON need.
  assert.ok(reads.length <= 16 + 3 * 2 + 4, 'only the two logs in hand are read again')
  assert.equal(await timeText(asker, '取消'), 'This session is not reading any logs.')
  assert.doesNotMatch((await asker.command('/pacer details')).text, /abort/i)
})

test('titles and prompts are shown without their secrets', async (t) => {
  const dsh = await start(t)
  const [password, key] = [alphanumeric(14, 'password'), `ghp_${alphanumeric(36, 'key')}`]
  const titled = async (id, prompt, title, source) => {
    const session = await dsh.session(id)
    await spend(session, 1000, prompt)
    session.agent.session.append('session/title', { title, messageSeqs: [], source })
    return session
  }
  await titled('named', `Log in. password=${password}`, `Try ${password}`, { kind: 'user' })
  const cut = await titled('cut', `Push with ${key}`, `Push with ${key.slice(0, 20)}`, { kind: 'fallback' })
  const week = await timeJson(cut, 'week')
  assert.deepEqual(week.sessions.map(({ title }) => title).toSorted(), [
    'Push with [secret removed]',
    'Try [secret removed]',
  ])
  for (const secret of [password, key.slice(0, 12)]) assert.ok(!JSON.stringify(week).includes(secret))
})

test('the forms are taken as people type them', async (t) => {
  const dsh = await start(t)
  const main = await dsh.session()
  const forms = {
    chain: ['chain', ' Chain ', 'handoff chain', '--chain', '交接链', '整条链'],
    today: ['today', 'TODAY', 'ｔｏｄａｙ', '今天', '今日。'],
    week: ['week', 'this  week', 'last 7 days', '—week', '本周', '这周', '一周', '最近7天', '近 ７ 天'],
  }
  for (const [scope, typed] of Object.entries(forms))
    for (const form of typed) assert.equal((await timeJson(main, form)).scope, scope, form)
  assert.equal(JSON.parse(await timeText(main, '--json week')).scope, 'week')
  for (const form of ['last week', '上周', 'yesterday', 'week 2', 'weak'])
    assert.match(await timeText(main, form), /is not a form of \/time\.\nUse .*\/time week/, form)
  assert.equal((await dsh.ask('work', { sessionId: 'main', scope: 'year' })).code, 'bad-request')

  await dsh.load({ locale: 'zh-CN' })
  assert.equal(await timeText(main, '本周'), '最近 7 天没有运行过任何轮次。')
  await spend(main, 3000)
  assert.match(await timeText(main, '本周'), /^最近 7 天（1 个会话，1 轮）：3s\n/)
})

/** Three sessions of 1, 2 and 4 s that handoffs link, and another of 8 s. */
async function startChain(t, summary) {
  const handoffs = await startHandoffs(t, summary, { with: ['subagents', 'sessionQuery'] })
  const { dsh, main, successorOf } = handoffs
  const config = { summary }
  await dsh.load(config)
  await spend(main, 1000)
  const chain = [main]
  for (const ms of [2000, 4000]) {
    dsh.llm.script('any', think(ms))
    assert.equal((await chain.at(-1).command('/handoff')).kind, 'success')
    chain.push(await successorOf(chain.at(-1)))
  }
  await spend(await dsh.session('other'), 8000)
  return { dsh, chain }
}

test('a chain is the same from each of its sessions, and with summary switched off', async (t) => {
  const { dsh, chain } = await startChain(t, {})
  const expected = chain.map(({ id }, index) => [id, 1, 1000 * 2 ** index])
  const sessionsOf = async (session) => rows((await timeJson(session, 'chain')).sessions, 'session_id')
  for (const session of chain) assert.deepEqual(await sessionsOf(session), expected)
  assert.match(await timeText(chain[1], 'chain'), /^Chain \(3 sessions, 3 turns\): 7s\n/)
  const titles = (await timeJson(chain[0], 'chain')).sessions.map(({ title }) => title)
  assert.deepEqual(titles, ['Go', 'handoff: Go (2)', 'handoff: Go (3)'])
  assert.match(await timeText(await dsh.session('other'), 'chain'), /\nNo handoff leads to or from this session/)

  const fork = await dsh.fork(chain[1])
  await spend(fork, 16_000)
  assert.deepEqual(await sessionsOf(fork), [expected[0], ['fork', 2, 18_000]])

  await dsh.restart({ resume: false, config: { summary: { enabled: false } } })
  const last = await dsh.session(chain[2].id)
  assert.deepEqual(await sessionsOf(last), expected)
  remove(dsh, chain[1].id)
  assert.deepEqual(await sessionsOf(last), [expected[0], expected[2]])
  assert.match(await timeText(last, 'chain'), new RegExp(`\nSkipped 1 log that could not be found: ${chain[1].id}$`))
})

test("a chain's wall clock goes from its first turn to its last, whichever sessions ran them", async (t) => {
  const { dsh, chain } = await startChain(t, {})
  const wallClock = async () => (await timeJson(chain[0], 'chain')).wall_clock
  // The session outside the chain has taken 8 s since.
  dsh.clock.advance(HOUR - 8000)
  dsh.llm.script('any', think(3000))
  await chain[2].command('/handoff')
  await until(async () => (await wallClock()).turns_ms === 10_000, "the successor's turn")
  assert.deepEqual(await wallClock(), { total_ms: HOUR + 10_000, turns_ms: 10_000, background_ms: 0, idle_ms: HOUR })
  await spend(chain[0], 5000)
  assert.deepEqual(await wallClock(), { total_ms: HOUR + 15_000, turns_ms: 15_000, background_ms: 0, idle_ms: HOUR })
})

test('a turn that a brief started says so', async (t) => {
  const { chain } = await startChain(t, {})
  const prompts = (await timeJson(chain[0], 'chain')).slowest_turns.map(({ prompt }) => prompt)
  assert.deepEqual(prompts, ['(handoff brief)', '(handoff brief)', 'Go'])
})

test('a successor that runs as a subagent counts once, as a session', async (t) => {
  const { dsh, main } = await startHandoffs(t, {}, { web: false, with: ['subagents', 'sessionQuery'] })
  await dsh.load({})
  await spend(main, 1000)
  dsh.llm.script('any', think(2000))
  await main.command('/handoff')
  await until(async () => {
    const chain = await timeJson(main, 'chain')
    return chain.sessions[1]?.turns === 1 && chain.running_turns === 0
  }, "the successor's turn")
  for (const scope of ['chain', 'week']) {
    const { total_ms: totalMs, subagents, sessions } = await timeJson(main, scope)
    assert.deepEqual([totalMs, subagents, sessions.length], [3000, [], 2])
  }
})

test('the text of a week searches only the logs that it names for secrets', async (t) => {
  const dsh = await start(t)
  for (let n = 1; n <= 14; n++) await spend(await dsh.session(`s${n}`), n * 1000, `Task ${n}`)
  const asker = await askAfresh(dsh)
  const reads = watchReads(t, dsh)
  assert.match(await timeText(asker, 'week'), /5s {2}Task 5 \(.*\n +10s {2}4 more\n/)
  const timesRead = (id) => reads.filter((read) => read === id).length
  assert.deepEqual(['s4', 's5'].map(timesRead), [1, 2])
  reads.length = 0
  await timeText(asker, 'week')
  assert.deepEqual(reads, [])
})
