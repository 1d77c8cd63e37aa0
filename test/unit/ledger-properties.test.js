import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { Ledger } from '../../src/introspect/ledger/ledger.ts'
import { ActiveTime, totalMs } from '../../src/introspect/ledger/turn.ts'
import { shares } from '../../src/shared/shares.ts'
import { called, fold, log, replied, returned, summarize, viewOf } from '../support/ledgers.js'
import { referenceTurns, turnLengths } from './reference-ledger.js'

const check = (arbitrary, holds) => fc.assert(fc.property(arbitrary, holds), { seed: 20_260_101, numRuns: 500 })
const sum = (values) => values.reduce((total, value) => total + value, 0)
const weighted = (...choices) => fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })))
const event = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), ...fields })

const OWN = ['start', 'start', 'stop', 'stop', 'shut', 'waken', 'estimate'].map((verb) => `time_introspect_${verb}`)
const NAMES = ['bash', 'read', 'run_code', 'constructor', '__proto__', 'ask_user_question']
const id = fc.constantFrom(...'abcde')
const failed = fc.nat(4).map((roll) => roll === 0)
const gap = fc.integer({ min: -3, max: 9 })
const block = fc.record({ block: fc.constantFrom('thinking', 'answer', 'tool-args'), agoMs: gap })
const phase = fc
  .constantFrom('retry-start', 'retry-end', 'compaction-start', 'compaction-end')
  .map((kind) => ({ kind }))
const edge = fc.constantFrom(
  { kind: 'turn-start' },
  [{ kind: 'turn-end', reason: 'completed' }, 4, { kind: 'turn-start' }],
  { kind: 'turn-end', reason: 'interrupted' },
)
const listOf = (item) => fc.array(fc.tuple(gap, item), { maxLength: 80, size: 'max' })
const framed = (items) => log({ kind: 'turn-start' }, items, 2, { kind: 'turn-end', reason: 'completed' })

/** Any order at all: reused ids, orphans, calls that are their own parent, turns with no end. */
const anyLog = listOf(
  weighted(
    [
      8,
      event('call', {
        id,
        name: fc.constantFrom(...NAMES, ...OWN),
        args: fc.constant({ estimateMs: 3 }),
        parentId: fc.option(id, { nil: undefined, freq: 2 }),
      }),
    ],
    [10, fc.tuple(id, failed).map((pair) => returned(...pair))],
    [1, event('asked', { id, tool: fc.constant('bash'), callId: id })],
    [4, event('decided', { id, outcome: fc.constantFrom('granted', 'rejected', 'unavailable') })],
    [3, event('step-start')],
    [4, fc.array(block, { maxLength: 3 }).map((blocks) => replied({}, blocks))],
    [2, phase],
    [1, edge],
  ),
).map(framed)

/** Turns "a call" and "a result for the nth open call" into events with unique ids. Our tools run one at a time. */
function withIds(items) {
  const open = []
  const isOwn = ({ name }) => OWN.includes(name)
  return items.map(([ms, item], index) => {
    if (item.kind === 'asked')
      return [ms, { ...item, id: `prompt ${index}` }, item.ms, { kind: 'decided', id: `prompt ${index}` }]
    if (item.kind === 'result') return [ms, returned(open.splice(item.nth, 1)[0]?.id ?? 'orphan', item.failed)]
    if (item.kind !== 'call') return [ms, item]
    const running = open.findIndex(isOwn)
    const before = isOwn(item) && running >= 0 ? [returned(open.splice(running, 1)[0].id)] : []
    open.push(called(`call ${index}`, item.name, { parentId: open[item.nth]?.id }))
    return [ms, before, open.at(-1)]
  })
}

const dshLog = listOf(
  weighted(
    [5, event('call', { name: fc.constantFrom(...NAMES), nth: fc.nat(3) })],
    [5, event('call', { name: fc.constantFrom(...OWN), nth: fc.nat(3) })],
    [14, event('result', { nth: fc.constantFrom(0, 0, 0, 1, 2), failed })],
    [1, event('asked', { ms: gap })],
    [3, phase],
    [1, edge],
  ),
).map((items) => framed(withIds(items)))

const numbersIn = (value) =>
  typeof value === 'object' ? Object.values(value ?? {}).flatMap(numbersIn) : typeof value === 'number' ? [value] : []
