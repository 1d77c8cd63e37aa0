// The live fold alone: dsh's events in, translated and folded.
import assert from 'node:assert/strict'
import { SessionAnalysis } from '../../src/introspect/sessions/session-analysis.ts'
import { LiveSession } from '../../src/introspect/sessions/live-session.ts'
import { UnloggedTime } from '../../src/shared/run/unlogged/unlogged-time.ts'
import { translate } from '../../src/shared/host/log/translate.ts'
import { Pairing } from '../../src/shared/log/pairing.ts'
import { priceTableOf } from '../../src/shared/spend/price-table.ts'
import { PriceBook } from '../../src/shared/spend/prices.ts'
import { hostPackage } from '../support/host-packages.js'
import { compare, cpuMs, roundsOf, summarize, trimmedMean } from './measure.js'
import { streamedLog } from './streamed-log.js'

const { deepFreeze } = await hostPackage('dsh-util-values')

const SESSION = { turns: 200, steps: 20 }
/** What runs once in a turn is not compiled for speed before about a thousand turns. */
const WARM_UP = 5

const PRICES = await new PriceBook(priceTableOf(), assert.fail).load()

const parse = (line) => JSON.parse(line)
/** dsh names a live event's type by a constant of its source, and V8 compares those faster than strings that it has parsed. */
const asPublished = ({ type, seq, time, data }) => deepFreeze({ type: Object.keys({ [type]: 0 })[0], seq, time, data })
const newFold = () => new LiveSession(new UnloggedTime(), () => {})

function replay(events, visit, pairing = new Pairing()) {
  for (const raw of events) {
    const event = translate(raw, 0)
    if (!event) continue
    pairing.read(event)
    visit(event)
  }
}

/** How long it takes to parse the lines, and what they hold. */
function timedParse(lines) {
  const start = performance.now()
  const parsed = lines.map(parse)
  return [performance.now() - start, parsed]
}

/**
 * Follows one session as it happens: a step's events are made, frozen and kept as dsh does it, and then folded. Returns
 * the nanoseconds that a step takes to fold and to parse, without the turns that something else interrupted.
 */
function followSession(log) {
  const [live, kept, pairing] = [newFold(), [], new Pairing()]
  const apply = (event) => live.apply(event, false)
  const turns = log.map((steps) => {
    const ms = { ours: 0, base: 0 }
    for (const lines of steps) {
      const [parseMs, parsed] = timedParse(lines)
      const events = parsed.map(asPublished)
      kept.push(events)
      const foldStart = performance.now()
      replay(events, apply, pairing)
      ms.ours += performance.now() - foldStart
      ms.base += parseMs
    }
    return ms
  })
  assert.equal(live.ledger.history.count, log.length)
  const perStep = (side) => (trimmedMean(turns.map((ms) => ms[side])) * 1e6) / SESSION.steps
  return { ours: perStep('ours'), base: perStep('base') }
}

/** Folds `events` `passes` times over as one session. */
function fold(events, passes) {
  const live = newFold()
  for (let pass = 0; pass < passes; pass++) replay(events, (event) => live.apply(event, false))
  assert.equal(live.ledger.history.count, SESSION.turns * passes)
  return live
}

/** The same, with all that `/time` leaves in memory. */
async function foldAndExplain(events, passes) {
  async function visitEvents(visit) {
    let index = 0
    for (let pass = 0; pass < passes; pass++) replay(events, (event) => visit(event, index++))
  }
  const analysis = new SessionAnalysis({ id: 'bench', visitEvents }, new UnloggedTime(), 'en', PRICES)
  const { parts } = await analysis.read()
  assert.ok(parts.some(({ summary }) => summary.commands.length > 0))
  return [fold(events, passes), analysis]
}

async function retainedKb(events, passes) {
  const heap = () => (globalThis.gc(), process.memoryUsage().heapUsed)
  const before = heap()
  const kept = []
  while (kept.length < 3) kept.push(await foldAndExplain(events, passes))
  return (heap() - before) / kept.length / 1000
}

export function* liveFoldRows() {
  const log = streamedLog(SESSION)
  const samples = Array.from({ length: WARM_UP + roundsOf(11) }, () => followSession(log)).slice(WARM_UP)
  yield ['Live fold against JSON.parse of the same events', 0.1, 'ns/step', summarize(samples)]
}

export async function* growthRows() {
  const steps = 4
  const events = streamedLog({ ...SESSION, steps })
    .flat(2)
    .map(parse)
  /** Both sides fold 20,000 turns, as one session or as ten. */
  const nsPerStep = (passes) => async () => {
    const ms = await cpuMs(() => Array.from({ length: 100 / passes }, () => void fold(events, passes)))
    return (ms * 1e6) / (100 * SESSION.turns * steps)
  }
  const time = await compare({ ours: nsPerStep(100), base: nsPerStep(10), pairs: 5 })
  yield ['Fold at 20,000 turns against 2,000', 1.2, 'ns/step', time]
  const [ours, base] = [100, 10].map((passes) => () => retainedKb(events, passes))
  yield [
    'Heap of the ledger and of what `/time` keeps, at 20,000 turns against 2,000',
    1.2,
    'KB',
    await compare({ ours, base, pairs: 3, warmUp: 1 }),
  ]
}
