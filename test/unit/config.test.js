// Patch files as people write them, through dsh's own YAML parser.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { pacerSchema, readConfig } from '../../src/config.ts'
import { keysOf, kindOf } from '../../src/shared/config/schemas.ts'
import { TEXT } from '../../src/shared/config/text/index.ts'
import { patchOf, readPatch, setting, valueAt } from '../support/patches.js'

const read = (yaml) => readPatch(patchOf(yaml))
const DEFAULTS = readConfig({})

function refusal(yaml) {
  try {
    read(yaml)
  } catch ({ message }) {
    return message.replace('dsh-pacer config: ', '')
  }
  assert.fail(`accepted: ${yaml}`)
}

const TYPED = [
  [
    'approval.fixedMs',
    45_000,
    [
      '45000',
      '"45000"',
      "'45000'",
      '45_000',
      '45,000',
      '45 000',
      '4.5e4',
      '45000.0',
      '45s',
      '45 S',
      '45 seconds',
      '0.75m',
      '45000ms',
      '45秒',
      '４５０００',
      '45s # a comment',
    ],
  ],
  ['approval.fixedMs', 0, ['0', '"0"', '0s']],
  ['summary.thresholdTokens', 100_000_000, ['100M', '100m', '"100,000,000"', '1e8', '0.1B', '1亿', '100 M']],
  ['summary.summary.maxInputChars', 1100, ['1.1k', '1.1K']],
  ['introspect.minOverrunRatio', 0.011, ['0.011', '.011', '"0.011"', '1.1%', '1.1 %']],
  ['introspect.budget', 5_400_000, ['90m', '1h30m', '1.5h', '90分钟', '5400000']],
  ['introspect.budget', undefined, ['off', 'false', 'No', '""']],
  ['introspect.maxTurnHistory', 20, ['"20"', '020', '+20']],
  ['approval.reportDenials', false, ['false', '"false"', 'False', 'FALSE', 'no', 'No', 'off']],
  ['summary.dryRun', true, ['true', '"true"', 'yes', 'YES', 'on']],
  ['locale', 'zh-CN', ['zh', 'ZH', 'zh-cn', 'zh_CN', '" zh-CN "']],
  ['introspect.locale', 'en-US', ['en', 'EN-us']],
  ['approval.mode', 'fixed', ['Fixed']],
  ['summary.handoff.labelPrefix', 'no', ['no', '"no"']],
]

for (const [key, value, forms] of TYPED) {
  test(`${key} is ${value} however it is typed`, () => {
    for (const form of forms) assert.equal(valueAt(read(setting(key, form)), key), value, form)
  })
}

const REFUSED = {
  'approval.fixedMs': [
    '-1',
    '-5s',
    '1.5',
    '1,5',
    '"45.000"',
    '45.000ms',
    '４５.０００',
    '1M',
    '1,000M',
    '45k',
    '45%',
    '1:30',
    '45 parsecs',
    'true',
    '[45000]',
    '{ s: 45 }',
    '.inf',
    '.nan',
    '1e400',
  ],
  'summary.thresholdTokens': ['999', '0', '45s', '1,5M', '100MB', 'M', '60%'],
  'summary.thresholdRatio': ['0', '60', '101%', '0,6'],
  'introspect.minOverrunRatio': ['-0.1', '.nan', '.inf', '5s'],
  'introspect.budget': ['30', '500ms', '31d', 'on', 'true'],
  'introspect.maxTurnHistory': ['0', '201', '1.5', 'all'],
  'introspect.enabled': ['1', '0', 'maybe', 'flase'],
  'summary.handoff.labelPrefix': ['2026', 'x'.repeat(201)],
  locale: ['fr', 'zh-TW', 'false'],
}

for (const [key, forms] of Object.entries(REFUSED)) {
  test(`a bad ${key} is refused with the key and the accepted form`, () => {
    const schema = new Map(keysOf(pacerSchema)).get(key)
    const accepts = kindOf(schema).accepts(TEXT.en.accepts, schema.meta)
    for (const form of forms) {
      const message = refusal(setting(key, form))
      assert.ok(message.startsWith(`${key} is `) && message.endsWith(`; expected ${accepts}`), message)
    }
  })
}

test('a blank value counts as not written, for every key', () => {
  for (const [key] of keysOf(pacerSchema)) {
    for (const blank of ['', '~', '""', '" "']) assert.deepEqual(read(setting(key, blank)), DEFAULTS, key)
  }
})

test('empty sections, no config and our own patch all give the defaults', () => {
  for (const yaml of ['', '{}', 'introspect:\napproval: {}\nsummary:\n  summary: ""\n  handoff:\n    # nothing yet'])
    assert.deepEqual(read(yaml), DEFAULTS)
  assert.deepEqual(readPatch('- id: pacer\n'), DEFAULTS)
  assert.deepEqual(readPatch(readFileSync(new URL('../../cordis.patch.yml', import.meta.url), 'utf8')), DEFAULTS)
})

