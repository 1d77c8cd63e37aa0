// How the browser reads the plain text that the server wrote.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { toBlocks } from '../../client/chat/blocks.ts'
import { readSummary } from '../../src/shared/wire/notices.ts'

const line = (text, details = [], afterBlank = false) => ({ kind: 'line', text, details, afterBlank })

test('indented lines go under the line above, and a blank line starts a new paragraph', () => {
  assert.deepEqual(toBlocks('summary: on\n  3 of 9 tokens\n\nNo errors.  None.'), [
    line('summary: on', ['3 of 9 tokens']),
    line('No errors.  None.', [], true),
  ])
})

test('bars and columns make a table, in which a row that is set in is a part of the one above', () => {
  const text = ['███░░░░░░░  30%   2m 8s  Tools', '                     45s    npm test (2 calls)'].join('\n')
  assert.deepEqual(toBlocks(text)[0].rows, [
    { gauge: 0.3, cells: ['30%', '2m 8s', 'Tools'], startsLate: false, isPart: false },
    { gauge: undefined, cells: ['45s', 'npm test (2 calls)'], startsLate: true, isPart: true },
  ])
})

test('a list of one figure is a table too', () => {
  assert.deepEqual(toBlocks('Commands\n        2s  sleep')[1].rows[0].cells, ['2s', 'sleep'])
})

test('a quotation is closed only by its own fence, and JSON is one block', () => {
  assert.deepEqual(toBlocks('## Rules\n````\n```\n## mine\n````\nEnd'), [
    { kind: 'heading', text: 'Rules' },
    { kind: 'quote', text: '```\n## mine' },
    line('End'),
  ])
  assert.deepEqual(toBlocks('{\n  "a":  1\n}'), [{ kind: 'code', text: '{\n  "a":  1\n}' }])
})

test('no word is lost or moved, whatever the structure', () => {
  const piece = fc.constantFrom('\n', '\n', ' ', '  ', '```\n', '## ', '█░', 'a', 'b', '中')
  const textOf = (block) => block.rows?.flatMap(({ cells }) => cells) ?? [block.text, ...(block.details ?? [])]
  const words = (text) => text.replaceAll(/[^ab中]/g, '')
  const keepsWords = fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
    const text = pieces.join('')
    assert.equal(words(toBlocks(text).flatMap(textOf).join('')), words(text))
  })
  fc.assert(keepsWords, { seed: 1, numRuns: 2000 })
})

test('each summary that release 0.1.0 stored is read in both languages', () => {
  for (const [en, zh] of [
    ['Time report: turn 2 took 1m 4s, estimated 1m', '时间报告：第 2 轮用时 1m 4s，预估 1m'],
    ['Approval wait: 2m 8s for wait_for_it', '审批等待：wait_for_it，2m 8s'],
    ['Time budget: 1h 30m', '时间预算：1h 30m'],
    ['Time budget: 80% of 1h 30m reached', '时间预算：已达 1h 30m 的 80%'],
    ['Handoff brief from session-$&', '来自 session-$& 的交接说明'],
    ['Carried over after compaction: your messages and the todo list', '压缩后保留：你的消息与待办清单'],
  ]) {
    for (const stored of [en, zh]) assert.deepEqual(readSummary(stored)?.text, { en, zh })
  }
  assert.equal(readSummary('Weather: rain'), undefined)
})
