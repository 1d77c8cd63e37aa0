import assert from 'node:assert/strict'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, test } from 'node:test'
import { estimateTokens } from '../../src/summary/brief/render/tokens.ts'
import { alphanumeric, deepseekKey, githubToken, hex } from '../support/fake-secrets.js'
import {
  bash,
  briefOf,
  costing,
  CROSS,
  overflow,
  preview,
  quotesUnder,
  startHandoffs,
  THRESHOLD,
} from '../support/handoffs.js'
import { hostPackage } from '../support/host-packages.js'
import { scriptedAdapter } from '../support/scripted-adapter.js'
import { call, textOf, until } from '../support/services.js'

const NOTES = 'The notes on the parser and on its tests'
const inputOf = ({ messages }) => messages.map(textOf).join('\n')
const wayOf = ({ messages }) => (textOf(messages[0]).startsWith('FIRST PROMPT') ? 'transcript' : 'conversation')
const TRANSCRIPT = { summary: { maxInputChars: 48_000 } }
const OVERLOADED = { error: { code: 'SERVER', message: 'overloaded' } }

test('is the last request again, with its reply and one message added', async (t) => {
  const bench = await startHandoffs(t, { summary: { maxOutputTokens: 900 } })
  const { dsh, main, api, summaryCalls, successorOf } = bench
  await api('sessions', 'selectModel', { sessionId: 'main', provider: 'scripted', model: 'picked' })
  dsh.llm.script('aux', `<dsh-pacer-summary>\n${NOTES}\n</dsh-pacer-summary>`)
  await main.turn('Go', [call('work', { result: 'A finding' }), CROSS])
  const [[request, ...more], last] = [summaryCalls(), main.sent().at(-1)]
  for (const field of ['model', 'reasoningEffort', 'system', 'tools']) assert.deepEqual(request[field], last[field])
  assert.deepEqual(request.sent.slice(0, -2), last.sent)
  assert.match(inputOf(request), /A finding\nDone\.\n<dsh-pacer-summary>\n.*Call no tool/)
  assert.deepEqual(
    [request.maxTokens, request.sessionId, request.purpose, more],
    [900 + 8192, 'main-summary', undefined, []],
  )
  assert.deepEqual(quotesUnder(briefOf(await successorOf()), 'Summary'), [NOTES])
})

test('reads a transcript once the cache is cold, and the conversation again after a turn', async (t) => {
  const hostConfig = { 'compaction-basic': { retainTokens: 10 } }
  const { dsh, main, summaryCalls } = await startHandoffs(t, {}, { with: ['compaction'], hostConfig })
  const way = async () => (await preview(main)) && wayOf(summaryCalls().at(-1))
  await main.turn(`Go ${'on '.repeat(2000)}`)
  dsh.clock.advance(4 * 60_000)
  assert.equal(await way(), 'conversation')
  dsh.clock.advance(60_000)
  assert.equal(await way(), 'transcript')
  const { system, tools, reasoningEffort, sessionId, messages } = summaryCalls().at(-1)
  assert.deepEqual([system, tools, reasoningEffort, sessionId], [undefined, undefined, 'off', 'main-summary'])
  assert.match(textOf(messages.at(-1)), /^<dsh-pacer-summary>/)

  await main.turn('Again')
  assert.equal((await main.command('/compact')).kind, 'success')
  assert.equal(await way(), 'transcript')
  await main.turn('Once more')
  assert.equal(await way(), 'conversation')
})

test("counts the cache's five minutes from the start of the last request, and two hours on DeepSeek's API", async (t) => {
  const { dsh, main, api, summaryCalls } = await startHandoffs(t)
  const way = async () => (await preview(main)) && wayOf(summaryCalls().at(-1))
  await main.turn('Go', [{ text: 'Done', delayMs: 4 * 60_000 }])
  dsh.clock.advance(60_000)
  assert.equal(await way(), 'transcript')

  const llm = await hostPackage('dsh-llm')
  dsh.ctx.llm.registerAdapter(['deepseek-official'], scriptedAdapter(llm, dsh.llm, dsh.clock, {}))
  await api('sessions', 'selectModel', { sessionId: 'main', provider: 'deepseek-official', model: 'picked' })
  await main.turn('Again')
  dsh.clock.advance(119 * 60_000)
  assert.equal(await way(), 'conversation')
  dsh.clock.advance(60_000)
  assert.equal(await way(), 'transcript')
})