test('a switch can stand for its section, and nothing else can', () => {
  const { introspect, approval, summary } = read('introspect: on\napproval: false\nsummary: "No"')
  assert.deepEqual(
    [introspect.enabled, approval, summary.enabled],
    [true, { ...DEFAULTS.approval, enabled: false }, false],
  )
  assert.equal(
    refusal('summary: flase'),
    'summary is "flase"; expected true or false, or a section with its keys under it',
  )
  assert.match(refusal('approval:\n  - fixedMs: 1'), /^approval is \[ { fixedMs: 1 } \]; expected true or false, or a/)
  assert.match(refusal('approval:\n  fixedMs：1'), /^approval is "fixedMs：1"; expected true or false, or a section/)
  assert.match(refusal('summary:\n  handoff: false'), /^summary\.handoff is false; expected a section/)
  assert.match(refusal('false'), /^config is false; expected a section/)
})

test('an unknown key is refused with the nearest known one', () => {
  const nearest = {
    'approval: { fixedms: 1 }': 'approval.fixedMs',
    'approval: { fixed_ms: 1 }': 'approval.fixedMs',
    'aproval: {}': 'approval',
    'time-introspect: {}': 'introspect',
    'minOverrunMs: 1': 'introspect.minOverrunMs',
    'summary: { model: x }': 'summary.summary.model',
    'handoff: { confirm: true }': 'summary.handoff',
    'enabled: false': 'away.enabled; to turn the whole bundle off, write disabled: true beside id',
    'disabled: true': 'away.enabled; to turn the whole bundle off, write disabled: true beside id',
    'approval: { disabled: true }': 'approval.enabled',
    'approval.fixedMs: 1': 'approval.fixedMs, written as nested sections',
    'approval: { \u00a0fixedMs: 1 }': 'approval.fixedMs, with no space or invisible character in it',
  }
  for (const [yaml, key] of Object.entries(nearest))
    assert.equal(refusal(yaml).split('; there is no such key. The nearest is ')[1], key)
  for (const key of ['constructor', '__proto__']) assert.match(refusal(`${key}: 1`), /no such key/)
})

test('a value that YAML splits inside braces is refused with that cause', () => {
  for (const yaml of [
    'approval: { fixedMs: 45,000 }',
    'summary: { thresholdTokens: 1,5M }',
    'introspect: { budget: 2h, $20 }',
  ])
    assert.match(refusal(yaml), /no such key\. Inside { } a comma ends a value/)
  for (const yaml of ['approval: { fixedMs:45s }', 'approval: { fixedMs：45s }'])
    assert.match(refusal(yaml), /no such key\. A key needs a plain colon and a space/)
  assert.equal(read('approval: { fixedMs: "45,000" }').approval.fixedMs, 45_000)
  assert.match(refusal(setting('summary.handoff.promptTemplate', '{{summary}}')), /in quotes if .* starts with \{/)
})

test('rules across keys name both', () => {
  assert.equal(
    refusal('approval: { ceilingMs: 5s }'),
    'approval.ceilingMs is 5000; expected at least approval.floorMs, which is 10000',
  )
  assert.match(
    refusal('summary: { summary: { model: x } }'),
    /^summary\.summary\.model is "x"; expected summary\.summary\.provider/,
  )
})

const OLDER_PLUGINS = `introspect:
  enabled: true
  minOverrunRatio: 0.2
  minOverrunMs: 5000
  maxTurnHistory: 12
  locale: zh-CN
approval:
  enabled: true
  thresholdMs: 45000
  floorMs: 10000
  ceilingMs: 300000
  multiplier: 3
  minSamples: 3
  rejectionScale: 0.5
  reportDenials: true
summary:
  enabled: true
  metric: total
  thresholdTokens: 100000000
  onlyCompletedTurns: true
  summarizeSubagentSessions: false
  maxConsecutiveFailures: 3
  dryRun: false
  summary:
    provider: ''
    model: ''
    maxInputChars: 48000
    maxOutputTokens: 4096
    timeoutMs: 120000
  handoff:
    provider: spawn
    delivery: parent
    labelPrefix: handoff
    promptTemplate: |
      {{firstPrompt}}
      {{summary}}`

test('the keys of the three plugins that this one replaces work under their sections', () => {
  const { introspect, approval, summary } = DEFAULTS
  const handoff = {
    ...summary.handoff,
    provider: 'spawn',
    delivery: 'parent',
    promptTemplate: '{{firstPrompt}}\n{{summary}}\n',
  }
  assert.deepEqual(read(OLDER_PLUGINS), {
    notify: DEFAULTS.notify,
    away: DEFAULTS.away,
    locale: 'auto',
    introspect: { ...introspect, locale: 'zh-CN' },
    approval: { ...approval, mode: 'fixed', fixedMs: 45_000 },
    summary: {
      ...summary,
      thresholdTokens: 100_000_000,
      summary: { ...summary.summary, maxInputChars: 48_000 },
      handoff,
    },
  })
})

test('CRLF and a BOM change nothing, not even inside a template', () => {
  const clean = patchOf(OLDER_PLUGINS)
  assert.deepEqual(readPatch(`\uFEFF${clean.replaceAll('\n', '\r\n')}`), readPatch(clean))
})
