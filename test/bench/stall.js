// The longest that the built bundle holds dsh's event loop, over every case of stall-cases.js, on one large input.
import assert from 'node:assert/strict'
import * as plugin from '../../lib/index.js'
import { factId } from '../../src/summary/brief/facts/items.ts'
import { isError } from '../rig/events.ts'
import { alphanumeric } from '../support/fake-secrets.js'
import { bash, startHandoffs } from '../support/handoffs.js'
import { fetchBundle } from '../support/host-calls.js'
import { call } from '../support/services.js'
import { storedChain } from './chain.js'
import { lengthenLog } from './logs.js'
import { sized } from './measure.js'
import { namesIn } from './registered.js'
import { CASES, READING_CASES, THRESHOLD } from './stall-cases.js'
import { stallRow, StallWatch } from './stall-watch.js'

const EVENTS = sized(100_000)
const FEATURES = ['channel', 'bash', 'permissions', 'subagents', 'askUser', 'compaction']
const CONFIG = {
  introspect: { prices: { 'scripted-model': { input: 1, output: 2 } } },
  summary: { thresholdTokens: THRESHOLD },
  notify: { command: ['true'] },
}
/** The model names no window, so that the inputs fit. */
const OPTIONS = {
  plugin,
  config: CONFIG,
  with: FEATURES,
  contextWindow: null,
  hostConfig: { 'compaction-basic': { auto: false } },
}

/** Another password on every line, so that the search for secrets has the most to do. */
function connectionLog(chars) {
  const lines = []
  for (let size = 0; size < chars; size += lines.at(-1).length + 1) {
    const password = alphanumeric(14, `line ${lines.length}`)
    lines.push(`12:00:00 INFO connecting to postgres://app:${password}@db${lines.length % 9}.example.com:5432/app`)
  }
  return lines.join('\n').slice(0, chars)
}

/** Each waits for an approval, which is refused. They are the shapes that cost a parser most. */
function hugeCommands(chars) {
  const fill = (part, length = chars) => part.repeat(length / part.length)
  const commands = [fill('$(', 20_000), fill('$('), fill('cd a && npm test | tail; '), `echo '${fill('word ')}'`]
  const asking = { sandbox_permissions: 'danger-full-access', justification: 'It is long.' }
  return {
    replies: commands.map((command) => bash(command, asking)),
    person: { approvals: commands.map(() => ({ answer: 'reject', afterMs: 600_000 })) },
    mayFail: true,
  }
}

const lengthened = (calls) => async (world) => {
  await world.dsh.restart({ resume: false })
  world.dsh.clock.advance(lengthenLog(world.dsh, 'main', EVENTS, calls) - Date.now())
}

/** A long message, and the person's wording in its place. No line is in both, so each has to be looked for. */
function rewording(chars) {
  const lines = (word, count) => Array.from({ length: count }, (_, index) => `the record ${index} ${word}`).join('\n')
  const [prompt, text] = [lines('failed', chars / 500), lines('passed', chars / 20).slice(0, chars)]
  return { prompt, draft: { facts: [{ id: factId('said', prompt), text }] } }
}

/** `prepare` may give the id of another session than `main`. */
const INPUTS = {
  events: { name: '100,000 events', prepare: lengthened() },
  turn: { name: '100,000 events in one turn', prepare: lengthened(EVENTS / 5) },
  stored: { name: '100,000 events that dsh has not loaded', prepare: lengthened(), isStored: true },
  chain: { name: '100,000 events in 4 earlier sessions', prepare: async (world) => (await storedChain(world)).last },
  paste: { name: 'a 5 MB paste', big: () => ({ prompt: connectionLog(sized(5_000_000)) }) },
  command: { name: 'a 1 MB command', big: () => hugeCommands(sized(1_000_000)) },
  rewording: { name: 'a 1,000,000-character rewording', big: () => rewording(sized(990_000)) },
  draft: {
    name: 'a 1,000,000-character draft',
    big: () => ({ draft: { notes: connectionLog(sized(480_000)), editedSummary: connectionLog(sized(500_000)) } }),
  },
}

/** What a case may do. Each fails unless dsh and the bundle did as they were asked, and notes in `used` what it used. */
function actions({ dsh, successorOf }, id, session, big, used) {
  return {
    dsh,
    session,
    big,
    successor: (of = session) => successorOf(of),
    async ask(route, payload, allowedRefusal) {
      used.add(`route ${route}`)
      const response = await fetchBundle(dsh.ctx, route, { sessionId: id, ...payload })
      // A browser parses the answer, so that must happen in code of the benchmark's.
      const reply = JSON.parse(Buffer.from(await response.arrayBuffer()))
      assert.ok(reply.ok || reply.code === allowedRefusal, `${route}: ${reply.message?.en}`)
      return reply.value
    },
    async command(line) {
      used.add(`command ${line.split(' ')[0]}`)
      const { kind, text } = await session.command(line)
      assert.equal(kind, 'success', `${line}: ${text}`)
    },
    async turn(prompt, replies = [], person = {}, where = session) {
      const { events, unused } = await where.turn(prompt, [...replies, 'Done.'], person)
      assert.ok(!unused?.length, 'the turn ended early')
      for (const event of events) {
        if (event.type === 'tool/call') used.add(`tool ${event.data.name}`)
        if (event.type === 'tool/result' && !big.mayFail) assert.ok(!isError(event), JSON.stringify(event.data))
      }
    },
  }
}

/** Turns go on for as long as the bundle takes to load, so its hooks meet a session that it has not read yet. */
async function loadInMidTurn(dsh, session, watch) {
  await dsh.unload()
  await watch.during('loading in mid-turn', async () => {
    const load = { isOver: false }
    const loading = dsh.load(CONFIG).finally(() => (load.isOver = true))
    while (!load.isOver) await session.turn('Go on', [call('work'), call('work'), 'Done.'])
    await loading
  })
}

export async function* stallRows(key) {
  const { name, prepare, big, isStored } = INPUTS[key]
  const world = await startHandoffs({ after() {} }, {}, OPTIONS)
  const { dsh } = world
  try {
    await dsh.unload()
    await world.main.turn('Go')
    const stock = new Set(namesIn(dsh))
    await dsh.load(CONFIG)
    const id = (await prepare?.(world)) ?? 'main'
    const [offered, used] = [new Set(), new Set()]
    dsh.ctx.on('internal/dispatch', (_mode, event) => void used.add(`hook ${event}`), { global: true })
    const input = big?.() ?? {}

    const watch = await StallWatch.start()
    let session
    if (!isStored) await watch.during('resuming the session', async () => (session = await dsh.session(id)))
    if (session) await loadInMidTurn(dsh, session, watch)
    for (const [title, run] of isStored ? READING_CASES : CASES) {
      // A reload forgets all that was worked out, so each case is the first to need it.
      await watch.during('unloading', () => dsh.unload())
      await watch.during('loading', () => dsh.load(CONFIG))
      await watch.during(title, () => run(actions(world, id, session, input, used)))
      for (const part of namesIn(dsh)) if (!stock.has(part)) offered.add(part)
      dsh.llm.requests.length = 0
    }
    yield stallRow(name, await watch.finish())
    assert.deepEqual(dsh.logged, [])
    assert.match((await (await dsh.session('onlooker')).command('/pacer details')).text, /No errors/i)
    if (!isStored) assert.deepEqual([...offered.difference(used)], [], 'These have no case in stall-cases.js.')
  } finally {
    await dsh.dispose()
  }
}
