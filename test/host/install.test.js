// `npm run test:compat` runs this file alone. With DSH_BIN set it tests that dsh instead of the pinned one, so it goes
// through the command line, the web API and the model's requests. The checks that need the pinned one are then left out.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { CHECKOUT } from '../rig/dsh-process.ts'
import { DSH } from '../rig/dsh.ts'
import { call, Host } from '../rig/host.ts'
import { installCheckout } from '../rig/install.ts'
import { packLastRelease } from '../rig/packages.ts'
import { readByModel, texts, toolNames } from '../rig/protocols.ts'
import { askingBash, received, REPORT } from '../support/host-timing.js'
import { successorOf } from '../support/last-release.js'
import { LATER_ENV, LATER_VERSION, laterPatch } from '../support/later-dsh/index.js'
import { recorderFor } from '../support/notified.js'

const TOOLS = ['estimate', 'shut', 'start', 'status', 'stop', 'waken'].map((verb) => `time_introspect_${verb}`)
const TASK = 'Rename the module, and never touch the changelog'
const PINNED_ONLY = { skip: !DSH.isPinned && 'needs the pinned dsh' }

async function create(t, options) {
  const host = await Host.create({ stock: true, ...options })
  t.after(() => host.dispose())
  return host
}

const steps = (host) => host.llm.requests.filter(({ kind }) => kind === 'agent')

async function runTask(host, task) {
  const exit = await host.run(task)
  assert.equal(exit.code, 0, exit.stdout + exit.stderr)
  return exit
}

/** Has the model call one of the tools, in the turn that `takeTurn` starts. */
async function assertToolsWork(host, takeTurn) {
  host.llm.script('any', call('time_introspect_estimate', { estimateMs: 43_210 }), 'Done')
  await takeTurn()
  const [first, second] = steps(host)
  const ours = toolNames(first.body).filter((name) => name.startsWith('time_introspect_'))
  assert.deepEqual(ours.toSorted(), TOOLS)
  assert.match(texts(second.body).join('\n'), /\b43s\b/)
}

