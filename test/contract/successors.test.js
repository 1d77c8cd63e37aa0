// Starting a successor: as a top-level session with the source's settings, and as a subagent.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { ROUTE } from '../support/catalog.js'
import { textOf, until } from '../support/services.js'
import { HOSTS, onEach, STAND_INS } from './hosts.js'
import { agentTeams } from './stand-in/agents.js'

const OTHER = { provider: 'scripted', model: 'other-model', reasoningEffort: 'off' }
const CROSS = { text: 'Done', usage: { input: 10_000 } }
const handingOff = (handoff, options) => ({ config: { summary: { thresholdTokens: 10_000, handoff } }, ...options })

function firstRequestOf({ dsh }, { sessionId }) {
  const { provider, model, reasoningEffort, messages } = dsh.llm.requests.find((sent) => sent.sessionId === sessionId)
  return { route: { provider, model, reasoningEffort }, text: messages.map(textOf).join('\n') }
}

async function handOff(host) {
  const { kind, text } = await host.main.command('/handoff')
  assert.equal(kind, 'success', text)
  return host.successorOf(host.main)
}

async function joinWorkspace({ dsh }) {
  const workspace = await dsh.ctx.workspaceRegistry.create(dsh.workspace)
  await workspace.attachSession('main')
  return workspace
}

onEach(
  HOSTS,
  'a session inherits the workspace, model, permissions and plan mode',
  { with: ['permissions', 'plan'] },
  async (host) => {
    const { dsh, main } = host
    const { permissionPresets, planMode, agentDefaultModel } = dsh.ctx
    const workspace = await joinWorkspace(host)
    await main.turn('Port the parser.')
    await host.pickModel(main, OTHER)
    await agentDefaultModel.saveSelection(ROUTE)
    permissionPresets.set(main.agent.session, 'read-only')
    planMode.set(main.agent, true)

    const link = await handOff(host)
    const successor = await dsh.session(link.sessionId)
    assert.equal(link.subagent, null)
    assert.deepEqual(firstRequestOf(host, link).route, OTHER)
    assert.deepEqual(agentDefaultModel.currentSelection(), ROUTE)
    assert.ok(workspace.sessionIds.includes(successor.id))
    assert.equal(permissionPresets.current(successor.events()), 'read-only')
    assert.equal(planMode.get(successor.agent).active, true)
    assert.equal(successor.last('session/title').data.title, 'handoff: Port the parser.')
    await dsh.load()
    assert.ok(successor.agent, 'the successor outlives a reload of the bundle')
    await host.assertHealthy(main)
  },
)

const FULL_ACCESS = { sandbox: 'danger-full-access', approval: 'never' }
const presets = {
  'workspace-write': { sandbox: 'workspace-write', approval: 'ask' },
  full: FULL_ACCESS,
  reviewed: FULL_ACCESS,
}
const TWIN_PRESETS = { with: ['permissions'], hostConfig: { 'permission-presets': { presets } } }

// 0.2's `auto` is full access with a reviewer, so its two values alone would drop the reviewer.
onEach(HOSTS, 'a preset is inherited by name, not by its values', TWIN_PRESETS, async (host) => {
  const { permissionPresets } = host.dsh.ctx
  await host.main.turn('Go')
  permissionPresets.set(host.main.agent.session, 'reviewed')
  const successor = await host.dsh.session((await handOff(host)).sessionId)
  assert.equal(permissionPresets.current(successor.events()), 'reviewed')
})

onEach(['0.2.3'], 'an effort that nobody chose is not pinned on the successor', {}, async (host) => {
  await host.main.turn('Go')
  const { agent } = await host.dsh.session((await handOff(host)).sessionId)
  assert.deepEqual(host.standIn.models.current(agent), ROUTE)
})

onEach(['0.2.3'], "the user's default model is not written to", {}, async (host, t) => {
  const save = t.mock.method(Object.getPrototypeOf(host.dsh.ctx.agentDefaultModel), 'saveSelection')
  await host.pickModel(host.main, OTHER)
  await host.main.turn('Go')
  assert.deepEqual(firstRequestOf(host, await handOff(host)).route, OTHER)
  assert.equal(save.mock.callCount(), 0)
})

onEach(STAND_INS, 'a session that moved to a worktree hands off there', {}, async (host) => {
  const { dsh, main, standIn } = host
  const worktree = join(dsh.workspace, 'worktree')
  await main.turn('Go')
  standIn.moveTo(main.agent.session, worktree)
  const { agent } = await dsh.session((await handOff(host)).sessionId)
  assert.deepEqual([agent.session.header.cwd, standIn.directoryOf(agent.session)], [dsh.workspace, worktree])
})

onEach(['0.2.3'], 'a session that uses Agent Teams hands off to one that does', {}, async (host) => {
  const { dsh, main, standIn } = host
  const teams = agentTeams(standIn)
  await main.turn('Go')
  await teams.setEnabled(main.agent, true)
  const { agent } = await dsh.session((await handOff(host)).sessionId)
  assert.equal(teams.isEnabled(agent), true)
})

onEach(['0.2.1'], 'a choice of model gives way to a later request', {}, async (host) => {
  const { dsh, main, standIn } = host
  standIn.membrane.logOf(main.agent.session).append('model/selection', OTHER)
  await main.turn('Go')
  assert.equal(firstRequestOf(host, await handOff(host)).route.model, dsh.llm.requests[0].model)
})

