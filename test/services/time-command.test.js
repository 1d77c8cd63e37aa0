import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { call } from '../support/services.js'
import { allow, estimate, own, reportsIn, startMain, think, timeText, work } from '../support/timing.js'

const TOOLS = ['bash', 'read', 'edit', 'grep']

async function afternoon(t, locale) {
  const { dsh, main } = await startMain(t, { tools: TOOLS, config: { locale } })
  const run = (name, ms, delayMs, args) => call(name, { ms, ...args }, { delayMs })
  await main.command('/time budget 30m')
  await main.turn('Go', [estimate(300_000), run('grep', 2000, 9000), run('read', 6000, 12_000), think(16_000)])
  await main.turn(
    'Go',
    [estimate(120_000), run('edit', 3000, 41_000), run('bash', 148_000, 6000, { ask: true }), think(12_000)],
    allow(400_000),
  )
  await main.turn('Go', [
    own('start'),
    own('stop', {}, { delayMs: 11_000 }),
    estimate(240_000),
    run('bash', 34_000, 8000),
    think(7000),
  ])
  return { dsh, main }
}

const OUTPUT = {
  'en-US': [
    `
Session (3 turns): 11m 55s, of which 5m 15s active
██░░░░░░░░  16%   1m 51s  Model
███░░░░░░░  27%   3m 13s  Tools
                   3m 2s    bash (2 calls)
                      6s    read (1 call)
                      3s    edit (1 call)
                      2s    other tools
░░░░░░░░░░   2%      11s  Introspection
██████░░░░  55%   6m 40s  Waiting for you

Turn 3: 1m; estimated 4m
Calibration: turns take 0.25x their estimate (median of 3 recent turns)
Budget: 5m 15s of 30m used, 24m 45s left`,
    `
Turn 2: 10m 10s, of which 3m 30s active; estimated 2m, overran by 1m 30s
█░░░░░░░░░  10%      59s  Model
███░░░░░░░  25%   2m 31s  Tools
                  2m 28s    bash (1 call)
                      3s    edit (1 call)
███████░░░  65%   6m 40s  Waiting for you`,
  ],
  'zh-CN': [
    `
本会话（3 轮）：11m 55s，其中有效用时 5m 15s
██░░░░░░░░  16%   1m 51s  模型
███░░░░░░░  27%   3m 13s  工具
                   3m 2s    bash（2 次）
                      6s    read（1 次）
                      3s    edit（1 次）
                      2s    其他工具
░░░░░░░░░░   2%      11s  自省
██████░░░░  55%   6m 40s  等待你

第 3 轮：1m；预估 4m
校准：实际用时是预估的 0.25 倍（最近 3 次预估的中位数）
预算：共 30m，已用 5m 15s，剩余 24m 45s`,
    `
第 2 轮：10m 10s，其中有效用时 3m 30s；预估 2m，超出 1m 30s
█░░░░░░░░░  10%      59s  模型
███░░░░░░░  25%   2m 31s  工具
                  2m 28s    bash（1 次）
                      3s    edit（1 次）
███████░░░  65%   6m 40s  等待你`,
  ],
}

for (const [locale, [session, turn]] of Object.entries(OUTPUT)) {
  test(`/time and /time N in ${locale}, at no token cost`, async (t) => {
    const { dsh, main } = await afternoon(t, locale)
    const requests = dsh.llm.requests.length
    assert.equal(`\n${await timeText(main)}`, session)
    assert.equal(`\n${await timeText(main, 2)}`, turn)
    await main.turn('Next')
    assert.equal(dsh.llm.requests.length, requests + 1)
    assert.doesNotMatch(JSON.stringify(main.sent().at(-1).messages), /█/)
  })
}

test('the manual shows that output, and the report on its second turn', async (t) => {
  const { main } = await afternoon(t, 'en-US')
  const page = readFileSync(new URL('../../docs/introspect.md', import.meta.url), 'utf8')
  for (const text of OUTPUT['en-US']) assert.ok(page.includes(`${text}\n\`\`\``))
  assert.deepEqual([JSON.parse(/```json([^`]+)/.exec(page)[1])], reportsIn(main))
})

test('a turn can be named as people write it', async (t) => {
  const { main } = await startMain(t)
  await main.turn('Go', [think(3000)])
  for (const form of ['1', ' 1 ', '#1', 'Turn 1', '第1轮', '１'])
    assert.match(await timeText(main, form), /^Turn 1: 3s\n/)
})

test('an unknown turn or word gets the cause and the accepted forms', async (t) => {
  const { main } = await startMain(t)
  const forms = '\nUse /time, /time N for turn N, /time budget 30m (or 90s, 1h30m, 1.5h, 30 min), or /time budget off.'
  const refuses = async (input, cause) =>
    assert.deepEqual(await main.command(`/time ${input}`), { kind: 'error', text: cause + forms })
  assert.equal(await timeText(main), 'This session has no turns yet.')
  await refuses('1', 'There is no turn 1: this session has none yet.')
  await main.turn('Go')
  await main.turn('Go')
  for (const number of [3, 0, -1]) await refuses(number, `There is no turn ${number}: this session has turns 1 to 2.`)
  for (const input of ['1.5', 'budgets', 'help', '1 2'])
    await refuses(input, `"${input}" is neither a turn number nor a budget.`)
  for (const input of ['30m', 'off']) await refuses(input, `Did you mean /time budget ${input}? Nothing was changed.`)
  assert.match(await timeText(main, 'budget'), /^No budget is set/)
  await refuses('x'.repeat(100_000), `"${'x'.repeat(39)}…" is neither a turn number nor a budget.`)
})

test('a running turn is shown up to now', async (t) => {
  const { dsh, main } = await startMain(t)
  for (const expected of [
    /^Turn 1 \(running\): 1m 2s, of which 2s active\n/,
    /\nTurn 1 \(cancelled\): .*\nTurn 2 \(running\): 1m 2s, /,
  ]) {
    const after = main.last()?.seq
    main.prompt('Go', [work(2000), work(1, { ask: true })], { approvals: [{ answer: 'never' }] })
    await main.waitFor('approval/asked', { after })
    dsh.clock.advance(60_000)
    assert.match(await timeText(main), expected)
    main.cancel()
    await main.idle()
  }
})

test('in mid-turn, the totals say that they leave the running turn out, and it has its own table', async (t) => {
  const { dsh, main } = await startMain(t)
  await main.turn('Go', [think(5000)])
  let shown
  const look = async () => {
    dsh.clock.advance(3_600_000)
    shown = await timeText(main)
    return 'Done'
  }
  await main.turn('Go', [work(10_800_000), look])
  assert.equal(
    shown,
    `Session (1 finished turn): 5s
██████████ 100%       5s  Model

Turn 1: 5s
Turn 2 (running): 4h
███░░░░░░░  25%       1h  Model
████████░░  75%       3h  Tools
                      3h    work (1 call)
Calibration: needs 3 recent turns with an estimate`,
  )
})

test('a turn with many tools lists the ten costliest, and the rest as one row', async (t) => {
  const tools = [...'abcdefghijkl']
  const { main } = await startMain(t, { tools })
  await main.turn(
    'Go',
    tools.map((name, index) => call(name, { ms: 12_000 - index * 1000 })),
  )
  assert.match(await timeText(main, 1), / 3s {4}j \(1 call\)\n +3s {4}other tools$/)
})
