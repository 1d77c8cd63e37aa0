// The support code itself: every option has to reach the real dsh service behind it.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { FEATURES } from './catalog.js'
import { call, hostPackage, onBothHosts, startServices, textOf, until } from './services.js'

async function stock(t, options) {
  const dsh = await startServices(t, { config: false, ...options })
  return { dsh, ctx: dsh.ctx, main: await dsh.session() }
}
const lastResult = (session) => textOf(session.last('tool/result').data.message)
const span = (session, from, to) => session.last(to).time - session.last(from).time
const work = (args) => ({ name: 'work', args })

onBothHosts('replies, tools and approvals take exactly their mocked time', async (t, host) => {
  const { main } = await stock(t, { host })
  const replies = [call('work', { ms: 900, ask: true, escalate: true }, { delayMs: 20 }), { text: 'Done', stallMs: 3 }]
  const approvals = [60_000, 7000].map((afterMs) => ({ answer: 'allow', afterMs }))
  await main.turn('Go', replies, { approvals })
  assert.equal(span(main, 'turn/start', 'turn/end'), 67_923)
})

onBothHosts('parallel calls overlap, inside run_code too', async (t, host) => {
  const { dsh, main } = await stock(t, { host })
  const offsets = (from, to) => main.events(to).map(({ time }) => time - main.events(from)[0].time)
  await main.turn('Go', [{ tools: [100, 900, 400].map((ms) => work({ ms })) }])
  assert.deepEqual(offsets('tool/call', 'tool/result'), [100, 900, 900])
  await dsh.restart({ with: ['code'] })
  const nested = host === 'rc.8' ? 'tool/code-dispatch' : 'tool/ptc-dispatch'
  const code = 'await Promise.all([100, 900, 400].map((ms) => tools.work({ ms, together: 3 })))'
  await main.turn('Go', [call('run_code', { code, description: 'Three at once' })])
  assert.deepEqual(offsets(`${nested}-start`, nested), [100, 900, 900])
})

onBothHosts('each approval answer gives its outcome', async (t, host) => {
  const { main } = await stock(t, { host })
  for (const answer of ['allow', 'reject', 'cancel', 'unavailable']) {
    await main.turn('Go', [call('work', { ask: true })], { approvals: [{ answer, afterMs: 500 }] })
    assert.equal(span(main, 'approval/asked', 'approval/decided'), 500)
  }
  const outcomes = main.events('approval/decided').map(({ data }) => data.outcome)
  assert.deepEqual(outcomes, ['allowed-once', 'rejected', 'cancelled', 'unavailable'])
})

onBothHosts('a reply can fail, be cut off, be retried or hang', async (t, host) => {
  const { dsh, main } = await stock(t, { host, with: ['retry'] })
  assert.equal((await main.turn('Go', [{ error: { code: 'NOPE' } }])).reason.error.code, 'NOPE')
  assert.equal((await main.turn('Go', [{ reasoning: 'Hm', finish: 'length' }])).reason.kind, 'max-tokens')
  assert.equal((await main.turn('Go', [{ status: 500 }, 'Done'])).reason.kind, 'completed')
  assert.equal(main.events('llm/retry').length, 1)
  main.prompt('Go', [{ text: 'Part', hang: true }])
  await until(() => dsh.llm.requests.length === 5, 'the last request')
  main.cancel()
  await main.idle()
  assert.equal(main.last('turn/end').data.reason.kind, 'aborted')
  assert.equal(dsh.llm.requests.at(-1).aborted, true)
})

onBothHosts('a restart resumes the log, and a crash leaves the turn interrupted', async (t, host) => {
  const { dsh, main } = await stock(t, { host })
  await main.turn('First', [{ text: 'Done', usage: { input: 500, cached: 300, cacheWrite: 7 } }])
  await dsh.restart()
  const usage = dsh.ctx.sessionProjections.snapshot(main.agent.session).values.tokenUsage
  assert.deepEqual(usage, { uncachedInputTokens: 200, outputTokens: 10, cacheReadTokens: 300, cacheWriteTokens: 7 })
  main.prompt('Second', [call('work', { ask: true })], { approvals: [{ answer: 'never' }] })
  await main.waitFor('approval/asked')
  await dsh.restart({ crash: true })
  await main.turn('Third')
  const reasons = (session) => session.events('turn/end').map(({ data }) => data.reason.kind)
  assert.deepEqual(reasons(main), ['completed', 'interrupted', 'completed'])
  assert.deepEqual(reasons(await dsh.fork(main)), reasons(main))
})

