// A budget in a run that nobody watches: from the config, across handoffs and compactions, and holding a goal.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { briefOf, CROSS, startHandoffs, THRESHOLD } from '../support/handoffs.js'
import { textOf, until } from '../support/services.js'
import { step } from '../support/steps.js'
import { linesOf, startMain, think, timeText, toldOfBudget as told, work } from '../support/timing.js'

/** With introspect on. `summary` adds to that section of the config. */
function start(t, introspect, { summary, ...options } = {}) {
  const config = { introspect, summary: { thresholdTokens: THRESHOLD, ...summary } }
  return startHandoffs(t, {}, { config, ...options })
}

const rounds = (session) => session.events('user/message').filter(({ data }) => data.source.kind === 'goal').length
const goalOf = (dsh, session) => dsh.ctx.goals.get(session.agent)
const blockedBy = (dsh, session, code) => until(() => goalOf(dsh, session).blockedReason?.code === code, code)

function pursue(dsh, session, maxGoalRounds, ...replies) {
  dsh.llm.script(session.id, ...replies)
  dsh.ctx.goals.create(session.agent, { objective: 'Make the tests pass', maxGoalRounds })
}

test('introspect.budget is given once to a new main session, which keeps it', async (t) => {
  const { dsh, main } = await startMain(t, { with: ['subagents'], config: { introspect: { budget: '100s' } } })
  assert.equal(await timeText(main, 'budget'), 'Budget: 0ms of 1m 40s used, 1m 40s left')
  await main.turn('Go', [work(50_000)])
  await dsh.restart({ crash: true, config: { introspect: { budget: '1h' } } })
  await main.turn('Go', [work(30_000)])
  await main.delegate('Look around')
  assert.deepEqual(told(main), ['0ms/1m 40s', '1m 20s/20s'])
  assert.deepEqual(linesOf(main)[0], {
    en: 'Time budget: 1m 40s, as for every new session',
    zh: '时间预算：1m 40s（新会话的默认值）',
  })
  const ofSubagent = dsh.llm.requests
    .filter(({ sessionId }) => sessionId !== 'main')
    .flatMap(({ messages }) => messages)
  assert.deepEqual(
    ofSubagent
      .map(textOf)
      .filter((text) => /^(Time budget|Look around)/.test(text))
      .map((text) => text.slice(0, 11)),
    ['Look around'],
  )
})

test('a session that has already worked, or whose person chose otherwise, gets no budget from the config', async (t) => {
  const { dsh, main } = await startMain(t)
  await main.turn('Go')
  await dsh.load({ introspect: { budget: '1h' } })
  const [off, own] = [await dsh.session('off'), await dsh.session('own')]
  await off.command('/time budget off')
  await own.command('/time budget 5m')
  for (const session of [main, off, own]) await session.turn('Go', [work(10)])
  assert.deepEqual([main, off, own].map(told), [[], [], ['0ms/5m']])
})

test('a budget follows a chain of handoffs with what is left, and survives a restart', async (t) => {
  const { dsh, main, successorOf } = await start(t, { budget: '1h' })
  dsh.llm.script('any', work(25 * 60_000))
  await main.turn('Go', [work(20 * 60_000 + 5000), CROSS])
  const second = await successorOf()
  assert.deepEqual(told(second), ['20m 5s/39m 55s'])
  assert.equal(linesOf(second).at(-1).en, 'Time budget: 20m 5s of 1h used before the handoff')
  await second.command('/handoff')
  const third = await successorOf(second)
  await dsh.restart()
  await dsh.session(third.id)
  await third.turn('Go on', [work(3 * 60_000)])
  assert.deepEqual(told(third), ['45m 5s/14m 55s', '48m 5s/11m 55s'])
})

test('an inherited budget is given in whole seconds', async (t) => {
  const { main, successorOf } = await start(t, { budget: '1h' })
  await main.turn('Go', [work(12_345), CROSS])
  assert.equal(linesOf(await successorOf()).at(-1).en, 'Time budget: 12s of 1h used before the handoff')
})

test('a successor has no budget if the person had switched it off', async (t) => {
  const { main, successorOf } = await start(t, { budget: '1h' })
  await main.command('/time budget off')
  await main.turn('Go', [CROSS])
  const successor = await successorOf()
  assert.match(await timeText(successor, 'budget'), /^No budget is set/)
  assert.deepEqual(told(successor), [])
})

for (const handoff of [{ delivery: 'parent' }, { delivery: 'caller' }, { provider: 'fork', delivery: 'parent' }]) {
  test(`a subagent successor gets what is left (${Object.values(handoff).join(', ')})`, async (t) => {
    const options = { web: false, with: ['forks'], summary: { handoff: { target: 'subagent', ...handoff } } }
    const { dsh, main, workers } = await start(t, { budget: '100s' }, options)
    dsh.llm.script('any', work(0), work(0), work(75_000))
    await main.turn('Go', [work(30_000), CROSS])
    const { messages } = dsh.llm.requests.findLast(({ sessionId }) => sessionId === workers()[0])
    const notices = messages.map(textOf).filter((text) => text.startsWith('Time budget'))
    assert.match(notices.at(-2), /^Time budget: 30s used and 1m 10s left/)
    assert.match(notices.at(-1), /^Time budget: 1m 45s used, which is 5s over/)
  })
}

