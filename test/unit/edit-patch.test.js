// A save changes its own key in the patch file, and no other byte.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import * as yaml from 'yaml'
import { readConfig } from '../../src/config.ts'
import { withValue } from '../../src/shared/config/tree.ts'
import { editPatch } from '../../src/shared/host/edit-patch.ts'
import { readPatch } from '../support/patches.js'

const edit = (text, key, value) => editPatch(yaml, Buffer.from(text), key, value).toString()
const row = (config) => `# mine\n- id:   pacer # 我的\n  config:${config}\n\n# next\n-   {id: "other"}`

for (const [name, before, value, after] of [
  ['a value', '\n    summary:\n      dryRun:   "no"  # why', true, '\n    summary:\n      dryRun:   true  # why'],
  ['no value', '\n    summary:\n      dryRun: # why', true, '\n    summary:\n      dryRun: true # why'],
  ['code', '\n    summary:\n      dryRun: !!js a > b', true, '\n    summary:\n      dryRun: true'],
  ['a new section', '\n      locale: en # why', true, '\n      locale: en # why\n      summary:\n        dryRun: true'],
  ['an empty section', '\n    summary: # soon', true, '\n    summary: # soon\n      dryRun: true'],
  ['a switch', '\n    summary: off # why', true, '\n    summary: { enabled: off, dryRun: true } # why'],
  ['braces', ' {summary: {metric: total}}', true, ' {summary: {metric: total, dryRun: true}}'],
  ['the only key', '\n    # above\n    summary:\n      dryRun: on', undefined, '\n    # above'],
  [
    'a key with comments',
    '\n    summary: # a\n      # b\n      dryRun: on # c',
    undefined,
    '\n    # a\n      # b\n      # c',
  ],
  ['the first in braces', ' { summary: { dryRun: on, metric: total } }', undefined, ' { summary: { metric: total } }'],
  ['the last in braces', ' { locale: en, summary: { dryRun: on } }', undefined, ' { locale: en }'],
  ['a key that is not there', '\n    summary: off', undefined, '\n    summary: off'],
]) {
  test(`${value ? 'a save' : 'a reset'} meets ${name}`, () => {
    assert.equal(edit(row(before), 'summary.dryRun', value), row(after))
    const fromWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`
    assert.equal(edit(fromWindows(row(before)), 'summary.dryRun', value), fromWindows(row(after)))
  })
}

test('a missing row is added in the style of the file', () => {
  const added = '- id: pacer\n  config:\n    locale: auto\n'
  assert.equal(edit('# dsh\n[]\n', 'locale', 'auto'), `# dsh\n${added}`)
  assert.equal(edit('- id: a # why\n', 'locale', 'auto'), `- id: a # why\n${added}`)
  assert.equal(edit('[{"id":"a"}]', 'locale', 'auto'), '[{"id":"a"}, { id: pacer, config: { locale: auto } }]')
  assert.equal(edit('[\n  # later\n]', 'locale', 'auto'), '[{ id: pacer, config: { locale: auto } }\n  # later\n]')
})

test('the row whose config counts is the one that changes, and a reset uncovers no earlier one', () => {
  const rows = (config) => `- id: pacer\n  config: { locale: en }\n- id: pacer\n  config:${config}\n- id: pacer\n`
  assert.equal(edit(rows('\n    locale: zh'), 'locale', undefined), rows(''))
})

test('a comment that is not UTF-8 keeps its bytes', () => {
  const inGbk = (locale) => Buffer.from(`- id: pacer\n  config:\n    locale: ${locale} # \xD6\xD0\x85\xA0\n`, 'latin1')
  assert.deepEqual(editPatch(yaml, inGbk('zh'), 'locale', 'auto'), inGbk('auto'))
})

test('a value that an anchor shares is refused', () => {
  for (const config of [
    ' { summary: { dryRun: &same false, midTurn: *same } }',
    ' { approval: &same { enabled: true }, summary: *same }',
  ]) {
    assert.throws(() => edit(row(config), 'summary.dryRun', true), /edit it by hand/)
  }
})

test('after any saves and resets, dsh reads what was saved, and every comment is there', () => {
  const rest = { summary: { handoff: { promptTemplate: 'a # b\n\nc\n' } }, notify: { command: ['say', 'x'] } }
  const patch = [{ id: 'pacer', config: rest }]
  const starts = [
    JSON.stringify(patch, null, 2),
    yaml.stringify(patch, { indent: 4, indentSeq: false }),
    yaml
      .stringify(patch)
      .replaceAll(/(:|say)\n/g, '$1 # note\n')
      .replaceAll('\n', '\r\n'),
  ]
  const keys = fc.constantFrom('summary.dryRun', 'summary.handoff.confirm', 'introspect.midTurn', 'notify.enabled')
  const edits = fc.array(fc.tuple(keys, fc.constantFrom(true, false, undefined)), { minLength: 2, maxLength: 8 })
  const holds = (start, steps) => {
    const text = steps.reduce((before, step) => edit(before, ...step), start)
    assert.deepEqual(readPatch(text), readConfig(steps.reduce((config, step) => withValue(config, ...step), rest)))
    assert.equal(text.split('#').length, start.split('#').length)
  }
  fc.assert(fc.property(fc.constantFrom(...starts), edits, holds), { seed: 1, numRuns: 100 })
})
