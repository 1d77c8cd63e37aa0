// What the bundle adds to a turn, in CPU time. Two hosts run the same turn in step with each other, one of them with
// the bundle mounted. They then change places, since two hosts of the same make differ by a few percent.
import assert from 'node:assert/strict'
import * as plugin from '../../lib/index.js'
import { call } from '../support/services.js'
import { makeLog, storeLogs } from './logs.js'
import { cpuMs, median, roundsOf, summarize, trimmedMean } from './measure.js'
import { start } from './services.js'

const TARGET = 1.1
const ROUNDS = 31
const WARM_UP = 3
/** dsh's own estimate. */
const CHARS_PER_TOKEN = 4

const REPLIES = [...Array(20).fill(call('work')), 'Done']

/** dsh's own cost grows with the history, so the 200 turns that fill the archive are as short as turns get. */
const HISTORY = makeLog({ turns: 200, calls: 0 })

/** The tools that the bundle offers the model. */
async function addedTools() {
  const dsh = await start({ config: false })
  const session = await dsh.session()
  await session.turn('Go on', ['Done'])
  await dsh.load()
  await session.turn('Go on', ['Done'])
  const [stock, all] = session.sent().map(({ tools }) => tools)
  await dsh.dispose()
  return all.filter((tool) => !stock.some(({ name }) => name === tool.name))
}

/** `mount` holds the arguments of `ctx.plugin`, and `toolCount` is how many tools that must add. */
const variantsOf = (tools) => [
  { name: 'stock', toolCount: 0 },
  { name: 'bundle', mount: [plugin, {}], toolCount: tools.length },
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
    assert.equal((await this.#session.command('/time'))?.kind, variant.mount ? 'success' : undefined)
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

/** Each variant runs twice on each of two fresh hosts. */
async function runRound(variants) {
  const hosts = [await new SteppedHost().start(), await new SteppedHost().start()]
  const [order, turns] = [shuffled(variants), []]
  for (const shift of [0, 1, 1, 0]) {
    for (const [index, host] of hosts.entries()) await host.mount(order[(index + shift) % order.length])
    turns.push(await runTogether(hosts, REPLIES))
  }
  for (const host of hosts) await host.dispose()
  const { bundle, stock } = turnTimes(turns, variants)
  return { ours: bundle, base: stock }
}

export async function* turnRows() {
  const tools = await addedTools()
  const rounds = []
  while (rounds.length < WARM_UP + roundsOf(ROUNDS)) rounds.push(await runRound(variantsOf(tools)))
  yield ['A turn of 20 steps against a stock host', TARGET, 'ms', summarize(rounds.slice(WARM_UP))]
  const chars = JSON.stringify(tools).length
  yield `The bundle's tool schemas add about ${Math.round(chars / CHARS_PER_TOKEN)} tokens to a request.`
}
