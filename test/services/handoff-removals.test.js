// What the person removed from a draft stays out when the work goes on, is handed off again or is forked.
import assert from 'node:assert/strict'
import { hash } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { git, initRepository } from '../support/git.js'
import { bash, briefOf, CROSS, preview, quotesUnder, startHandoffs } from '../support/handoffs.js'
import { recall } from '../support/recall.js'
import { call, until } from '../support/services.js'

const OTHERS = "The user's other messages"
const ROWS = 'for n in $(seq 300); do echo "customer $n: Hartwig$n"; done'

async function withDraft(t, features = ['bash', 'jobs', 'files']) {
  const bench = await startHandoffs(t, {}, { with: ['channel', ...features] })
  const { dsh, main, ask, api } = bench
  const put = (name, text = '') => writeFileSync(join(dsh.workspace, name), text, { mode: 0o755 })
  const read = async (session = main) => (await ask('handoff-read-draft', session)).value
  /** Gives the facts that match the wording `text`, or removes them. */
  async function change(pattern, text = null) {
    const facts = (await read()).items.filter((item) => pattern.test(item.text)).map(({ id }) => ({ id, text }))
    assert.notDeepEqual(facts, [])
    assert.ok((await ask('handoff-save-draft', main, { facts })).ok)
  }
  /** The agent reads the job's output until it has seen `text`. */
  async function readJob(text) {
    const [job_id] = /bash-\w+/.exec(JSON.stringify(main.events('tool/result')))
    await until(async () => {
      await main.turn('Look', [call('job_output', { job_id, wait: true, timeout_ms: 100 })])
      return JSON.stringify(main.last('tool/result')).includes(text)
    }, text)
  }
  async function handOff(session = main) {
    assert.equal((await session.command('/handoff')).kind, 'success')
    return bench.successorOf(session)
  }
  /** Where the pattern is found, in all that a handoff by hand and the next one give to a model. */
  async function leaks(pattern, ...queries) {
    const successor = await handOff()
    const places = {
      brief: briefOf(successor),
      transcript: JSON.stringify(bench.summaryCalls()),
      recall: (await recall(successor, ...queries)).join(),
      nextBrief: await preview(successor),
    }
    return Object.keys(places).filter((place) => pattern.test(places[place]))
  }
  const fork = async (rest) => dsh.session((await api('sessions', 'fork', { sessionId: 'main', ...rest })).sessionId)
  return { ...bench, put, read, change, readJob, handOff, leaks, fork }
}

test('the removed output of a job stays out when the agent reads more, and the new lines go on', async (t) => {
  const { main, put, read, change, readJob, leaks } = await withDraft(t)
  put('pytest', `#!/bin/sh\n${ROWS}\nuntil [ -e go ]; do sleep 0.02; done\necho 7 tests so far\nsleep 600\n`)
  await main.turn('Test', [bash('./pytest', { run_in_background: true })])
  await readJob('Hartwig300')
  await change(/Hartwig/)
  put('go')
  await readJob('7 tests')
  assert.match((await read()).brief, /7 tests so far/)
  assert.deepEqual(await leaks(/Hartwig\d/, 'Hartwig', 'customer 150'), [])
})

test('the lines of a removed output stay out when the command prints them again', async (t) => {
  const { main, put, read, change, leaks } = await withDraft(t)
  put('pytest', `#!/bin/sh\necho "customer 1: Hartwig1"\necho "run $(ls | wc -l) failed"\nexit 1\n`)
  await main.turn('Test', [bash('./pytest')])
  await change(/Hartwig/)
  put('fix.py')
  await main.turn('Again', [bash('./pytest')])
  assert.match((await read()).brief, /run 2 failed/)
  assert.deepEqual(await leaks(/Hartwig\d/, 'Hartwig'), [])
})

test('a removed command takes along what was read of its job', async (t) => {
  const { main, put, change, readJob, leaks } = await withDraft(t)
  put('pytest', `#!/bin/sh\n${ROWS}\nsleep 600\n`)
  await main.turn('Test', [bash('./pytest', { run_in_background: true })])
  await readJob('Hartwig300')
  await change(/^\.\/pytest$/)
  assert.deepEqual(await leaks(/Hartwig\d/, 'Hartwig'), [])
})

test('a removed job or uncommitted file stays out of later briefs, whatever its status becomes', async (t) => {
  const { dsh, main, put, read, change, handOff } = await withDraft(t)
  initRepository(dsh.workspace, { 'a.txt': 'one\n' })
  put('layoffs.csv')
  await main.turn('Serve', [bash('sleep 600 # payroll', { run_in_background: true })])
  await change(/layoffs|payroll/)
  git(dsh.workspace, 'add', 'layoffs.csv')
  assert.doesNotMatch((await read()).brief, /layoffs|payroll|Nothing is uncommitted/)
  assert.doesNotMatch(await preview(await handOff()), /layoffs|payroll|Nothing is uncommitted/)
})