describe('installing', () => {
  const specs = {}
  let scratch
  let packed

  before(() => {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-pacer-')))
    const repo = join(scratch, 'repo')
    const filter = (path) => !['node_modules', '.cache', '.git'].includes(basename(path))
    cpSync(CHECKOUT, repo, { recursive: true, filter })
    const env = { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_DIR: undefined, GIT_INDEX_FILE: undefined }
    const inRepo = (command, ...args) =>
      execFileSync(command, args, { cwd: repo, env, encoding: 'utf8', stdio: 'pipe' })
    inRepo('git', 'init')
    inRepo('git', 'add', '.')
    inRepo('git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'Snapshot')
    const [{ filename, files }] = Object.values(
      JSON.parse(inRepo('npm', 'pack', '--json', '--pack-destination', scratch)),
    )
    packed = files.map(({ path }) => path)
    specs['a git URL'] = `git+${pathToFileURL(repo).href}`
    specs['a tarball'] = join(scratch, filename)
  })
  after(() => rmSync(scratch, { recursive: true, force: true }))

  function assertHostStaysOut(host) {
    const installed = join(host.profileDir, 'node_modules')
    assert.ok(realpathSync(join(installed, 'dsh-pacer')).startsWith(host.home), 'it is a copy, not a link')
    for (const path of ['@deepseek-ai', 'dsh-pacer/node_modules/@deepseek-ai', 'dsh-pacer/test']) {
      assert.ok(!existsSync(join(installed, path)), `${path} was installed`)
    }
  }

  test('the package holds the build, its metadata and nothing else', () => {
    const allowed = /^(lib\/(index|client)\.js|locale\/[^/]+|cordis\.patch\.yml|package\.json|LICENSE|README[^/]*)$/
    assert.deepEqual(
      packed.filter((path) => !allowed.test(path)),
      [],
    )
    for (const path of ['lib/index.js', 'lib/client.js', 'locale/en.json', 'locale/zh.json', 'cordis.patch.yml']) {
      assert.ok(packed.includes(path), `${path} is missing`)
    }
  })

  /** Boots the web profile, and uses each subsystem there. Gives what `/pacer` then says. */
  async function useEachPart(t, source, { env, patchOf }) {
    const notified = recorderFor(t)
    const config = {
      locale: 'en-US',
      introspect: { minOverrunMs: 0 },
      approval: { fixedMs: 200 },
      summary: { thresholdTokens: 500_000 },
      notify: { command: notified.command, on: 'handoff-made' },
    }
    const host = await create(t, { bundle: specs[source], env, patch: patchOf(config) })
    assertHostStaysOut(host)
    const session = await (await host.boot()).createSession()
    const overrun = [call('time_introspect_estimate', { estimateMs: 1 }), askingBash('sleep 0.05')]
    await session.turn(TASK, overrun, { approvals: [{ answer: 'allow', afterMs: 300 }] })
    assert.equal(received(session, 'Approval wait:').length, 1)

    // From here on, the first turn is known only from the session's past.
    await host.restart()
    assert.match((await session.command('/time')).text, /Waiting for you/)
    await session.turn('Go on', [{ text: 'Halfway there', usage: { input: 500_000 } }])
    assert.equal(received(session, REPORT).length, 1)
    assert.equal((await session.projections()).pacer.running, false)
    const successor = await successorOf(host, session)
    assert.ok(texts(successor.sent()[0]).some((text) => text.includes(TASK)))
    assert.partialDeepStrictEqual(await notified.first(1), [{ event: 'handoff-made', sessionId: session.id }])

    const { text } = await session.command('/pacer details')
    assert.match(text, /introspect: on[^]*approval: on[^]*summary: on[^]*\nNo errors\.$/)
    return { host, pacer: text }
  }

  for (const source of ['a tarball', 'a git URL']) {
    test(`from ${source} it reports time, sends notices and hands off`, async (t) => {
      const { pacer } = await useEachPart(t, source, { patchOf: (config) => [{ id: 'pacer', config }] })
      assert.ok(pacer.includes(DSH.version), pacer)
    })

    test(`from ${source} it does so on the stand-in for a later dsh`, PINNED_ONLY, async (t) => {
      const { host, pacer } = await useEachPart(t, source, { env: LATER_ENV, patchOf: laterPatch })
      assert.match(host.output, /later-dsh: the bundle is wrapped/)
      assert.ok(pacer.includes(LATER_VERSION), pacer)
    })
  }

  test('the stand-in refuses 0.2.0, as dsh 0.3 does', PINNED_ONLY, async (t) => {
    const host = await create(t, { bundle: false, env: LATER_ENV })
    await assert.rejects(host.plugin('add', packLastRelease(host.root)), RegExp(LATER_VERSION))
  })

  for (const source of ['a tarball', 'a git URL']) {
    test(`from ${source} works headless with scripts blocked, in a home with spaces and Chinese`, async (t) => {
      const host = await create(t, { profile: 'headless', bundle: false, homeName: '我的 dsh 主目录' })
      await host.plugin('add', specs[source], '--ignore-scripts')
      assertHostStaysOut(host)
      await assertToolsWork(host, () => runTask(host, 'Estimate this'))
      const archive = join(host.profileDir, 'time-introspect', `${steps(host)[0].sessionId}.json`)
      assert.equal(JSON.parse(readFileSync(archive, 'utf8')).archive.length, 1)
    })
  }
})

test('with every switch off, and again after uninstalling, the model gets the request of a stock host', async (t) => {
  const host = await create(t, { profile: 'headless', bundle: false })
  async function request() {
    await runTask(host, 'Say hello')
    return readByModel(steps(host).at(-1).body)
  }
  const stock = await request()

  await installCheckout(host)
  assert.notDeepEqual(await request(), stock)
  host.setConfig({ introspect: { enabled: false }, approval: { enabled: false }, summary: { enabled: false } })
  assert.deepEqual(await request(), stock)
  // People leave their row in the patch file.
  host.setConfig({ approval: { fixedMs: 45_000 } })
  await host.plugin('remove', 'dsh-pacer')
  assert.deepEqual(await request(), stock)
})

const HANDOFFS = [
  { target: 'session' },
  { target: 'subagent', delivery: 'parent' },
  { target: 'subagent', delivery: 'caller' },
]

for (const handoff of HANDOFFS) {
  test(`a headless run outlasts the successor's first turn, with ${JSON.stringify(handoff)}`, async (t) => {
    const config = { summary: { thresholdTokens: 50_000, handoff } }
    const host = await create(t, { profile: 'headless', config, stock: !DSH.isPinned })
    let finished = false
    const slowLastWord = async () => {
      await sleep(1000)
      finished = true
      return 'The successor is done'
    }
    host.llm.script('aux', { text: 'Half of the files are renamed, and none is tested', delayMs: 300 })
    host.llm.script('any', { text: 'Halfway there', usage: { input: 60_000 } })
    host.llm.script('any', call('write', { file_path: 'proof.txt', content: 'by the successor' }), slowLastWord)

    const { stdout } = await runTask(host, TASK)
    assert.ok(finished, 'dsh exited before the successor had finished')
    assert.equal(readFileSync(join(host.workspace, 'proof.txt'), 'utf8'), 'by the successor')

    const [parentId, successorId, ...others] = new Set(steps(host).map(({ sessionId }) => sessionId))
    assert.deepEqual(others, [])
    const sentTo = (id) => steps(host).flatMap(({ sessionId, body }) => (sessionId === id ? texts(body) : []))
    assert.ok(sentTo(successorId).some((text) => text.includes(TASK) && text.includes('Half of the files')))
    if (handoff.delivery !== 'parent') {
      assert.equal(steps(host).filter(({ sessionId }) => sessionId === parentId).length, 1, 'the old agent was woken')
      assert.equal(stdout, 'Halfway there\nThe successor is done\n')
    }

    await t.test('and its log shows the turn completed', PINNED_ONLY, () => {
      const { header, events } = host.logs().find(({ id }) => id === successorId)
      assert.equal(header.origin === 'subagent', handoff.target !== 'session')
      assert.equal(events.findLast(({ type }) => type === 'turn/end')?.data.reason.kind, 'completed')
    })
  })
}

test('bad config keeps the bundle from loading, and the key, the value and the accepted form are named', async (t) => {
  const host = await create(t, { profile: 'headless', config: { approval: { fixedMs: 'soon' } } })
  const { code, stdout, stderr } = await host.run('Say hello')
  assert.equal(code, 0, 'dsh starts without the bundle')
  assert.match(stdout + stderr, /approval\.fixedMs is "soon"; expected whole milliseconds, 0 or more, or a duration/)
  assert.doesNotMatch(stdout + stderr, /is ignored/)
  assert.ok(!steps(host).some(({ body }) => toolNames(body).includes(TOOLS[0])), 'the bundle loaded')
})
