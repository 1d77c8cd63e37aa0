// The built bundle on real dsh services in this process, with an instant model.
import assert from 'node:assert/strict'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import * as plugin from '../../lib/index.js'
import { call, startServices, until } from '../support/services.js'
import { logOfLength, makeLog, storeLogs } from './logs.js'
import { compare, longestStall, summarize, timed } from './measure.js'

/** The tools and services of dsh's base profile that a turn passes through. */
const STOCK = [
  'files',
  'bash',
  'permissions',
  'todo',
  'goals',
  'jobs',
  'subagents',
  'plan',
  'askUser',
  'compaction',
  'retry',
]

const start = (options) => startServices({ after() {} }, { plugin, with: STOCK, ...options })
const archiveFile = (dsh) => join(dsh.profileDir, 'time-introspect', 'main.json')
const archived = (dsh) => JSON.parse(readFileSync(archiveFile(dsh), 'utf8')).archive.length

const WORK = { name: 'work', args: {} }
const TURNS = {
  'in 20 steps': Array.from({ length: 20 }, () => call('work')),
  'in one step': [{ tools: Array.from({ length: 20 }, () => WORK) }],
}

/** dsh's own cost grows with the history, so the 200 turns that fill the archive are as short as turns get. */
async function fullArchive(config) {
  const dsh = await start({ config })
  storeLogs(dsh, ['main'], makeLog({ turns: 200, calls: 0 }))
  return dsh
}

export async function* turnRows() {
  for (const [name, replies] of Object.entries(TURNS)) {
    const samples = []
    // Fresh sessions for each round keep the history short. The first round only warms up.
    for (let round = 0; round < 13; round++) {
      const [on, off] = [await fullArchive({}), await fullArchive(false)]
      const turnOn = (dsh) => async () => {
        const session = await dsh.session()
        await dsh.ctx.sessions.flush(session.agent.session)
        const ms = await timed(() => (session.prompt('Go on', [...replies, 'Done']), session.idle()))
        assert.equal(dsh.llm.clear('main').length, 0)
        return ms
      }
      const { samples: pairs } = await compare({ ours: turnOn(on), base: turnOn(off), pairs: 10 })
      if (round > 0) samples.push(...pairs)
      await on.unload()
      assert.equal(archived(on), 200)
      await Promise.all([on.dispose(), off.dispose()])
    }
    yield [`A turn of 20 calls ${name}, bundle on against off`, 1.03, 'ms', summarize(samples)]
  }
}

export async function* stallRows() {
  const log = logOfLength(100_000)
  const [opening, writing] = [[], []]
  for (let round = 0; round < 8; round++) {
    const dsh = await start({ config: false, contextWindow: null })
    storeLogs(dsh, ['main'], log)
    const base = await longestStall(() => dsh.session())
    const session = await dsh.session()
    // dsh's own folds read the log on their first event too, and must not count as ours.
    await session.command('/none')
    await dsh.load()
    const opened = await longestStall(async () => assert.equal((await session.command('/time')).kind, 'success'))
    await session.turn('Go on', ['Done'])
    await dsh.ctx.sessions.flush(session.agent.session)
    await until(() => existsSync(archiveFile(dsh)), 'the archive')
    rmSync(archiveFile(dsh))
    await session.turn('Go on', ['Done'])
    await dsh.ctx.sessions.flush(session.agent.session)
    assert.ok(!existsSync(archiveFile(dsh)), 'the write came before the measurement')
    const written = await longestStall(() => dsh.unload())
    assert.equal(archived(dsh), 200)
    await dsh.dispose()
    if (round === 0) continue
    opening.push({ ours: opened, base })
    writing.push({ ours: written, base })
  }
  yield ["Stall on first use of a 100,000-event session against dsh's load", 1, 'ms', summarize(opening)]
  yield ["Stall of a full archive's write against the same load", 1, 'ms', summarize(writing)]
}

export async function* factRows() {
  const dsh = await start({ config: { summary: { dryRun: true } }, contextWindow: null })
  const writer = async (id, length) => {
    const log = logOfLength(length)
    storeLogs(dsh, [id], log)
    const session = await dsh.session(id)
    const latest = `Request ${log.at(-1).data.turn}:`
    return async () => {
      const ms = await timed(async () => assert.ok((await session.command('/handoff --preview')).text.includes(latest)))
      return (ms * 1e6) / log.length
    }
  }
  const [base, ours] = [await writer('small', 100_000), await writer('large', 1_000_000)]
  yield [
    'Writing the facts at 1,000,000 events against 100,000',
    1.2,
    'ns/event',
    await compare({ ours, base, pairs: 7 }),
  ]
  await dsh.dispose()
}
