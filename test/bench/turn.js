// What the bundle adds to a turn, in CPU time. Six hosts run the same turn in step with each other, each with another
// variant mounted. The variants then change hosts, since two hosts of the same make differ by a few percent.
import assert from 'node:assert/strict'
import * as plugin from '../../lib/index.js'
import { call } from '../support/services.js'
import { makeLog, storeLogs } from './logs.js'
import { cpuMs, median, roundsOf, summarize, trimmedMean } from './measure.js'
import { start } from './services.js'

const TARGET = 1.01
/** How far the control may stray from 1 before the other rows count as too noisy to read. */
const CONTROL_RANGE = [0.995, 1.005]
/** dsh's own estimate. */
const CHARS_PER_TOKEN = 4

const WORK = { name: 'work', args: {} }
const SHAPES = [
  { name: '20 calls in 20 steps', replies: Array(20).fill(call('work')), turnsPerMount: 1, rounds: 32 },
  { name: '20 calls in one step', replies: [{ tools: Array(20).fill(WORK) }], turnsPerMount: 3, rounds: 32 },
]

/** dsh's own cost grows with the history, so the 200 turns that fill the archive are as short as turns get. */
const HISTORY = makeLog({ turns: 200, calls: 0 })

/** What the bundle adds: the tools that the model is offered, the event of each listener, and each projection's key. */
async function footprint() {
  const dsh = await start({ config: false })
  const session = await dsh.session()
  const listeners = () =>
    Object.entries(dsh.ctx.events._hooks).flatMap(([event, hooks]) => hooks.map((hook) => ({ event, hook })))
  const projections = () => [...dsh.ctx.sessionProjections.registrations.keys()]
  await session.turn('Go on', ['Done'])
  const stockProjections = projections()
  const stockHooks = new Set(listeners().map(({ hook }) => hook))
  await dsh.load()
  await session.turn('Go on', ['Done'])
  const added = listeners().filter(({ event, hook }) => !stockHooks.has(hook) && !event.startsWith('internal/'))
  const keys = projections().filter((key) => !stockProjections.includes(key))
  const [stock, all] = session.sent().map(({ tools }) => tools)
  await dsh.dispose()
  return {
    tools: all.filter((tool) => !stock.some(({ name }) => name === tool.name)),
    events: added.map(({ event }) => event),
    keys,
  }
}

/** A plugin that does nothing with its tools, whose listeners only pass each event on, and whose projections never change. */
function inertPlugin({ tools = [], events = [], keys = [] }) {
  const same = (value) => value
  const wire = { viewSchema: { parse: same }, view: same, summary: false }
  const projection = { stateVersion: 1, stateSchema: { parse: same }, init: () => 0, apply: same, wire }
  const output = { schema: { type: 'string' }, render: () => [] }
  const passOn = (...args) => (typeof args.at(-1) === 'function' ? args.at(-1)() : undefined)
  return {
    inject: ['tools', 'sessionProjections'],
    apply(ctx) {
      for (const tool of tools) ctx.tools.register({ ...tool, output, execute: async () => '' })
      for (const event of events) ctx.on(event, passOn)
      for (const key of keys) ctx.sessionProjections.register({ ...projection, key })
    },
  }
}

/** `mount` holds the arguments of `ctx.plugin`, and `toolCount` is how many tools that must add. */
const variantsOf = ({ tools, events, keys }) => [
  { name: 'stock', toolCount: 0 },
  { name: 'control', toolCount: 0 },
  { name: 'bundle', mount: [plugin, {}], toolCount: tools.length },
  { name: 'toolless', mount: [plugin, { introspect: { tools: false } }], toolCount: 0 },
  { name: 'tools', mount: [inertPlugin({ tools })], toolCount: tools.length },
  { name: 'hooks', mount: [inertPlugin({ events, keys })], toolCount: 0 },
]

