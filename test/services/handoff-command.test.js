import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { LIMITS } from '../../src/shared/wire.ts'
import { deepseekKey } from '../support/fake-secrets.js'
import { briefOf, costing, CROSS, heldReply, quotesUnder, startHandoffs } from '../support/handoffs.js'
import { call, textOf, until } from '../support/services.js'

async function afterOneTurn(t, summary, options) {
  const bench = await startHandoffs(t, summary, options)
  await bench.main.turn('Port the parser', [costing(3000)])
  return bench
}

function assertRefused({ kind, text }, reason) {
  assert.equal(kind, 'error')
  assert.match(text, reason)
}

describe('/handoff', () => {
  test('hands off below the threshold and despite confirm, says where, and re-arms', async (t) => {
    const handoff = { confirm: true, promptTemplate: 'Because: {{reason}}' }
    const { main, pacer, successorOf } = await afterOneTurn(t, { handoff })
    const result = await main.command('/handoff')
    const successor = await successorOf()
    assert.deepEqual(result, { kind: 'success', text: `Handed off to session ${successor.id}.` })
    assert.match(briefOf(successor), /^Because: manual\n/)
    assert.match(await pacer(), /3,000 of 13,000/)
    assert.match(await pacer(successor), /continues session main/)
  })

  test('with a goal makes it the current request, for the summary call and later briefs too', async (t) => {
    const { main, summaryCalls, successorOf } = await afterOneTurn(t)
    const goal = '只写测试\n- keep {{facts}} and $& as they are'
    await main.turn('Now the lexer')
    await main.command(`/handoff  ${goal} `)
    const successor = await successorOf()
    assert.ok(textOf(summaryCalls()[0].messages.at(-1)).includes(`\n${goal}\n`))
    for (const brief of [briefOf(successor), (await successor.command('/handoff --preview')).text]) {
      assert.deepEqual(quotesUnder(brief, 'Current request'), [goal])
      assert.deepEqual(quotesUnder(brief, "The user's other messages"), ['Now the lexer'])
    }
  })

  test('with a goal does not set a later successor to that goal afresh', async (t) => {
    const { dsh, main, summaryCalls, successorOf } = await afterOneTurn(t, { summary: { maxInputChars: 48_000 } })
    dsh.llm.script('any', 'The changelog is written.')
    assert.match(
      (await main.command('/handoff --preview Write the changelog')).text,
      /Write the changelog\n```\nThe agent has not finished this/,
    )
    await main.command('/handoff Write the changelog')
    const { text } = await (await successorOf()).command('/handoff --preview')
    assert.match(
      text,
      /gave for a handoff:\n```\nWrite the changelog\n```\nThe agent's last answer.*shows how far it got/,
    )
    const input = textOf(summaryCalls().at(-1).messages[0])
    assert.match(input, /^TAKEN OVER WITH: [^]*Write the changelog/)
    assert.doesNotMatch(input, /NEXT AGENT/)
  })

  for (const line of [
    '--preview Write tests',
    'Write tests --preview',
    '—preview Write tests',
    '-PREVIEW Write tests',
  ]) {
    test(`${line} prints the brief, and starts and stores nothing`, async (t) => {
      const { dsh, main, record } = await afterOneTurn(t)
      dsh.llm.script('aux', 'Half done on the parser and on its tests')
      const { text } = await main.command(`/handoff ${line}`)
      assert.deepEqual(
        [quotesUnder(text, 'Current request'), quotesUnder(text, 'Summary')],
        [['Write tests'], ['Half done on the parser and on its tests']],
      )
      assert.deepEqual([dsh.sessions().length, record(), main.events('turn/start').length], [1, undefined, 1])
    })
  }

  test('typed again with no turn between says that there are now two successors', async (t) => {
    const { main, successorOf } = await afterOneTurn(t)
    await main.command('/handoff')
    const { id } = await successorOf()
    assert.match((await main.command('/handoff')).text, new RegExp(`${id} took over after the same turn`))
    await main.turn('Something else')
    assert.doesNotMatch((await main.command('/handoff')).text, /same turn/)
  })

  test('answers in Chinese under zh-CN', async (t) => {
    const { main, successorOf } = await afterOneTurn(t, {}, { locale: 'zh-CN' })
    assert.match((await main.command('/handoff')).text, /^已交接给会话 session-/)
    assert.deepEqual(quotesUnder(briefOf(await successorOf()), '工作的起点'), ['Port the parser'])
  })

  test('that is cancelled starts nothing', async (t) => {
    const { dsh, main, record } = await afterOneTurn(t)
    const [held, caller] = [heldReply(), new AbortController()]
    dsh.llm.script('aux', held.reply)
    const running = main.command('/handoff', caller.signal)
    const request = await held.asked
    caller.abort()
    await Promise.allSettled([running])
    await main.idle()
    assert.deepEqual([request.aborted, dsh.sessions().length, record().to], [true, 1, []])
  })

  test('that cannot start its successor says why, here and in /pacer', async (t) => {
    const { main, pacer } = await afterOneTurn(t, { handoff: { provider: 'absent' } })
    assertRefused(await main.command('/handoff'), /^The handoff failed: dsh has no subagent provider "absent"\.$/)
    assert.match(await pacer(), /no subagent provider "absent"/)
  })
})

for (const command of ['/handoff', '/handoff --preview']) {
  describe(command, () => {
    test('is refused in an empty session', async (t) => {
      const { main } = await startHandoffs(t)
      assertRefused(await main.command(command), /nothing to hand off/)
    })

    test('is refused during a pass, which runs on', async (t) => {
      const { dsh, main, record } = await afterOneTurn(t)
      const held = heldReply()
      dsh.llm.script('aux', held.reply)
      const turn = main.turn('Go on', [CROSS])
      await held.asked
      assertRefused(await main.command(command), /already under way/)
      held.answer('Notes')
      await turn
      assert.equal(record().to.length, 1)
    })

    test('takes a goal at the limit, and refuses one past it before any call', async (t) => {
      const { main, summaryCalls } = await afterOneTurn(t)
      const goal = 'a long goal '.padEnd(LIMITS.goalChars, 'g')
      assertRefused(await main.command(`${command} ${goal}!`), /goal has 20,001 characters, and the limit is 20,000/)
      assert.deepEqual(summaryCalls(), [])
      assert.equal((await main.command(`${command} ${goal}`)).kind, 'success')
    })

    test('shows the facts alone in a dry run', async (t) => {
      const { dsh, main, record } = await afterOneTurn(t, { dryRun: true })
      assert.match((await main.command(command)).text, /^Dry run[^]*Port the parser[^]*no model-written summary/)
      assert.deepEqual([dsh.llm.requests.length, dsh.sessions().length, record()], [1, 1, undefined])
    })
  })
}

describe('during a turn', () => {
  async function inTurn(t, ...later) {
    const bench = await afterOneTurn(t)
    const held = heldReply()
    const turn = bench.main.turn('Go on', [call('work'), held.reply, ...later])
    await held.asked
    return { ...bench, held, turn }
  }

  test('a preview is refused, and the turn runs on', async (t) => {
    const { dsh, main, held, turn } = await inTurn(t)
    assertRefused(await main.command('/handoff --preview'), /A turn or other work is running/)
    held.answer('Done')
    assert.deepEqual([(await turn).reason.kind, dsh.sessions().length], ['completed', 1])
  })

  test('/handoff is queued with its latest goal, and a later crossing asks the turn to end', async (t) => {
    const { main, held, turn, record, successorOf } = await inTurn(t, 'The printer is left.')
    for (const goal of ['write the docs', 'write the tests'])
      assert.match((await main.command(`/handoff ${goal}`)).text, /starts when this turn ends/)
    held.answer(call('work', { n: 1 }, { usage: CROSS.usage }))
    await turn
    assert.match(main.notices().join(), /^Handoff: a fresh agent/)
    assert.deepEqual(quotesUnder(briefOf(await successorOf()), 'Current request'), ['write the tests'])
    assert.deepEqual([record().to.length, record().draft, record().offer], [1, undefined, undefined])
  })
})

test('an unknown option, and a goal that could be an option, start and store nothing', async (t) => {
  const { dsh, main, record } = await afterOneTurn(t)
  for (const input of ['--preveiw', '-h', 'write the tests --dry-run'])
    assertRefused(await main.command(`/handoff ${input}`), /There is no option .*Use: \/handoff \[goal\]/)
  for (const goal of ['help', 'cancle', '取消', 'fix the preview'])
    assertRefused(await main.command(`/handoff ${goal}`), new RegExp(`nothing was started.*\n/handoff -- ${goal}$`))
  assertRefused(await main.command('/handoff Dismiss'), /no offer to dismiss/)
  assert.deepEqual([dsh.sessions().length, record()], [1, undefined])
  assert.match((await main.command('/handoff -- fix the preview')).text, /^Handed off/)
})

describe('a draft', () => {
  /** Writes the summary, and gives a way to send the draft without the facts whose text matches `unwanted`. */
  async function drafted({ main, ask }) {
    await ask('handoff-write-summary', main)
    await until(async () => (await ask('handoff', main)).value.pass === null, 'the summary')
    const { items } = (await ask('handoff-read-draft', main)).value
    return async (unwanted, edit) => {
      const facts = items.filter(({ text }) => unwanted.test(text)).map(({ id }) => ({ id, text: null }))
      await ask('handoff-save-draft', main, { facts, ...edit })
      return ask('handoff-send-draft', main)
    }
  }

  test('keeps what the person removed, and a secret in their notes, out of later briefs, summary calls and files', async (t) => {
    const bench = await afterOneTurn(t, {}, { with: ['channel'] })
    const { main, record, summaryCalls, successorOf } = bench
    for (const text of ['Use tabs', `DELETE: a paste\n${'at main()\n'.repeat(9000)}`]) await main.turn(text)
    await main.turn('DELETE: the request', ['DELETE: the answer'])
    const send = await drafted(bench)
    await send(/^DELETE/, { notes: `Deploy with ${deepseekKey()}` })
    const successor = await successorOf()
    const { text } = await successor.command('/handoff --preview')
    assert.match(text, /Use tabs[^]*Deploy with \[secret removed]/)
    const kept = JSON.stringify([text, briefOf(successor), summaryCalls().at(-1), record(), record(successor)])
    assert.doesNotMatch(kept, new RegExp(`DELETE|at main|${deepseekKey()}`))
  })

  test('is refused in a subagent that has ended, with advice that works', async (t) => {
    const { main, ask, workers } = await startHandoffs(t, {}, { with: ['channel', 'subagents'] })
    await main.delegate('Look')
    const { message } = await ask('handoff-write-summary', { id: workers()[0] })
    assert.match(message.en, /Hand off its parent/)
  })

  test('that is sent twice, as from two tabs, starts one successor', async (t) => {
    const bench = await afterOneTurn(t, {}, { with: ['channel'] })
    const start = () => bench.ask('handoff-send-draft', bench.main)
    const together = await Promise.all([start(), start()])
    assert.deepEqual([...together, await start()].filter(({ ok }) => ok).length, 1)
    assert.equal(bench.dsh.sessions().length, 2)
  })
})
