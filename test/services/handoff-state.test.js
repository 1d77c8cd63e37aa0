// What changes a session's handoff state from outside, and what the view then says.
import assert from 'node:assert/strict'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { describe, test } from 'node:test'
import { briefOf, costing, CROSS, heldReply, quotesUnder, startHandoffs } from '../support/handoffs.js'
import { until } from '../support/services.js'
import { step } from '../support/steps.js'

async function withView(t, summary, { with: features = [], ...options } = {}) {
  const bench = await startHandoffs(t, summary, { with: ['channel', ...features], ...options })
  return { ...bench, view: async (session = bench.main) => (await bench.ask('handoff', session)).value }
}

/** Crosses the threshold, and returns once the summary call is waiting for its answer. */
async function midAttempt({ dsh, main }) {
  const held = heldReply()
  dsh.llm.script('aux', held.reply)
  main.prompt('Go', [CROSS])
  await held.asked
  return held
}

const archive = ({ dsh }, { id }) => dsh.ctx.workspaceRegistry.archiveSession(id)

describe('a session that has been handed off', () => {
  test('shows it to every tab, with titled links and a share that starts again at 0', async (t) => {
    const { main, ask, view, successorOf } = await withView(t)
    await main.turn('Port the parser', [costing(5000)])
    const before = await view()
    await ask('handoff-send-draft', main)
    const successor = await successorOf()
    const after = await view()
    assert.notEqual(after.revision, before.revision)
    assert.equal((await ask('handoff-revision', main)).value, after.revision)
    assert.deepEqual([before.share, after.share], [0.5, 0])
    assert.deepEqual(after.successors, [
      { sessionId: successor.id, subagent: null, title: 'handoff: Port the parser (2)', state: 'available' },
    ])
    assert.equal((await view(successor)).predecessor.title, 'Port the parser')
  })

  test('only offers at its next crossing, names the first successor and keeps every link', async (t) => {
    const { main, view, workers, successorOf } = await withView(t)
    await main.turn('Go', [CROSS])
    const first = await successorOf()
    await main.turn('Go on', [costing(13_300)])
    const { offer, share } = await view()
    assert.deepEqual([offer.en.includes(first.id), share, workers()], [true, 1, [first.id]])
    await main.command('/handoff')
    assert.deepEqual(
      (await view()).successors.map(({ sessionId }) => sessionId),
      [first.id, (await successorOf()).id],
    )
  })

  test('says of a link in either direction that its session is archived', async (t) => {
    const bench = await withView(t)
    const { main, view, successorOf } = bench
    await main.turn('Go', [CROSS])
    const successor = await successorOf()
    for (const session of [main, successor]) await archive(bench, session)
    assert.deepEqual(
      [(await view()).successors[0].state, (await view(successor)).predecessor.state],
      ['archived', 'archived'],
    )
  })

  test("hands off once in the headless profile, although its successor's end wakes it", async (t) => {
    const said = t.mock.method(console, 'error', () => {})
    const { dsh, main, record, workers } = await startHandoffs(t, {}, { web: false, with: ['subagents'] })
    dsh.llm.fallback = costing(10_500)
    await main.turn('Go')
    await until(() => record()?.offer, 'the second crossing')
    assert.deepEqual([workers().length, record().offer], [1, 'handed-off'])
    assert.match(said.mock.calls.map((call) => call.arguments[0]).join('\n'), /has already taken over/)
  })
})

describe('nothing starts', () => {
  for (const [name, change, outcome] of [
    ['dryRun', { dryRun: true }, /dropped\. Dry run is on/],
    ['confirm', { handoff: { confirm: true } }, /offer: .*“Ask first” is on/],
    ['a higher threshold', { thresholdTokens: 50_000 }, /no longer crossed/],
  ]) {
    test(`when ${name} is saved during an attempt`, async (t) => {
      const bench = await startHandoffs(t, {}, { with: ['settings'] })
      const held = await midAttempt(bench)
      await bench.dsh.ctx.settings.update('pacer', { summary: change })
      held.answer('Notes')
      await bench.main.idle()
      assert.match(await bench.pacer(), outcome)
      assert.equal(bench.dsh.sessions().length, 1)
    })
  }

  test('when the session is archived during the attempt', async (t) => {
    const bench = await startHandoffs(t)
    const held = await midAttempt(bench)
    await archive(bench, bench.main)
    held.answer('Notes')
    await bench.main.idle()
    assert.deepEqual([bench.record().last.kind, bench.workers()], ['dropped', []])
  })

  test('in plan mode with a subagent as the successor, unless the person accepts that', async (t) => {
    const options = { with: ['plan', 'subagents'] }
    const { main, view, workers } = await withView(t, { handoff: { target: 'subagent' } }, options)
    await main.command('/plan')
    await main.turn('Plan it', [CROSS])
    const { offer, cautions } = await view()
    assert.match(offer.en, /could change files with no plan approved/)
    assert.equal(cautions[0].kind, 'plan-mode')
    assert.match((await main.command('/handoff')).text, /Leave plan mode first, or .*--anyway/)
    assert.deepEqual(workers(), [])
    assert.match((await main.command('/handoff --anyway')).text, /^Handed off to subagent/)
  })
})