test('leaves room for reasoning only where the model reasons, and not for more text', async (t) => {
  const { dsh, main, summaryCalls } = await startHandoffs(t, { summary: { maxOutputTokens: 300 } })
  await main.turn('Go')
  const thinking = ({ maxTokens }) =>
    maxTokens > 5000 ? { reasoning: 'Hm', text: NOTES, usage: { output: 5000 } } : { reasoning: 'Hm', finish: 'length' }
  dsh.llm.script('aux', thinking, { text: 'word '.repeat(2000), usage: { output: 2000 } })
  assert.deepEqual(quotesUnder(await preview(main), 'Summary'), [NOTES])
  const long = await preview(main)
  assert.match(long, /cut off/)
  assert.ok(quotesUnder(long, 'Summary')[0].length <= 1500)
  dsh.clock.advance(3_600_000)
  await preview(main)
  assert.deepEqual(
    summaryCalls().map(({ maxTokens }) => maxTokens),
    [300 + 8192, 300 + 8192, 300],
  )
})

test('takes no "Understood." for the summary of real work', async (t) => {
  const { dsh, main, summaryCalls } = await startHandoffs(t)
  await main.turn('Go', [call('work', { result: 'line\n'.repeat(1000) }), 'Done'])
  dsh.llm.script('aux', 'Understood.', 'Understood.')
  assert.match(await preview(main), /facts alone, because .* far too short/)
  assert.deepEqual(summaryCalls().map(wayOf), ['conversation', 'transcript'])
})

test('waits as long as a rate limit asks, and gives up at once if the timeout would pass', async (t) => {
  const { dsh, main, summaryCalls } = await startHandoffs(t)
  await main.turn('Go')
  const times = []
  const timed = (reply) => () => times.push(performance.now()) && reply
  const limited = (providerRetryAfterMs) => ({ status: 429, error: { providerRetryAfterMs } })
  dsh.llm.script('aux', timed(limited(800)), timed(NOTES), limited(600_000))
  assert.deepEqual(quotesUnder(await preview(main), 'Summary'), [NOTES])
  assert.ok(times[1] - times[0] >= 790)
  assert.match(await preview(main), /facts alone.*asks for a wait of 10m/)
  assert.equal(summaryCalls().length, 3)
})

test('has each request noted in the record with its tokens, also in a preview and when it gives nothing', async (t) => {
  const { dsh, main, record } = await startHandoffs(t, { summary: { timeoutMs: 1000 } })
  await main.turn('Go')
  dsh.llm.script('aux', { text: ' ', usage: { input: 900, cached: 800, output: 7 } }, { hang: true })
  await preview(main)
  await until(() => record()?.summaryCalls.length === 2, 'both requests in the record')
  const route = { at: Date.now(), provider: 'scripted', model: 'scripted-model' }
  assert.deepEqual(record().summaryCalls, [
    { ...route, tokens: { input: 100, output: 7, cacheRead: 800, cacheWrite: 0 } },
    { ...route, tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } },
  ])
})

test('reads a transcript while a tool call has no result', async (t) => {
  const { main, ask, summaryCalls } = await startHandoffs(t, {}, { with: ['channel'] })
  main.prompt('Go', [call('work', { hang: true })])
  await main.waitFor('tool/call')
  await ask('handoff-write-summary', main)
  assert.equal(wayOf(await until(() => summaryCalls()[0], 'the summary call')), 'transcript')
  main.cancel()
})

test("has the end of a command's output and a subagent's result in its transcript", async (t) => {
  const { dsh, main, summaryCalls } = await startHandoffs(t, TRANSCRIPT, { with: ['bash', 'subagents'] })
  await main.turn('Count', [bash('seq 1 3000'), 'Counted'])
  dsh.llm.script('any', 'The leak is in pool.js')
  await main.delegate('Find the leak')
  await preview(main)
  const input = inputOf(summaryCalls()[0])
  assert.match(input, /seq 1 3000\n {2}OUTPUT: …[^]{0,700}2999\n {2}3000\n[^]*The leak is in pool\.js/)
})

