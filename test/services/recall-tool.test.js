// Who has `handoff_recall`, and which logs it reads.
import assert from 'node:assert/strict'
import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, test } from 'node:test'
import { bash, briefOf, costing, CROSS, overflow, startHandoffs } from '../support/handoffs.js'
import { hasRecall, hitsIn, recall, RECALL, recallCall, resultsIn } from '../support/recall.js'
import { call, textOf, until } from '../support/services.js'

const quotesIn = (result) => hitsIn(result).flatMap(({ quotes }) => quotes)

test('a successor has it from its first request on, and no other session does', async (t) => {
  const { dsh, main, successorOf, reload, pacer } = await startHandoffs(t, {}, { with: ['subagents'] })
  await main.turn('The harbour code is 4471', [CROSS])
  const successor = await successorOf()
  await main.turn('And here?')
  const stranger = await dsh.session('stranger')
  await stranger.turn('Hello')
  await successor.turn('Delegate', [call('subagent', { description: 'Count', prompt: 'Count the boats' })])
  const child = await until(() =>
    dsh.llm.requests.find((request) => JSON.stringify(request.messages[0]).includes('boats')),
  )
  await successor.idle()
  await reload({ maxConsecutiveFailures: 5 })
  assert.deepEqual(quotesIn((await recall(successor, 'harbour'))[0]), ['The harbour code is 4471'])

  assert.deepEqual([...main.sent(), ...stranger.sent(), child].filter(hasRecall), [])
  assert.equal(new Set(successor.sent().map(({ tools }) => JSON.stringify(tools))).size, 1)
  const { name, description, parameters } = successor.sent()[0].tools.find((tool) => tool.name === RECALL)
  assert.ok(JSON.stringify({ name, description, parameters }).length <= 450)
  assert.match(await pacer(successor), /No errors/)

  await dsh.unload()
  await successor.turn('Without the plugin')
  assert.ok(!hasRecall(successor.sent().at(-1)))
})

for (const delivery of ['parent', 'caller']) {
  test(`a subagent successor can use it in its first step (delivery: ${delivery})`, async (t) => {
    const summary = { handoff: { target: 'subagent', delivery } }
    const { dsh, main } = await startHandoffs(t, summary, { web: false, with: ['subagents'] })
    await main.turn('The harbour code is 4471')
    dsh.llm.script('any', recallCall('harbour'), 'Found.')
    await main.turn('Go on', [CROSS])
    const requests = () => dsh.llm.requests.filter(({ kind, sessionId }) => kind === 'agent' && sessionId !== 'main')
    await until(() => requests().length === 2)
    assert.ok(requests().every(hasRecall))
    assert.match(
      textOf(requests()[1].messages.at(-1)),
      /## The user · session main, turn 1 .*\n```\nThe harbour code is 4471/,
    )
  })
}

test('after a restart it searches the whole chain up to each handoff, and nothing else', async (t) => {
  const { dsh, main, successorOf } = await startHandoffs(t)
  await (await dsh.session('stranger')).turn('beacon of a stranger')
  await main.turn('beacon one', [CROSS])
  const second = await successorOf()
  await main.turn('beacon after the handoff')
  await main.command('/handoff')
  await (await successorOf()).turn('beacon of a sibling')
  await second.turn('beacon two', [CROSS])
  const { id } = await successorOf(second)
  await second.turn('beacon after the second handoff')
  await dsh.restart({ resume: false })

  const third = await dsh.session(id)
  await third.turn('beacon of its own')
  for (const session of [third, await dsh.fork(third)]) {
    const [found] = await recall(session, 'beacon')
    assert.deepEqual(
      hitsIn(found).map(({ heading, quotes }) => [heading, ...quotes]),
      [
        ['The user · session main, turn 1 · ref s2-1', 'beacon one'],
        [`The user · session ${second.id}, turn 2 · ref s1-2`, 'beacon two'],
      ],
    )
  }
  const [around, beyond] = await recall(third, { ref: 's2-2' }, { ref: 's2-3' })
  assert.deepEqual(quotesIn(around), ['beacon one', 'Done.'])
  assert.match(beyond, /^ERROR: .*no such ref/)
  assert.equal(dsh.ctx.agents.get('main'), undefined, 'reading a log must not resume its session')
})