test('a clean stop while the brief is being written is no cancel: the next turn hands off', async (t) => {
  const bench = await startHandoffs(t)
  await midAttempt(bench)
  await bench.dsh.restart()
  assert.doesNotMatch(await bench.pacer(), /cancel/)
  await bench.main.turn('Go on')
  assert.equal(bench.record().to.length, 1)
})

test('an offer under metric context shows after a restart, before dsh has loaded the session', async (t) => {
  const { dsh, main, view } = await withView(t, { metric: 'context', handoff: { confirm: true } })
  await main.turn('Go', [costing(12_000)])
  await dsh.restart({ resume: false })
  const { offer, progress } = await view()
  assert.deepEqual([/Ask first/.test(offer.en), progress], [true, { used: 12_000, armedAt: 10_000 }])
  assert.deepEqual(dsh.sessions(), [])
})

test('the failure of a crossing that was given up can be dismissed', async (t) => {
  const { dsh, main, ask, view } = await withView(t, { maxConsecutiveFailures: 1 })
  dsh.llm.script('aux', { status: 401 })
  await main.turn('Go', [CROSS])
  assert.match((await view()).last.text.en, /given up/)
  await ask('handoff-dismiss', main)
  await dsh.restart()
  assert.equal((await view()).last, null)
})

describe('a handoff that is asked for while a goal runs', () => {
  async function inRound(t) {
    const bench = await withView(t, {}, { with: ['goals'] })
    const { dsh, main } = bench
    const round = heldReply()
    dsh.llm.script('main', round.reply)
    dsh.ctx.goals.create(main.agent, { objective: 'Make the tests pass', maxGoalRounds: 3 })
    await round.asked
    return { ...bench, round, goalOf: ({ agent }) => dsh.ctx.goals.get(agent) }
  }

  test('happens when the round ends, and the goal moves', async (t) => {
    const { main, view, round, goalOf, record, successorOf } = await inRound(t)
    assert.match((await main.command('/handoff Skip the slow ones')).text, /when this turn ends.*goal moves/)
    assert.equal((await view()).queued, true)
    round.answer('Round one')
    await until(() => record()?.to[0], 'the handoff')
    const successor = await successorOf()
    assert.deepEqual(quotesUnder(briefOf(successor), 'Current request'), ['Skip the slow ones'])
    assert.deepEqual(
      [goalOf(main).phase, goalOf(main).roundsStarted, goalOf(successor).maxGoalRounds],
      ['paused', 1, 2],
    )
    await main.idle()
    const fate = async () => (await view()).cautions.find(({ kind }) => kind.startsWith('goal')).text.en
    assert.match(await fate(), new RegExp(`^The goal has moved to session ${successor.id}`))
    await main.command('/goal edit Make them fast')
    assert.match(await fate(), /stays here and runs nowhere/)
  })

  test('can be taken back', async (t) => {
    const { main, ask, round, goalOf, workers } = await inRound(t)
    assert.deepEqual(await ask('handoff-send-draft', main), { ok: true, value: null })
    assert.equal((await main.command('/handoff --cancel')).kind, 'success')
    round.answer('Round one')
    await until(() => goalOf(main).phase === 'blocked', 'the last round')
    assert.deepEqual(workers(), [])
  })

  test('says beforehand and afterwards that a paused goal stays', async (t) => {
    const { main, view, round } = await inRound(t)
    await main.command('/goal pause')
    round.answer('Round one')
    await main.idle()
    assert.match((await view()).cautions[0].text.en, /stays here and runs nowhere/)
    assert.match((await main.command('/handoff --preview')).text, /^The goal is not running/)
    assert.match((await main.command('/handoff')).text, /The goal did not move/)
  })
})

test('the revision changes as a running turn uses tokens, so that the ring rises', async (t) => {
  const { main, ask, view } = await withView(t)
  const [first, second] = [heldReply(), heldReply()]
  main.prompt('Go', [first.reply, second.reply])
  await first.asked
  const { revision } = await view()
  assert.equal((await ask('handoff-revision', main)).value, revision)
  first.answer(step(4000))
  await second.asked
  assert.notEqual((await ask('handoff-revision', main)).value, revision)
  second.answer('Done.')
})

