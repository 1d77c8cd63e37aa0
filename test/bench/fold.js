// The live fold alone: dsh's events in, translated and folded.
import assert from 'node:assert/strict'
import { SessionAnalysis } from '../../src/introspect/analysis/session-analysis.ts'
import { LiveSession } from '../../src/introspect/live-session.ts'
import { UnloggedTime } from '../../src/introspect/unlogged/unlogged-time.ts'
import { translate } from '../../src/shared/host/log/events.ts'
import { compare, timed } from './measure.js'
import { streamedLog } from './streamed-log.js'

/** A live event has just been made, so it is in the processor's cache. The log is small enough to be there too. */
const SHAPE = { turns: 5, steps: 20 }
/** A sample repeats its pass, so that it is long enough to include its share of garbage collection. */
const PASSES = 200

function replay({ events }, passes, visit) {
  let index = 0
  for (let pass = 0; pass < passes; pass++) {
    for (const raw of events) {
      const event = translate(raw, 0)
      if (event) visit(event, index++)
    }
  }
}

/** Folds the log `passes` times over as one session. */
function fold(log, passes = 1) {
  const live = new LiveSession({ id: 'bench' }, { unlogged: new UnloggedTime(), onTurnEnd() {} })
  replay(log, passes, (event) => live.apply(event, false))
  assert.equal(live.ledger.history.count, log.turns * passes)
  return live
}

/** The same, with all that `/time` leaves in memory. */
async function foldAndExplain(log, passes) {
  const session = { id: 'bench', visitEvents: async (visit) => replay(log, passes, visit) }
  const analysis = new SessionAnalysis(session, new UnloggedTime())
  const { days } = await analysis.read()
  assert.ok(Object.values(days).some(({ commands }) => commands.length > 0))
  return [fold(log, passes), analysis]
}

async function perStep(log, passes, pass) {
  const ms = await timed(() => Array.from({ length: passes }, pass))
  return (ms * 1e6) / (passes * log.turns * log.steps)
}

const foldNs = (log) => perStep(log, 1, () => void fold(log, PASSES)).then((ns) => ns / PASSES)

const parseNs = (log) =>
  perStep(log, PASSES / 10, () => {
    for (const line of log.lines) JSON.parse(line)
  })

async function retainedKb(log, passes) {
  const heap = () => (globalThis.gc(), process.memoryUsage().heapUsed)
  const before = heap()
  const kept = []
  while (kept.length < 3) kept.push(await foldAndExplain(log, passes))
  return (heap() - before) / kept.length / 1000
}

export async function* foldRows() {
  for (const generation of ['0.2', 'rc.8']) {
    const log = streamedLog(generation, SHAPE)
    const measured = await compare({ ours: () => foldNs(log), base: () => parseNs(log), pairs: 41, warmUp: 10 })
    yield [`Live fold against JSON.parse, on a log of ${generation}`, 0.1, 'ns/step', measured]
  }

  const log = streamedLog('0.2', { turns: 200, steps: 4 })
  const longNs = async (passes) => (await perStep(log, 100 / passes, () => void fold(log, passes))) / passes
  const time = await compare({ ours: () => longNs(100), base: () => longNs(10), pairs: 21 })
  yield ['Fold at 20,000 turns against 2,000', 1.2, 'ns/step', time]
  const memory = await compare({ ours: () => retainedKb(log, 100), base: () => retainedKb(log, 10), pairs: 5 })
  yield ['Retained memory after /time at 20,000 turns against 2,000', 1.2, 'KB', memory]
}