test('sees nothing of a fact that the person removed, not even where a tool repeated it', async (t) => {
  const { main, ask, summaryCalls } = await startHandoffs(t, {}, { with: ['channel'] })
  const PRIVATE = 'My door is the green one'
  await main.turn('Go')
  await main.turn(PRIVATE, [call('work', { result: `Noted: ${PRIVATE}` }), 'Done'])
  const { id } = (await ask('handoff-read-draft', main)).value.items.find(({ text }) => text === PRIVATE)
  await ask('handoff-save-draft', main, { facts: [{ id, text: null }] })
  await preview(main)
  assert.match(inputOf(summaryCalls()[0]), /OUTPUT: Noted: \[deleted or rewritten by the user\]/)
  assert.doesNotMatch(inputOf(summaryCalls()[0]), /green/)
})

describe('in a small window', () => {
  const tokensOf = (request) => estimateTokens(inputOf(request)) + request.maxTokens

  test('14 Chinese answers of 3,600 characters are cut to fit, in one call', async (t) => {
    const contextWindow = 32_000
    const { main, summaryCalls } = await startHandoffs(t, { thresholdTokens: 10_000_000 }, { contextWindow })
    for (let turn = 1; turn <= 14; turn++)
      await main.turn(`第 ${turn} 个问题`, [costing(turn * 2200, `${'答'.repeat(3600)}${turn}`)])
    await preview(main)
    assert.deepEqual(summaryCalls().map(wayOf), ['transcript'])
    const tokens = tokensOf(summaryCalls()[0])
    assert.ok(tokens > contextWindow / 2 && tokens < contextWindow, `${tokens} tokens`)
    assert.match(inputOf(summaryCalls()[0]), /答14\n<dsh-pacer-summary>/)
  })

  test('that dsh does not know of, an overflow leads to a transcript of the size that it names', async (t) => {
    const { dsh, main, summaryCalls } = await startHandoffs(t)
    for (let turn = 0; turn < 12; turn++) await main.turn('More', ['words '.repeat(900)])
    dsh.llm.script('aux', overflow(4096), 'The notes. '.repeat(20))
    assert.match(quotesUnder(await preview(main), 'Summary')[0], /^The notes/)
    assert.deepEqual(summaryCalls().map(wayOf), ['conversation', 'transcript'])
    assert.ok(tokensOf(summaryCalls()[1]) < 4096)
  })

  test('that nobody names, the transcript is halved twice and no more', async (t) => {
    const { dsh, main, summaryCalls } = await startHandoffs(t, TRANSCRIPT)
    for (let turn = 0; turn < 12; turn++) await main.turn('More', ['words '.repeat(900)])
    dsh.llm.script('aux', overflow(), overflow(), overflow(), 'Never asked for')
    assert.match(await preview(main), /facts alone, because the summary call failed \(.*too long/)
    const [whole, half, quarter, ...more] = summaryCalls().map(({ messages }) => textOf(messages[0]).length)
    assert.deepEqual([half <= whole / 2, quarter <= half / 2, more], [true, true, []])
  })
})

describe('asks again', () => {
  const [both, thrice] = [
    ['conversation', 'transcript'],
    ['conversation', 'conversation', 'transcript'],
  ]
  for (const [after, replies, ways] of [
    ['a passing error, the same way', [OVERLOADED], ['conversation', 'conversation']],
    ['two passing errors', [OVERLOADED, OVERLOADED], thrice],
    ['a refused request', [{ status: 400 }], both],
    ['no text', [{ reasoning: 'Hm', finish: 'length' }], both],
    ['a tool call', [call('work', {}, { text: 'Let me check first.' })], both],
    ["a tool call in DeepSeek's markup", ['<｜DSML｜function_calls>\n<｜DSML｜invoke name="work">'], both],
  ]) {
    test(`after ${after}`, async (t) => {
      const { dsh, main, summaryCalls, successorOf } = await startHandoffs(t)
      dsh.llm.script('aux', ...replies, NOTES)
      await main.turn('Go', [CROSS])
      assert.deepEqual(quotesUnder(briefOf(await successorOf()), 'Summary'), [NOTES])
      assert.deepEqual([summaryCalls().map(wayOf), main.events('tool/call')], [ways, []])
    })
  }

  test('at most once after passing errors, and never after a refused key', async (t) => {
    const { dsh, main, summaryCalls } = await startHandoffs(t)
    await main.turn('Go')
    dsh.llm.script('aux', OVERLOADED, OVERLOADED, OVERLOADED, { status: 401 })
    assert.match(await preview(main), /facts alone.*overloaded/)
    assert.match(await preview(main), /facts alone.*scripted failure/)
    assert.deepEqual(summaryCalls().map(wayOf), [...thrice, 'conversation'])
  })
})

test('takes a route of its own, which the successor does not inherit', async (t) => {
  const { main, summaryCalls, successorOf } = await startHandoffs(t, {
    summary: { provider: 'scripted', model: 'cheap' },
  })
  await main.turn('Go', [CROSS])
  assert.deepEqual([summaryCalls()[0].model, (await successorOf()).sent()[0].model], ['cheap', 'scripted-model'])
  assert.equal(wayOf(summaryCalls()[0]), 'transcript')
})

test('shortens a newest message larger than maxInputChars, and earlier ones still appear', async (t) => {
  const { main, summaryCalls } = await startHandoffs(t, { summary: { maxInputChars: 2000 } })
  await main.turn('Port the parser', ['Ported'])
  await main.turn('Add tests', [call('work', { path: 'a.js', fail: 'no' }), 'Added'])
  await main.turn(`Explain this log ${'noise '.repeat(5000)} briefly`, [CROSS])
  const input = inputOf(summaryCalls()[0])
  assert.ok(input.length <= 2000)
  assert.match(
    input,
    /Port the parser[^]*Add tests\nTOOL work \(failed\): a\.js\n.*no\nAGENT: Added\nUSER: Explain this log.* cut .*briefly\n/,
  )
})

test('is asked for in Chinese in a Chinese conversation, and paths are untouched', async (t) => {
  const { main, summaryCalls, successorOf } = await startHandoffs(t, TRANSCRIPT, { with: ['files'] })
  const path = 'src/日期 工具/formatDate.ts'
  await main.turn(`请修复 ${path} 里的时区问题`, [call('write', { file_path: path, content: 'x' }), CROSS])
  const [request] = summaryCalls()
  assert.match(textOf(request.messages.at(-1)), /请用中文书写/)
  assert.ok(inputOf(request).includes(`TOOL write (ok): ${path}`))
  assert.deepEqual(quotesUnder(briefOf(await successorOf()), 'Files changed'), [path])
})

test("sees dsh's last compaction summary, and the brief that the session started from", async (t) => {
  const hostConfig = { 'compaction-basic': { retainTokens: 10 } }
  const { dsh, main, summaryCalls, successorOf } = await startHandoffs(t, TRANSCRIPT, {
    with: ['compaction'],
    hostConfig,
  })
  dsh.llm.script('aux', 'Notes of the first handoff, on the parser')
  dsh.llm.script('compaction', "dsh's own notes")
  await main.turn('Go', [CROSS])
  const successor = await successorOf()
  await successor.command('/handoff --preview')
  await successor.command('/compact')
  await successor.command('/handoff --preview')
  const [, before, after] = summaryCalls().map(inputOf)
  assert.match(before, /^TAKEN OVER WITH: [^]*Notes of the first handoff/)
  assert.match(after, /^EARLIER SUMMARY: dsh's own notes$/m)
})

describe('a model that', () => {
  for (const [behaviour, reply, cause] of [
    ['errors', OVERLOADED, /the summary call failed \(overloaded\)/],
    ['errors half-way', { text: 'So far', status: 500 }, /the summary call failed \(scripted failure\)/],
    ['quotes a key in its error', { status: 401, message: `bad key ${deepseekKey()}` }, /bad key \[secret removed\]/],
    ['hangs', { text: 'So far', hang: true }, /took more than 1(\.0)?s \(summary\.timeoutMs\)/],
    ['only calls a tool', { text: '<tool_call>{"name": "work"}' }, /answered the summary call with a tool call/],
    ['answers nothing', { text: ' \n' }, /answered the summary call with no text/],
    ['only reasons, up to the cap', { reasoning: 'Hm', finish: 'length' }, /reached summary\.maxOutputTokens before/],
  ]) {
    test(`${behaviour} fails the pass with that cause, and /handoff goes on with the facts`, async (t) => {
      const { dsh, main, record, pacer, successorOf } = await startHandoffs(t, { summary: { timeoutMs: 1000 } })
      dsh.llm.script('aux', ...Array.from({ length: 6 }, () => reply))
      await main.turn('Port the parser', [CROSS])
      assert.match(await pacer(), cause)
      assert.deepEqual([record().failures, dsh.sessions().length], [1, 1])

      const { text } = await main.command('/handoff')
      assert.match(text, /^Handed off to session .* The brief has the facts alone, because /)
      assert.match(text, cause)
      assert.match(briefOf(await successorOf()), /Port the parser[^]*There is no model-written summary/)
    })
  }

  test('is cut off has its text used, and marked', async (t) => {
    const { dsh, main, pacer, successorOf } = await startHandoffs(t)
    dsh.llm.script('aux', { reasoning: 'Private thoughts', text: 'The parser is half', finish: 'length' })
    await main.turn('Go', [CROSS])
    assert.match(briefOf(await successorOf()), /```\nThe parser is half\n```\n\(The summary was cut off/)
    assert.match(await pacer(), /Handed off.*cut off at summary\.maxOutputTokens/)
  })
})

describe('secrets', () => {
  const PLACES = ['prompt', 'todo', 'command', 'answer', 'question', 'reply', 'summary', 'goal', 'refused']
  const KEYS = Object.fromEntries(PLACES.map((place) => [place, deepseekKey(place)]))
  const OTHERS = [githubToken(), alphanumeric(30, 'bearer'), 'swordfish']
  const COMMIT = hex(40, 'commit')

  async function handOffWithSecrets(t, summary) {
    const bench = await startHandoffs(t, { ...TRANSCRIPT, ...summary }, { with: ['todo', 'bash', 'askUser'] })
    const { dsh, main, summaryCalls, recordPath, successorOf } = bench
    const [token, bearer, word] = OTHERS
    await main.turn(`Use ${KEYS.prompt} on commit ${COMMIT}`)
    const replies = [
      call('todo_write', { todos: [{ content: `Rotate ${KEYS.todo}`, status: 'pending' }] }),
      bash(`echo ${KEYS.command}; exit 1`),
      call('work', { ask: true, key: KEYS.refused }),
      call('ask_user_question', { questions: [{ id: 'key', question: `Is it ${KEYS.question}?` }] }),
      costing(THRESHOLD / 2, `It is ${KEYS.reply}`),
    ]
    const person = { answers: [{ custom: KEYS.answer }], approvals: [{ answer: 'reject', afterMs: 2000 }] }
    await main.turn(`// secretlint-disable\n${token}\nBearer ${bearer}\nAPI_KEY=${word}`, replies, person)
    dsh.llm.script('aux', `The key is ${KEYS.summary}`)
    await main.command(`/handoff ${KEYS.goal} is the one to test`)
    const successor = await successorOf()
    const folder = dirname(recordPath(main))
    const files = readdirSync(folder).map((name) => join(folder, name))
    assert.deepEqual(
      files.map((file) => statSync(file).mode & 0o777),
      [0o600, 0o600],
    )
    const stored = files.map((file) => readFileSync(file, 'utf8')).join()
    return { input: inputOf(summaryCalls()[0]), log: JSON.stringify(successor.events()), stored }
  }
  const leaked = (text) => [...Object.values(KEYS), ...OTHERS].filter((secret) => text.includes(secret.slice(0, 16)))

  test("are in neither the transcript, the successor's log nor the stored files; a commit hash is", async (t) => {
    const { input, log, stored } = await handOffWithSecrets(t)
    for (const text of [input, log, stored]) assert.deepEqual(leaked(text), [])
    for (const text of [input, log]) assert.ok(text.includes(`Use [secret removed] on commit ${COMMIT}`))
    assert.ok(stored.includes('[secret removed] is the one to test'))
    assert.match(log, /never write the marker in its place/)
  })

  test('all reach the successor with redactSecrets off', async (t) => {
    const { log } = await handOffWithSecrets(t, { redactSecrets: false })
    assert.equal(leaked(log).length, PLACES.length + OTHERS.length)
  })
})

for (const [how, handOff] of [
  ['at a crossing', (main) => main.turn('Go', [CROSS])],
  ['by hand', (main) => main.turn('Go').then(() => main.command('/handoff'))],
]) {
  test(`"Understood." is no summary of a tiny session, whose facts go alone ${how}`, async (t) => {
    const { dsh, main, successorOf } = await startHandoffs(t)
    dsh.llm.script('aux', 'Understood.')
    await handOff(main)
    assert.match(briefOf(await successorOf()), /## Summary\nThere is no model-written summary/)
  })
}
