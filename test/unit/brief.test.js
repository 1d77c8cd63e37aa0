// What gives way when a brief is short of room, and what the log's structure lets it say.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import * as fc from 'fast-check'
import { runAtOnce } from '../../src/shared/slices.ts'
import { carryOverNotice } from '../../src/summary/brief/carry-over.ts'
import { collectFacts } from '../../src/summary/brief/facts/collect.ts'
import { verdictOf } from '../../src/summary/brief/facts/exit-code.ts'
import { renderBrief } from '../../src/summary/brief/render/brief.ts'
import { estimateTokens } from '../../src/summary/brief/render/tokens.ts'
import { answersUnder, quotesUnder, sectionsOf } from '../support/brief-reader.js'

const FIRST = 'Where the work began'
const OTHERS = "The user's other messages"
const CURRENT = 'Current request'
const OUTLOOK = { takesReminders: true, canRecall: true }
const FRAME = { outlook: OUTLOOK, sessionId: 'old', turn: 7, reason: 'manual', language: 'en' }

const message = (text, rest) => ({ kind: 'person', text, ...rest })
const END = { kind: 'turn-end', reason: 'completed' }
const turn = (text, answer = '') => [message(text), { kind: 'agent', text: answer }, END]
const turns = (...texts) => texts.flatMap((text) => turn(text))
const called = (subject, rest) => ({
  kind: 'call',
  name: 'bash',
  args: {},
  subject,
  outcome: 'ok',
  output: '',
  changedFiles: [],
  readFiles: [],
  ...rest,
})

function brief(entries, maxTokens = Infinity, rest = {}) {
  const summary = { text: 'Notes', cutOff: false }
  return runAtOnce(renderBrief({ ...FRAME, facts: runAtOnce(collectFacts(entries, {})), summary, ...rest }, maxTokens))
}

/** Text made of what could break out of a quotation or a template, in several scripts. */
const PIECES = ['```', '````', '\n', '\r\n', '## Current request', 'The user replied:', '{{facts}}', '$&', "$'", '😀']
const WORDS = ['never ', 'you can ', '不要', '字', 'Änderung ', 'нельзя ', 'لا ', 'ห้าม']
const hostile = fc.string({ unit: fc.constantFrom(...PIECES, ...WORDS), minLength: 1, maxLength: 12 })

describe('for any messages in any language, and any window', () => {
  const body = fc.tuple(hostile, fc.constantFrom(0, 0, 1, 1, 10, 400)).map(([text, times]) => text.repeat(times))
  const kind = fc.constantFrom(
    'request',
    'request',
    'queued',
    'midTurn',
    'answer',
    'agent',
    'agent',
    'plugin',
    'end',
    'error',
  )
  const steps = fc.array(fc.tuple(kind, body), { maxLength: 120, size: 'max' })

  /** Each text begins and ends with its author and its number. */
  function logOf(drawn) {
    const texts = new Map()
    const write = (author, words) => {
      const tag = `<${author}${texts.size}>`
      texts.set(tag, tag + words + tag)
      return texts.get(tag)
    }
    const entryOf = ([what, words]) => {
      if (what === 'end' || what === 'error') return what === 'end' ? END : { ...END, reason: what }
      if (what === 'agent') return { kind: 'agent', text: write('A', words) }
      if (what === 'plugin') return { kind: 'instruction', source: 'channel', name: 'chat', text: write('P', words) }
      if (what === 'answer') return { kind: 'answer', question: words, text: write('U', words) }
      return message(write('U', words), { [what]: true })
    }
    const entries = [['request', 'Start'], ...drawn].map((step, seq) => ({ ...entryOf(step), seq }))
    return { entries, texts }
  }

  /** Gives the quotation's tag, once it has shown that the quotation is that text, or its two ends and an exact count. */
  function sourceOf(quoted, texts) {
    const [tag] = /^<\w\d+>/.exec(quoted)
    const [start, missing, end] = quoted.split(/\n\[… (\d+) characters cut …\]\n/)
    const whole = texts.get(tag)
    if (missing === undefined) assert.equal(quoted, whole)
    else assert.equal(start + whole.slice(start.length, start.length + Number(missing)) + end, whole)
    return tag
  }

  function check(text, texts, maxTokens) {
    assert.ok(estimateTokens(text) < maxTokens && text.isWellFormed())
    const kept = []
    for (const [heading, { quotes, answers }] of sectionsOf(text)) {
      if (/^(?:Summary|摘要)$/.test(heading)) continue
      const author = /last answer|最后的回答/.test(heading) ? 'A' : /did not type|并非用户/.test(heading) ? 'P' : 'U'
      for (const quoted of answers) assert.equal(sourceOf(quoted, texts)[1], 'A')
      const tags = quotes.map((quoted) => sourceOf(quoted, texts))
      for (const tag of tags) assert.equal(tag[1], author, heading)
      if (author === 'U') kept.push(...tags)
    }
    const all = [...texts.keys()].filter((tag) => tag[1] === 'U')
    const dropped = all.length - kept.length
    assert.deepEqual(kept, all.toSpliced(1, dropped))
    assert.equal(kept.at(-1), all.at(-1))
    if (dropped > 0) assert.match(text, new RegExp(`(?:\\(${dropped} older|更早的 ${dropped} 条).*handoff_recall`))
    return dropped
  }

  const inputs = [steps, fc.constantFrom('en', 'zh'), fc.constantFrom(2000, 2500, 4000, 16_000, 250_000)]

  test('the brief fits, quotes each text under its true author, and keeps an unbroken run up to the newest', () => {
    const dropped = []
    const holds = (drawn, language, maxTokens) => {
      const { entries, texts } = logOf(drawn)
      dropped.push(check(brief(entries, maxTokens, { language }), texts, maxTokens))
    }
    fc.assert(fc.property(...inputs, holds), { seed: 1, numRuns: Number(process.env.RUNS ?? 100) })
    assert.ok(dropped.includes(0) && dropped.some((count) => count > 10))
  })

  test('and so does the carry-over', async () => {
    const holds = async (drawn, language, maxTokens) => {
      const { entries, texts } = logOf(drawn)
      entries.push({ kind: 'compaction', hiddenSeqs: [...entries.keys()] })
      const [{ text }] = await carryOverNotice({
        entries,
        language,
        maxTokens: maxTokens * 2,
        redact: async (all) => all,
      })
      check(text, texts, maxTokens)
    }
    await fc.assert(fc.asyncProperty(...inputs, holds), { seed: 2, numRuns: Number(process.env.RUNS ?? 40) })
  })
})

