// A dsh that nobody has seen: the real 0.2, of which the bundle sees parts missing or changed. Turns must go on, and
// /pacer must say what does not.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import * as bundle from '../../src/index.ts'
import { call } from '../support/services.js'
import { startHost } from './hosts.js'
import { playTurns, STORY } from './story.js'

const CONFIG = { summary: { thresholdTokens: 10_000 } }
const FEATURES = ['goals', 'jobs', 'permissions', 'plan', 'reminders', 'teams']

/** The context as the bundle sees it. `service(name, real)` replaces or hides a service, and `event(real)` a live event. */
function altered(ctx, alter) {
  const { service = (_name, real) => real, event = (real) => real } = alter
  const get = (name) => ctx.get(name) && service(name, ctx.get(name))
  const members = {
    get,
    plugin: ({ name, apply }) => ctx.plugin({ name, apply: (inner) => apply(altered(inner, alter)) }),
    on: (name, listener, options) =>
      ctx.on(name, name === 'session/event' ? (session, real) => listener(session, event(real)) : listener, options),
    inject: (names, use) => ctx.inject(names, (inner) => (names.every(get) ? use(altered(inner, alter)) : undefined)),
  }
  return new Proxy(ctx, { get: (_ctx, key) => members[key] ?? (ctx.get(key) ? get(key) : ctx[key]) })
}

/** Returns the host and what the bundle wrote to stderr. */
async function startFuture(t, alter, options) {
  const stderr = t.mock.method(console, 'error', () => {})
  const plugin = { ...bundle, apply: (ctx, config) => bundle.apply(altered(ctx, alter), config) }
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
  return (await main.command('/pacer'))?.text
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
    else if (!UNAFFECTED.test(pacer)) assert.match(pacer, /is not a function|Cannot read|is not available/)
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
  assert.match((await main.command('/pacer')).text, /events of a shape that dsh-pacer does not know are not counted/)
  assertTurnsCompleted(host, 1)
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
