// Whatever a brief can hold can be cut, edited and cleaned of secrets.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { findSecrets } from '../../src/shared/secrets/secrets.ts'
import { runAtOnce } from '../../src/shared/slices.ts'
import { withChanges } from '../../src/summary/brief/facts/changes.ts'
import { collectFacts } from '../../src/summary/brief/facts/collect.ts'
import { mapLineLists } from '../../src/summary/brief/facts/facts.ts'
import { listFacts } from '../../src/summary/brief/facts/items.ts'
import { namesOf } from '../../src/summary/brief/facts/removals.ts'
import { renderBrief } from '../../src/summary/brief/render/brief.ts'
import { fromStored, storedFacts } from '../../src/summary/state/format-1.ts'
import { answersUnder, quotesUnder } from '../support/brief-reader.js'

const OUTLOOK = { takesReminders: true, canRecall: true }
const FRAME = { outlook: OUTLOOK, sessionId: 'old', turn: 7, reason: 'manual', language: 'en' }
const brief = (facts, { maxTokens = Infinity, ...rest } = {}) =>
  runAtOnce(renderBrief({ ...FRAME, facts, ...rest }, maxTokens))
const message = (text, rest) => ({ kind: 'message', text, ...rest })

/** Facts with every field set. `write` makes each of their texts from a name of its own. */
const everyFact = (write) => ({
  said: [
    message(write('first')),
    message(write('reply'), { repliesTo: [write('older choices')] }),
    message(write('request'), { repliesTo: [write('choices')] }),
    message(write('remark'), { midTurn: true, answer: write('next words') }),
  ],
  omitted: 1,
  instructions: [{ source: 'reminder', name: '', text: write('prompt'), afterRequest: true }],
  omittedInstructions: 1,
  todos: [{ content: write('todo'), status: 'pending' }],
  plan: write('plan'),
  proposedPlan: { text: write('proposal'), review: 'declined' },
  lastAnswer: write('answer'),
  beforeRequest: { todos: false, lastAnswer: false },
  earlierBrief: write('brief'),
  startedAt: 5,
  goal: { objective: write('goal'), phase: 'paused' },
  cutOffBy: 'error',
  directory: '/project',
  folders: [],
  repositories: [
    {
      root: '/project',
      state: {
        branch: write('branch'),
        head: write('head'),
        commits: [write('commit')],
        changes: [write('change')],
        hasMore: { commits: false, changes: true },
      },
    },
  ],
  ...mapLineLists((list) => [write(list)]),
  reads: [{ path: write('read'), count: 2 }],
  unlisted: { files: 3 },
  checks: [{ command: write('test'), output: write('report'), outcome: 'failed', isOutdated: true }],
  failure: { command: write('command'), output: write('output') },
})

const marked = (name) => `<<${name}>>`
const marksIn = (text) => [...new Set(text.match(/<<.*?>>/g))].toSorted()
const ALL_MARKS = marksIn(JSON.stringify(everyFact(marked)))

for (const language of ['en', 'zh']) {
  test(`every text is shown, and is an item that the person can remove (${language})`, () => {
    const facts = everyFact(marked)
    assert.deepEqual(marksIn(brief(facts, { language })), ALL_MARKS)
    const items = listFacts(facts)
    assert.deepEqual(items.map(({ text }) => text).toSorted(), ALL_MARKS)
    for (const { id, text } of items) {
      const changed = withChanges(facts, { goal: '', notes: '', facts: [{ id, text: null }] })
      assert.ok(!JSON.stringify(changed).includes(text), text)
    }
  })
}

test('a file that the person removed is known in each call, however that wrote its path', () => {
  const call = (subject, directory, kind) => ({
    kind: 'call',
    name: 'tool',
    outcome: 'ok',
    output: '',
    changedFiles: [],
    readFiles: [],
    subject,
    directory,
    [kind]: [subject],
  })
  const entries = [
    call('/project/app/a.js', '/project', 'changedFiles'),
    call('./a.js', '/project/app', 'readFiles'),
    call('b.js', '/project', 'changedFiles'),
  ]
  assert.deepEqual(runAtOnce(collectFacts(entries, { directory: '/project' })).files, ['app/a.js', 'b.js'])
  assert.deepEqual(
    entries.map((entry) => namesOf(entry, '/project').includes('app/a.js')),
    [true, true, false],
  )
})

test('a secret is removed from every text', async () => {
  const { clean } = await findSecrets(['DB_PASSWORD=Tr0ub4dor_x9'])
  const cleaned = await clean(everyFact((name) => `${name} Tr0ub4dor_x9`))
  assert.deepEqual(
    cleaned,
    everyFact((name) => `${name} [secret removed]`),
  )
})

test('each quotation that is cut, and each count of what is left out, points to handoff_recall', () => {
  const text = brief(
    everyFact((name) => `${name} ${'x'.repeat(5000)}`),
    { maxTokens: 6000 },
  )
  const cuts = [...text.matchAll(/^```\n.*\n\[… \d+ characters cut …\]\n.*\n```\n(.*)/gm)]
  const counts = text.match(/^\(\d+ .*/gm)
  assert.ok(cuts.length > 10 && counts.length > 1)
  for (const note of [...cuts.map(([, after]) => after), ...counts]) assert.match(note, /handoff_recall/)
})

test('a successor that lacks the tool is not told of it, and keeps no reminder of the old session', () => {
  const outlook = { takesReminders: false, canRecall: false }
  const text = brief(
    everyFact((name) => `${name} ${'x'.repeat(5000)}`),
    { maxTokens: 6000, outlook },
  )
  assert.doesNotMatch(text, /handoff_recall|move to you/)
  assert.match(text, /belongs to the old session[^]*Reminders that are set/)
})

test('facts that version 0.1.0 stored all reach the next brief', () => {
  const stored = {
    said: [message('First'), { kind: 'answer', text: 'SQLite', question: 'Which?' }, message('Just 1')],
    omitted: 2,
    todos: [{ content: 'Ship', status: 'pending' }],
    goal: { objective: 'Finish', phase: 'paused' },
    plan: '# Plan',
    jobs: ['npm run dev'],
    files: ['src/a.js', '/project/b.js'],
    refused: ['bash: npm publish'],
    unlisted: { files: 4, refused: 0 },
    failure: { command: 'npm test', output: '1 failed' },
    repliesTo: '(1) or (2)?',
    lastAnswer: 'Half done',
    beforeRequest: { todos: false, lastAnswer: false },
  }
  const earlier = storedFacts(structuredClone(stored))
  assert.deepEqual(earlier, stored)
  const text = brief(runAtOnce(collectFacts([], { earlier: fromStored(earlier), directory: '/project' })))
  const expected = {
    'Where the work began': ['First'],
    'Current request': ['Just 1'],
    "The user's other messages": ['SQLite'],
    'The last plan that the user approved': ['# Plan'],
    "The agent's todo list": ['[pending] Ship'],
    'dsh goal': ['Finish'],
    'Files changed': ['src/a.js\nb.js'],
    'Calls that the user refused': ['bash: npm publish'],
    'Last failing command': ['npm test', '1 failed'],
    "The agent's last answer": ['Half done'],
  }
  for (const [heading, quotes] of Object.entries(expected)) assert.deepEqual(quotesUnder(text, heading), quotes)
  assert.deepEqual(answersUnder(text, 'Current request'), ['(1) or (2)?'])
  assert.match(text, /\(2 older messages left out[^]*\(4 more not listed/)
})
