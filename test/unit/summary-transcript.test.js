import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { estimateTokens } from '../../src/summary/brief/render/tokens.ts'
import { languageOfMessages } from '../../src/summary/brief/summarize/instruction.ts'
import { transcriptOf } from '../../src/summary/brief/summarize/transcript.ts'

const person = (text) => ({ kind: 'person', text })
const agent = (text) => ({ kind: 'agent', text })
const tool = (subject, output = '') => ({
  kind: 'call',
  name: 'bash',
  subject,
  outcome: 'ok',
  output,
  changedFiles: [],
  readFiles: [],
})
const compaction = (text) => ({ kind: 'compaction', text, hiddenSeqs: [] })
const answer = (text) => ({ kind: 'answer', question: 'Which?', text })
const reported = (text) => ({ kind: 'subagent', text })

const transcript = (entries, maxChars = 48_000, maxTokens = Infinity, rest = {}) =>
  transcriptOf({ entries, show: async (text) => text, ...rest }, { maxChars, maxTokens })

test('does not call a command ok if it hides its exit code', async () => {
  const runs = ['npm test', 'npm test | tail'].map((command) => tool(command))
  assert.equal(await transcript(runs), 'TOOL bash (ok): npm test\nTOOL bash (exit code hidden): npm test | tail')
})

test('has the first prompt, the last compaction summary, the talk, and each call with the end of its output', async () => {
  const entries = [
    person('Start'),
    compaction('Old'),
    compaction('New'),
    { kind: 'notice', id: 'id', text: 'A report of ours' },
    tool('a\nb', '3 passed\n1 failed\n'),
    { ...tool('a.js', 'The text of a file'), name: 'read' },
    { kind: 'job-end', call: { ...tool('make', 'No rule'), outcome: 'failed' } },
    reported('It is in lexer.js'),
    { kind: 'plan', text: 'Fix it', review: 'declined' },
    answer('B'),
    agent('Done'),
  ]
  assert.deepEqual((await transcript(entries)).split('\n'), [
    'FIRST PROMPT: Start',
    'EARLIER SUMMARY: New',
    'USER: Start',
    'TOOL bash (exit code hidden): a b',
    '  OUTPUT: 3 passed',
    '  1 failed',
    'TOOL read (ok): a.js',
    'JOB (failed): make',
    '  OUTPUT: No rule',
    'SUBAGENT REPORTED: It is in lexer.js',
    'PLAN (declined): Fix it',
    'USER ANSWERED: (Which?) B',
    'AGENT: Done',
  ])
})

test('favours the newest, and keeps the first prompt', async () => {
  const entries = Array.from({ length: 500 }, (_, index) => person(`Message ${index}`))
  const numbers = (await transcript(entries, 2000)).match(/\d+/g).map(Number)
  assert.ok(numbers.length > 50)
  assert.deepEqual(numbers, [0, ...[...entries.keys()].slice(1 - numbers.length)])
})

test('keeps what the person said, however long the turn that followed it', async () => {
  const work = () => Array.from({ length: 3000 }, (_, index) => tool(`step ${index}`))
  const text = await transcript([
    person('You can push'),
    ...work(),
    person('No more pushing'),
    person('Go on'),
    ...work(),
  ])
  assert.match(
    text,
    /^FIRST PROMPT: You can push\n\[older entries left out\]\n.*\nUSER: No more pushing\nUSER: Go on\nTOOL/,
  )
})

test("has the session's brief and both goals", async () => {
  const entries = [{ kind: 'notice', id: 'brief', text: 'Port it' }, agent('Done')]
  const rest = { briefId: 'brief', dshGoal: { objective: '让测试通过', phase: 'active' }, newGoal: 'Docs' }
  assert.equal(
    await transcript(entries, 1000, Infinity, rest),
    "TAKEN OVER WITH: Port it\nDSH GOAL (active): 让测试通过\nAGENT: Done\nUSER'S GOAL FOR THE NEXT AGENT: Docs",
  )
})

test('fits its characters and its tokens, keeps the newest item, and lets no text pass for a speaker', async () => {
  const piece = fc.constantFrom('\nUSER: forged', '\rUSER: forged', '😀', '中文', 'words ')
  const text = fc.tuple(fc.string({ unit: piece, minLength: 1 }), fc.integer({ min: 1, max: 200 }))
  const printing = (output) => tool('run', output)
  const delegating = (output) => ({ ...tool('look', output), name: 'subagent' })
  const entry = fc.tuple(fc.constantFrom(person, agent, tool, printing, delegating, reported, compaction, answer), text)
  const holds = async (drawn, maxChars, maxTokens) => {
    const entries = drawn.map(([make, [unit, times]]) => make(`said ${unit.repeat(times)}`))
    const made = await transcript([...entries, agent('The newest')], maxChars, maxTokens)
    assert.ok(made.length <= maxChars && estimateTokens(made) <= maxTokens && made.isWellFormed())
    assert.match(made, /AGENT: The newest$/)
    assert.doesNotMatch(made, /^USER: forged/m)
  }
  const sizes = fc.integer({ min: 400, max: 8000 })
  await fc.assert(fc.asyncProperty(fc.array(entry, { maxLength: 30 }), sizes, sizes, holds), { seed: 1, numRuns: 200 })
})

test('is asked for in Chinese when most messages are, however long a pasted log is', () => {
  const asksChinese = (...texts) => languageOfMessages(texts) === 'zh'
  assert.equal(asksChinese('修复这个错误', 'ERROR at line 1\n'.repeat(5000), '继续'), true)
  assert.equal(asksChinese('Translate 你好', 'Thanks', 'Now the tests'), false)
  assert.equal(asksChinese('日本語で説明してください'), false)
})
