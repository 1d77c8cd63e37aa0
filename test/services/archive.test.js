import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { test } from 'node:test'
import { until } from '../support/services.js'
import {
  archivePath,
  OVERRUN,
  own,
  readArchive,
  reportsIn,
  startMain,
  think,
  timeText,
  work,
} from '../support/timing.js'

test('the file appears by itself after a turn, for its owner alone, under a safe name', async (t) => {
  const { dsh } = await startMain(t)
  const session = await dsh.session('a b:会话')
  const startedAt = Date.now()
  await session.turn('Go', [think(700)])
  const path = archivePath(dsh, 'a_b___')
  assert.equal(existsSync(path), false, "it is written off the turn's path")
  await until(() => existsSync(path), 'the archive file')
  assert.equal(statSync(path).mode & 0o777, 0o600)
  assert.deepEqual(readdirSync(dirname(path)), ['a_b___.json'])
  const { archive, ...rest } = JSON.parse(readFileSync(path, 'utf8'))
  assert.deepEqual(rest, {
    type: 'time_introspect_archive',
    version: 1,
    sessionId: 'a b:会话',
    updatedAt: Date.now(),
    injections: [],
  })
  assert.partialDeepStrictEqual(archive, [
    { turn: 1, estimate_ms: null, overrun_ms: null, overrun_ratio: null, time_consume_total_ms: 700 },
  ])
  assert.deepEqual(archive[0].turn_info, { started_at: startedAt, reason: 'completed', estimate_ms: null })
})

test('each report has an injection record that says what the model did with it', async (t) => {
  const { dsh, main } = await startMain(t)
  const [start, stop] = [own('start'), own('stop', {}, { delayMs: 800 })]
  for (const reaction of [[], [start, stop, start, stop], [start, work(50)], []])
    await main.turn('Go', [...reaction, ...OVERRUN])
  await main.turn('Go', [start, work(50), own('shut', { reason: 'Busy' })])
  const { archive, injections } = await readArchive(dsh)
  const time = archive[1].turn_info.started_at
  assert.deepEqual(injections[0], {
    turn: 2,
    time,
    aboutTurn: 1,
    estimate_ms: 1000,
    actual_ms: 10_000,
    overrun_ms: 9000,
    overrun_ratio: 9,
    started: true,
    completed: true,
    introspection_ms: 1600,
    outcome: 'completed',
  })
  assert.deepEqual(
    injections
      .slice(1)
      .map(({ started, completed, introspection_ms: ms, outcome }) => [outcome, started, completed, ms]),
    [
      ['incomplete', true, false, 0],
      ['not_started', false, false, 0],
      ['aborted', true, false, 0],
    ],
  )
  for (const { desc: _desc, ...report } of reportsIn(main))
    assert.partialDeepStrictEqual(archive[report.turn - 1], report)
})

test('a completed reflection stands when a second one is left open or shut', async (t) => {
  const { dsh, main } = await startMain(t)
  const twice = [own('start'), own('stop', {}, { delayMs: 800 }), own('start'), work(50)]
  for (const replies of [OVERRUN, [...twice, ...OVERRUN], [...twice, own('shut', { reason: 'Busy' })]])
    await main.turn('Go', replies)
  const { injections } = await readArchive(dsh)
  assert.deepEqual(
    injections.map(({ outcome, introspection_ms: ms }) => `${outcome} ${ms}`),
    ['completed 800', 'completed 800'],
  )
})

test('an injection is pending, then open, while its turn runs', async (t) => {
  const { dsh, main } = await startMain(t)
  await main.turn('Go', OVERRUN)
  const outcomes = []
  const look = (reply) => async () => {
    await dsh.load({})
    await timeText(main)
    outcomes.push((await readArchive(dsh)).injections[0].outcome)
    return reply
  }
  await main.turn('Go', [look(own('start')), look(own('stop')), look('Done')])
  assert.deepEqual(outcomes, ['pending', 'open', 'completed'])
})

for (const [fault, cause] of Object.entries({
  missing: rmSync,
  damaged: (path) => writeFileSync(path, '{"archive": ['),
})) {
  test(`a ${fault} file is rebuilt from the log`, async (t) => {
    const { dsh, main } = await startMain(t)
    await main.turn('Go', OVERRUN)
    await main.turn('Go')
    const before = await readArchive(dsh)
    cause(archivePath(dsh))
    await dsh.restart()
    await timeText(main)
    assert.deepEqual(await readArchive(dsh), before)
  })
}

test('the file keeps the latest 200, while /time still covers every turn', async (t) => {
  const { dsh, main } = await startMain(t, { config: { summary: { enabled: false } } })
  for (let turn = 1; turn <= 205; turn++) await main.turn('Go', [{ tools: OVERRUN.flatMap(({ tools }) => tools) }])
  assert.match(await timeText(main), /^Session \(205 turns\): 34m 10s\n[^]*work \(205 calls\)/)
  assert.match(await timeText(main, 2), /^Turn 2: 10s; estimated 1s, overran by 9s\n/)
  const { archive, injections } = await readArchive(dsh)
  for (const list of [archive, injections])
    assert.deepEqual([list.length, list[0].turn, list.at(-1).turn], [200, 6, 205])
})
