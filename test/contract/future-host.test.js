// A dsh that nobody has seen: the real 0.2, of which the bundle sees parts missing or changed. Turns must go on, and
// /pacer must say what does not.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import * as fc from 'fast-check'
import * as bundle from '../../src/index.ts'
import { call } from '../support/services.js'
import { seeing } from './altered.js'
import { startHost } from './hosts.js'
import { playTurns, STORY } from './story.js'

const CONFIG = { summary: { thresholdTokens: 10_000 } }
const FEATURES = ['goals', 'jobs', 'permissions', 'plan', 'reminders', 'teams']

/** Returns the host and what the bundle wrote to stderr. */
async function startFuture(t, alter, options) {
  const stderr = t.mock.method(console, 'error', () => {})
  const plugin = seeing(bundle, alter)
  const host = await startHost(t, '0.2', { config: CONFIG, with: FEATURES, plugin, ...options })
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
  return (await main.command('/pacer details'))?.text
}

const UNAFFECTED = /^(?![^]*(limited|failed|Recent errors))[^]*Handed off/

/** What /pacer says without each service. The services of one entry are taken away together. */
const WITHOUT = {
  tools: /introspect: limited\n.*no tools service/,
  'settings sessionProjections connection':
    /^(?=[^]*no settings service)(?=[^]*no sessionProjections service)(?=[^]*no connection service)/,
  llm: /no llm service/,
  agents: /no agents service/,
  sessions: /no sessions service/,
  permissionPresets: /no permissionPresets service/,
  sessionController: /Handed off to subagent/,
  'goals jobs planMode sessionTitle subagents tokenMeter agentTeams workingDirectory workspaceRegistry schedule profileContext':
    UNAFFECTED,
}

for (const [names, expected] of Object.entries(WITHOUT)) {
  test(`without ${names}, turns complete`, async (t) => {
    const service = (name, real) => (names.split(' ').includes(name) ? undefined : real)
    assert.match(await work(await startFuture(t, { service })), expected)
  })
}

const USED = Object.keys(WITHOUT).flatMap((names) => names.split(' '))

for (const name of [...USED, 'commands', 'sessionQuery', 'agentDefaultModel']) {
  test(`when ${name} has none of its methods, turns complete and any loss is named`, async (t) => {
    const host = await startFuture(t, { service: (other, real) => (other === name ? {} : real) })
    const pacer = await work(host)
    if (name === 'commands') assert.match(host.said(), /\/pacer: off, dsh refused it/)
    else if (!UNAFFECTED.test(pacer))
      assert.match(pacer, /is not a function|Cannot read|is not available|Received undefined/)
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
    const service = (name, real) => (name === 'subagents' ? subagents : real)
    const host = await startFuture(t, { service }, { headless: true, with: ['subagents'] })
    assert.match(await work(host), why)
    assert.equal(host.dsh.llm.requests.filter(({ kind }) => kind === 'aux').length, 0)
  }
})

test('events whose time is no number are left out and named', async (t) => {
  const host = await startFuture(t, { event: (real) => ({ ...real, time: new Date(real.time).toISOString() }) })
  const { main } = host
  await main.turn('Go', [call('work', { ms: 9000 })])
  assert.equal((await host.read('overview', main)).turns, 0)
  assert.match(
    (await main.command('/pacer details')).text,
    /events of a shape that dsh-pacer does not know are not counted/,
  )
  assertTurnsCompleted(host, 1)
})

test('/pacer names the dsh, and says when it is newer than any that was tested', async (t) => {
  const service = (name, real) =>
    name === 'profileContext' ? { ...real, installAnchor: join(real.home, '..', 'package.json') } : real
  const { dsh, main } = await startFuture(t, { service })
  const manifest = join(dsh.root, 'package.json')
  const cases = { '0.2.1-rc.1': false, '0.2.1-rc.2': false, '0.2.1-rc.10': true, '0.2.1': true, '0.3.0-rc.5': true }
  for (const [version, isNewer] of Object.entries(cases)) {
    writeFileSync(manifest, JSON.stringify({ version }))
    const { text } = await main.command('/pacer details')
    assert.ok(text.includes(`on dsh ${version}\n`), text)
    assert.equal(/newer than any that dsh-pacer was tested on \(0\.2\.1-rc\.2\)/.test(text), isNewer, version)
  }
  writeFileSync(manifest, '{}')
  assert.match((await main.command('/pacer details')).text, /on a dsh that does not give its version/)
})

test('a log of an unknown format gets no message and no successor, and the person still gets reports', async (t) => {
  const host = await startFuture(t, {})
  const { dsh, main } = host
  const { session } = main.agent
  Object.defineProperty(session, 'header', { value: { ...session.header, version: 5 } })
  await main.command('/time budget 1m')
  const replies = [call('time_introspect_estimate', { estimateMs: 1000 }), call('work', { ms: 90_000, ask: true })]
  await main.turn('Go', [...replies, { text: 'Done', usage: { input: 10_000 } }], {
    approvals: [{ answer: 'allow', afterMs: 60_000 }],
  })
  await main.turn('Go on')
  assertTurnsCompleted(host, 2)
  assert.deepEqual(main.notices(), [])
  assert.match((await main.command('/handoff')).text, /does not know log format 5/)
  assert.deepEqual([dsh.sessions().length, dsh.llm.requests.filter(({ kind }) => kind === 'aux')], [1, []])
  assert.match((await main.command('/pacer details')).text, /messages to the model and handoffs: off, .* log format 5/)
  assert.match((await main.command('/time 1')).text, /1m 30s/)
})

