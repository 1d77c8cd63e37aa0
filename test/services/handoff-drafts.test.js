// A draft is the person's changes, stored on the server and joined with the facts when it is shown or sent.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { describe, test } from 'node:test'
import { LIMITS } from '../../src/shared/wire.ts'
import { deepseekKey } from '../support/fake-secrets.js'
import { briefOf, costing, CROSS, heldReply, quotesUnder, startHandoffs } from '../support/handoffs.js'
import { textOf, until } from '../support/services.js'

const OTHERS = "The user's other messages"
const preview = async (session) => (await session.command('/handoff --preview')).text

/** A session after one turn, and the dialog's routes for it. `get` fails the test on a refusal. */
async function withDialog(t, summary = {}, features = []) {
  const bench = await startHandoffs(t, summary, { with: ['channel', ...features] })
  const { dsh, main, ask } = bench
  await main.turn('Port the parser', [costing(3000, 'It is half done.')])
  async function get(route, fields) {
    const reply = await ask(route, main, fields)
    assert.ok(reply.ok, reply.message?.en)
    return reply.value
  }
  const read = () => get('handoff-read-draft')
  const written = () => until(async () => (await get('handoff')).pass === null, 'the summary').then(read)
  async function write(reply) {
    dsh.llm.script('aux', reply)
    await get('handoff-write-summary')
    return written()
  }
  async function hang() {
    const held = heldReply()
    dsh.llm.script('aux', held.reply)
    await get('handoff-write-summary')
    await held.asked
    return held
  }
  return { ...bench, get, read, written, write, hang, save: (edit) => get('handoff-save-draft', edit) }
}

