import assert from 'node:assert/strict'
import { test } from 'node:test'
import { githubToken } from '../support/fake-secrets.js'
import { call } from '../support/services.js'
import { allow, OVERRUN, startMain, think, work } from '../support/timing.js'

const reader = (dsh, session) => async (route, payload) =>
  (await dsh.ask(route, { sessionId: session.id, ...payload })).value

const countDown = (from, to) => Array.from({ length: from - to + 1 }, (_, index) => from - index)

test('every turn and report of a session is served, however far beyond the latest 200', async (t) => {
  const { dsh, main } = await startMain(t, { with: ['channel'] })
  const read = reader(dsh, main)
  for (let turn = 1; turn <= 205; turn++) {
    await main.turn(`Task ${turn}`, [...OVERRUN, think(turn === 3 ? 3_600_000 : 1)])
  }

  for (const limit of [200, 41, 50]) {
    for (const [route, oldest] of Object.entries({ turns: 1, reports: 2 })) {
      const turns = []
      for (let more = true; more;) {
        const page = await read(route, { limit, before: turns.at(-1) })
        turns.push(...page.items.map(({ turn }) => turn))
        more = page.more
      }
      assert.deepEqual(turns, countDown(205, oldest), `${route}, ${limit} at a time`)
    }
  }

  const slowest = { turn: 3, modelMs: 3_600_000, toolMs: 10_000, estimateMs: 1000, overrunMs: 3_609_000 }
  assert.partialDeepStrictEqual(await read('turns', { before: 4, limit: 1 }), {
    items: [{ ...slowest, prompt: 'Task 3' }],
    more: true,
  })
  assert.partialDeepStrictEqual(await read('turn', { turn: 3 }), { ...slowest, prompt: 'Task 3' })
  assert.partialDeepStrictEqual((await read('explanation')).summary.slowestTurns[0], { turn: 3, prompt: 'Task 3' })
  const content = await read('explanation')
  for (const list of ['turns', 'reports']) assert.deepEqual(content[list], await read(list, { limit: 12 }))
  const { bars, turnsPerBar } = await read('bars')
  assert.deepEqual([bars.length, turnsPerBar], [103, 2])
  assert.partialDeepStrictEqual(bars[1], slowest)
  const { archive, omitted_turns } = await read('archive')
  assert.deepEqual([archive.length, omitted_turns], [200, 5])
})

test("a turn is explained by its prompt, its model's time and its waits", async (t) => {
  const { dsh, main } = await startMain(t, { with: ['channel'] })
  const read = reader(dsh, main)
  const secret = githubToken()
  const asking = () => call('work', { ms: 100, ask: true })
  const approvals = [...allow(9000, 3000).approvals, { answer: 'reject', afterMs: 20_000 }]
  await main.turn(`Deploy with ${secret}\nand report.`, [asking(), asking(), asking(), think(700)], { approvals })
  await main.turn('Again', [work(5)])

  const turn = await read('turn', { turn: 1 })
  assert.partialDeepStrictEqual(turn, {
    prompt: 'Deploy with [secret removed] and report.',
    model: { firstTokenMs: 700 },
  })
  assert.deepEqual(turn.waitCosts, [
    { subject: 'work', outcome: 'rejected', count: 1, ms: 20_000 },
    { subject: 'work', outcome: 'allowed', count: 2, ms: 12_000 },
  ])
  assert.deepEqual((await read('turn', { turn: 2 })).waitCosts, [])
  assert.ok(!JSON.stringify([await read('turns', { limit: 5 }), await read('explanation')]).includes(secret))
  assert.equal('omitted_turns' in (await read('archive')), false)

  const refused = await dsh.ask('turn', { sessionId: main.id, turn: 3 })
  assert.deepEqual(
    [refused.code, refused.message.en],
    ['not-found', 'There is no turn 3: this session has turns 1 to 2.'],
  )
})

test('the running turn is explained too, and its findings count before it ends', async (t) => {
  const { dsh, main } = await startMain(t, { with: ['channel'] })
  const read = reader(dsh, main)
  let seen
  const look = async () => {
    seen = { turn: await read('turn', { turn: 1 }), session: await read('explanation') }
    return think(1)
  }
  assert.deepEqual((await main.turn('Build it', [work(600_000), look])).reason, { kind: 'completed' })
  assert.partialDeepStrictEqual(seen, {
    turn: { reason: 'running', prompt: 'Build it', toolMs: 600_000 },
    session: {
      summary: { turns: 1, slowestTurns: [{ prompt: 'Build it' }] },
      findings: [{ kind: 'slow-call', turns: [{ turn: 1 }] }],
    },
  })
})
