// A dsh that nobody has seen: the 0.2.3 stand-in with parts missing or changed. Turns must go on, and /pacer must
// say what does not.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { call } from '../support/services.js'
import { startHost } from './hosts.js'
import { StandIn } from './stand-in/index.js'
import { playTurns, STORY } from './story.js'

const CONFIG = { summary: { thresholdTokens: 10_000 } }
const FEATURES = ['goals', 'jobs', 'permissions', 'plan']

/** Returns the host and what the bundle wrote to stderr. */
async function startFuture(t, alter, options) {
  const stderr = t.mock.method(console, 'error', () => {})
  const host = await startHost(t, '0.2.3', { config: CONFIG, with: FEATURES, alter, ...options })
  return { ...host, said: () => stderr.mock.calls.map(({ arguments: [line] }) => line).join('\n') }
}

function assertTurnsCompleted({ dsh, main }, count) {
  const reasons = main.events('turn/end').map(({ data }) => data.reason.kind)
  assert.deepEqual(reasons.slice(0, count), Array(count).fill('completed'))
  assert.deepEqual(dsh.logged, [])
}

/** An overrun with a long approval wait, its report, and a crossing. Returns what /pacer says afterwards. */
async function work(host) {
  const { main } = host
  const replies = [
    call('time_introspect_estimate', { estimateMs: 1000 }),
    call('work', { ms: 9000, ask: true }),
    'Done',
  ]
  await main.turn('Go', replies, { approvals: [{ answer: 'allow', afterMs: 60_000 }] })
  await main.turn('Go on', [{ text: 'Done', usage: { input: 10_000 } }])
  await main.turn('And on')
  assertTurnsCompleted(host, 3)
  assert.match(main.notices()[0], /^Approval wait:/)
  return (await main.command('/pacer'))?.text
}

const UNAFFECTED = /^(?![^]*(limited|failed|Recent errors))[^]*Handed off/

/** What /pacer says without each service. */
const WITHOUT = {
  tools: /introspect: limited\n.*no tools service/,
  settings: /settings card: off, this profile has no settings service/,
  sessionProjections: /live updates.*no sessionProjections service/,
  connection: /Web UI: off, this profile has no connection service/,
  llm: /no llm service/,
  agents: /no agents service/,
  sessions: /no sessions service/,
  profileContext: /profile folder/,
  permissionPresets: /no permissionPresets service/,
  sessionController: /Handed off to subagent/,
  ...Object.fromEntries(
    ['agentDefaultModel', 'goals', 'jobs', 'planMode', 'sessionQuery', 'sessionTitle', 'subagents', 'tokenMeter']
      .concat('agentTeams', 'workingDirectory', 'workspaceRegistry')
      .map((name) => [name, UNAFFECTED]),
  ),
}

const without = (...missing) => ({ service: (name, service) => (missing.includes(name) ? undefined : service) })

for (const name of new StandIn('0.2.3').serviceNames) {
  test(`without ${name}, turns complete`, async (t) => {
    const pacer = await work(await startFuture(t, without(name)))
    if (name === 'commands') assert.equal(pacer, undefined)
    else assert.match(pacer, WITHOUT[name])
  })

  test(`when ${name} has none of its methods, turns complete and any loss is named`, async (t) => {
    const host = await startFuture(t, { service: (other, service) => (other === name ? {} : service) })
    const pacer = await work(host)
    if (name === 'commands') assert.match(host.said(), /\/pacer: off, dsh refused it/)
    else if (!UNAFFECTED.test(pacer)) assert.match(pacer, /is not a function|Cannot read|profile folder/)
  })
}

test('with no service at all, turns complete', async (t) => {
  assert.equal(await work(await startFuture(t, { service: () => undefined })), undefined)
})

test('a way to start subagents that is missing or unknown is named before a summary is paid for', async (t) => {
  const cases = [
    [undefined, /no subagents service/],
    [{ getProvider: () => ({}), spawn() {} }, /starts subagents in a way that dsh-pacer does not know/],
  ]
  for (const [subagents, why] of cases) {
    const service = (name, usual) => (name === 'subagents' ? subagents : usual)
    const host = await startFuture(t, { service }, { headless: true, with: ['subagents'] })
    assert.match(await work(host), why)
    assert.equal(host.dsh.llm.requests.filter(({ kind }) => kind === 'aux').length, 0)
  }
})

test('with no way to read past events, live turns are still reported', async (t) => {
  const host = await startFuture(t, { session: (usual) => ({ ...usual, snapshotEvents: undefined }) })
  assert.match(
    await work(host),
    /turns from before dsh-pacer was loaded are not counted[^]*handoff failed.*past events/,
  )
  assert.equal(JSON.parse(host.main.notices()[1]).overrun_ms, 8000)
})

test('events whose time is no number are left out and named, live and from the past', async (t) => {
  const host = await startFuture(t, { event: (usual) => ({ ...usual, time: new Date(usual.time).toISOString() }) })
  const { dsh, main } = host
  await main.turn('Go', [call('work', { ms: 9000 })])
  for (const _ of ['live', 'past']) {
    assert.equal((await host.read('overview', main)).turns, 0)
    assert.match((await main.command('/pacer')).text, /events of a shape that dsh-pacer does not know are not counted/)
    await dsh.load(CONFIG)
  }
  assertTurnsCompleted(host, 1)
})

for (const version of [5, undefined]) {
  test(`a log of format ${version} gets the later message source`, async (t) => {
    const session = (usual) => ({ ...usual, header: { ...usual.header, version } })
    assert.match(await work(await startFuture(t, { session })), UNAFFECTED)
  })
}

/** Replaces one field of `value`, at any depth, with `junk`. */
function damaged(value, [choice, ...choices], junk) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : []
  if (choice === undefined || keys.length === 0) return junk
  const key = keys[choice % keys.length]
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: damaged(value[key], choices, junk) })
}

const junk = fc.oneof(fc.constantFrom(undefined, null, '', -1, NaN, 1e308, '__proto__', [], {}), fc.jsonValue())
const damage = fc.option(fc.tuple(fc.array(fc.nat(), { minLength: 1, maxLength: 4 }), junk), { freq: 2 })

for (const seed of [1, 2, 3, 4, 5, 6, 7, 8]) {
  test(`events of unexpected shapes break no turn, view or command (seed ${seed})`, async (t) => {
    const plan = await fc.sample(damage, { seed, numRuns: 1000 })
    assert.ok(plan.filter(Boolean).length > 300)
    const event = (usual) => (plan[usual.seq] ? damaged(usual, ...plan[usual.seq]) : usual)
    const host = await startFuture(t, { event }, STORY)
    const { dsh, main } = host
    await playTurns(host)
    await dsh.load(STORY.config)
    await main.turn('After a reload', [{ text: 'Done', usage: { input: 10_000 } }])
    assertTurnsCompleted(host, 3)

    const answers = [...main.notices(), JSON.stringify(host.pulse(main))]
    for (const line of ['/time', '/pacer']) {
      const { kind, text } = await main.command(line)
      assert.equal(kind, 'success', text)
      answers.push(text)
    }
    assert.doesNotMatch(answers.join('\n'), /NaN|Infinity|undefined|Recent errors/)
    const { totals, bars } = await host.read('overview', main)
    for (const ms of Object.values(totals)) assert.ok(Number.isSafeInteger(ms) && ms >= 0, JSON.stringify(bars))
  })
}
