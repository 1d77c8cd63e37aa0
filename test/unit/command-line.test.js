import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseCommandLine } from '../../src/summary/command-line.ts'

test('an option is understood as people type it', () => {
  for (const [input, option, goal = ''] of [
    ['preview write the tests', 'preview', 'write the tests'],
    ['Preview: write the tests', 'preview', 'write the tests'],
    ['预览 写测试', 'preview', '写测试'],
    ['预览：写测试', 'preview', '写测试'],
    ['預覽 寫測試', 'preview', '寫測試'],
    ['−−preview write the tests', 'preview', 'write the tests'],
    ['write the tests —preview', 'preview', 'write the tests'],
    ['--anyway write the tests', 'anyway', 'write the tests'],
    ['--anyway write the tests --preview', 'preview', 'write the tests'],
    ['dismiss.', 'dismiss'],
    ['--cancel', 'cancel'],
    ['--discard', 'discard'],
  ])
    assert.deepEqual(parseCommandLine(input), { kind: 'run', option, goal }, input)
})

test('what looks like a slip of an option is never a goal', () => {
  for (const input of [
    'write the tests --dry-run',
    'write the tests --preveiw',
    'write --preview the tests',
    'write the tests --prev',
    'write the tests --cancel',
    '--anyway write the tests --preveiw',
    'preveiw write the tests',
    'dry run write the tests',
    '预览写测试',
    '写测试 --试运行',
    'cancel.',
    'Cancel the handoff, please',
    'dismiss it',
    '--dismiss the tests',
    'stop!',
    '取消。',
    '取消交接吧',
    '"preview" write the tests',
    '/preview',
    'ｐｒｅｖｉｅｗ',
    '-- preview',
    'just preview',
    'show me a preview',
    '先预览一下',
    'cancle',
    'please cancel',
    'cancel the pending handoff',
    'never mind',
    '算了',
    '撤回',
    '？',
  ])
    assert.equal(parseCommandLine(input).kind, 'unclear', input)
})

test('a last word that may ask for a preview starts nothing, unless the line is marked as a goal', () => {
  for (const input of [
    'write the tests preview',
    'Write the tests PREVIEW.',
    'write the tests preveiw',
    'write the tests\npreview',
    'write the tests but preview it first',
    'write the tests as a preview',
    'write the tests in preview mode',
    'write the tests dry run',
    'write the tests (preview)',
    'write the tests, dry run',
    'write the tests -- preview',
    'fix the invoice preview',
    '写测试预览',
    '写测试 预览',
    '写测试，先预览',
    '写测试先预览一下',
  ]) {
    for (const line of [input, `--anyway ${input}`]) assert.equal(parseCommandLine(line).kind, 'ambiguous', line)
    assert.deepEqual(parseCommandLine(`-- ${input}`), { kind: 'run', option: undefined, goal: input })
    assert.deepEqual(parseCommandLine(`--preview ${input}`), { kind: 'run', option: 'preview', goal: input })
  }
})

test('a goal stays a goal, whatever flags or option words it holds', () => {
  for (const goal of [
    'review the parser',
    'previous work is in old/',
    'prevent double submits',
    'display the totals',
    'fix the link preview',
    'now fix the preview',
    'add a dry run',
    'fix the preview for large files',
    'clean up src/preview',
    'rename it to `preview`',
    'run npm run docs:build and then do a review',
    'fix showPreview',
    'show the totals',
    'continue',
    'do it now',
    '修复图片预览',
    '不要改数据库',
    'stop the server and fix the port',
    'cancel pending orders when a user leaves',
    '取消订单的接口要加测试',
    'run npm test -- --watch',
    'add a --verbose flag',
    'run it with --prefix /usr',
    'use docker run --cap-add NET_ADMIN',
    '- first\n- second',
  ])
    assert.deepEqual(parseCommandLine(goal), { kind: 'run', option: undefined, goal }, goal)
  const goal = 'preview it with --dry-run'
  assert.deepEqual(parseCommandLine(`-- ${goal}`), { kind: 'run', option: undefined, goal })
})