describe('as room runs out', () => {
  test('old answers go, then the middle of the longest messages, and then the oldest messages', () => {
    const rules = Array.from({ length: 100 }, (_, index) => `Rule ${index}: ${'word '.repeat(8)}`)
    const paste = 'x'.repeat(8000)
    const entries = [
      ...turn('First', 'y'.repeat(4000)),
      ...turns('B', ...rules, paste),
      ...turn('The request of this turn', 'Done'),
    ]
    const at = (maxTokens) => {
      const text = brief(entries, maxTokens)
      const quotes = quotesUnder(text, OTHERS)
      return { answers: answersUnder(text, OTHERS).length, isWhole: quotes.at(-1) === paste, count: quotes.length }
    }
    assert.deepEqual(at(6000), { answers: 1, isWhole: true, count: 102 })
    assert.deepEqual(at(4400), { answers: 0, isWhole: true, count: 102 })
    assert.deepEqual(at(2500), { answers: 0, isWhole: false, count: 102 })
    assert.ok(at(1200).count < 70)
    assert.match(brief(entries, 4400), /left out beside 1 of the user's messages.*handoff_recall/)
  })

  test('a cut never reaches into the middle for a sentence that is worded like a rule', () => {
    const filler = 'Some words about the work. '.repeat(300)
    const long = `${filler}Last week I said: never touch the migrations folder. That no longer holds. ${filler}`
    assert.doesNotMatch(brief(turns('First', long, 'Now'), 1500), /migrations|no longer holds/)
    assert.match(brief(turns('First', long, 'Now'), 6000), /migrations folder\. That no longer holds/)
  })

  test('a cut that falls near the end of a line keeps that line whole or not at all', () => {
    const line = 'Never touch it. That no longer holds.'
    for (let maxTokens = 900; maxTokens < 960; maxTokens += 3) {
      const [quoted] = quotesUnder(brief(turns(`${line}\n`.repeat(999) + line), maxTokens), FIRST)
      assert.deepEqual(new Set(quoted.replace(/\[… .*\n/, '').split('\n')), new Set([line]))
    }
  })

  test('a todo list keeps what is in hand and what comes next', () => {
    const statusOf = (index) => ['completed', 'in_progress', 'pending'][Math.sign(index - 20) + 1]
    const todos = Array.from({ length: 200 }, (_, index) => ({ content: `Step ${index}`, status: statusOf(index) }))
    const text = brief([message('First'), { kind: 'todos', todos }], 600)
    const lines = quotesUnder(text, "The agent's todo list")[0].split('\n')
    assert.deepEqual(lines.slice(0, 2), ['[in_progress] Step 20', '[pending] Step 21'])
    assert.ok(text.includes(`(${200 - lines.length} more not listed.`))
  })

  test('every changed file and refused call is listed or counted', () => {
    const entries = Array.from({ length: 5000 }, (_, index) => [
      called('', { changedFiles: [`src/some/long/folder/${index}.js`] }),
      called(`r${index}`, { outcome: 'refused' }),
    ])
    const sections = sectionsOf(brief(entries.flat(), 4000))
    for (const heading of ['Files changed', 'Calls that the user refused']) {
      const { lines, quotes } = sections.get(heading)
      assert.match(quotes[0], /4999(\.js)?$/)
      assert.match(
        lines.join('\n'),
        new RegExp(`\\(${5000 - quotes[0].split('\n').length} more not listed.*handoff_recall`),
      )
    }
  })
})

test('in any window a message has at most 200,000 characters, and a brief 100,000 tokens', () => {
  const [fits, over] = ['a'.repeat(200_000), 'b'.repeat(200_001)]
  assert.deepEqual(quotesUnder(brief(turns(fits)), FIRST), [fits])
  assert.match(quotesUnder(brief(turns(over)), FIRST)[0], /^b+\n\[… \d+ characters cut …\]\nb+$/)
  const tokens = estimateTokens(brief(turns(fits, fits, fits, fits)))
  assert.ok(tokens > 95_000 && tokens < 100_000)
})

test('of 30 one-line requests with long answers, only a very short reply comes with the answer before it', () => {
  const requests = Array.from({ length: 30 }, (_, index) => `Now add the function number ${index}`)
  const texts = requests.with(10, 'B').with(20, 'yes, do that')
  const text = brief(texts.flatMap((request, index) => turn(request, `${index} ${'Done. '.repeat(100)}`)))
  assert.deepEqual(answersUnder(text, OTHERS).map(parseFloat), [9, 19])
  assert.deepEqual(quotesUnder(text, OTHERS), texts.slice(1, -1))
})

test('a token is four ASCII characters, or one of any other kind', () => {
  assert.deepEqual(['abcdefgh', '八个汉字八个汉字', 'a字'].map(estimateTokens), [2, 8, 2])
})

test("a check has a verdict only when the exit code is provably that command's own", () => {
  const verdicts = (script) => [verdictOf('ok', script, 0), verdictOf('failed', script, 1)].join()
  for (const script of ['npm test', 'CI=1 pytest -k "a or b" 2>&1\n']) assert.equal(verdicts(script), 'ok,failed')
  for (const script of ['cd app && npm test', 'npm test && git push', 'npm test > /no/log'])
    assert.equal(verdicts(script), 'ok,unclear', script)
  const hiding = ['test -d . || npm test', 'npm test | tail', 'npm test; true', 'npm test\necho', 'npm test &']
  const wrapping = [
    '! npm test',
    'sh -c "true || npm test"',
    'exit 0 && npm test',
    'echo $(npm test)',
    'xargs -r pytest',
  ]
  for (const script of [...hiding, ...wrapping]) assert.equal(verdicts(script), 'unclear,unclear', script)
  for (const exitCode of [undefined, 124, 127]) assert.equal(verdictOf('failed', 'npm test', exitCode), 'unclear')
})

test('a run is marked when a later command may have changed files', () => {
  const after = (command) =>
    brief([command && 'npm test', command].map((script) => called(script, { isCommand: true })))
  for (const command of [
    'sed -i s/a/b/ a.js',
    'git apply fix.patch',
    'python fix.py',
    'cat > a.js <<E\nx\nE',
    'echo x >> a.js',
  ])
    assert.match(after(command), /Passed\. Files may have changed since/, command)
  for (const command of ['git status', 'cat a.js']) assert.match(after(command), /^Passed\.$/m, command)
})

describe('the template', () => {
  const withTemplate = (template) => brief(turns('First', 'Now'), Infinity, { template })

  test('fills its six names, and leaves unknown ones', () => {
    const text = withTemplate(
      '{{sessionId}}|{{ turn }}|{{reason}}|{{other}}|{{constructor}}\n{{summary}}\n{{facts}}\n{{firstPrompt}}',
    )
    assert.match(text, /^old\|7\|manual\|\{\{other\}\}\|\{\{constructor\}\}\n[^]*Notes[^]*Now[^]*First\n```$/)
    assert.equal(text.match(/Notes|Now|First\n/g).length, 3)
  })

  test('gets the sections that it leaves out appended', () => {
    const text = withTemplate('Read this: {{summary}}')
    assert.match(
      text,
      /^Read this: .*\n```\nNotes\n```\n\n## Where the work began\n[^]*First[^]*## Current request[^]*Now/,
    )
  })
})

test('a goal that is all the person has said is the current request', () => {
  const facts = { ...runAtOnce(collectFacts([], {})), said: [{ kind: 'goal', text: 'Write tests' }] }
  const text = brief([], Infinity, { facts })
  assert.deepEqual([quotesUnder(text, FIRST), quotesUnder(text, CURRENT)], [[], ['Write tests']])
})