for (const isSent of [false, true])
  test(`a fork starts with the removals of ${isSent ? 'the last handoff' : 'the draft'}, and can restore them`, async (t) => {
    const { dsh, main, ask, read, change, handOff, fork, record, successorOf, summaryCalls } = await withDraft(t)
    for (const text of ['Port it', 'The door code is on the fridge', 'Use port 80', 'Go on']) await main.turn(text)
    await change(/fridge/)
    await change(/port 80/, 'Use port 443')
    if (isSent) await handOff()
    const [automatic, byHand] = [await fork(), await fork()]
    await automatic.turn('Now the lexer', [CROSS])
    const successor = await successorOf(automatic)
    assert.deepEqual(quotesUnder(briefOf(successor), OTHERS), ['Use port 443', 'Go on'])
    assert.doesNotMatch(JSON.stringify([summaryCalls(), await recall(successor, 'door code')]), /fridge/)

    const removed = (await read(byHand)).facts.filter(({ text }) => text === null)
    assert.ok(record(byHand).logFolder, 'the copied wordings can go when the fork is deleted')
    await ask('handoff-save-draft', byHand, { restoredFacts: removed.map(({ id }) => id) })
    await dsh.restart()
    assert.deepEqual(quotesUnder(briefOf(await handOff(byHand)), OTHERS), [
      'The door code is on the fridge',
      'Use port 443',
    ])
  })

test('a fork gets no wording of a message that came after its fork point', async (t) => {
  const { main, change, handOff, fork } = await withDraft(t)
  await main.turn('Port it')
  const atSeq = main.last('turn/end').seq
  await main.turn('Use port 80')
  await change(/port 80/, 'Use port 443')
  assert.doesNotMatch(briefOf(await handOff(await fork({ atSeq }))), /Use port/)
})

for (const [what, feature, reply, pattern] of [
  ['a file that the shell showed', 'bash', bash('cat notes.txt'), /^notes.txt$/],
  [
    'a team task',
    'teams',
    call('team_task_create', { subject: 'Call', description: 'Ask Hartwig1 to pay' }),
    /Hartwig/,
  ],
  [
    'a reminder',
    'reminders',
    call('schedule_create', { title: 'Call', prompt: 'Ask Hartwig1 to pay', after_seconds: 9000 }),
    /Hartwig/,
  ],
])
  test(`${what} is not found in the call that it came from, once it is removed`, async (t) => {
    const { main, put, change, leaks } = await withDraft(t, [feature])
    put('notes.txt', 'Ask Hartwig1 to pay\n')
    await main.turn('Go', [reply])
    await change(pattern)
    assert.deepEqual(await leaks(/Hartwig\d/, 'Hartwig'), [])
  })

test("a draft of 0.2.0, whose ids take in a file's status, keeps its removal and can restore it", async (t) => {
  const { dsh, main, ask, put, read, recordPath } = await withDraft(t)
  initRepository(dsh.workspace, { 'a.txt': 'one\n' })
  put('layoffs.csv')
  await main.turn('Go')
  const id = `other-${hash('sha256', '?? layoffs.csv').slice(0, 12)}`
  const draft = { revision: 1, goal: '', notes: '', facts: [{ id, text: null }] }
  const trigger = { baseTokens: 0, spent: false, unattended: { handoffs: 0, inputs: 0 }, failures: 0 }
  mkdirSync(dirname(recordPath(main)), { recursive: true })
  writeFileSync(recordPath(main), JSON.stringify({ version: 1, sessionId: 'main', ...trigger, to: [], draft }))
  await dsh.restart()
  const { brief, items } = await read()
  assert.doesNotMatch(brief, /layoffs/)
  assert.equal(items.find(({ text }) => text.includes('layoffs')).id, id)
  await ask('handoff-save-draft', main, { restoredFacts: [id] })
  assert.match((await read()).brief, /\?\? layoffs/)
})

test('what the person says in a fork counts, though they removed the same words from after the fork point', async (t) => {
  const { main, change, fork, successorOf } = await withDraft(t)
  await main.turn('Port it')
  const atSeq = main.last('turn/end').seq
  await main.turn('Never use port 80')
  await change(/port 80/)
  const forked = await fork({ atSeq })
  await forked.turn('Never use port 80', [CROSS])
  assert.match(briefOf(await successorOf(forked)), /Never use port 80/)
})

test('a fork has the removals if it is prompted or forked at once, or was made while handoffs were off', async (t) => {
  const { dsh, main, change, reload } = await withDraft(t)
  for (const text of ['Port it', 'The door code is on the fridge', 'Go on']) await main.turn(text)
  await change(/fridge/)
  // The changes are copied to one fork at a time, so the later ones have to wait.
  const [once, , prompted] = await Promise.all(['once', 'other', 'prompted'].map((id) => dsh.fork(main, id)))
  const [twice] = await Promise.all([dsh.fork(once, 'twice'), prompted.turn('Now the lexer')])
  await dsh.unload()
  const meanwhile = await dsh.fork(main, 'meanwhile')
  await reload()
  const leaking = []
  for (const fork of [prompted, twice, meanwhile]) if (/fridge/.test(await preview(fork))) leaking.push(fork.id)
  assert.deepEqual(leaking, [])
})

test('a fork that has had a turn takes no later removal of its source', async (t) => {
  const { dsh, main, change, fork, reload } = await withDraft(t)
  for (const text of ['Port it', 'Never use port 80', 'Go on']) await main.turn(text)
  const forked = await fork()
  await forked.turn('Now the lexer')
  await change(/port 80/)
  dsh.clock.advance(1000)
  await reload()
  assert.match(await preview(forked), /Never use port 80/)
})
