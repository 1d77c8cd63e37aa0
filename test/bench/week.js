// `/time week` and the Runs page's list, on the built bundle and dsh's services.
import assert from 'node:assert/strict'
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import * as plugin from '../../lib/index.js'
import { storeLog } from '../rig/stored-session.ts'
import { startServices } from '../support/services.js'
import { compare, roundsOf, sized, summarize, timed } from './measure.js'
import { stallRow, StallWatch } from './stall-watch.js'
import { streamOf, WORDS } from './streamed-log.js'

const SESSIONS = sized(300)
const TURNS = 400
const PAIRS = 5
const RUNS = sized(300)

/** A call and an answer. Every other call is a shell command, and half of those are run only once. */
const turnOf = (turn) => ({
  steps: [
    {
      tool: turn % 2 ? 'bash' : 'read',
      args:
        turn % 2
          ? { command: `cd app && npm test -- ${turn % 4 === 1 ? `OWNER/${turn}` : 'parser'} 2>&1 | tail` }
          : { file_path: `src/${turn}.ts` },
      modelMs: 3000 + turn,
      toolMs: 600_000,
      waitMs: turn % 10 === 1 ? 20_000 : 0,
      output: `ok ${turn} - the parser reads this record of the ledger in its usual order\n`.repeat(4),
    },
  ],
})

/** Gives a reply the thinking and the stream chunks that a real one has. */
function withStream(line) {
  const event = JSON.parse(line)
  if (event.type !== 'assistant/message') return line
  const { message } = event.data
  message.content.unshift({ type: 'reasoning', text: WORDS.join('') })
  event.data.stream = streamOf(event.time - 1200, message.content)
  return JSON.stringify(event)
}

/** dsh converts one log to its present format, and that is copied. An older format would make dsh's read slower. */
async function storeSessions(dsh, count, turns = TURNS) {
  const id = storeLog(
    dsh,
    Array.from({ length: turns }, (_, turn) => turnOf(turn)),
  )
  await dsh.session(id)
  await dsh.restart({ resume: false })
  const root = join(dsh.home, 'sessions')
  const file = join(
    root,
    readdirSync(root, { recursive: true }).find((name) => /session\.v\d+\.jsonl$/.test(name)),
  )
  const [header, ...lines] = readFileSync(file, 'utf8').trimEnd().split('\n')
  const parts = [header, lines.map(withStream).join('\n')]
  rmSync(dirname(file), { recursive: true })
  for (const copy of Array.from({ length: count }, (_, index) => `session-${index}`)) {
    const folder = join(dirname(file), '..', copy)
    mkdirSync(folder)
    const frames = parts.map((part) => zstdCompressSync(`${part.replaceAll(id, copy).replaceAll('OWNER', copy)}\n`))
    writeFileSync(join(folder, `${basename(file)}.zstd`), Buffer.concat(frames))
  }
  await dsh.restart({ resume: false, hostConfig: { 'session-persistence-jsonl': { root, compression: 'zstd' } } })
}

/** The storage's own read, which builds no session from the events. */
async function readAll({ ctx }) {
  for (const { header } of await ctx.sessionPersistence.list()) {
    const handle = await ctx.sessionPersistence.open(header.id, 'read')
    await handle.read(0)
    await handle.close()
  }
}

async function week(asker) {
  const { turns, skipped } = JSON.parse((await asker.command('/time week --json')).text)
  assert.deepEqual([turns, skipped], [SESSIONS * TURNS, []])
}

export async function* weekRows() {
  const dsh = await startServices({ after() {} }, { plugin, with: ['sessionQuery'] })
  /** After a restart neither dsh nor the bundle holds anything of any log. */
  async function restarted() {
    await dsh.restart({ resume: false })
    const asker = await dsh.session('asker')
    globalThis.gc()
    return asker
  }
  const [first, again] = [[], []]
  try {
    await storeSessions(dsh, SESSIONS)
    // This first run also warms up.
    const [waiting, watch] = [await restarted(), await StallWatch.start()]
    await watch.during('/time week --json', () => week(waiting))
    yield stallRow(`a week of ${SESSIONS} sessions`, await watch.finish())
    for (let pair = 0; pair < roundsOf(PAIRS); pair++) {
      const ms = {}
      for (const side of pair % 2 ? ['ours', 'base'] : ['base', 'ours']) {
        const asker = await restarted()
        ms[side] = await timed(() => (side === 'ours' ? week(asker) : readAll(dsh)))
        if (side === 'ours') ms.again = await timed(() => week(asker))
      }
      first.push({ ours: ms.ours, base: ms.base })
      again.push({ ours: ms.again, base: ms.base })
    }
  } finally {
    await dsh.dispose()
  }
  yield [`A first /time week of ${SESSIONS} sessions of ${TURNS} turns against dsh's read`, 1.2, 'ms', summarize(first)]
  yield ['The next /time week against the same read', 0.1, 'ms', summarize(again)]
}

/** Each side is the first request after a restart. */
async function* runsRowsAt(turns) {
  const dsh = await startServices({ after() {} }, { plugin, with: ['web', 'channel'] })
  const afterRestart = (request) => async (prepare) => {
    await dsh.restart({ resume: false })
    prepare?.()
    globalThis.gc()
    return timed(request)
  }
  try {
    await storeSessions(dsh, RUNS, turns)
    const ours = afterRestart(async () => {
      const { rows, unread } = (await dsh.ask('runs', {})).value
      assert.ok(rows.length > 0 && rows.length + unread === RUNS)
    })
    const base = afterRestart(async () => assert.equal((await dsh.api('sessions', 'list')).items.length, RUNS))
    // The file is removed after the restart, which waits for its last write.
    const withNoneSaved = () => ours(() => rmSync(join(dsh.profileDir, 'pacer', 'runs.json'), { force: true }))
    const name = `The first rows of the Runs page, of ${RUNS} sessions of ${turns} turns, against dsh's session list`
    yield [
      `${name}, at the first visit ever`,
      1.5,
      'ms',
      await compare({ ours: withNoneSaved, base, pairs: 7, warmUp: 1 }),
    ]
    for (let unread = RUNS; unread > 0;) ({ unread } = (await dsh.ask('runs', {})).value)
    yield [`${name}, at a later visit`, 1.5, 'ms', await compare({ ours, base, pairs: 7, warmUp: 1 })]
  } finally {
    await dsh.dispose()
  }
}

/** A first visit must read one whole log, so the length of the logs matters. */
export async function* runsRows() {
  for (const turns of [40, TURNS]) yield* runsRowsAt(turns)
}
