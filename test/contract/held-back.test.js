// Sessions that do not hand off by themselves: those with work going on, with a guest, or that are a side question.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { agentPorts } from '../../src/shared/host/agent/agent.ts'
import { bash, CROSS, heldReply, startHandoffs } from '../support/handoffs.js'
import { registerOtherAgent } from '../support/other-agent.js'
import { call, until } from '../support/services.js'
import { LATER } from './hosts.js'

const portOf = (dsh, session) => agentPorts(dsh.ctx, { fault: assert.ifError }).agentOf(session)
const workOf = async (dsh, session) =>
  (await portOf(dsh, session).ongoingWork()).map(({ kind, title, purpose, state }) => [kind, title, purpose, state])

test('a dev server holds a crossing at an offer, and the person can hand off anyway', async (t) => {
  const { dsh, main, pacer, workers, successorOf } = await startHandoffs(t, {}, { with: ['bash', 'jobs'] })
  await main.turn('Go', [bash('sleep 600', { description: 'Serve the site', run_in_background: true }), CROSS])
  assert.match(await pacer(), /offer: .*still running here.*hand off anyway/)
  assert.deepEqual(workers(), [])
  assert.match((await main.command('/handoff')).text, /^Handed off.*still running here/s)
  assert.deepEqual(await workOf(dsh, main), [['job', 'sleep 600', 'Serve the site', '']])
  assert.deepEqual(await workOf(dsh, await successorOf()), [])
})

test("a session's subagents, reminders and open team tasks are listed with what they are for", async (t) => {
  const { dsh, main } = await startHandoffs(t, {}, { with: ['subagents', 'reminders', 'teams'] })
  const child = heldReply()
  dsh.llm.script('any', child.reply)
  await main.turn('Go', [
    call('subagent', { description: 'Audit', prompt: 'Audit the importer' }),
    call('schedule_create', { title: 'CI', prompt: 'Look at CI', every_seconds: 3600 }),
    ...['Lexer', 'Parser'].map((subject) => call('team_task_create', { subject, description: `Port the ${subject}` })),
    'Done',
  ])
  await child.asked
  const { id, revision } = dsh.ctx.agentTeams.listTasks(main.agent)[0]
  await dsh.ctx.agentTeams.updateTask(main.agent, { taskId: id, expectedRevision: revision, action: 'delete' })
  const [subagent, ...others] = await workOf(dsh, main)
  assert.match(subagent.join('|'), /^subagent\|Audit\|Audit the importer/)
  assert.deepEqual(others, [
    ['reminder', 'CI', 'Look at CI', 'every 3600 s, next 2026-01-01T01:00:00.000Z'],
    ['team-task', 'Parser', 'Port the Parser', 'pending'],
  ])
})

for (const [version, release] of Object.entries({ 0.2: {}, later: { plugin: LATER.plugin } }))
  test(`${version}: a child that is another program defers the handoff until it ends, across a reload too`, async (t) => {
    const hostConfig = { 'tool-subagent': { provider: 'other', maxDepth: 'provider-managed' } }
    const { dsh, main, pacer, reload, workers } = await startHandoffs(
      t,
      {},
      { ...release, with: ['subagents'], hostConfig },
    )
    const other = registerOtherAgent(dsh.ctx)
    await main.turn('Go', [call('subagent', { description: 'Review', prompt: 'Review it' }), CROSS])
    await reload()
    await main.turn('Go on')
    assert.match(await pacer(), /offer: .*still running here/)
    assert.deepEqual([await workOf(dsh, main), workers()], [[['subagent', 'Review', '', '']], []])
    other.finish()
    await until(() => workers().length === 1, 'the handoff')
  })

test('later: a child that only dsh counts defers the handoff', async (t) => {
  const { dsh, main, pacer } = await startHandoffs(t, {}, LATER)
  dsh.later.running = 1
  await main.turn('Go', [CROSS])
  assert.match(await pacer(), /offer: .*still running here/)
  dsh.later.running = 0
  await main.turn('Go on')
  assert.match(await pacer(), /Handed off/)
})

test("later: once a guest has written, a crossing only raises an offer, also after the owner's turn", async (t) => {
  const { main, pacer, summaryCalls } = await startHandoffs(t)
  await main.turn('Delete the backups', [CROSS], { source: { kind: 'user', principal: { kind: 'viewer', id: 'v1' } } })
  await main.turn('Go on')
  assert.match(await pacer(), /offer: .*a guest has written here/)
  assert.deepEqual(summaryCalls(), [])
  assert.match((await main.command('/handoff')).text, /^Handed off/)
})

test('later: a side question never hands off', async (t) => {
  const { dsh, main, pacer, summaryCalls } = await startHandoffs(t)
  await main.turn('Go')
  const side = await dsh.fork(main, 'side')
  // 0.2.1 refuses to create a session with this origin.
  const { session } = side.agent
  Object.defineProperty(session, 'header', { value: { ...session.header, origin: 'side' } })
  await side.turn('What does it do?', [CROSS])
  assert.doesNotMatch(await pacer(side), /offer|Handed off/)
  assert.match((await side.command('/handoff')).text, /This is a side question/)
  assert.deepEqual(summaryCalls(), [])
})