onBothHosts('the plugin gets a validated config and the profile folder, and reloads', async (t, host) => {
  const { default: Schema } = await hostPackage('schemastery', host)
  const seen = []
  const apply = (ctx, { size }) => {
    seen.push([size, fileURLToPath(ctx.baseUrl), Boolean(ctx.get('commands'))])
    ctx.effect(() => () => seen.push('unloaded'))
    if (size === 0) throw new Error('size is zero')
  }
  const plugin = { Config: Schema.object({ size: Schema.number().default(1) }), apply }
  const dsh = await startServices(t, { host, plugin, without: ['commands'] })
  await dsh.load({ size: 2 })
  await assert.rejects(dsh.load({ size: 'big' }), /size/)
  await dsh.unload()
  const folder = `${dsh.profileDir}/`
  assert.deepEqual(seen, [[1, folder, false], 'unloaded', [2, folder, false], 'unloaded'])
  await assert.rejects(startServices(t, { host, plugin, config: { size: 0 } }), /size is zero/)
  await assert.rejects(startServices(t, { host, plugin, config: { size: 'big' } }), /size/)
})

const bash = (command, rest) => call('bash', { command, description: 'Run', ...rest })

const PROOFS = {
  async subagents({ dsh, main }) {
    dsh.llm.script('any', 'From the child')
    await main.turn('Go', [call('subagent', { description: 'Look', prompt: 'Look' }), 'Started'])
    await main.waitFor('user/message', { where: ({ data }) => textOf(data).includes('From the child') })
  },
  async goals({ ctx, main }) {
    ctx.goals.create(main.agent, { objective: 'Finish', maxGoalRounds: 2 })
    await until(() => main.events('turn/end').length === 2, 'two goal rounds')
    assert.equal(ctx.goals.get(main.agent).roundsStarted, 2)
  },
  async jobs({ dsh, main }) {
    await dsh.restart({ with: ['jobs', 'bash'] })
    await main.turn('Go', [bash('sleep 60', { run_in_background: true })])
    assert.equal(dsh.ctx.jobs.list(dsh.host === 'rc.8' ? main.agent : main.id)[0].status, 'running')
  },
  async todo({ main }) {
    await main.turn('Go', [call('todo_write', { todos: [{ content: 'Ship', status: 'pending' }] })])
    assert.equal(main.last('todo/write').data.todos[0].content, 'Ship')
  },
  async compaction({ dsh, main }) {
    for (const text of ['one ', 'two ']) await main.turn(text.repeat(500))
    dsh.llm.script('compaction', 'In short')
    assert.equal((await main.command('/compact')).kind, 'success')
    assert.match(JSON.stringify(main.last('compaction/summary').data.summary), /In short/)
  },
  async settings({ dsh, ctx, main }) {
    await dsh.load()
    await ctx.settings.update('pacer', { summary: { thresholdTokens: 77_000 } })
    assert.match((await main.command('/pacer')).text, /77k|77,000/)
    await dsh.restart()
    assert.match((await main.command('/pacer')).text, /77k|77,000/)
  },
  async sessionQuery({ dsh, main }) {
    await main.turn('Go')
    await dsh.restart({ resume: false })
    assert.equal(dsh.sessions().length, 0)
    assert.equal((await dsh.ctx.sessionQuery.readSession('main')).events.at(-1).type, 'turn/end')
  },
  async permissions({ ctx, main }) {
    ctx.permissionPresets.set(main.agent.session, 'read-only')
    assert.equal(main.last('sandbox/mode').data.mode, 'read-only')
  },
  async plan({ ctx, main }) {
    await main.command('/plan')
    assert.equal(ctx.planMode.get(main.agent).active, true)
    const answers = [{ selected: ['Approve'], afterMs: 4000 }]
    await main.turn('Go', [call('exit_plan_mode', { plan: '# Plan' })], { answers })
    assert.equal(span(main, 'tool/call', 'tool/result'), 4000)
    assert.equal(ctx.planMode.get(main.agent).active, false)
  },
  async askUser({ main }) {
    const questions = [{ id: 'colour', question: 'Which?' }]
    await main.turn('Go', [call('ask_user_question', { questions })], { answers: [{ custom: 'Teal' }] })
    assert.match(lastResult(main), /Teal/)
  },
  async bash({ main }) {
    await main.turn('Go', [bash('echo $((6 * 7)); exit 3')])
    assert.match(lastResult(main), /42[^]*exit code: 3/)
  },
  async files({ dsh, main }) {
    await main.turn('Go', [call('write', { file_path: 'note.txt', content: 'Hello' })])
    assert.equal(readFileSync(join(dsh.workspace, 'note.txt'), 'utf8'), 'Hello')
  },
  async defaultModel({ ctx }) {
    assert.equal(ctx.agentDefaultModel.currentSelection().provider, 'scripted')
  },
}

for (const [feature, prove] of Object.entries(PROOFS)) {
  onBothHosts(`${feature} works by itself`, async (t, host) => prove(await stock(t, { host, with: [feature] })))
}

onBothHosts('all features run a turn together, and dsh logs no complaint', async (t, host) => {
  // The persistent shell replaces the ordinary one, and both tools are named bash.
  const features = Object.keys(FEATURES).filter((name) => name !== 'persistentBash')
  const { dsh, main } = await stock(t, { host, with: features })
  assert.equal((await main.turn('Go', [call('work')])).reason.kind, 'completed')
  assert.deepEqual(dsh.logged, [])
  dsh.ctx.logger.warn('one %s', 'warning')
  assert.deepEqual(dsh.logged, ['one warning'])
})
