// What a handoff record holds, and how a chain's facts are read from its logs.
import assert from 'node:assert/strict'
import fs, {
  globSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { dirname, join } from 'node:path'
import { describe, test } from 'node:test'
import { runAtOnce } from '../../src/shared/slices.ts'
import { collectFacts } from '../../src/summary/brief/facts/collect.ts'
import { NO_FACTS } from '../../src/summary/brief/facts/facts.ts'
import { listFacts } from '../../src/summary/brief/facts/items.ts'
import { renderBrief } from '../../src/summary/brief/render/brief.ts'
import { fromStored } from '../../src/summary/state/format-1.ts'
import { inheritance } from '../../src/summary/state/inheritance.ts'
import { FileStore } from '../../src/summary/state/store.ts'
import { bash, briefOf, CROSS, preview, startHandoffs } from '../support/handoffs.js'
import { assertKept } from '../support/kept.js'
import { recall } from '../support/recall.js'
import { call, startServices, textOf, until } from '../support/services.js'
import { step } from '../support/steps.js'

async function start(t, features = []) {
  const bench = await startHandoffs(t, { thresholdTokens: 1e9 }, { with: ['channel', 'todo', ...features] })
  const { dsh, ask, successorOf } = bench
  return {
    ...bench,
    /** `changes` maps the start of a fact's text to its new wording, or to null. */
    async handOff(session, { changes = {}, ...draft } = {}) {
      const { items } = (await ask('handoff-read-draft', session)).value
      const idOf = (start) => items.find(({ text }) => text.startsWith(start)).id
      const facts = Object.entries(changes).map(([start, text]) => ({ id: idOf(start), text }))
      await ask('handoff-save-draft', session, { facts, ...draft })
      await session.command('/handoff')
      return successorOf(session)
    },
    /** Restarts dsh without the logs of `lost`, and resumes `session`. */
    async restart(session, lost = []) {
      await dsh.restart({ resume: false })
      for (const { id } of lost) rmSync(globSync(join(dsh.home, 'sessions', '*', id))[0], { recursive: true })
      return dsh.session(session.id)
    },
  }
}

test('the 50th handoff of a chain stores at most 1.2 of what the 5th does, and no word of the conversation', async (t) => {
  const { dsh, main, recordPath, successorOf } = await start(t)
  const folder = dirname(recordPath(main))
  const files = () => readdirSync(folder).map((name) => join(folder, name))
  const totals = [0]
  let session = main
  for (let number = 1; number <= 50; number++) {
    await session.turn(`Rule ${number} about zebras. ${'Mind it well. '.repeat(20)}`, ['An answer about okapis'])
    await session.command('/handoff')
    session = await successorOf(session)
    await dsh.flush()
    totals.push(files().reduce((sum, file) => sum + statSync(file).size, 0))
  }
  const [fifth, fiftieth] = [5, 50].map((number) => totals[number] - totals[number - 1])
  t.diagnostic(`${fifth} and ${fiftieth} bytes`)
  assert.ok(fiftieth <= 1.2 * fifth, `${fiftieth} bytes against ${fifth}`)
  for (const file of files()) assert.doesNotMatch(readFileSync(file, 'utf8'), /zebras|okapis|scripted model/)
  assert.equal(briefOf(session).match(/Rule \d+ about zebras/g).length, 50)
})

test('each log counts up to its handoff, with the changes of that handoff, the same after a restart', async (t) => {
  const { main, handOff, restart } = await start(t)
  const todos = [{ content: 'Invoice Pendant', status: 'pending' }]
  await main.turn('Port the parser')
  await main.turn('The door code is blue', [call('todo_write', { todos }), 'Noted'])
  await main.turn('Deploy on Friday')
  const changes = { 'The door': null, Invoice: null, Deploy: 'Deploy on Monday' }
  const second = await handOff(main, { changes, goal: 'Write the tests', notes: 'Ask Elaine' })
  await main.turn('Said after the handoff')
  await second.turn('Use tabs')
  const third = await handOff(await handOff(second, { changes: { 'Ask Elaine': 'Ask Jerry' } }))

  const brief = await preview(third)
  assert.match(brief, /Port the parser[^]*Deploy on Monday[^]*Write the tests[^]*Ask Jerry[^]*Use tabs/)
  assert.doesNotMatch(brief, /blue|Pendant|Friday|Elaine|after the handoff/)
  assert.equal(await preview(await restart(third)), brief)
})

test('what the person removed stays out of the next handoff from that session, until they restore it', async (t) => {
  const { main, ask, handOff, restart, successorOf } = await start(t)
  await main.turn('Port the parser')
  await main.turn('The door code is blue')
  await handOff(main, { changes: { 'The door': null }, notes: 'Ask Elaine' })
  assert.equal((await ask('handoff', main)).value.hasDraft, false)
  await restart(main)
  await main.command('/handoff Write the tests')
  const second = await successorOf()
  assert.doesNotMatch(briefOf(second), /blue|Elaine/)
  assert.doesNotMatch((await recall(second, 'door code'))[0], /blue/)

  const [{ id }] = (await ask('handoff-read-draft', main)).value.facts
  await ask('handoff-save-draft', main, { restoredFacts: [id] })
  assert.match(briefOf(await handOff(main)), /blue/)
  assert.match(await preview(main), /blue/)
})

describe('a draft whose session', () => {
  /** Restarts after `change` has had the folder of each log, and gives the records once a deleted session's draft is gone. */
  async function afterChange(t, change) {
    const { dsh, main, ask, record, handOff } = await start(t)
    const folderOf = ({ id }) => globSync(join(dsh.home, 'sessions', '*', id))[0]
    await main.turn('Port the parser')
    await main.turn('Deploy on Friday')
    const second = await handOff(main, { changes: { Deploy: 'Deploy on Monday' } })
    // Records are looked at in the order of their names.
    const last = await dsh.session('zzz')
    await last.turn('Go')
    await dsh.flush()
    for (const session of [main, last]) await ask('handoff-save-draft', session, { notes: 'Private' })
    await dsh.restart({ resume: false })
    await change(folderOf(main), dsh)
    rmSync(folderOf(last), { recursive: true })
    await dsh.session(second.id)
    await until(() => !record(last).draft, 'the sweep')
    return { first: record(main), second: record(second) }
  }

  test('was deleted goes, and the chain keeps its links and what was sent', async (t) => {
    const { first, second } = await afterChange(t, (folder) => rmSync(folder, { recursive: true }))
    assert.doesNotMatch(JSON.stringify(first), /Private|Monday/)
    assert.deepEqual([first.to.length, second.from.changes.facts[0].text], [1, 'Deploy on Monday'])
  })

  test('cannot be read stays', async (t) => {
    const damage = (folder) => writeFileSync(globSync(join(folder, '*.jsonl'))[0], 'Damaged\n')
    assert.equal((await afterChange(t, damage)).first.draft.notes, 'Private')
  })

  for (const [name, keepsOld] of [
    ['lies in another store', true],
    ['lies in a store that is not mounted', false],
  ]) {
    test(`${name} stays`, async (t) => {
      const { dsh, main, ask, record } = await start(t)
      await main.turn('Port the parser')
      await dsh.flush()
      await ask('handoff-save-draft', main, { notes: 'Private' })
      const hostConfig = { 'session-persistence-jsonl': { root: join(dsh.root, 'other') } }
      await dsh.restart({ resume: false, hostConfig })
      if (!keepsOld) {
        renameSync(join(dsh.home, 'sessions'), join(dsh.root, 'unmounted'))
        mkdirSync(join(dsh.home, 'sessions'))
      }
      const last = await dsh.session('zzz')
      await last.turn('Go')
      await dsh.flush()
      await ask('handoff-save-draft', last, { notes: 'Private' })
      await (await dsh.session('other')).turn('Go')
      await dsh.restart({ resume: false })
      rmSync(record(last).logFolder, { recursive: true })
      await dsh.session('other')
      await until(() => !record(last).draft, 'the sweep')
      assert.equal(record().draft.notes, 'Private')
    })
  }
})

test('a second dsh on the same home changes no record, and starts no successor, until the first lets go', async (t) => {
  const { dsh, main, ask, record, recordPath } = await start(t)
  await main.turn('Port the parser')
  await ask('handoff-save-draft', main, { notes: 'From the first' })
  await dsh.flush()
  const hostConfig = { 'session-persistence-jsonl': { root: join(dsh.home, 'sessions') } }
  const other = await startServices(t, { with: ['web', 'channel'], hostConfig })
  fs.symlinkSync(join(dsh.profileDir, 'pacer'), join(other.profileDir, 'pacer'))
  const askOther = (route, fields) => other.ask(route, { sessionId: 'main', ...fields })
  const json = readFileSync(recordPath(main), 'utf8')
  const save = () => askOther('handoff-save-draft', { goal: 'From the second' })
  assert.match((await save()).message.en, /Another dsh process/)
  for (const route of ['discard-draft', 'write-summary', 'send-draft', 'cancel', 'dismiss'])
    assert.equal((await askOther(`handoff-${route}`)).ok, false, route)
  await assert.rejects(other.session('main'))
  assert.deepEqual([readFileSync(recordPath(main), 'utf8'), other.llm.requests], [json, []])

  await dsh.restart({ resume: false })
  assert.ok((await save()).ok)
  assert.deepEqual([record().draft.notes, record().draft.goal], ['From the first', 'From the second'])
})

test('a handoff reads no log that the one before it has read', async (t) => {
  const { dsh, main, handOff, restart } = await start(t)
  await main.turn('Port the parser')
  const third = await restart(await handOff(await handOff(main)))
  const store = dsh.ctx.sessionPersistence
  const open = t.mock.method(Object.getPrototypeOf(store), 'open')
  const readsOfMain = () => open.mock.calls.filter(({ arguments: [id] }) => id === 'main').length
  const fourth = await handOff(third)
  const reads = readsOfMain()
  assert.match(briefOf(await handOff(fourth)), /Port the parser/)
  assert.deepEqual([reads > 0, readsOfMain()], [true, reads])
})

for (const command of ['/pacer', '/time budget 500M tokens', '/away 8h 500M tokens']) {
  test(`after ${command}, an ordinary turn reads no handoff record`, async (t) => {
    const { dsh, main, handOff, restart } = await start(t)
    await dsh.load({ summary: { thresholdTokens: 1e9 } })
    await main.turn('Port the parser')
    const third = await restart(await handOff(await handOff(main)))
    const { kind, text } = await third.command(command)
    assert.equal(kind, 'success', text)
    const read = t.mock.method(fs, 'readFileSync')
    syncBuiltinESMExports()
    t.after(() => (read.mock.restore(), syncBuiltinESMExports()))
    const reads = () => read.mock.calls.filter(({ arguments: [path] }) => /handoffs.*json$/.test(path)).length
    await third.turn('Go on', [step(100), 'Done'])
    await third.command('/pacer')
    const before = reads()
    assert.ok(before > 0)
    await third.turn('Go on', [...Array(10).fill(step(100)), 'Done'])
    assert.equal(reads(), before)
  })
}

test("where a log is gone, its successor's brief stands in, and brings back nothing that was removed since", async (t) => {
  const { main, handOff, restart } = await start(t)
  await main.turn('Port the parser')
  await main.turn('Blue door')
  const second = await handOff(main)
  await second.turn('Use tabs')
  const [kept, removed] = [await handOff(second), await handOff(second, { changes: { 'Blue door': null } })]

  const held = (brief) => ['Port the parser', 'Blue door', 'Use tabs'].map((text) => brief.includes(text))
  assert.deepEqual(held(await preview(await restart(kept, [main]))), [true, true, true])
  assert.deepEqual(held(await preview(await restart(removed))), [true, false, true])
})

test("so does a subagent's, which dsh logs as its task", async () => {
  const { id } = listFacts({ ...NO_FACTS, said: [{ kind: 'message', text: 'Blue door' }] })[0]
  const from = (sessionId, briefId, facts = []) => ({
    link: { sessionId },
    briefId,
    changes: { goal: '', notes: '', facts },
  })
  const records = { a: from('gone'), b: from('a', 'a'), c: from('b', 'b', [{ id, text: null }]) }
  const message = () => ({ task: 'The user said: Blue door' })
  const log = { isSubagent: true, visitEvents: async (visit) => visit({ kind: 'input', message }, 0) }
  const factsBehind = inheritance(
    { readOnce: async (sessionId) => (sessionId === 'gone' ? undefined : log) },
    { read: (sessionId) => ({ record: { from: records[sessionId] } }) },
  )
  assert.match((await factsBehind('b')).said[0].text, /Blue door/)
  assert.equal(await factsBehind('c'), undefined)
})

test('a removal holds when later work has taken the place of its fact', async (t) => {
  const { main, ask, handOff, successorOf, summaryCalls } = await start(t, ['bash'])
  await main.turn('Port the parser', ['The merger is with Initech.'])
  const second = await handOff(main)
  const remove = async (...starts) => {
    const { items } = (await ask('handoff-read-draft', second)).value
    const facts = items.filter(({ text }) => starts.some((one) => text.startsWith(one)))
    await ask('handoff-save-draft', second, { facts: facts.map(({ id }) => ({ id, text: null })) })
    return facts.length
  }
  const todos = (content) => call('todo_write', { todos: [{ content, status: 'pending' }] })
  assert.equal(await remove('The merger'), 1)
  const work = [todos('Write to Initech today'), bash('echo Init"ech" is broke; exit 1'), 'Initech pays 4 million.']
  await second.turn('Look into the state of that company', work)
  assert.equal(await remove('Write to', 'Initech'), 3)
  await second.turn('Now go on with porting the parser', [todos('Port the lexer'), bash('exit 2'), 'Ported.'])
  await second.command('/handoff')
  const third = await successorOf(second)
  const shown = [briefOf(third), textOf(summaryCalls().at(-1).messages[0]), ...(await recall(third, 'Initech'))]
  assert.equal(shown.join().match(/.*Initech.*/g), null)
})

test('a removed file or command hides its own calls from recall, and no namesake or later run', async (t) => {
  const { dsh, main, handOff } = await start(t, ['bash', 'files'])
  const write = (file_path, content) => call('write', { file_path, content })
  const check = bash('./report')
  const files = [write(join(dsh.workspace, 'a.js'), 'Owl one'), write('lib/a.js', 'Owl two')]
  const report = (text) => writeFileSync(join(dsh.workspace, 'report'), `echo ${text}; exit 1`, { mode: 0o755 })
  report('Owl three')
  await main.turn('Port the parser', [...files, check])
  const second = await handOff(main, { changes: { 'a.js': null, './report': null } })
  dsh.clock.advance(1000)
  report('Owl four')
  await second.turn('Again', [check])
  const [found] = await recall(await handOff(second), 'Owl')
  assert.deepEqual(found.match(/Owl \w+/g), ['Owl two', 'Owl four'])
})

test('a dsh goal that stayed behind is quoted down the chain as it was at the handoff', async (t) => {
  const { dsh, main, handOff } = await start(t, ['goals'])
  await main.turn('Port the parser')
  const { goals } = dsh.ctx
  const { id, revision } = goals.create(main.agent, { objective: 'Tame the lexer' })
  const paused = goals.pause(main.agent, { id, revision })
  const second = await handOff(main)
  dsh.clock.advance(1000)
  goals.clear(main.agent, { id, revision: paused.revision })
  assert.match(briefOf(await handOff(second)), /Tame the lexer/)
})

const storeOn = (files) => new FileStore({ files, liveSession() {} })

test('a record of format 1 keeps all that it holds when it is written again', async () => {
  const paths = globSync(join(import.meta.dirname, '..', 'fixtures', '*', 'profile', 'pacer', 'handoffs', '*.json'))
  assert.ok(paths.length > 20)
  for (const path of paths) {
    const before = JSON.parse(readFileSync(path, 'utf8'))
    let json = JSON.stringify(before)
    const store = storeOn({ locate: () => path, read: () => json, write: async (_path, text) => (json = text) })
    await store.write({ ...store.read(before.sessionId).record, failures: 7 })
    assertKept(JSON.parse(json), { ...before, version: 2, failures: 7 })
  }
})

test('facts of format 1 with any one value of the wrong kind are damage, or else still make a brief', () => {
  const paths = globSync(join(import.meta.dirname, '..', 'fixtures', '*', 'profile', 'pacer', 'handoffs', '*.json'))
  const records = paths.map((path) => JSON.parse(readFileSync(path, 'utf8'))).filter(({ from }) => from?.facts)
  const frame = { outlook: {}, sessionId: 'old', turn: 7, reason: 'manual', language: 'en' }
  const [tried, broken] = [new Set(), []]
  function spoil(record, holder, place) {
    for (const [key, value] of Object.entries(holder)) {
      const name = `${place}.${Array.isArray(holder) ? 0 : key}`
      if (value && typeof value === 'object') spoil(record, value, name)
      if (tried.has(name)) continue
      tried.add(name)
      holder[key] = typeof value === 'number' ? 'many' : 5
      const read = storeOn({ locate: () => '', read: () => JSON.stringify(record) }).read('main')
      holder[key] = value
      if (read.damage) continue
      try {
        const facts = runAtOnce(collectFacts([], { earlier: fromStored(read.record.from.facts), directory: '/' }))
        listFacts(facts)
        runAtOnce(renderBrief({ ...frame, facts }, Infinity))
      } catch {
        broken.push(name)
      }
    }
  }
  for (const record of records) spoil(record, record.from.facts, 'facts')
  assert.deepEqual([tried.size > 30, broken], [true, []])
})

test('a draft that was last shown as one text still opens', () => {
  const draft = { revision: 1, goal: 'Write tests', notes: '', facts: [], shownDigest: 'q83vEjRW' }
  const arming = { baseTokens: 0, spent: false, unattended: { handoffs: 0, inputs: 0 } }
  const json = JSON.stringify({ version: 1, sessionId: 'main', ...arming, failures: 0, to: [], draft })
  const { record, damage } = storeOn({ locate: () => 'main.json', read: () => json }).read('main')
  assert.deepEqual([damage, record.draft.goal], [undefined, 'Write tests'])
})

test('a record of a later format is named, and never overwritten', async (t) => {
  const { dsh, main, ask, pacer, recordPath } = await startHandoffs(t, {}, { with: ['channel'] })
  const json = JSON.stringify({ version: 3, sessionId: 'main' })
  mkdirSync(dirname(recordPath(main)), { recursive: true })
  writeFileSync(recordPath(main), json)
  await main.turn('Go', [CROSS])
  await ask('handoff-save-draft', main, { notes: 'A note' })
  await preview(main)
  await main.command('/handoff')
  assert.match(await pacer(), /format 3, which only a later dsh-pacer can read/)
  await dsh.unload()
  assert.equal(readFileSync(recordPath(main), 'utf8'), json)
})