/** Whatever ran just before changes a host's speed by a percent or two, so no order is fixed. */
const shuffled = (items) =>
  items
    .map((item) => ({ item, place: Math.random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item)

/** A host whose turn runs one piece at a time: up to the next request to the model, or to the turn's end. */
class SteppedHost {
  variant
  #dsh
  #session
  #fiber
  #stockToolCount
  #onRequest
  #answer

  async start() {
    this.#dsh = await start({ config: false })
    storeLogs(this.#dsh, ['main'], HISTORY)
    this.#session = await this.#dsh.session()
    this.#stockToolCount = this.#dsh.ctx.tools.schemas().length
    return this
  }

  /** A short turn follows, in which dsh logs the changed tool list and the bundle reads the history. */
  async mount(variant) {
    await this.#fiber?.dispose()
    this.variant = variant
    this.#fiber = variant.mount && this.#dsh.ctx.plugin(...variant.mount)
    await this.#fiber?.await()
    await this.#session.turn('Go on', [call('work'), 'Done'])
    assert.equal(this.#session.sent().at(-1).tools.length, this.#stockToolCount + variant.toolCount)
    assert.equal((await this.#session.command('/time'))?.kind, variant.mount?.[0] === plugin ? 'success' : undefined)
    this.#dsh.llm.requests.length = 0
  }

  /** Runs piece `index` of the turn that has these replies, and returns its CPU time. The log is written afterwards. */
  async run(index, replies) {
    const held = (reply) => () =>
      new Promise((resolve) => {
        this.#answer = () => resolve(reply)
        this.#onRequest()
      })
    const requested = new Promise((resolve) => (this.#onRequest = resolve))
    const ms = await cpuMs(() => {
      if (index === 0) this.#session.prompt('Go on', replies.map(held))
      else this.#answer()
      return index < replies.length ? requested : this.#session.idle()
    })
    await this.#dsh.flush()
    return ms
  }

  async dispose() {
    assert.deepEqual(this.#dsh.logged, [])
    await this.#dsh.dispose()
  }
}

/** For each piece of the turn, the CPU time of each variant. */
async function runTogether(hosts, replies) {
  const pieces = []
  for (let index = 0; index <= replies.length; index++) {
    const times = {}
    for (const host of shuffled(hosts)) times[host.variant.name] = await host.run(index, replies)
    pieces.push(times)
  }
  return pieces
}

/**
 * Each variant's time for a turn. A piece is taken relative to the others that ran beside it, which removes the
 * machine's drift, and a trimmed mean over the turns removes the pieces that a garbage collection fell into.
 */
function turnTimes(turns, variants) {
  const timeOf = (name, index) => {
    const pieces = turns.map((turn) => ({ own: turn[index][name], usual: median(Object.values(turn[index])) }))
    return trimmedMean(pieces.map(({ usual }) => usual)) * trimmedMean(pieces.map(({ own, usual }) => own / usual))
  }
  const turnTime = (name) => turns[0].reduce((sum, _, index) => sum + timeOf(name, index), 0)
  return Object.fromEntries(variants.map(({ name }) => [name, turnTime(name)]))
}

/** With these shifts of six variants over six hosts, each variant follows each other one exactly once. */
const SHIFTS = [0, 1, 5, 2, 4, 3]

/** Every variant runs once on every one of a set of fresh hosts. */
async function runRound(variants, { replies, turnsPerMount }) {
  const hosts = []
  while (hosts.length < variants.length) hosts.push(await new SteppedHost().start())
  const [order, turns] = [shuffled(variants), []]
  for (const shift of SHIFTS) {
    for (const [index, host] of hosts.entries()) await host.mount(order[(index + shift) % order.length])
    for (let turn = 0; turn < turnsPerMount; turn++) turns.push(await runTogether(hosts, [...replies, 'Done']))
  }
  for (const host of hosts) await host.dispose()
  return turnTimes(turns, variants)
}

export async function* turnRows() {
  const added = await footprint()
  const variants = variantsOf(added)
  // This round only warms up.
  await runRound(variants, SHAPES[0])
  const costs = []
  for (const shape of SHAPES) {
    const rounds = []
    while (rounds.length < roundsOf(shape.rounds)) rounds.push(await runRound(variants, shape))
    const row = (what, target, ours, base) => {
      const samples = rounds.map((times) => ({ ours: times[ours], base: times[base] }))
      return [`${shape.name}: ${what}`, target, 'ms', summarize(samples)]
    }
    yield row('a stock host against another (the control)', CONTROL_RANGE, 'control', 'stock')
    yield row('the bundle against an inert plugin with its tools', TARGET, 'bundle', 'tools')
    yield row('the bundle with `introspect.tools: false` against stock', TARGET, 'toolless', 'stock')
    yield row('an inert plugin with those tools against stock', undefined, 'tools', 'stock')
    yield row("an inert plugin with the bundle's listeners and projection against stock", undefined, 'hooks', 'stock')
    yield row('the bundle with `introspect.tools: false` against that inert plugin', undefined, 'toolless', 'hooks')
    const perStep = (name) => median(rounds.map((times) => times[name] - times.stock)) / (shape.replies.length + 1)
    costs.push([perStep('bundle'), perStep('toolless')].map((ms) => ms.toFixed(2)))
  }
  const chars = JSON.stringify(added.tools).length
  yield (
    `The bundle adds ${costs[0][0]} ms of CPU time to a step with one call, and about ` +
    `${Math.round(chars / CHARS_PER_TOKEN)} tokens (${chars.toLocaleString('en-US')} characters of tool schemas) to a ` +
    `request. With \`introspect.tools: false\` it adds ${costs[0][1]} ms and no tokens.`
  )
}
