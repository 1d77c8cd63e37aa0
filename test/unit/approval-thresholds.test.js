import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Pace } from '../../src/approval/pace.ts'
import { Waits } from '../../src/approval/due-notices.ts'
import { readConfig } from '../../src/config.ts'
import { approval, called, log } from '../support/ledgers.js'

function watch(written, ...items) {
  const config = readConfig({ approval: written }).approval
  const pace = new Pace()
  const waits = new Waits(pace, () => config)
  const events = log(called('bash', 'bash'), items)
  for (const event of events) waits.apply(event, true)
  const claim = (callId = 'bash', laterMs = 0) => waits.claim(callId, events.at(-1).time + laterMs)?.wait
  return { claim, ...pace.thresholds(config) }
}

const answers = (...seconds) => seconds.map((wait, index) => approval(wait * 1000, { callId: `call ${index}` }))

const THRESHOLDS = {
  'cold, with too few samples': [{}, [4, 4], 30_000, 15_000],
  'cold, within the bounds': [{ ceilingMs: 20_000 }, [], 20_000, 10_000],
  'a quick person': [{}, [4, 4, 4], 12_000, 10_000],
  'a slow person': [{}, [90, 90, 90], 270_000, 135_000],
  'the floor': [{}, [1, 1, 1], 10_000, 10_000],
  'the ceiling': [{}, [200, 200, 200], 300_000, 150_000],
  'one lunch break': [{}, [4, 4, 3600], 12_000, 10_000],
  'a sample capped at the ceiling': [{ minSamples: 2, multiplier: 1 }, [20, 3600], 160_000, 80_000],
  'only the last 20 samples': [{}, [...Array(30).fill(90), ...Array(11).fill(4)], 12_000, 10_000],
  'fixed, whatever the pace': [{ fixedMs: 45_000 }, [4, 4, 4], 45_000, 22_500],
  'fixed, below the floor': [{ fixedMs: 2000 }, [], 2000, 2000],
  'fixed, with no duration': [{ mode: 'fixed' }, [4, 4, 4], 30_000, 15_000],
  'a duration with mode auto': [{ mode: 'auto', fixedMs: 45_000 }, [], 30_000, 15_000],
  'fixedMs over thresholdMs': [{ fixedMs: 45_000, thresholdMs: 1000, rejectionScale: 1 }, [], 45_000, 45_000],
}

for (const [name, [written, seconds, ...expected]] of Object.entries(THRESHOLDS)) {
  test(`thresholds: ${name}`, () => {
    const { grantedMs, rejectedMs } = watch(written, answers(...seconds))
    assert.deepEqual([grantedMs, rejectedMs], expected)
  })
}

test('a rejection has the lower threshold, and the other outcomes the granted one', () => {
  for (const [outcome, ms] of Object.entries({
    granted: 30_000,
    rejected: 15_000,
    cancelled: 30_000,
    unavailable: 30_000,
  })) {
    assert.equal(watch({}, approval(ms, { outcome })).claim()?.outcome, outcome)
    assert.equal(watch({}, approval(ms - 1, { outcome })).claim(), undefined)
    assert.equal(Boolean(watch({ reportDenials: false }, approval(ms, { outcome })).claim()), outcome === 'granted')
  }
})

test("only a person's grant or rejection is a sample", () => {
  const samples = (ms, outcome) => watch({}, approval(ms, { outcome })).samples
  assert.deepEqual(
    ['granted', 'rejected', 'cancelled', 'unavailable'].map((outcome) => samples(101, outcome)),
    [1, 1, 0, 0],
  )
  assert.equal(samples(100, 'granted'), 0)
})

test('fixedMs 0 reports every answer by a person, and none by a policy or across a clock that stepped back', () => {
  assert.deepEqual(
    [101, 100, -5000].map((ms) => watch({ fixedMs: 0 }, approval(ms)).claim()?.waitMs),
    [101, undefined, undefined],
  )
})

test('a wait is judged before it is sampled', () => {
  const { claim, grantedMs } = watch({ minSamples: 1 }, approval(60_000))
  assert.deepEqual([claim()?.waitMs, grantedMs], [60_000, 180_000])
})

test("a call's prompts are summed, the last outcome stands, and the wait is given out once", () => {
  const { claim } = watch({}, approval(10_000), 500, approval(9000, { id: 'second', outcome: 'rejected' }))
  assert.partialDeepStrictEqual(claim(), { waitMs: 19_000, outcome: 'rejected' })
  assert.equal(claim(), undefined)
})

test("a call's first prompt cannot excuse its second", () => {
  const { claim, grantedMs } = watch({ minSamples: 1 }, approval(20_000), approval(20_000, { id: 'second' }))
  assert.deepEqual([claim()?.waitMs, grantedMs], [40_000, 60_000])
})

test("a policy's refusal after the person's grant is the outcome, and adds no time", () => {
  const { claim } = watch({}, approval(60_000), approval(50, { id: 'second', outcome: 'rejected' }))
  assert.partialDeepStrictEqual(claim(), { waitMs: 60_000, outcome: 'rejected' })
})

test('a wait does not pass to a call of the next turn that reuses the id', () => {
  const [asked, ms, decided] = approval(60_000)
  const end = { kind: 'turn-end', reason: 'interrupted' }
  assert.equal(watch({}, asked, ms, decided, end).claim(), undefined)
  assert.equal(watch({}, asked, end, ms, decided).claim(), undefined)
})

test('a prompt with no call, or for a call that has ended, is tied to no later call', () => {
  const [asked, ...rest] = approval(60_000)
  assert.equal(watch({}, { ...asked, callId: undefined }, rest).claim(), undefined)
  assert.equal(watch({}, asked, rest, { kind: 'result', id: 'bash' }).claim(), undefined)
})

test("a refusal under a policy that never asks is not the person's, however long it takes", () => {
  const { claim, samples } = watch(
    { fixedMs: 0 },
    { kind: 'approval-policy', asks: false },
    approval(900, { outcome: 'rejected' }),
  )
  assert.deepEqual([claim(), samples], [undefined, 0])
})

test('an unclaimed wait is dropped six hours after its decision', () => {
  const sixHours = 6 * 3_600_000
  assert.equal(watch({}, approval(60_000)).claim('bash', sixHours - 1)?.waitMs, 60_000)
  assert.equal(watch({}, approval(60_000)).claim('bash', sixHours + 1), undefined)
})