test('a log that is missing or damaged is named, and the others are searched', async (t) => {
  const { dsh, main, successorOf } = await startHandoffs(t)
  const chain = [main]
  for (const text of ['beacon one', 'beacon two', 'beacon three']) {
    await chain.at(-1).turn(text, [CROSS])
    chain.push(await successorOf(chain.at(-1)))
  }
  await dsh.restart({ resume: false })
  const logOf = ({ id }) => globSync(join(dsh.home, 'sessions', '*', id, '*.jsonl'))[0]
  rmSync(dirname(logOf(chain[2])), { recursive: true })
  const last = await dsh.session(chain[3].id)
  const [found, read, listed] = await recall(last, 'beacon', { ref: 's1-1' }, { ref: 'user' })
  assert.deepEqual(quotesIn(found), ['beacon one', 'beacon two'])
  for (const result of [found, read, listed]) assert.ok(result.includes(`The log of session ${chain[2].id} is missing`))

  await dsh.restart({ resume: false })
  const [header] = readFileSync(logOf(chain[1]), 'utf8').split('\n')
  writeFileSync(logOf(chain[1]), `${header}\n{"type":"turn/start","seq":7}\n{"type":"turn/end","seq":3}\n`)
  const [again] = await recall(await dsh.session(last.id), 'beacon')
  assert.deepEqual(quotesIn(again), ['beacon one'])
  assert.ok(again.includes(`The log of session ${chain[1].id} could not be read`))
})

test('it works inside run_code', async (t) => {
  const { main, successorOf } = await startHandoffs(t, {}, { with: ['code'] })
  await main.turn('The harbour code is 4471', [CROSS])
  const code = `return await tools.${RECALL}({ query: 'harbour' })`
  const { events } = await (await successorOf()).turn('Go', [call('run_code', { code, description: 'Look' })])
  assert.match(resultsIn(events).at(-1), /The harbour code is 4471/)
})

describe('a session that dsh has compacted', () => {
  /** dsh refuses a compaction that would not save anything. */
  const BULK = 'Some long answer. '.repeat(200)

  async function start(t) {
    const hostConfig = { 'compaction-basic': { retainTokens: 10 } }
    const options = { with: ['compaction', 'todo', 'bash'], hostConfig, contextWindow: 100_000 }
    const bench = await startHandoffs(t, { thresholdTokens: 1e9 }, options)
    await bench.main.turn('The harbour code is 4471', [BULK])
    return bench
  }

  for (const [how, compact, refused] of [
    ['on request', (main) => main.turn('More', [BULK]).then(() => main.command('/compact')), []],
    ['before a step', (main) => main.turn('More', [costing(90_000, BULK)]), []],
    ['after an overflow', (main) => main.turn('More', [BULK]), [overflow()]],
  ]) {
    test(`${how} has it in the very next request, and its tools then stay the same`, async (t) => {
      const { main, pacer } = await start(t)
      await compact(main)
      const { events } = await main.turn('Which harbour?', [...refused, recallCall('harbour'), 'Found.'])
      assert.deepEqual(quotesIn(resultsIn(events)[0])[0], 'The harbour code is 4471')
      assert.deepEqual(main.sent().map(hasRecall), [false, false, ...refused.map(() => false), true, true])
      assert.deepEqual(main.sent().at(-2).tools, main.sent().at(-1).tools)
      assert.match(await pacer(), /No errors/)
    })
  }

  test('that is a successor finds both its own past and the sessions before it', async (t) => {
    const { main, successorOf } = await start(t)
    await main.command('/handoff')
    const successor = await successorOf()
    await successor.turn('The harbour code is now 9000', [BULK])
    await successor.command('/compact')
    const hits = hitsIn((await recall(successor, 'harbour code'))[0])
    assert.deepEqual(
      hits.map(({ ref, quotes }) => [ref.slice(0, 2), ...quotes]),
      [
        ['s1', 'The harbour code is 4471'],
        ['s0', 'The harbour code is now 9000'],
      ],
    )
  })

  test('has it after a reload and a restart, for its compacted past alone, and no other session does', async (t) => {
    const { dsh, main, reload } = await start(t)
    await main.command('/compact')
    await main.turn('The harbour is in sight')
    for (const renew of [() => reload({ maxConsecutiveFailures: 5 }), () => dsh.restart()]) {
      await renew()
      const [found, read] = await recall(main, 'harbour', { ref: 's0-1' })
      assert.deepEqual(quotesIn(found), ['The harbour code is 4471'])
      assert.equal(hitsIn(read)[0].heading, 'The user · session main, turn 1 · ref s0-1')
    }
    const stranger = await dsh.session('stranger')
    await stranger.turn('Hello')
    assert.ok(!hasRecall(stranger.sent()[0]))
  })
})