test('a budget is told again once after a compaction, also across a restart', async (t) => {
  const hostConfig = { 'compaction-basic': { retainTokens: 10 } }
  const { dsh, main } = await startMain(t, { with: ['compaction'], hostConfig })
  const bulk = 'Some long answer. '.repeat(200)
  await main.command('/time budget 1m')
  await main.turn('Go', [work(20_000), bulk])
  await main.turn('Go', [bulk])
  assert.equal((await main.command('/compact')).kind, 'success')
  await dsh.restart()
  await main.turn('Go', [work(1000)])
  await dsh.load({ introspect: { minOverrunMs: 1 } })
  await main.turn('Go')
  assert.deepEqual(told(main), ['0ms/1m', '20s/40s'])
  assert.equal(linesOf(main).at(-2).zh, '时间预算：共 1m，已用 20s（压缩后再次告知）')
})

test('without pauseAtBudget a goal runs all its rounds', async (t) => {
  const { dsh, main } = await start(t, { budget: '2s' }, { with: ['goals'] })
  pursue(dsh, main, 3, think(3000))
  await blockedBy(dsh, main, 'round-limit')
  assert.deepEqual([rounds(main), told(main)], [3, ['0ms/2s', '3s/1s over']])
})

test('pauseAtBudget lets the round finish, holds the goal, and lets go for a new budget', async (t) => {
  const { dsh, main, pacer } = await start(t, { budget: '2s', pauseAtBudget: true }, { with: ['goals'] })
  pursue(dsh, main, 5, think(1000), work(5000), work(1000), 'Wrapped up', think(4000))
  await blockedBy(dsh, main, 'pacer-budget')
  await main.idle()
  assert.deepEqual([rounds(main), main.last('turn/end').data.reason.kind], [2, 'completed'])
  const why = /budget is used up, so goal rounds and automatic handoffs are on hold/
  for (const shown of [
    (await main.command('/goal')).text,
    await pacer(),
    await timeText(main, 'budget'),
    await timeText(main),
  ])
    assert.match(shown, why)

  await dsh.restart({ crash: true })
  await main.command('/time budget 3s')
  await until(() => rounds(main) === 3, 'the third round')
  await blockedBy(dsh, main, 'pacer-budget')
  assert.equal(rounds(main), 3)
  await main.command('/time budget off')
  await blockedBy(dsh, main, 'round-limit')
  assert.equal(rounds(main), 5)
  assert.doesNotMatch(await pacer(), why)
  assert.match(await pacer(), /No errors\.$/)
})

test('a new budget does not resume a goal that the person stopped', async (t) => {
  const { dsh, main } = await start(t, { budget: '2s', pauseAtBudget: true }, { with: ['goals'] })
  pursue(dsh, main, 5, work(5000), work(0, { hang: true }))
  await until(() => main.events('tool/call').length === 2, 'the second call')
  main.cancel()
  await main.idle()
  await main.command('/time budget 1h')
  await main.idle()
  assert.deepEqual([goalOf(dsh, main).phase, rounds(main)], ['paused', 1])
})

test('pauseAtBudget holds an automatic handoff, which starts with its goal once raised', async (t) => {
  const bench = await start(t, { budget: '2s', pauseAtBudget: true }, { with: ['goals'] })
  const { dsh, main, record } = bench
  pursue(dsh, main, 3, work(5000), CROSS)
  await blockedBy(dsh, main, 'pacer-budget')
  await until(() => record()?.offer === 'budget', 'the offer')
  assert.match(await bench.pacer(), /threshold is crossed, but the budget is used up/)
  assert.deepEqual(bench.summaryCalls(), [])

  await dsh.restart()
  await main.command('/time budget 1h')
  await until(() => record().to[0], 'the handoff')
  const successor = await bench.successorOf()
  await blockedBy(dsh, successor, 'round-limit')
  assert.deepEqual([rounds(main), rounds(successor), told(successor)], [1, 2, ['0ms/1h']])
})

test('a spent budget holds neither a message nor a handoff that the person asks for', async (t) => {
  const { main, successorOf } = await start(t, { budget: '2s', pauseAtBudget: true })
  await main.turn('Go', [work(5000)])
  assert.equal((await main.turn('And this')).reason.kind, 'completed')
  await main.command('/handoff')
  assert.deepEqual(told(await successorOf()), ['5s/3s over'])
})

test('where nobody can look at the goal, stderr says why it stopped', async (t) => {
  const said = t.mock.method(console, 'error', () => undefined)
  const { dsh, main } = await start(t, { budget: '2s', pauseAtBudget: true }, { web: false, with: ['goals'] })
  pursue(dsh, main, 3, think(3000))
  await blockedBy(dsh, main, 'pacer-budget')
  assert.deepEqual(
    said.mock.calls.map(({ arguments: [line] }) => line).filter((line) => line.includes('budget')),
    ['dsh-pacer: The budget is used up (3s of 2s), so the goal gets no more rounds.'],
  )
})

test('/pacer points out a budget that was probably meant in seconds', async (t) => {
  const { dsh, pacer } = await start(t, { budget: 3600 })
  assert.match(await pacer(), /The budget is only 3\.6s\. A number with no unit is milliseconds/)
  await dsh.load({ introspect: { budget: '2 hours' } })
  assert.doesNotMatch(await pacer(), /The budget is only/)
})

test('a budget that runs out while the agent wraps up holds the goal, the handoff and the old agent', async (t) => {
  const bench = await start(t, { budget: '1m', pauseAtBudget: true }, { with: ['goals'] })
  const { dsh, main, workers, record } = bench
  pursue(dsh, main, 5, step(THRESHOLD), work(70_000), 'The printer is left.')
  await blockedBy(dsh, main, 'pacer-budget')
  await main.idle()
  assert.deepEqual([main.sent().length, workers()], [3, []])
  await main.command('/time budget 1h')
  await until(() => record().to.length === 1, 'the handoff')
  const successor = await bench.successorOf()
  assert.match(briefOf(successor), /Go straight on/)
  await blockedBy(dsh, successor, 'round-limit')
  assert.deepEqual([main.sent().length, rounds(successor)], [3, 4])
})
