// Builds logs in the bundle's own event shapes, and folds them.
import { readConfig } from '../../src/config.ts'
import { mergeSummaries } from '../../src/introspect/findings/summary.ts'
import { explain } from '../../src/introspect/findings/turn-analysis.ts'
import { Ledger } from '../../src/introspect/ledger/ledger.ts'
import { SessionView } from '../../src/introspect/sessions/session-view.ts'
import { Pairing } from '../../src/shared/log/pairing.ts'
import { runAtOnce } from '../../src/shared/slices.ts'

export const called = (id, name, { args = {}, parentId } = {}) => ({ kind: 'call', id, name, args, parentId })
export const returned = (id, failed = false) => ({
  kind: 'result',
  id,
  failed,
  ending: () => (failed ? 'failed' : 'ok'),
  output: () => '',
})
export const ran = (name, ms = 0, args = {}) => [called(name, name, { args }), ms, returned(name)]
export const own = (verb, args) => ran(`time_introspect_${verb}`, 0, args)
export const estimate = (estimateMs) => own('estimate', { estimateMs })

/** A reply's event. It takes the kinds of token that are not 0, and its blocks with how long before its end each began. */
export function replied(tokens = {}, blocks = []) {
  const kinds = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, ...tokens }
  return { kind: 'usage', source: 'reply', kinds, blocks }
}

export const approval = (ms, { id = 'prompt', callId = 'bash', outcome = 'granted' } = {}) => [
  { kind: 'asked', id, tool: 'bash', callId },
  ms,
  { kind: 'decided', id, outcome },
]

export const turn = (...inside) => [{ kind: 'turn-start' }, ...inside, { kind: 'turn-end', reason: 'completed' }]

export function paired(events) {
  const pairing = new Pairing()
  for (const event of events) pairing.read(event)
  return events
}

/** Stamps and pairs a nested list of events. A number among them is time that passes, or a clock that steps back. */
export function log(...items) {
  let [time, turns] = [1_000_000_000, 0]
  const events = items.flat(Infinity).flatMap((item) => {
    const blocks = item.blocks && { blocks: item.blocks.map(({ block, agoMs }) => ({ block, time: time - agoMs })) }
    if (typeof item !== 'number')
      return { ...item, ...blocks, time, ...(item.kind === 'turn-start' && { turn: ++turns }) }
    time += item
    return []
  })
  return paired(events)
}

export function fold(events) {
  const ledger = new Ledger()
  for (const event of events) ledger.apply(event)
  return ledger
}

/** The summary of a log's finished turns. */
export function summarize(events, unlogged) {
  const ledger = new Ledger(unlogged, Infinity)
  for (const event of events) ledger.apply(event)
  return mergeSummaries(ledger.history.turns.map((one) => runAtOnce(explain(one, 'main'))))
}

export const viewOf = (ledger, introspect = {}) => new SessionView(ledger, readConfig({ introspect }).introspect)

export const lastTurn = (...items) => fold(log(...items)).history.turns.at(-1)
