import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Progress } from '../../src/shared/run/progress.ts'
import { called, estimate, log, returned, turn } from '../support/ledgers.js'

const call = (name, args, output = '', failed = false) => [
  called('id', name, { args }),
  { ...returned('id', failed), output: () => output },
]
const status = (output, description = '') => call('bash', { command: './status', description }, output)
const failing = (index) => call('bash', { command: `make ${index}` }, 'error', true)
const round = (...inside) => turn({ kind: 'goal-round' }, ...inside)
const job = { kind: 'job-start', id: 'job' }
const subagent = (inBackground) => ({ kind: 'subagent-start', id: 'child', inBackground })
const settled = { kind: 'background-news', id: 'child' }

function after(...items) {
  const progress = new Progress()
  for (const event of log(items)) progress.apply(event)
  return progress
}

/** Each log, and how many of its last turns made no progress. */
const CASES = {
  'turns with no call': [[turn(), turn(), turn()], 3],
  'different calls that all fail': [[turn(failing(1)), turn(failing(2), failing(3))], 2],
  'the same call with the same result': [[turn(status('a')), turn(status('a', 'Again')), turn(status('a'))], 2],
  'two calls that take turns': [[1, 2, 1, 2, 1].map((n) => turn(call('read', { n }))), 3],
  'the same call with a new result': [[turn(), turn(status('a')), turn(status('b'))], 0],
  'one success among failures': [[turn(), turn(failing(1), status('a'), failing(1))], 0],
  'estimates and looks at the goal': [[1, 2].map((n) => turn(estimate(n), call('get_goal', {}, `round ${n}`))), 2],
  'a script whose calls all fail': [
    [
      turn(
        called('code', 'run_code'),
        called('id', 'read', { parentId: 'code' }),
        returned('id', true),
        returned('code'),
      ),
    ],
    1,
  ],
  'a message from the person': [[turn(), turn(), turn({ kind: 'input', fromPerson: true })], 1],
  'a message from another agent': [[turn(), turn(), turn({ kind: 'input', fromPerson: false })], 3],
  'a wait for a job': [[turn(job, status('a')), turn(status('a')), turn(), turn()], 0],
  'failures beside a job': [[turn(job), turn(failing(1)), turn(), turn(failing(1))], 2],
  'a job that has ended': [[turn(job), turn({ kind: 'job-end', id: 'job' }), turn()], 2],
  'a job that died with dsh': [[turn(job), turn({ kind: 'agent-resumed' })], 1],
  'a wait for a subagent': [[turn(subagent(true)), turn(), turn(settled)], 1],
  'a subagent that got more work': [
    [turn(subagent(true), settled, call('send_message', { agent_id: 'child' })), turn()],
    0,
  ],
  'a message to the parent': [[turn(call('send_message', { agent_id: 'parent' })), turn()], 1],
  'a subagent that answered its call': [[turn(subagent(false)), turn()], 2],
}

for (const [name, [turns, expected]] of Object.entries(CASES))
  test(`${name}: ${expected} without progress`, () => assert.equal(after(turns).turnsWithoutProgress, expected))

test('rounds of a goal are counted apart, and a running turn is not counted yet', () => {
  const { turnsWithoutProgress, roundsWithoutProgress } = after(round(status('a')), turn(), round(), round(), {
    kind: 'turn-start',
  })
  assert.deepEqual([turnsWithoutProgress, roundsWithoutProgress], [3, 2])
})

test('a call is compared with a bounded number of others, however long the session is', () => {
  let reads = 0
  const counted = (n) => [called('id', 'read', { args: { n } }), { ...returned('id'), output: () => (reads++, `${n}`) }]
  const readsFor = (turns) => ((reads = 0), after(Array.from({ length: turns }, (_, n) => turn(counted(n)))), reads)
  assert.equal(readsFor(1001) - readsFor(1000), readsFor(101) - readsFor(100))
})