test('a brief that leaves messages out says to look them up, and one ref lists them all', async (t) => {
  const { main, successorOf } = await startHandoffs(t, { thresholdTokens: 1e9 }, { contextWindow: 8000 })
  const rules = Array.from({ length: 30 }, (_, index) => `Rule ${index}. ${'Mind it well. '.repeat(25)}`)
  for (const rule of rules) await main.turn(rule)
  await main.command('/handoff')
  const successor = await successorOf()
  assert.doesNotMatch(briefOf(successor), /Rule 1\./)
  let [, ref] = /## What to do\n(?:.+\n)*.*look them up with handoff_recall.*"(.+)"/.exec(briefOf(successor))
  const listed = []
  while (ref) {
    const [page] = await recall(successor, { ref })
    listed.push(...quotesIn(page))
    ref = /goes on at ref (\S+)\./.exec(page)?.[1]
  }
  assert.deepEqual(listed, rules)
  assert.match((await recall(successor, { ref: 'user-31' }))[0], /^ERROR: .*no such ref/)
})

test('the todos, files and commands that a brief of 0.1.0 lacks were removed, and are not found', async (t) => {
  const { dsh, main, record, recordPath, successorOf } = await startHandoffs(
    t,
    { thresholdTokens: 1e9 },
    { with: ['todo', 'files', 'bash'] },
  )
  const todos = ['Invoice the pelican', 'Feed the albatross'].map((content) => ({ content, status: 'pending' }))
  const write = (path) => call('write', { file_path: path, content: '' })
  const calls = [call('todo_write', { todos }), write('notes/pelican.txt'), write('notes/albatross.txt')]
  await main.turn('Go', [...calls, bash('echo pelican-$((40 + 2))-output; exit 1'), bash('echo albatross'), 'Done.'])
  await main.command('/handoff')
  const successor = await successorOf()
  assert.match((await recall(successor, 'pelican'))[0], /Invoice the pelican[^]*pelican\.txt[^]*pelican-42/)

  const said = [{ kind: 'message', text: 'Go' }]
  const rest = { omitted: 0, unlisted: {}, lastAnswer: 'Done.', beforeRequest: { todos: false, lastAnswer: false } }
  const facts = { said, todos: todos.slice(1), files: ['notes/albatross.txt'], ...rest }
  const from = { link: record(successor).from.link, brief: '', facts }
  writeFileSync(recordPath(successor), JSON.stringify({ ...record(successor), version: 1, from }))
  await dsh.restart()
  const [removed, kept] = await recall(await dsh.session(successor.id), 'pelican', 'albatross')
  assert.doesNotMatch(removed, /pelican/)
  assert.match(kept, /Feed the albatross[^]*albatross\.txt[^]*echo albatross/)
})
