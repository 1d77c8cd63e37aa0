import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Machine } from '../../src/summary/state/machine.ts'
import { newRecord } from '../../src/summary/state/record.ts'

const text = { en: 'Done.', zh: '完成。' }
const pending = { handoff: { link: { sessionId: 'next', subagent: null }, at: 1, turn: 1, reason: 'manual' } }

function start() {
  let record = newRecord('main')
  const faults = []
  const read = () => ({ record })
  const machine = new Machine({
    host: {
      fault: ({ message }) => faults.push(message),
      successors: { hostsSessions: () => true },
      alert() {},
      limit() {},
    },
    store: { read, known: read, write: async (next) => void (record = next) },
    isDryRun: () => false,
  })
  return { machine, faults, state: () => machine.stateOf('main') }
}

test('an event that cannot happen is a fault, changes nothing, and stops only a caller that depends on it', async () => {
  const { machine, faults, state } = start()
  const before = state()
  await machine.apply('main', { kind: 'failed', text, limit: 1 })
  await assert.rejects(machine.applyDurably('main', { kind: 'successor-reserved', pending }), /cannot happen/)
  assert.deepEqual([state(), faults.length], [before, 2])
  assert.match(faults[0], /"failed" cannot happen in the phase "counting"/)
})

test('a handoff that has happened is recorded even in the wrong phase', async () => {
  const { machine, faults, state } = start()
  await machine.apply('main', { kind: 'handed-off', pending, text })
  assert.deepEqual([state().record.to.length, faults.length], [1, 1])
})
