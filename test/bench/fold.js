// The ledger alone: dsh's events in, translated and folded.
import assert from 'node:assert/strict'
import { Ledger } from '../../src/introspect/ledger.ts'
import { translate } from '../../src/shared/host/log/events.ts'
import { makeLog } from './logs.js'
import { compare, timed } from './measure.js'

const LINE_BYTES = 300
/** A sample repeats its pass, so that it is long enough to include its share of garbage collection. */
const PASSES = 10

/** The log as lines, with tool output sized so that their mean length is 300 bytes, and as events parsed from them. */
function sample(shape) {
  const linesOf = (outputChars) => makeLog({ ...shape, outputChars }).map((event) => JSON.stringify(event))
  const bare = linesOf(0)
  const missing = LINE_BYTES * bare.length - bare.join('').length
  const lines = linesOf(Math.max(0, Math.floor(missing / (shape.turns * shape.calls))))
  return { turns: shape.turns, lines, events: lines.map((line) => JSON.parse(line)) }
}

/** Folds the log `passes` times over into one ledger. */
function fold({ turns, events }, passes = 1) {
  const ledger = new Ledger()
  for (let pass = 0; pass < passes; pass++) {
    for (const raw of events) {
      const event = translate(raw, 0)
      if (event) ledger.apply(event)
    }
  }
  assert.equal(ledger.history.count, turns * passes)
  return ledger
}

async function perEvent(log, passes, pass) {
  const ms = await timed(() => Array.from({ length: passes }, pass))
  return (ms * 1e6) / (passes * log.events.length)
}

const foldNs = (log) => perEvent(log, PASSES, () => void fold(log))

const parseNs = (log) =>
  perEvent(log, 2, () => {
    for (const line of log.lines) JSON.parse(line)
  })

function retainedKb(log, passes) {
  const heap = () => (globalThis.gc(), process.memoryUsage().heapUsed)
  const before = heap()
  const ledgers = Array.from({ length: 5 }, () => fold(log, passes))
  return (heap() - before) / ledgers.length / 1000
}

export async function* foldRows() {
  const plain = sample({ turns: 200, calls: 20 })
  const often = { pairs: 41, warmUp: 10 }
  const parsed = await compare({ ours: () => foldNs(plain), base: () => parseNs(plain), ...often })
  yield ['Ledger fold against JSON.parse', 0.1, 'ns/event', parsed]

  const crowds = {
    '10 calls open at once': { turns: 200, calls: 20, open: 10 },
    '2,000 calls open at once': { turns: 4, calls: 2000, open: 2000 },
  }
  for (const [name, shape] of Object.entries(crowds)) {
    const log = sample(shape)
    const measured = await compare({ ours: () => foldNs(log), base: () => foldNs(plain), ...often })
    yield [`Fold with ${name} against one`, 2, 'ns/event', measured]
  }

  const longNs = async (passes) => (await perEvent(plain, 100 / passes, () => void fold(plain, passes))) / passes
  const time = await compare({ ours: () => longNs(100), base: () => longNs(10), pairs: 21 })
  yield ['Fold at 20,000 turns against 2,000', 1.2, 'ns/event', time]
  const memory = await compare({ ours: () => retainedKb(plain, 100), base: () => retainedKb(plain, 10), pairs: 7 })
  yield ['Retained memory at 20,000 turns against 2,000', 1.2, 'KB', memory]
}
