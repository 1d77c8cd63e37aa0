// Settings on a real dsh: saving, hand-written files, and what `/pacer` says of both.
import assert from 'node:assert/strict'
import { lstatSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { Host } from '../rig/host.ts'
import { applyPatch, save, statusWhen, stored, valueOf } from '../support/settings.js'

const SAVED = { ok: true, value: null }

/** Each is a change to a good patch, and what must be said of it. */
const MISTAKES = {
  'a misspelt key': [(text) => `${text}    aproval: {}\n`, /aproval is \{\}; there is no such key/],
  'a bad value of a live key': [
    (text) => `${text}    approval: { fixedMs: soon }\n`,
    /approval\.fixedMs is "soon"; expected/,
  ],
  'a tab as indentation': [
    (text) => `${text}\ttoken: sk-not-for-anyone\n`,
    /cordis\.patch\.yml:\d+ is not valid YAML \(Tabs/,
  ],
  'a row under the []': [
    (text) => `[]\n${text}    token: sk-not-for-anyone\n`,
    /cordis\.patch\.yml:2 is not valid YAML/,
  ],
  'a row without its dash': [() => 'id: pacer\nconfig: {}\n', /cordis\.patch\.yml must be a list of rows/],
  'an empty file': [() => '', /cordis\.patch\.yml must be a list of rows/],
}

let host
let session
const pacer = () =>
  host.until(async () => (await session.command('/pacer details').catch(() => undefined))?.text, '/pacer')
const problems = async () => (await statusWhen(host, () => true)).settings.problems.map(({ en }) => en).join('\n')

before(async () => {
  host = await (await Host.create()).boot()
  session = await host.createSession()
})
after(() => host?.dispose())

test('/pacer shows what the card saved, unrounded, and a reset leaves nothing behind', async () => {
  await applyPatch(host)
  const original = stored(host)
  assert.deepEqual(await save(host, 'summary.handoff.confirm', 'true'), SAVED)
  assert.deepEqual(await save(host, 'approval.fixedMs', '1.5'), SAVED)
  const text = await pacer()
  assert.match(text, /notices from 1\.5s when granted/)
  assert.match(
    text,
    /\nsettings:\n[^]* {2}Fixed duration \(approval\.fixedMs\): 1\.5s\n.*\n {2}Ask first \(summary\.handoff\.confirm\): on\n/,
  )

  assert.deepEqual(await save(host, 'approval.mode', 'auto'), SAVED)
  assert.match(await pacer(), /1\.5s\n {2}Fixed duration has no effect while Adaptive is on/)
  for (const key of ['summary.handoff.confirm', 'approval.fixedMs', 'approval.mode']) await save(host, key, '')
  assert.deepEqual(stored(host), original)
})

test('a save works beside a section that is a switch or empty, and a blank value is not an override', async () => {
  await applyPatch(host, '  minOverrunRatio:\napproval: false\nsummary:')
  const status = await statusWhen(host, ({ approval }) => approval === null)
  assert.equal(status.settings.settings.find(({ key }) => key === 'introspect.minOverrunRatio').isSaved, false)
  assert.deepEqual(await save(host, 'summary.dryRun', 'true'), SAVED)
  assert.equal((await statusWhen(host, ({ summary }) => summary.dryRun)).approval, null)
  assert.deepEqual(await save(host, 'summary.dryRun', ''), SAVED)
})

test('a save works on a patch with a byte order mark and CRLF line ends', async () => {
  host.setPatch('\uFEFF- id: pacer\r\n  config:\r\n    approval: { fixedMs: 44s }\r\n')
  await statusWhen(host, ({ approval }) => approval?.fixedMs === 44_000)
  assert.deepEqual(await save(host, 'summary.dryRun', 'true'), SAVED)
  assert.equal((await statusWhen(host, ({ summary }) => summary.dryRun)).approval.fixedMs, 44_000)
  assert.deepEqual(await save(host, 'summary.dryRun', ''), SAVED)
})

test('each mistake in the patch is told for as long as it is there, and costs no setting', async () => {
  const { text, minOverrunMs } = await applyPatch(host)
  for (const [name, [spoil, message]] of Object.entries(MISTAKES)) {
    const warnings = () => host.output.split(/dsh ignored an edit|The edit is ignored/).length
    const warned = warnings()
    host.setPatch(spoil(text))
    await host.until(() => warnings() > warned, `the terminal to tell of ${name}`)
    assert.match(await problems(), message, name)
    assert.match((await pacer()).split('Recent errors:')[1], message, name)
    const { settings } = await statusWhen(host, ({ introspect }) => introspect.minOverrunMs === minOverrunMs)
    const overridden = settings.settings.filter(({ isSaved }) => isSaved).map(({ key }) => key)
    assert.deepEqual(overridden, ['introspect.minOverrunMs'], name)
    assert.match((await save(host, 'summary.dryRun', 'true')).message.en, message, name)
    assert.equal(readFileSync(host.patchFile, 'utf8'), spoil(text), name)
    assert.doesNotMatch(host.output + (await pacer()), /sk-not-for/)
  }
  await applyPatch(host)
  assert.match(await pacer(), /No errors\.$/)
  assert.deepEqual(await save(host, 'summary.dryRun', ''), SAVED)
})

test("a row in the home's patch is named as the one in force", async (t) => {
  const path = join(host.home, 'cordis.patch.yml')
  t.after(() => {
    rmSync(path)
    return statusWhen(host, ({ summary }) => !summary.dryRun)
  })
  writeFileSync(path, '- id: pacer\n  config: { locale: en-US, summary: { dryRun: true } }\n')
  await statusWhen(host, ({ summary }) => summary.dryRun)
  assert.ok((await pacer()).includes(`The pacer row in ${path} replaces this profile's own`))
  assert.match((await save(host, 'summary.dryRun', 'false')).message.en, /^The pacer row in/)
})

test('"off" in the card ends a budget that the patch file sets', async () => {
  await applyPatch(host, '  budget: 2h')
  assert.deepEqual(await save(host, 'introspect.budget', 'off'), SAVED)
  await statusWhen(host, (status) => valueOf(status, 'introspect.budget') === null)
  assert.equal(stored(host).introspect.budget, undefined)
})

test("a budget is written as people read it, and money must be in the prices' currency", async () => {
  await applyPatch(host, '  budget: 2h')
  assert.deepEqual(await save(host, 'introspect.budget', '3 hours'), SAVED)
  assert.match((await save(host, 'introspect.budget', '8小时，50元')).message.en, /expected money in USD/)
  assert.equal(stored(host).introspect.budget, '3h')

  await applyPatch(host, '  budget: ¥5\n  prices: { m: { input: ¥1, output: ¥4 } }')
  assert.deepEqual(await save(host, 'introspect.budget', '50元'), SAVED)
})

test('a reset of the only key keeps every comment, and a handoff that is under way', async () => {
  const row = '# my night\n- id: pacer # mine\n  config:\n'
  host.setPatch(`${row}    introspect:\n      budget: 3h\n`)
  await statusWhen(host, (status) => valueOf(status, 'introspect.budget') === '3h')
  const working = await host.createSession()
  await working.turn('Write a parser', ['Half done'])
  const [asked, summary] = [Promise.withResolvers(), Promise.withResolvers()]
  host.llm.script('aux', () => (asked.resolve(), summary.promise))
  const handoff = working.command('/handoff')
  await asked.promise
  assert.deepEqual(await save(host, 'introspect.budget', ''), SAVED)
  assert.equal(readFileSync(host.patchFile, 'utf8'), row)
  assert.equal(valueOf(await host.ask('status', {}), 'introspect.budget'), null)
  summary.resolve('The parser reads numbers, and still lacks strings.')
  await handoff
  await host.until(async () => (await host.ask('handoff', { sessionId: working.id })).to, 'the successor')
})

test('a file that is put back by hand right after a save is in force again', async () => {
  const { text, minOverrunMs } = await applyPatch(host)
  assert.deepEqual(await save(host, 'introspect.minOverrunMs', '3h'), SAVED)
  assert.equal((await host.ask('status', {})).introspect.minOverrunMs, 3 * 3_600_000)
  host.setPatch(text)
  await statusWhen(host, ({ introspect }) => introspect.minOverrunMs === minOverrunMs)
})

test('saves that meet each other, and a hand edit that reloads the bundle, lose nothing', async () => {
  const { text } = await applyPatch(host)
  host.setPatch(`${text}    approval: { floorMs: 2s }\n`)
  const replies = await Promise.all([save(host, 'summary.dryRun', 'on'), save(host, 'approval.fixedMs', '45')])
  assert.deepEqual(replies, [SAVED, SAVED])
  await statusWhen(host, ({ summary, approval }) => summary.dryRun && approval.fixedMs === 45_000)
  assert.deepEqual(stored(host).approval, { floorMs: '2s', fixedMs: '45s' })
})

test('a save changes the target of a patch that is a link', async () => {
  const { text } = await applyPatch(host)
  const target = join(host.root, 'dotfiles.yml')
  renameSync(host.patchFile, target)
  symlinkSync(target, host.patchFile)
  assert.deepEqual(await save(host, 'summary.dryRun', 'on'), SAVED)
  assert.ok(lstatSync(host.patchFile).isSymbolicLink())
  assert.equal(readFileSync(target, 'utf8'), `${text.trimEnd()}\n    summary:\n      dryRun: true\n\n`)
  assert.equal((await host.ask('status', {})).summary.dryRun, true)

  renameSync(target, `${target}.moved`)
  assert.match((await save(host, 'summary.dryRun', 'off')).message.en, /could not be changed: ENOENT/)
  assert.ok(lstatSync(host.patchFile).isSymbolicLink())
  renameSync(`${target}.moved`, target)
})
