// The search for secrets and `handoff_recall`, on the built bundle and the services of dsh 0.2.
import assert from 'node:assert/strict'
import * as plugin from '../../lib/index.js'
import { storeLog } from '../rig/stored-session.ts'
import { alphanumeric } from '../support/fake-secrets.js'
import { startHandoffs } from '../support/handoffs.js'
import { recall } from '../support/recall.js'
import { compare, longestStall, summarize, timed } from './measure.js'

const STALL_LIMIT_MS = 50
const ROUNDS = 7

const start = (summary) =>
  startHandoffs({ after() {} }, { thresholdTokens: 1e12, ...summary }, { host: '0.2', plugin, contextWindow: null })

/** 5 MB, with another password on every line. */
function connectionLog() {
  const lines = []
  for (let size = 0; size < 5_000_000; size += lines.at(-1).length + 1) {
    const password = alphanumeric(14, `line ${lines.length}`)
    lines.push(`12:00:00 INFO connecting to postgres://app:${password}@db${lines.length % 9}.example.com:5432/app`)
  }
  return lines.join('\n')
}

export async function* secretRows() {
  const { dsh, main, reload } = await start({ dryRun: true })
  await main.turn(connectionLog())
  await dsh.flush()
  const samples = []
  for (let round = 0; round < ROUNDS; round++) {
    // A reload forgets what was found.
    await reload({ maxConsecutiveFailures: round + 1 })
    const preview = async () => assert.match((await main.command('/handoff --preview')).text, /app:\[secret removed\]@/)
    samples.push({ ours: await longestStall(preview), base: STALL_LIMIT_MS })
  }
  await dsh.dispose()
  yield ['Stall of a brief from a 5 MB paste of connection strings against 50 ms', 1, 'ms', summarize(samples)]
}

const TOOLS = ['bash', 'read', 'edit', 'grep']

/** Twenty calls, each with four lines of output. Once dsh 0.2 has migrated it, that is 106 events. */
const turnOf = (turn) => ({
  steps: Array.from({ length: 20 }, (_, step) => ({
    tool: TOOLS[step % TOOLS.length],
    args: step % TOOLS.length ? { file_path: `src/part${step}.ts` } : { command: `npm test -- part${step}` },
    output: `ok ${step} - the parser reads record ${turn} of the ledger in its usual order\n`.repeat(4),
  })),
})

export async function* recallRows() {
  const { dsh, successorOf } = await start()
  const turns = Array.from({ length: 950 }, (_, turn) => turnOf(turn))
  const first = await dsh.session(storeLog(dsh, turns))
  assert.ok(first.events().length >= 100_000)
  await first.turn('Go on')
  await first.command('/handoff')
  const { id } = await successorOf(first)

  const read = async () => {
    const observed = await dsh.ctx.sessionQuery.observeSession(first.id, { projectionMode: 'none' })
    assert.ok(observed.events.length >= 100_000)
    observed[Symbol.dispose]()
  }
  const search = async (successor) => assert.match((await recall(successor, 'ledger record 417'))[0], /record 417 of/)
  /** After a restart neither dsh nor the bundle holds anything of the earlier log. */
  const afterRestart = (measure) => async () => {
    await dsh.restart({ resume: false })
    const successor = await dsh.session(id)
    await successor.turn('Go on')
    globalThis.gc()
    return measure(successor)
  }
  const ours = afterRestart((successor) => timed(() => search(successor)))
  const base = afterRestart(() => timed(read))
  yield [
    "A first search of 100,000 earlier events against dsh's read of them",
    1.2,
    'ms',
    await compare({ ours, base, pairs: ROUNDS, warmUp: 1 }),
  ]

  // dsh keeps a log that it has just read, so its own stall is over before the measurement.
  const stall = afterRestart((successor) => read().then(() => longestStall(() => search(successor))))
  const samples = []
  for (let round = 0; round < ROUNDS; round++) samples.push({ ours: await stall(), base: STALL_LIMIT_MS })
  await dsh.dispose()
  yield ['Stall of that search against 50 ms', 1, 'ms', summarize(samples)]
}
