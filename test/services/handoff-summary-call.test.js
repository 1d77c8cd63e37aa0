import assert from 'node:assert/strict'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, test } from 'node:test'
import { alphanumeric, deepseekKey, githubToken, hex } from '../support/fake-secrets.js'
import { bash, briefOf, costing, CROSS, quotesUnder, startHandoffs, THRESHOLD } from '../support/handoffs.js'
import { call, textOf } from '../support/services.js'

const inputOf = ({ system, messages }) => system + messages.map(textOf).join('')

test("is one call on the session's last route, with no session, purpose, tools or reasoning", async (t) => {
  const { main, api, summaryCalls } = await startHandoffs(t, { summary: { maxOutputTokens: 900 } })
  await api('sessions', 'selectModel', { sessionId: 'main', provider: 'scripted', model: 'picked' })
  await main.turn('Go', [CROSS])
  const [{ model, reasoningEffort, maxTokens, sessionId, purpose, tools }, ...more] = summaryCalls()
  assert.deepEqual([model, reasoningEffort, maxTokens, more], ['picked', 'off', 900, []])
  assert.deepEqual([sessionId, purpose, tools], [undefined, undefined, undefined])
})

test('takes a route of its own, which the successor does not inherit', async (t) => {
  const { main, summaryCalls, successorOf } = await startHandoffs(t, {
    summary: { provider: 'scripted', model: 'cheap' },
  })
  await main.turn('Go', [CROSS])
  assert.deepEqual([summaryCalls()[0].model, (await successorOf()).sent()[0].model], ['cheap', 'scripted-model'])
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
    /Port the parser[^]*Add tests\nTOOL work \(failed\): a\.js\nAGENT: Added\nUSER: Explain this log.* cut .*briefly\n/,
  )
})

test('is asked for in Chinese in a Chinese conversation, and paths are untouched', async (t) => {
  const { main, summaryCalls, successorOf } = await startHandoffs(t, {}, { with: ['files'] })
  const path = 'src/日期 工具/formatDate.ts'
  await main.turn(`请修复 ${path} 里的时区问题`, [call('write', { file_path: path, content: 'x' }), CROSS])
  const [request] = summaryCalls()
  assert.match(request.system, /请用中文书写/)
  assert.ok(inputOf(request).includes(`TOOL write (ok): ${path}`))
  assert.deepEqual(quotesUnder(briefOf(await successorOf()), 'Files changed'), [path])
})

test("sees dsh's last compaction summary, or else the summary that the session started from", async (t) => {
  const hostConfig = { 'compaction-basic': { retainTokens: 10 } }
  const { dsh, main, summaryCalls, successorOf } = await startHandoffs(t, {}, { with: ['compaction'], hostConfig })
  dsh.llm.script('aux', 'Notes of the first handoff')
  dsh.llm.script('compaction', "dsh's own notes")
  await main.turn('Go', [CROSS])
  const successor = await successorOf()
  await successor.command('/handoff --preview')
  await successor.command('/compact')
  await successor.command('/handoff --preview')
  const earlier = summaryCalls().map((request) => /EARLIER SUMMARY: (.*)/.exec(inputOf(request))?.[1])
  assert.deepEqual(earlier, [undefined, 'Notes of the first handoff', "dsh's own notes"])
})

describe('a model that', () => {
  for (const [behaviour, reply, cause] of [
    ['errors', { error: { code: 'SERVER', message: 'overloaded' } }, /the summary call failed \(overloaded\)/],
    ['errors half-way', { text: 'So far', status: 500 }, /the summary call failed \(scripted failure\)/],
    ['quotes a key in its error', { status: 401, message: `bad key ${deepseekKey()}` }, /bad key \[secret removed\]/],
    ['hangs', { text: 'So far', hang: true }, /took more than 1(\.0)?s \(summary\.timeoutMs\)/],
    ['answers nothing', { text: ' \n' }, /answered the summary call with no text/],
    ['only reasons, up to the cap', { reasoning: 'Hm', finish: 'length' }, /reached summary\.maxOutputTokens before/],
  ]) {
    test(`${behaviour} fails the pass with that cause, and /handoff goes on with the facts`, async (t) => {
      const { dsh, main, record, pacer, successorOf } = await startHandoffs(t, { summary: { timeoutMs: 1000 } })
      dsh.llm.script('aux', reply, reply)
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
    const bench = await startHandoffs(t, summary, { with: ['todo', 'bash', 'askUser'] })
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

  test("are in neither the call's input, the successor's log nor the stored files; a commit hash is", async (t) => {
    const { input, log, stored } = await handOffWithSecrets(t)
    for (const text of [input, log, stored]) {
      assert.deepEqual(leaked(text), [])
      assert.ok(text.includes(`Use [secret removed] on commit ${COMMIT}`))
    }
    assert.match(log, /never write the marker in its place/)
  })

  test('all reach the successor with redactSecrets off', async (t) => {
    const { log } = await handOffWithSecrets(t, { redactSecrets: false })
    assert.equal(leaked(log).length, PLACES.length + OTHERS.length)
  })
})