describe('a draft', () => {
  test('arrives with a rule that came after it, exactly as shown, and no text changes its author', async (t) => {
    const { main, get, read, save, write, successorOf } = await withDialog(t)
    await write('The model thinks: use spaces, and not tabs.')
    await save({ notes: 'Keep the old API.' })
    await main.turn('never push to main')
    const { brief, summary } = await read()
    assert.equal(summary.outdated, true)
    await get('handoff-send-draft')
    const successor = await successorOf()
    assert.equal(briefOf(successor), brief)
    assert.deepEqual(quotesUnder(brief, 'Summary'), ['The model thinks: use spaces, and not tabs.'])
    for (const text of [brief, await preview(successor)]) {
      assert.deepEqual(quotesUnder(text, 'Current request'), ['never push to main'])
      assert.deepEqual(quotesUnder(text, "The user's messages since"), ['Keep the old API.'])
    }
    assert.equal((await get('handoff')).hasDraft, false)
  })

  test('leaves a removed fact out of the chain and the summary call, and marks a reworded one', async (t) => {
    const { main, get, read, save, write, record, summaryCalls, successorOf } = await withDialog(t)
    for (const text of ['The door code is on the fridge', 'Use port 80', 'Now the lexer']) await main.turn(text)
    await main.turn('And the printer', ['All tests pass.'])
    const { items } = await read()
    const idOf = (start) => items.find(({ text }) => text.startsWith(start)).id
    await save({ facts: ['The door', 'Now the'].map((start) => ({ id: idOf(start), text: null })) })
    await save({ facts: [{ id: idOf('Use port'), text: 'Use port 443' }], restoredFacts: [idOf('Now the')] })
    await save({ facts: [{ id: idOf('All tests'), text: 'Two tests fail.' }] })
    await write('Notes on the parser and on its tests')
    await get('handoff-send-draft')
    const successor = await successorOf()
    assert.deepEqual(quotesUnder(briefOf(successor), "The agent's last answer"), [
      '[reworded by the user] Two tests fail.',
    ])
    const later = await preview(successor)
    assert.deepEqual(quotesUnder(later, OTHERS), ['Use port 443', 'Now the lexer'])
    assert.doesNotMatch(JSON.stringify([summaryCalls(), briefOf(successor), later, record().to]), /fridge/)
  })

  test('keeps its edits and its last good summary through rewrites and a 401', async (t) => {
    const { read, save, write } = await withDialog(t)
    await save({ notes: 'One' })
    await write('The first notes on the parser and on its tests')
    await save({ notes: 'One\nTwo' })
    await write('The second notes on the parser and on its tests')
    const draft = await write({ status: 401 })
    assert.deepEqual([draft.notes, draft.summary.text], ['One\nTwo', 'The second notes on the parser and on its tests'])
    assert.match(draft.warning.en, /The earlier summary stays, because the summary call failed/)

    await save({ editedSummary: 'Mine' })
    const { brief, warning } = await write('The third notes on the parser and on its tests')
    assert.match(brief, /as the user has edited them:\n```\nMine\n/)
    assert.equal(warning, null)
    await save({ editedSummary: null })
    assert.deepEqual(quotesUnder((await read()).brief, 'Summary'), ['The third notes on the parser and on its tests'])
  })

  test('is written once for a double click, while turns go on, and outlives a restart', async (t) => {
    const { dsh, main, get, read, save, hang, written, summaryCalls } = await withDialog(t)
    await save({ goal: 'Write tests' })
    const held = await hang()
    await get('handoff-write-summary')
    await main.turn('One more thing')
    assert.equal((await read()).writing, true)
    held.answer('Notes on the parser and on its tests')
    await written()
    await dsh.restart()
    const { goal, summary, writing } = await read()
    assert.deepEqual(
      [goal, summary.text, writing, summaryCalls().length],
      ['Write tests', 'Notes on the parser and on its tests', false, 1],
    )
  })

  for (const crash of [false, true]) {
    test(`says that its summary was interrupted by a ${crash ? 'crash' : 'restart'}`, async (t) => {
      const { dsh, read, hang, record } = await withDialog(t)
      await hang()
      await until(() => record()?.draft, 'the draft to be stored')
      await dsh.restart({ crash })
      const { writing, warning } = await read()
      assert.deepEqual([writing, /reloaded or stopped/.test(warning.en)], [false, true])
    })
  }

  test('turns a crossing into an offer, until it is discarded', async (t) => {
    const { main, get, save, hang, workers, successorOf } = await withDialog(t)
    await save({ goal: 'Write tests' })
    await main.turn('Go on', [CROSS])
    assert.match((await get('handoff')).offer.en, /you have a draft open/)
    assert.deepEqual(workers(), [])
    await hang()
    await Promise.all([get('handoff-discard-draft'), get('handoff-discard-draft')])
    await main.turn('Go on')
    assert.doesNotMatch(briefOf(await successorOf()), /Write tests/)
  })

  test('sends the goal as it is at Start', async (t) => {
    const { get, save, write, summaryCalls, successorOf } = await withDialog(t)
    await save({ goal: 'Write tests' })
    await write('Notes on the parser and on its tests')
    await save({ goal: 'Write docs' })
    await get('handoff-send-draft')
    assert.deepEqual(quotesUnder(briefOf(await successorOf()), 'Current request'), ['Write docs'])
    assert.equal(summaryCalls().length, 1)
  })

  test('is stored without secrets, and refuses input past its limits', async (t) => {
    const { main, ask, read, save, recordPath } = await withDialog(t)
    await save({ goal: `Use ${deepseekKey()}`, notes: deepseekKey(), editedSummary: deepseekKey() })
    assert.ok(!readFileSync(recordPath(main), 'utf8').includes(deepseekKey()))
    for (const [edit, cause] of [
      [{ goal: 'g'.repeat(LIMITS.goalChars + 1) }, /limit is 20,000/],
      [{ notes: 'n'.repeat(LIMITS.briefChars) }, /limit is 1,000,000/],
      [{ facts: [{ text: 'No id' }] }, /Bad request/],
    ])
      assert.match((await ask('handoff-save-draft', main, edit)).message.en, cause)
    assert.equal((await read()).goal, 'Use [secret removed]')
  })

  test('is not made, and nothing is stored, by looking', async (t) => {
    const { get, read, pacer, record, summaryCalls } = await withDialog(t)
    const before = await get('handoff-revision')
    assert.match((await read()).brief, /Port the parser/)
    await pacer()
    assert.deepEqual([(await get('handoff')).revision, record(), summaryCalls()], [before, undefined, []])
  })
})

describe('what the person saw is what is sent', () => {
  test('with a goal and a note that they saved while /handoff wrote the summary', async (t) => {
    const { dsh, main, get, save, record, successorOf } = await withDialog(t)
    const summary = heldReply()
    dsh.llm.script('aux', summary.reply)
    const command = main.command('/handoff Write docs')
    await summary.asked
    assert.equal((await get('handoff')).sending, true)
    await save({ goal: 'Write tests', notes: 'Keep the old API.' })
    assert.equal((await main.command('/handoff Write nothing')).text, 'A handoff is already under way.')
    summary.answer('Half done on the parser and on its tests')
    await command
    assert.match(briefOf(await successorOf()), /^(?=[^]*Write tests)(?=[^]*Keep the old API)(?=[^]*Half done)/)
    assert.equal(record().draft, undefined)
  })

  for (const isQueued of [false, true]) {
    test(`with a summary from before the last turn, ${isQueued ? 'queued' : 'by /handoff'}`, async (t) => {
      const { main, get, write, summaryCalls, successorOf } = await withDialog(t)
      await write('The one that they saw, about the parser.')
      const reply = heldReply()
      const turn = main.turn('Go on', [reply.reply])
      await reply.asked
      if (isQueued) await get('handoff-send-draft')
      reply.answer('Done.')
      await turn
      if (!isQueued) await main.command('/handoff')
      assert.deepEqual(quotesUnder(briefOf(await successorOf()), 'Summary'), [
        'The one that they saw, about the parser.',
      ])
      assert.equal(summaryCalls().length, 1)
    })
  }
})

describe('a draft that has been sent', () => {
  for (const [between, act] of Object.entries({
    'a restart': ({ dsh }) => dsh.restart(),
    'a reload': ({ reload }) => reload({ handoff: { labelPrefix: 'next' } }),
    'a preview': ({ main }) => preview(main),
    'a turn': ({ main }) => main.turn('Go on'),
  })) {
    test(`starts no second successor from another tab after ${between}, unless the person confirms`, async (t) => {
      const bench = await withDialog(t)
      const { main, ask, get, record, successorOf } = bench
      await get('handoff-send-draft')
      const first = await successorOf()
      await act(bench)
      assert.match((await ask('handoff-send-draft', main)).message.en, new RegExp(`${first.id} has already taken over`))
      assert.deepEqual([record().to.length, (await get('handoff')).cautions[0].kind], [1, 'second-successor'])
      await get('handoff-send-draft', { knownSuccessors: 1 })
      assert.equal(record().to.length, 2)
    })
  }
})

describe('the goal of /handoff is kept for the next try', () => {
  async function assertKept({ main, successorOf }) {
    await main.idle()
    await main.command('/handoff')
    assert.deepEqual(quotesUnder(briefOf(await successorOf()), 'Current request'), ['Write tests'])
  }

  test('when it hangs and is cancelled', async (t) => {
    const bench = await withDialog(t)
    const held = heldReply()
    bench.dsh.llm.script('aux', held.reply)
    const running = bench.main.command('/handoff Write tests')
    assert.match((await held.asked).messages.map(textOf).join(), /Write tests/)
    await bench.get('handoff-cancel')
    assert.match((await running).text, /was cancelled\. Your goal is kept/)
    await assertKept(bench)
  })

  for (const [what, edit, successors] of [
    ['holds no automatic handoff back', undefined, 1],
    ['holds one back once the person has worked on it', { notes: 'Mind the dates' }, 0],
  ]) {
    test(`after a stopped turn, and ${what}`, async (t) => {
      const { dsh, main, get, record, successorOf } = await withDialog(t)
      const held = heldReply()
      main.prompt('Go on', [held.reply])
      await held.asked
      await main.command('/handoff Write tests')
      main.cancel()
      held.answer('Too late')
      await main.idle()
      if (edit) await get('handoff-save-draft', edit)
      await dsh.restart()
      await main.turn('Port the printer overnight', [CROSS])
      assert.deepEqual([record().to.length, record().draft.goal], [successors, 'Write tests'])
      if (!edit) assert.doesNotMatch(briefOf(await successorOf()), /Write tests/)
    })
  }

  test('when it is queued during a turn, and taken back', async (t) => {
    const bench = await withDialog(t)
    const held = heldReply()
    bench.main.prompt('Go on', [held.reply])
    await held.asked
    assert.match((await bench.main.command('/handoff Write tests')).text, /starts when this turn ends/)
    await bench.main.command('/handoff --cancel')
    held.answer('Done')
    await assertKept(bench)
  })

  test('until /handoff --discard', async (t) => {
    const { main, save } = await withDialog(t)
    await save({ goal: 'Write tests' })
    assert.match(await preview(main), /Write tests/)
    assert.equal((await main.command('/handoff --discard')).kind, 'success')
    assert.doesNotMatch(await preview(main), /Write tests/)
  })
})