describe('the file on disk counts while dsh runs', () => {
  async function offered(t) {
    const bench = await startHandoffs(t, { handoff: { confirm: true } })
    await bench.main.turn('Go', [CROSS])
    await until(() => bench.record()?.offer, 'the offer')
    const path = bench.recordPath(bench.main)
    return { ...bench, path, json: readFileSync(path, 'utf8') }
  }

  test('when it is deleted', async (t) => {
    const { main, path, record, reload } = await offered(t)
    await main.command('/handoff')
    await reload({ handoff: { confirm: false } })
    await main.turn('Go on')
    rmSync(path)
    await main.turn('Go on')
    assert.deepEqual(
      record().to.map(({ turn }) => turn),
      [3],
    )
  })

  test('when it was damaged and is deleted, with no look at the session in between', async (t) => {
    const { main, path, record, reload, pacer } = await offered(t)
    await reload({ handoff: { confirm: false } })
    writeFileSync(path, '{')
    assert.match(await pacer(), /state file cannot be read/)
    rmSync(path)
    await main.turn('Go on')
    assert.equal(record().to.length, 1)
  })

  test('when a later release has written it', async (t) => {
    const { main, path, json, pacer } = await offered(t)
    const later = json.replace(/"version":\d+/, '"version":99')
    writeFileSync(path, later)
    await main.command('/handoff --dismiss')
    await main.turn('Go on', [CROSS])
    assert.match(await pacer(), /state file cannot be read/)
    assert.equal(readFileSync(path, 'utf8'), later)
  })

  test('when another dsh hands the session off during an attempt', async (t) => {
    const bench = await startHandoffs(t)
    const { main, record, recordPath, workers } = bench
    const held = await midAttempt(bench)
    const to = [{ link: { sessionId: 'session-other', subagent: null }, at: 1, turn: 1, reason: 'manual', brief: 'B' }]
    writeFileSync(recordPath(main), JSON.stringify({ ...record(), to }))
    held.answer('Notes')
    await main.idle()
    assert.deepEqual([record().to, workers()], [to, []])
  })

  test('when an editor has saved it with a byte order mark', async (t) => {
    const { path, json, pacer } = await offered(t)
    writeFileSync(path, `\uFEFF${json.replace('"baseTokens":0', '"baseTokens":500')}`)
    assert.match(await pacer(), /10,000 of 10,500/)
  })
})

test('the view foretells that a crossing will only ask, once the chain has used its unattended handoffs', async (t) => {
  const { main, view, successorOf } = await withView(t, { maxUnattended: 1 })
  await main.turn('Port the parser')
  assert.equal((await view()).onlyOffers, false)
  await main.turn('Go on', [CROSS])
  const successor = await successorOf()
  assert.deepEqual([(await view()).onlyOffers, (await view(successor)).onlyOffers], [true, true])
  await successor.turn('I am back')
  assert.equal((await view(successor)).onlyOffers, false)
})

test('a link names a subagent successor by its label, after a restart too', async (t) => {
  const { dsh, main, view, successorOf } = await withView(
    t,
    { handoff: { target: 'subagent' } },
    { with: ['subagents'] },
  )
  await main.turn('Port the parser', [CROSS])
  await successorOf()
  assert.equal((await view()).successors[0].title, 'handoff: Port the parser (2)')
  await dsh.restart({ resume: false })
  assert.equal((await view()).successors[0].title, 'handoff: Port the parser (2)')
})

describe('/pacer says why a threshold does nothing', () => {
  for (const [summary, reply, note] of [
    [{ thresholdRatio: '50%' }, 'Done', /thresholdRatio has no effect, because the metric is/],
    [{ thresholdRatio: '60%' }, 'Done', /thresholdRatio has no effect/],
    [
      { metric: 'context', thresholdRatio: '50%' },
      'Done',
      /thresholdRatio has no effect, because a threshold in tokens/,
    ],
    [{ metric: 'context', thresholdTokens: '2m' }, 'Done', /2,000,000 tokens has no effect.*window of 1,000,000/],
    [{}, { text: 'Done', usage: { input: 0, output: 0 } }, /provider reported no token usage/],
  ]) {
    test(String(note), async (t) => {
      const { main, pacer } = await startHandoffs(t, summary)
      await main.turn('Go', [reply])
      assert.equal((await pacer()).split(note).length, 2)
    })
  }

  test('and says nothing when it works', async (t) => {
    const { main, pacer } = await startHandoffs(t)
    await main.turn('Go')
    assert.doesNotMatch(await pacer(), /no effect|no token usage/)
  })
})

test("a compaction's own call counts toward the total", async (t) => {
  const options = { with: ['compaction'], hostConfig: { 'compaction-basic': { retainTokens: 10 } } }
  const { dsh, main, pacer } = await startHandoffs(t, { thresholdTokens: 100_000 }, options)
  for (const word of ['one ', 'two ']) await main.turn(word.repeat(2000), [costing(1000)])
  dsh.llm.script('compaction', costing(50_000, 'Summary'))
  assert.equal((await main.command('/compact')).kind, 'success')
  assert.match(await pacer(), /52,000 of 100,000/)
})
