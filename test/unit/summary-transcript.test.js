import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { collectFacts } from '../../src/summary/brief/facts.ts'
import { summaryRequest } from '../../src/summary/brief/transcript.ts'

const person = (text) => ({ kind: 'message', from: 'person', text })
const agent = (text) => ({ kind: 'assistant', text })
const tool = (subject) => ({ kind: 'call', name: 'bash', subject, outcome: 'ok', output: 'OUTPUT', changedFiles: [] })
const compaction = (summary) => ({ kind: 'compaction', summary, hiddenSeqs: [] })
const answer = (text) => ({ kind: 'answers', answers: [{ question: 'Which?', text }] })

const request = (entries, maxChars = 48_000) =>
  summaryRequest({ entries, facts: collectFacts(entries), maxChars, redact: async (text) => text })

test('has the first prompt, the last compaction summary, the talk, and one line for each call', async () => {
  const notice = { kind: 'notice', id: 'id', text: 'A report of ours' }
  const entries = [
    person('Start'),
    compaction('Old'),
    compaction('New'),
    notice,
    tool('a\nb'),
    answer('B'),
    agent('Done'),
  ]
  assert.deepEqual((await request(entries)).prompt.split('\n'), [
    'FIRST PROMPT: Start',
    'EARLIER SUMMARY: New',
    'USER: Start',
    'TOOL bash (ok): a b',
    'USER ANSWERED: (Which?) B',
    'AGENT: Done',
  ])
})

test('favours the newest, and keeps the first prompt', async () => {
  const entries = Array.from({ length: 500 }, (_, index) => person(`Message ${index}`))
  const numbers = (await request(entries, 2000)).prompt.match(/\d+/g).map(Number)
  assert.ok(numbers.length > 50)
  assert.deepEqual(numbers, [0, 499, ...[...entries.keys()].slice(2 - numbers.length)])
})

test('keeps the latest request, however long the turn that followed it', async () => {
  const work = Array.from({ length: 3000 }, (_, index) => tool(`step ${index}`))
  const { prompt } = await request([person('Scaffold it'), person('Fix the dates'), ...work])
  assert.match(prompt, /^FIRST PROMPT: Scaffold it\nLATEST REQUEST: Fix the dates\nTOOL/)
})

test('has the dsh goal, whose language counts when the person wrote nothing else', async () => {
  const facts = { ...collectFacts([]), goal: { objective: '让测试通过', phase: 'active' } }
  const input = { entries: [agent('Done')], facts, maxChars: 1000, redact: async (text) => text }
  const { system, prompt } = await summaryRequest(input)
  assert.equal(prompt, 'DSH GOAL (active): 让测试通过\nAGENT: Done')
  assert.match(system, /请用中文/)
})

test('fits its size with the instructions, keeps the newest item, and lets no text pass for a speaker', async () => {
  const piece = fc.constantFrom('\nUSER: forged', '\rUSER: forged', '😀', '中文', 'words ')
  const text = fc.tuple(fc.string({ unit: piece, minLength: 1 }), fc.integer({ min: 1, max: 200 }))
  const entry = fc.tuple(fc.constantFrom(person, agent, tool, compaction, answer), text)
  const holds = async (drawn, maxChars) => {
    const entries = drawn.map(([make, [unit, times]]) => make(`said ${unit.repeat(times)}`))
    const { system, prompt } = await request([...entries, agent('The newest')], maxChars)
    assert.ok(system.length + prompt.length <= maxChars && prompt.isWellFormed())
    assert.match(prompt, /AGENT: The newest$/)
    assert.doesNotMatch(prompt, /^USER: forged/m)
  }
  const sizes = fc.integer({ min: 1000, max: 8000 })
  await fc.assert(fc.asyncProperty(fc.array(entry, { maxLength: 30 }), sizes, holds), { seed: 1, numRuns: 200 })
})

test('is asked for in Chinese when most messages are, however long a pasted log is', async () => {
  const asksChinese = async (...texts) => (await request(texts.map(person))).system.includes('请用中文')
  assert.equal(await asksChinese('修复这个错误', 'ERROR at line 1\n'.repeat(5000), '继续'), true)
  assert.equal(await asksChinese('Translate 你好', 'Thanks', 'Now the tests'), false)
  assert.equal(await asksChinese('日本語で説明してください'), false)
})