onEach(STAND_INS, 'the link follows when dsh makes a session under another id', {}, async (host, t) => {
  const { dsh, main, standIn } = host
  await joinWorkspace(host)
  await main.turn('Go')
  // A start that fails leaves a blank session outside the workspace, which 0.2 then will not reuse.
  t.mock.method(standIn, 'moveTo').mock.mockImplementationOnce(() => assert.fail('the directory is gone'))
  assert.match((await main.command('/handoff')).text, /the directory is gone/)
  const spare = dsh.sessions().find(({ id }) => id !== 'main')
  const link = await handOff(host)
  assert.notEqual(link.sessionId, spare.id)
  assert.equal((await host.read('handoff', { id: link.sessionId })).from.sessionId, 'main')
})

onEach(
  HOSTS,
  'a goal moves to the successor with the rounds that it has left',
  handingOff({}, { with: ['goals'] }),
  async (host) => {
    const { dsh, main } = host
    dsh.llm.script('main', 'Round one', CROSS)
    dsh.ctx.goals.create(main.agent, { objective: 'Ship it', maxGoalRounds: 3 })
    await main.waitFor('turn/end', { where: ({ data }) => data.turn === 2 })
    const successor = await dsh.session((await host.successorOf(main)).sessionId)
    const { objective, maxGoalRounds } = dsh.ctx.goals.get(successor.agent)
    assert.deepEqual([objective, maxGoalRounds, dsh.ctx.goals.get(main.agent).phase], ['Ship it', 1, 'paused'])
  },
)

onEach(
  HOSTS,
  "the session's own running job holds the handoff back",
  handingOff({}, { with: ['jobs'] }),
  async (host) => {
    const { dsh, main } = host
    for (const [label, owner] of Object.entries({ 'own build': main.agent, 'unowned watcher': undefined })) {
      const { promise: done, resolve } = Promise.withResolvers()
      const run = () => ({ done, cancel: () => resolve({ status: 'killed' }) })
      dsh.ctx.jobs.start({ kind: 'bash', label, ...(owner && { owner }), run })
    }
    await main.turn('Go', [CROSS])
    const { offer, to } = await host.read('handoff', main)
    assert.deepEqual([/job/.test(offer?.en), to], [true, null])
    const { text } = await host.read('handoff-draft', main, { goal: '' })
    assert.deepEqual([text.includes('own build'), text.includes('unowned watcher')], [true, false])
  },
)

onEach(
  HOSTS,
  'with no web host a session is a bare agent',
  handingOff({ target: 'session' }, { headless: true }),
  async (host) => {
    await host.main.turn('Port the parser.', [CROSS])
    const link = await host.successorOf(host.main)
    assert.equal(link.subagent, null)
    assert.match(firstRequestOf(host, link).text, /Port the parser\./)
  },
)

onEach(
  ['0.2.3'],
  'a bare agent starts with the effort of its source, and can then change model',
  handingOff({ target: 'session' }, { headless: true }),
  async (host) => {
    await host.pickModel(host.main, OTHER)
    await host.main.turn('Go', [CROSS])
    const link = await host.successorOf(host.main)
    assert.deepEqual(firstRequestOf(host, link).route, OTHER)
    const successor = await host.dsh.session(link.sessionId)
    await host.pickModel(successor, ROUTE)
    await successor.turn('Go on')
    assert.equal(successor.last('turn/end').data.reason.kind, 'completed')
  },
)

for (const [delivery, parentTurns] of Object.entries({ parent: 2, caller: 1 })) {
  const options = handingOff({ delivery }, { headless: true, with: ['subagents'] })

  onEach(HOSTS, `a subagent with delivery "${delivery}" gets the brief and is waited for`, options, async (host) => {
    const { dsh, main } = host
    dsh.llm.script('any', { text: 'Finished', delayMs: 5000 })
    const start = Date.now()
    await main.turn('Port the parser.', [CROSS])
    assert.equal(Date.now() - start, 5000, 'headless exits as soon as the source is idle')
    const link = await host.successorOf(main)
    await until(() => !dsh.ctx.agents.get(link.sessionId) && main.events('turn/end').length >= parentTurns, 'the end')
    await main.idle()
    assert.equal(main.events('turn/end').length, parentTurns)
    assert.equal(link.subagent.parentSessionId, 'main')
    assert.match(firstRequestOf(host, link).text, /Port the parser\./)
    assert.equal((await host.read('handoff', { id: link.sessionId })).from.sessionId, 'main')
    if (host.standIn)
      assert.deepEqual([link.subagent.mode, link.sessionId.startsWith('session-')], ['continuable', true])
    await host.assertHealthy(main)
  })
}

onEach(STAND_INS, "a subagent runs on the source's model", handingOff({ target: 'subagent' }), async (host) => {
  await host.pickModel(host.main, OTHER)
  await host.main.turn('Go', [CROSS])
  assert.deepEqual(firstRequestOf(host, await host.successorOf(host.main)).route, OTHER)
})

const EXTERNAL = handingOff({ provider: 'acp' }, { headless: true, with: ['subagents'] })

onEach(
  STAND_INS,
  "another vendor's agent gets the brief but no id or model, and is waited for",
  EXTERNAL,
  async (host) => {
    const { main, standIn } = host
    const { promise, resolve: finish } = Promise.withResolvers()
    standIn.externalWork = () => promise
    main.prompt('Port the parser.', [CROSS])
    await main.waitFor('turn/end')
    const { to, pass } = await until(async () => {
      const view = await host.read('handoff', main)
      return view.last && view
    }, 'the outcome')
    assert.equal(to?.sessionId, 'acp-1')
    assert.match(standIn.external[0][0].text, /Port the parser\./)
    assert.ok(pass)
    await assert.rejects(
      until(async () => !(await host.read('handoff', main)).pass, 'an early end', 300),
      /early end/,
    )
    finish()
    await main.idle()
  },
)
