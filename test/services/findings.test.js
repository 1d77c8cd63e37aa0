// The findings that rest on how the real dsh logs jobs, goals, subagents and requests.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { translate } from '../../src/shared/host/log/translate.ts'
import { paired } from '../support/ledgers.js'
import { Progress } from '../../src/shared/run/progress.ts'
import { call, until } from '../support/services.js'
import { startMain, think, timeJson } from '../support/timing.js'

const bash = (command, rest) => call('bash', { command, description: 'Run it', ...rest })
const sentences = async (session) => (await timeJson(session)).findings.map(({ text }) => text)

async function pursue(dsh, session, maxGoalRounds) {
  dsh.ctx.goals.create(session.agent, { objective: 'Make the tests pass', maxGoalRounds })
  await until(() => dsh.ctx.goals.get(session.agent).blockedReason, 'the last round')
}

test("the time in job_output goes to the job's command", async (t) => {
  const { dsh, main } = await startMain(t, { with: ['bash', 'jobs'] })
  writeFileSync(join(dsh.workspace, 'build.sh'), 'until [ -e go ]; do sleep 0.05; done')
  dsh.ctx.on('tools/pre-execute', ({ name }, next) => {
    if (name === 'job_output') {
      dsh.clock.advance(300_000)
      writeFileSync(join(dsh.workspace, 'go'), '')
    }
    return next()
  })
  const wait = () => call('job_output', { job_id: main.last('job/registered').data.jobId, wait: true })
  await main.turn('Go', [bash('sh build.sh', { run_in_background: true }), wait])
  await main.idle()
  assert.deepEqual(await sentences(main), ['Waiting for `sh` took 5m, in 1 call.'])
  assert.partialDeepStrictEqual((await timeJson(main)).commands, [{ label: 'sh', ms: 300_000 }])
})

test('a quick test that fails alike is no progress, though its timings differ', async (t) => {
  const { dsh, main } = await startMain(t, { with: ['bash', 'jobs'] })
  writeFileSync(join(dsh.workspace, 'check.sh'), 'echo "1 failed in 0.$$s"; exit 1')
  await main.turn(
    'Go',
    ['First', 'Again', 'Once more'].map((description) => bash('sh check.sh', { description })),
  )
  assert.partialDeepStrictEqual((await timeJson(main)).findings, [
    { kind: 'no-progress', subject: 'sh', count: 3, advice: '' },
  ])
})

test('a command that was refused each time has not failed', async (t) => {
  const { main } = await startMain(t, { with: ['bash'] })
  const asking = bash('npm test', { sandbox_permissions: 'danger-full-access', justification: 'It needs room.' })
  const approvals = Array.from({ length: 3 }, () => ({ answer: 'reject', afterMs: 20_000 }))
  await main.turn('Go', [asking, asking, asking], { approvals })
  assert.deepEqual(await sentences(main), ['`npm test` needed approval 3 times, and waited 1m.'])
})

test('rounds of a goal with no call are no progress', async (t) => {
  const { dsh, main } = await startMain(t, { with: ['goals'] })
  await pursue(dsh, main, 4)
  assert.deepEqual(await sentences(main), [
    '4 rounds of the goal made no call, or only calls that failed or gave a result seen before.',
  ])
})

test('a subagent and a job count as work to wait for, until dsh logs their end or is restarted', async (t) => {
  const { dsh, main } = await startMain(t, { with: ['subagents', 'sessionQuery', 'bash', 'jobs'] })
  function isWaiting() {
    const progress = new Progress()
    for (const event of paired(main.events().flatMap((raw) => translate(raw, 0) ?? []))) progress.apply(event)
    return progress.hasBackgroundWork
  }
  const answer = Promise.withResolvers()
  dsh.llm.script('any', () => answer.promise)
  await main.turn('Go', [call('subagent', { description: 'Look', prompt: 'Find it' }), 'Asked'])
  assert.equal(isWaiting(), true)
  answer.resolve('Found')
  await until(() => main.events('turn/end').length === 2, 'the answer')
  assert.equal(isWaiting(), false)
  await main.turn('Go', [bash('sleep 20', { run_in_background: true })])
  assert.equal(isWaiting(), true)
  await dsh.restart({ crash: true })
  await main.turn('Go')
  assert.equal(isWaiting(), false)
})

test('a cache miss names a change of the tools only where dsh logged one', async (t) => {
  const { dsh, main } = await startMain(t)
  const reply = (cached) => [{ ...think(0), usage: { input: 60_000, cached, output: 10 } }]
  await main.turn('Go', reply(59_000))
  await main.turn('Go', reply(0))
  assert.deepEqual(await sentences(main), ['1 request missed the prompt cache for 60,000 tokens.'])
  await dsh.load({ introspect: { tools: false } })
  await main.turn('Go', reply(0))
  assert.deepEqual(await sentences(main), [
    '2 requests missed the prompt cache for 120,000 tokens. 1 came after a change of the model, its settings or the tools.',
  ])
})