const archiveOf = (ledger) => viewOf(ledger, { minOverrunMs: 0 }).archive('session', 'en').archive

/** Every list of siblings in a record, with the time of their parent. */
function families({ time_consume_total_ms: total, time_consume_details: details }) {
  const inner = details.introspect.details
  return [
    [total, Object.values(details)],
    [details.introspect.total_ms, Object.values(inner)],
    [details.tool.total_ms, details.tool.details],
    [inner.tool.total_ms, inner.tool.details],
  ]
}

test('on any event order the buckets sum to the length of the turn, and nothing is negative', async () => {
  await check(anyLog, (events) => {
    const ledger = fold(events)
    const archive = archiveOf(ledger)
    assert.deepEqual(
      archive.map((record) => record.time_consume_total_ms),
      turnLengths(events),
    )
    for (const [total, parts] of archive.flatMap(families))
      assert.equal(sum(parts.map((part) => part.total_ms ?? part.ms)), total)
    assert.equal(sum(Object.values(ledger.history.totals)), sum(turnLengths(events)))
    assert.deepEqual(
      numbersIn([archive, viewOf(ledger).overview()]).filter((figure) => !(figure >= 0)),
      [],
    )
  })
})

test("on any event order the model's parts are never negative, and sum to its bucket", async () => {
  const seen = new Set()
  await check(anyLog, (events) => {
    const { model, buckets } = summarize(events)
    assert.equal(sum(Object.values(model)), buckets.modelMs)
    assert.deepEqual(
      numbersIn(summarize(events)).filter((figure) => !(figure >= 0)),
      [],
    )
    for (const [part, ms] of Object.entries(model)) if (ms > 0) seen.add(part)
  })
  assert.equal(seen.size, 7, 'the generated logs reach every part but auto review')
})

test('on any event order sibling ratios have four decimals and sum to 1, or are all 0', async () => {
  await check(anyLog, (events) => {
    for (const [total, parts] of archiveOf(fold(events)).flatMap(families)) {
      for (const { ratio } of parts) assert.equal(ratio, Number(ratio.toFixed(4)))
      assert.equal(sum(parts.map(({ ratio }) => Math.round(ratio * 10_000))), total === 0 ? 0 : 10_000)
    }
  })
})

test('a replay equals a ledger that was watched, and read, while it ran', async () => {
  await check(anyLog, (events) => {
    const watched = new Ledger()
    for (const next of events) {
      watched.apply(next)
      const running = watched.peek()
      if (running) assert.equal(totalMs(watched.peek(next.time + 7)), totalMs(running) + 7)
    }
    assert.deepEqual(archiveOf(watched), archiveOf(fold(events)))
  })
})

test('the ledger agrees with a reference that places each millisecond by itself', async () => {
  const plain = ({ modelMs, backoffMs, model, tools } = new ActiveTime()) => ({
    modelMs,
    retryMs: backoffMs,
    compactionMs: model.compactionMs,
    tools,
  })
  const seen = new Set()
  await check(dshLog, (events) => {
    const turns = fold(events).history.turns.map((turn) => {
      const [work, reflection] = [plain(turn.work), plain(turn.reflection)]
      return { totalMs: totalMs(turn), humanMs: turn.humanMs, work, reflection }
    })
    assert.deepEqual(turns, referenceTurns(events))
    for (const { humanMs, work, reflection } of turns) {
      const figures = { humanMs, ...work, reflectedMs: reflection.modelMs, reflectedTools: reflection.tools.size }
      for (const [name, figure] of Object.entries(figures)) if (figure > 0) seen.add(name)
    }
  })
  assert.equal(seen.size, 6, 'the generated logs reach every bucket')
})

test('shares sum to the scale, and each is within rounding of the truth but for the largest', async () => {
  await check(fc.array(fc.nat(1e9), { maxLength: 30 }), (parts) => {
    const units = shares(parts, 10_000)
    assert.equal(sum(units), sum(parts) === 0 ? 0 : 10_000)
    const largest = parts.indexOf(Math.max(...parts))
    for (const [index, part] of parts.entries()) {
      if (index !== largest) assert.ok(Math.abs(units[index] - (part * 10_000) / sum(parts)) <= 0.5)
    }
  })
})

test('shares of thousands of equal parts are never negative', () => {
  const units = shares(Array(6000).fill(1), 10_000)
  assert.deepEqual([sum(units), Math.min(...units)], [10_000, 0])
})