test('a call whose end goes by under another name is noticed', async (t) => {
  const event = (real) => (real.type === 'tool/result' ? { ...real, type: 'tool/outcome' } : real)
  const { main } = await startFuture(t, { event })
  await main.turn('Go')
  assert.doesNotMatch((await main.command('/pacer details')).text, /never saw/)
  await main.turn('Go on', [call('work', { ms: 10 })])
  assert.match((await main.command('/pacer details')).text, /never saw its call to work end/)
})

for (const unheard of [[], ['agent/request-error']]) {
  test(`a failed request ${unheard.length ? 'for which our hook is not called is' : 'is not'} taken for a change in dsh`, async (t) => {
    const { main } = await startFuture(t, { unheard })
    await main.turn('Go', [{ status: 401 }])
    assert.equal(main.events('turn/end')[0].data.reason.kind, 'error')
    assert.equal(/never called the hook/.test((await main.command('/pacer details')).text), unheard.length > 0)
  })
}

test('when the past cannot be read, later turns are counted and no brief is written', async (t) => {
  const service = (name, real) => (name === 'sessionQuery' ? {} : real)
  const host = await startFuture(t, { service }, { config: false })
  const { dsh, main } = host
  await main.turn('Never touch vendor/.')
  await dsh.load()
  await main.turn('Go on', [call('work', { ms: 700 })])
  assert.equal((await host.read('overview', main)).totals.toolMs, 700)
  assert.match((await main.command('/pacer details')).text, /earlier turns could not be read.*observeSession/)
  assert.match((await main.command('/handoff')).text, /log cannot be read/)
  assert.equal(dsh.sessions().length, 1)
})

test('a read of the past that hangs holds up neither the load nor a new session, which has no past to lose', async (t) => {
  const hanging = { observeSession: () => new Promise(() => {}) }
  const service = (name, real) => (name === 'sessionQuery' ? hanging : real)
  const host = await startFuture(t, { service }, { config: false })
  const { dsh, main } = host
  await main.turn('One', [call('work', { ms: 700 })])
  await dsh.load()
  await main.turn('Two', [call('work', { ms: 200 })])
  assert.equal((await host.read('overview', main)).totals.toolMs, 200)
  assert.match((await main.command('/pacer details')).text, /earlier turns could not be read.*did not answer in 5s/)

  const fresh = await dsh.session('fresh')
  await fresh.turn('Never touch vendor/.')
  assert.match((await fresh.command('/handoff --preview')).text, /Never touch vendor/)
})

test('what is logged while a slow read of the past is under way counts once', async (t) => {
  const [asked, reading] = [Promise.withResolvers(), Promise.withResolvers()]
  const slow = (real) => ({
    async observeSession(...args) {
      const observed = await real.observeSession(...args)
      asked.resolve()
      await reading.promise
      return observed
    },
  })
  const service = (name, real) => (name === 'sessionQuery' ? slow(real) : real)
  const host = await startFuture(t, { service }, { config: false })
  const { dsh, main } = host
  await main.turn('One', [call('work', { ms: 700 })])
  const loading = dsh.load()
  await asked.promise
  const second = main.turn('Two', [call('work', { ms: 200 })])
  await main.waitFor('turn/start', { where: ({ data }) => data.turn === 2 })
  reading.resolve()
  await Promise.all([loading, second])
  await main.turn('Three', [call('work', { ms: 100 })])
  const { turns, totals } = await host.read('overview', main)
  assert.deepEqual([turns, totals.toolMs], [3, 1000])
})

/** Replaces one field of `value`, at any depth, with `junk`. */
function damaged(value, [choice, ...choices], junk) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : []
  if (choice === undefined || keys.length === 0) return junk
  const key = keys[choice % keys.length]
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: damaged(value[key], choices, junk) })
}

const junk = fc.oneof(fc.constantFrom(undefined, null, '', -1, NaN, 1e308, '__proto__', [], {}), fc.jsonValue())
const damage = fc.option(fc.tuple(fc.array(fc.nat(), { minLength: 1, maxLength: 4 }), junk), { freq: 2 })

for (const seed of [1, 2, 3, 4]) {
  test(`events of unexpected shapes break no turn, view or command (seed ${seed})`, async (t) => {
    const plan = await fc.sample(damage, { seed, numRuns: 1000 })
    assert.ok(plan.filter(Boolean).length > 300)
    const event = (real) => (plan[real.seq] ? damaged(real, ...plan[real.seq]) : real)
    const host = await startFuture(t, { event }, STORY)
    const { main } = host
    await playTurns(host)
    await main.turn('And on', [{ text: 'Done', usage: { input: 10_000 } }])
    assertTurnsCompleted(host, 3)

    const answers = main.notices()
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
