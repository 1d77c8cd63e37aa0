import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { LIMITS } from '../../src/shared/wire.ts'
import { deepseekKey } from '../support/fake-secrets.js'
import { briefOf, costing, CROSS, heldReply, quotesUnder, startHandoffs } from '../support/handoffs.js'
import { call, textOf } from '../support/services.js'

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
    assert.match((await main.command('/handoff --preview Write the changelog')).text, /gave for this handoff/)
    await main.command('/handoff Write the changelog')
    const { text } = await (await successorOf()).command('/handoff --preview')
    assert.match(text, /gave for an earlier handoff.*shows how far it got:\n```\nWrite the changelog/)
    const input = textOf(summaryCalls().at(-1).messages[0])
    assert.match(input, /^LATEST REQUEST: Write the changelog$/m)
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
      dsh.llm.script('aux', 'Half done')
      const { text } = await main.command(`/handoff ${line}`)
      assert.deepEqual(
        [quotesUnder(text, 'Current request'), quotesUnder(text, 'Summary')],
        [['Write tests'], ['Half done']],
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

    test('is refused during a turn, which runs on', async (t) => {
      const { dsh, main } = await afterOneTurn(t)
      const held = heldReply()
      const turn = main.turn('Go on', [call('work'), held.reply])
      await held.asked
      assertRefused(await main.command(command), /A turn or other work is running/)
      held.answer('Done')
      assert.deepEqual([(await turn).reason.kind, dsh.sessions().length], ['completed', 1])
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
      const goal = 'g'.repeat(LIMITS.goalChars)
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

test('a mistyped option is refused, and never taken for a goal', async (t) => {
  const { dsh, main } = await afterOneTurn(t)
  for (const input of ['--preveiw', '--help', '-h', '–dry-run now', '--preview=true', '--试运行', '－－dry', '--']) {
    assertRefused(await main.command(`/handoff ${input}`), /There is no option .*Use: \/handoff \[goal\]/)
  }
  assert.equal(dsh.sessions().length, 1)
})

test('an option without its dashes, or without a space before it, starts nothing', async (t) => {
  const { dsh, main } = await afterOneTurn(t)
  for (const [input, request] of [
    ['preview', []],
    ['预览', []],
    ['只写测试--preview', ['只写测试']],
  ]) {
    const { text } = await main.command(`/handoff ${input}`)
    assert.deepEqual([text.includes('Port the parser'), quotesUnder(text, 'Current request')], [true, request])
  }
  assertRefused(await main.command('/handoff Dismiss'), /no offer to dismiss/)
  for (const input of ['help', '?', '？', 'status', 'cancel', 'off', '帮助', '取消']) {
    assertRefused(await main.command(`/handoff ${input}`), /Use: \/handoff \[goal\]/)
  }
  assertRefused(await main.command('/handoff write the tests preview'), /ends in "preview".*--preview.*-- \[goal\]/)
  assert.equal(dsh.sessions().length, 1)
  for (const goal of ['help me port it', '-- fix the invoice preview', '-- preview the site', 'fix the link-preview']) {
    assert.match((await main.command(`/handoff ${goal}`)).text, /^Handed off/)
  }
})

describe('a draft', () => {
  async function drafted(t, summary, options) {
    const bench = await afterOneTurn(t, summary, { with: ['channel'], ...options })
    bench.dsh.llm.script('aux', 'The model says: always use spaces.')
    const { text: draft, turn } = (await bench.ask('handoff-draft', bench.main, { goal: '' })).value
    const start = (text) => bench.ask('handoff-start', bench.main, { goal: '', turn, draft, text })
    return { ...bench, draft, start }
  }

  test('starts nothing; the successor gets the text as edited, with no second call', async (t) => {
    const { dsh, draft, start, summaryCalls, record, successorOf } = await drafted(t)
    assert.equal(dsh.sessions().length, 1)
    const text = `${draft}\n\nNever touch vendor/.`
    const { value } = await start(text)
    const successor = await successorOf()
    assert.deepEqual(value, { sessionId: successor.id, subagent: null })
    assert.deepEqual([briefOf(successor), record().to[0].brief, summaryCalls().length], [text, text, 1])
  })

  test("carries on the lines that the person added as theirs, and not the model's", async (t) => {
    const { draft, start, successorOf } = await drafted(t)
    await start(`${draft}\nDeploy with ${deepseekKey()}`.replaceAll('\n', '\r\n'))
    const successor = await successorOf()
    assert.ok(!briefOf(successor).includes(deepseekKey()))
    const { text } = await successor.command('/handoff --preview')
    assert.deepEqual(quotesUnder(text, "The user's other messages"), ['Deploy with [secret removed]'])
  })

  test('keeps what the person deleted out of later briefs, summary calls and files', async (t) => {
    const { dsh, main, ask, record, summaryCalls, successorOf } = await afterOneTurn(t, {}, { with: ['channel'] })
    for (const text of ['Use tabs\nDELETE: the door code', '```\nDELETE: old rule\n```']) await main.turn(text)
    await main.turn('DELETE: the request', ['DELETE: the answer'])
    dsh.llm.script('aux', 'Half done\nDELETE: a wrong guess')
    const { text: draft, turn } = (await ask('handoff-draft', main, { goal: '' })).value
    await ask('handoff-start', main, { goal: '', turn, draft, text: draft.replaceAll(/^DELETE.*\n/gm, '') })
    const successor = await successorOf()
    const { text } = await successor.command('/handoff --preview')
    assert.deepEqual(quotesUnder(text, "The user's other messages"), ['Use tabs'])
    assert.deepEqual(quotesUnder(text, 'Current request'), ['[deleted or rewritten by the user]'])
    assert.match(textOf(summaryCalls().at(-1).messages[0]), /Half done/)
    assert.doesNotMatch(JSON.stringify([text, summaryCalls().at(-1), record(), record(successor)]), /DELETE/)
  })

  for (const contextWindow of [1_000_000, 16_000]) {
    test(`keeps out a deleted paste that it showed only in part (window ${contextWindow})`, async (t) => {
      const { main, ask, record, successorOf } = await afterOneTurn(t, {}, { with: ['channel'], contextWindow })
      const paste = (name) =>
        Array.from({ length: 2000 }, (_, row) => `${name} ${row} of the log\nat main()`).join('\n')
      for (const text of [paste('GONE'), paste('KEPT'), 'GONE '.repeat(9000), 'Now']) await main.turn(text)
      const { text: draft, turn } = (await ask('handoff-draft', main, { goal: '' })).value
      const text = `${draft.replaceAll(/^```\nGONE[^`]*```\n/gm, '')}\nUse tabs`
      await ask('handoff-start', main, { goal: '', turn, draft, text })
      const { said } = record(await successorOf()).from.facts
      assert.deepEqual(
        said.slice(1).map((entry) => entry.text.slice(0, 27)),
        ['KEPT 0 of the log\nat main()', 'Now', 'Use tabs'],
      )
    })
  }

  test("does not make a model's whole line the person's when they correct one sentence of it", async (t) => {
    const { dsh, main, ask, successorOf } = await afterOneTurn(t, {}, { with: ['channel'] })
    for (const text of ['Never push. Port 80.', 'Now']) await main.turn(text)
    dsh.llm.script('aux', 'The user wants no tests. We use tabs.\n用户不要测试。缩进用 tabs。')
    const { text: draft, turn } = (await ask('handoff-draft', main, { goal: '' })).value
    const text = draft.replaceAll('tabs', 'spaces').replace('Port 80.', 'Port 443.')
    await ask('handoff-start', main, { goal: '', turn, draft, text })
    const { text: next } = await (await successorOf()).command('/handoff --preview')
    assert.deepEqual(quotesUnder(next, "The user's other messages"), [
      'Never push. Port 443.\nWe use spaces.\n缩进用 spaces。',
    ])
  })

  test('is refused when blank, too long or too large for the model', async (t) => {
    const { dsh, start } = await drafted(t, {}, { contextWindow: 40_000 })
    const refusal = async (text) => (await start(text)).message.en
    assert.match(await refusal(' \n'), /The brief is empty/)
    assert.match(await refusal('x'.repeat(LIMITS.briefChars + 1)), /1,000,001 characters, and the limit is 1,000,000/)
    assert.match(await refusal('字'.repeat(10_001)), /about 10,001 tokens, and the successor has room for 10,000/)
    assert.equal(dsh.sessions().length, 1)
  })

  test('is refused in a subagent that has ended, with advice that works', async (t) => {
    const { main, ask, workers } = await startHandoffs(t, {}, { with: ['channel', 'subagents'] })
    await main.delegate('Look')
    const { message } = await ask('handoff-draft', { id: workers()[0] }, { goal: '' })
    assert.match(message.en, /Hand off its parent/)
  })

  test('that is sent twice, as from two tabs, starts one successor', async (t) => {
    const { dsh, draft, start } = await drafted(t)
    const together = await Promise.all([start(draft), start(draft)])
    assert.deepEqual([...together, await start(draft)].filter(({ ok }) => ok).length, 1)
    assert.equal(dsh.sessions().length, 2)
  })
})
