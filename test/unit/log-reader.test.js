import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Feed } from '../../src/shared/host/log/feed.ts'
import { HostSession } from '../../src/shared/host/log/session.ts'
import { SecretMemory } from '../../src/shared/secrets/redactor.ts'
import { approval, called, log, returned, turn } from '../support/ledgers.js'

function stored(events) {
  const session = new HostSession({ header: { id: 'stored' } })
  session.copy.take(events)
  return session
}

test('calls that share an id get their results in order, and the turn names the one that got none', () => {
  const [, first, second, third, one, two, end] = log(
    turn(called('id', 'a'), called('id', 'b'), called('id', 'c'), returned('id'), returned('id')),
  )
  assert.deepEqual([one.call, two.call, end.unended], [first, second, [third]])
})

test('a call does not change after its result, so a late reader sees what a live one saw', () => {
  const [asked, ms, decided] = approval(5000)
  const events = log(turn(called('bash', 'bash'), asked, returned('bash'), ms, decided))
  assert.equal(events.find(({ kind }) => kind === 'decided').approval.outcome, 'granted')
  assert.equal(events.find(({ kind }) => kind === 'result').call.approval, undefined)
})

test('an event that cannot be read fails each whole read, and hides no later event from a fold', () => {
  const broken = {
    type: 'turn/start',
    time: 1,
    seq: 0,
    get data() {
      throw new Error('unreadable')
    },
  }
  const session = stored([broken, { type: 'step/start', time: 2, seq: 1, data: {} }])
  for (let read = 0; read < 2; read++) assert.throws(() => [...session.readEvents()], /unreadable/)
  assert.equal(session.reader.at(1).kind, 'step-start')
})

test('the folds of a long stored session catch up with pauses, on one reading of its log', async () => {
  let [reads, applied, appliedAtPause] = [0, 0, undefined]
  const events = Array.from({ length: 5000 }, (_, seq) => ({
    type: 'step/start',
    time: seq,
    seq,
    get data() {
      return void reads++
    },
  }))
  const reporter = { fault: assert.fail, limit: assert.fail }
  const feed = new Feed({}, reporter)
  function apply() {
    if (++applied !== 1) return
    setImmediate(() => (appliedAtPause = applied))
    // This uses up the slice.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
  }
  const folds = [1, 2].map(() => feed.follow({ effect: (start) => start() }, reporter, () => ({ apply })))
  const session = stored(events)
  await feed.catchUpOn(session)
  assert.ok(appliedAtPause <= 1000 && applied >= 8000, `${appliedAtPause}, ${applied}`)
  for (const foldOf of folds) foldOf(session)
  assert.deepEqual({ reads, applied }, { reads: 5000, applied: 10_000 })
})

const secretsOf = (memory, session) =>
  memory.redactor({ liveSession() {} }, { predecessorOf() {}, successorsOf: () => [] }).of(session)

const labelled = (seq) => ({ type: 'plugin/note', time: seq, seq, data: { text: 'DB_PASSWORD=k7Qp2xVm9z' } })

test('a search for secrets that goes on in a new copy of a stored log reads up to there with pauses', async () => {
  let [reads, readsAtPause] = [0, undefined]
  const steps = Array.from({ length: 20_000 }, (_, seq) => ({
    type: 'step/start',
    time: seq,
    seq,
    get data() {
      if (++reads !== 1) return {}
      setImmediate(() => (readsAtPause = reads))
      // This uses up the slice.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
      return {}
    },
  }))
  const memory = new SecretMemory()
  await secretsOf(memory, stored(steps))
  reads = 0
  const added = Array.from({ length: 100 }, (_, index) => labelled(steps.length + index))
  const { clean } = await secretsOf(memory, stored([...steps, ...added]))
  assert.equal(await clean('k7Qp2xVm9z'), '[secret removed]')
  assert.ok(readsAtPause <= 1000, String(readsAtPause))
})

test('a search for secrets gets past an event that we cannot translate, wherever it stands', async () => {
  const broken = { type: 'step/start', time: 0, seq: 0 }
  Object.defineProperty(broken, 'data', { get: () => assert.fail('unreadable') })
  for (const place of [0, 62, 63, 99]) {
    const events = Array.from({ length: 100 }, (_, seq) => (seq === place ? broken : labelled(seq)))
    const { clean } = await secretsOf(new SecretMemory(), stored(events))
    assert.equal(await clean('k7Qp2xVm9z'), '[secret removed]')
  }
})
