import assert from 'node:assert/strict'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import manifest from '../../package.json' with { type: 'json' }
import { call, startServices, until } from '../support/services.js'

const AREAS = ['introspect', 'approval', 'summary']

/** Services with a session, its `/pacer` output as lines, and what the bundle has said on stderr. */
async function start(t, options = {}) {
  const stderr = t.mock.method(console, 'error', () => {})
  const dsh = await startServices(t, { ...options, with: ['settings', 'sessionQuery', ...(options.with ?? [])] })
  const main = await dsh.session()
  async function pacer() {
    const { kind, text } = await main.command('/pacer details')
    assert.equal(kind, 'success', text)
    return text.split('\n')
  }
  const said = () =>
    stderr.mock.calls.map(({ arguments: [line] }) => line).filter((line) => line.startsWith('dsh-pacer'))
  return { dsh, main, pacer, said }
}

/** The indented lines under a heading. */
function under(lines, heading) {
  assert.ok(lines.includes(heading), `no "${heading}" in:\n${lines.join('\n')}`)
  const rest = lines.slice(lines.indexOf(heading) + 1)
  const end = rest.findIndex((line) => !line.startsWith('  '))
  return rest.slice(0, end < 0 ? undefined : end).map((line) => line.slice(2))
}

const approve = (main, afterMs) =>
  main.turn('Go', [call('work', { ask: true }), 'Done'], { approvals: [{ answer: 'allow', afterMs }] })

describe('/pacer prints the version, each state, the thresholds and the progress', () => {
  const EXPECTED = {
    'en-US': [
      'introspect: on',
      '  reports an overrun of at least 5s and 20%',
      '  time checks at 2, 4 and 8 times the estimate, or else when a finding has cost a minute',
      'approval: on',
      '  notices from 30s when granted, 15s when rejected (0 samples; auto, cold until it has 3)',
      'summary: on',
      '  25,000,000 of 100,000,000 total tokens (25%)',
      'away: on',
      '  This run is not away.',
      'bundle: limited',
      '  the Web UI: off, this profile has no connection service',
      'No errors.',
    ],
    'zh-CN': [
      'introspect：开启',
      '  超出预估至少 5s 且至少 20% 时报告',
      '  用时达到预估的 2、4、8 倍，或某项发现耗时超过一分钟时，做时间检查',
      'approval：开启',
      '  批准等待达 30s、拒绝等待达 15s 时提示（0 个样本；自适应，满 3 个样本前使用初始值）',
      'summary：开启',
      '  累计 token 25,000,000 / 100,000,000（25%）',
      'away：开启',
      '  此任务未处于离开模式。',
      '插件整体：受限',
      '  Web 界面：不可用，此 profile 没有 connection 服务',
      '没有错误。',
    ],
  }
  for (const [locale, lines] of Object.entries(EXPECTED)) {
    test(locale, async (t) => {
      const { main, pacer, said } = await start(t, { config: { locale } })
      await main.turn('Go', [{ text: 'Done', usage: { input: 24_999_990, output: 10 } }])
      const [versions, ...rest] = await pacer()
      assert.match(versions, new RegExp(`^dsh-pacer ${manifest.version}.* dsh 0\\.2\\.1-rc\\.2$`))
      assert.deepEqual(rest, lines)
      assert.deepEqual(said(), [], 'a profile without a browser is normal')
    })
  }
})

test('plain /pacer has the state, what is off and why, and only the settings that are not the defaults', async (t) => {
  const config = { introspect: { minOverrunMs: 5000, minOverrunRatio: 0.5 }, approval: { enabled: false } }
  const { main } = await start(t, { config })
  await main.turn('Go', ['Done'])
  const lines = (await main.command('/pacer')).text.split('\n')
  assert.match(lines[0], /^Finished: /)
  assert.match(lines[2], /^dsh-pacer .* dsh 0\.2\.1-rc\.2$/)
  assert.deepEqual(
    lines.filter((line) => /: (on|off)$/.test(line)),
    ['approval: off'],
  )
  assert.deepEqual(under(lines, 'bundle: limited'), ['the Web UI: off, this profile has no connection service'])
  assert.match(under(lines, 'settings:').join('\n'), /^locale: en-US\n[^\n]*minOverrunRatio[^\n]*50%$/)
})

test('/pacer lists a key that only the patch can set, and never the words of a command', async (t) => {
  const notify = { command: ['true', 'a-token'], on: ['stopped', 'finished'], afterMs: '2m', timeoutMs: '10s' }
  const { main } = await start(t, { config: { notify } })
  assert.deepEqual(under((await main.command('/pacer')).text.split('\n'), 'settings:'), [
    'locale: en-US',
    'notify.command: set',
    'notify.on: stopped,finished',
    'notify.afterMs: 2m',
  ])
})

test('/pacer opens no turn and sends the model nothing', async (t) => {
  const { dsh, main, pacer } = await start(t)
  await pacer()
  assert.deepEqual(dsh.llm.requests, [])
  await main.turn('Go', ['Done'])
  assert.doesNotMatch(JSON.stringify(main.sent()[0].messages), /introspect: on/)
})

test('/pacer says when it was given a word that it does not know', async (t) => {
  const { main } = await start(t)
  const [first, ...rest] = (await main.command('/pacer notfy')).text.split('\n')
  assert.match(first, /^\/pacer has no option "notfy".*\/pacer notify/)
  assert.deepEqual((await main.command('/pacer')).text.split('\n'), rest)
  assert.deepEqual((await main.command('/pacer Status')).text.split('\n'), rest)
})

test('a subsystem that is off has that one line, in each of the eight combinations', async (t) => {
  const { dsh, pacer } = await start(t)
  for (let bits = 0; bits < 8; bits++) {
    const isOn = (index) => Boolean(bits & (1 << index))
    await dsh.load(Object.fromEntries(AREAS.map((area, index) => [area, { enabled: isOn(index) }])))
    const lines = await pacer()
    for (const [index, area] of AREAS.entries()) {
      assert.equal(under(lines, `${area}: ${isOn(index) ? 'on' : 'off'}`).length > 0, isOn(index))
    }
  }
})

test('the approval line follows the mode and the samples', async (t) => {
  const { dsh, main, pacer } = await start(t)
  const line = async () => under(await pacer(), 'approval: on')[0]
  await approve(main, 8000)
  assert.match(await line(), /30s when granted, 15s when rejected \(1 sample; auto, cold until it has 3\)/)
  for (const afterMs of [16_000, 18_000]) await approve(main, afterMs)
  assert.match(await line(), /48s when granted, 24s when rejected \(3 samples; auto, learned\)/)
  await dsh.load({ approval: { fixedMs: 44_000 } })
  assert.match(await line(), /44s when granted, 22s when rejected \(3 samples; fixed\)/)
})

test("the summary lines give the last attempt's outcome, and the next threshold", async (t) => {
  const { dsh, main, pacer } = await start(t, {
    config: { summary: { thresholdTokens: 1000, handoff: { target: 'session' } } },
  })
  dsh.llm.script('aux', { status: 401, message: 'the key has expired' })
  await main.turn('Go', [{ text: 'Done', usage: { input: 1190, output: 10 } }])
  const [crossed, failed] = under(await pacer(), 'summary: on')
  assert.equal(crossed, '1,200 of 1,000 total tokens (100%)')
  assert.match(failed, /^last attempt: The handoff failed: .*the key has expired/)

  await main.turn('Go on', [{ text: 'Done', usage: { input: 90, output: 10 } }])
  const successor = dsh.sessions().find(({ id }) => id !== main.id)
  assert.deepEqual(under(await pacer(), 'summary: on'), [
    '1,300 of 2,300 total tokens (0%, counted from 1,300)',
    `last attempt: Handed off to session ${successor.id}.`,
  ])
})

test('a limit is shown for as long as it lasts, and said on stderr once', async (t) => {
  const { dsh, main, pacer, said } = await start(t)
  const folder = join(dsh.profileDir, 'time-introspect')
  async function turnUntil(state) {
    await main.turn('Go', ['Done'])
    await until(async () => (await pacer()).includes(`introspect: ${state}`), state)
  }
  for (let round = 0; round < 2; round++) {
    rmSync(folder, { recursive: true, force: true })
    writeFileSync(folder, 'a file in the way')
    await turnUntil('limited')
    assert.match(under(await pacer(), 'introspect: limited')[0], /^archive files cannot be written: .*time-introspect/)
    rmSync(folder)
    mkdirSync(folder)
    await turnUntil('on')
  }
  assert.equal(said().length, 1)
  assert.match(said()[0], /^dsh-pacer: archive files cannot be written/)
})

test("a refusal's cause is one line, in /pacer and on stderr", async (t) => {
  const setup = (ctx) => {
    const register = Object.getPrototypeOf(ctx.tools).register
    t.mock.method(Object.getPrototypeOf(ctx.tools), 'register', function (tool) {
      if (tool.name.startsWith('time_')) throw new Error('no more tools\nsummary: off')
      return register.call(this, tool)
    })
  }
  const { pacer, said } = await start(t, { setup })
  assert.match(under(await pacer(), 'introspect: limited')[0], /no more tools summary: off/)
  assert.match(said().join('|'), /^dsh-pacer: [^\n|]*no more tools summary: off[^\n|]*$/)
})

describe('recent errors', () => {
  /** Each `/pacer` measures the context once, so it meets one of these errors. */
  async function startFailing(t, locale = 'en-US') {
    const { dsh, main, pacer } = await start(t, { config: { locale, summary: { metric: 'context' } } })
    await main.turn('Go', ['Done'])
    const measure = t.mock.method(Object.getPrototypeOf(dsh.ctx.tokenMeter), 'measure')
    const meet = (error) => {
      measure.mock.mockImplementationOnce(() => {
        throw error
      })
      return pacer()
    }
    return { dsh, pacer, meet }
  }

  for (const [locale, heading, line] of [
    ['en-US', 'Recent errors:', 'summary, 45s ago, 2 times: the meter broke'],
    ['zh-CN', '最近的错误：', 'summary，45s 前，共 2 次：the meter broke'],
  ]) {
    test(`have their area, age and count, and a repeat takes no new line, in ${locale}`, async (t) => {
      const { dsh, pacer, meet } = await startFailing(t, locale)
      await meet(new Error('the meter broke'))
      dsh.clock.advance(600_000)
      await meet(new Error('the meter broke'))
      dsh.clock.advance(45_000)
      assert.deepEqual(under(await pacer(), heading), [line])
    })
  }

  test('are the last five, oldest first', async (t) => {
    const { meet } = await startFailing(t)
    let lines
    for (const number of [1, 2, 3, 4, 5, 1, 6, 7]) lines = await meet(new Error(`error ${number}`))
    assert.deepEqual(
      under(lines, 'Recent errors:').map((line) => line.at(-1)),
      ['4', '5', '1', '6', '7'],
    )
  })

  test('are each one short, well-formed line, whatever was thrown', async (t) => {
    const { meet } = await startFailing(t)
    const odd = [
      new Error(`a\nNo errors.\n${'😀'.repeat(50_000)}`),
      'half a pair \ud83d',
      undefined,
      Object.create(null),
    ]
    for (const [index, thrown] of odd.entries()) {
      const lines = await meet(thrown)
      assert.equal(under(lines, 'Recent errors:').length, index + 1)
      assert.ok(!lines.includes('No errors.'))
      for (const line of lines) assert.ok(line.length < 500 && line.isWellFormed(), line)
    }
  })

  test('have no negative age after the clock steps back', async (t) => {
    const { dsh, pacer, meet } = await startFailing(t)
    await meet(new Error('the meter broke'))
    dsh.clock.advance(-3_600_000)
    assert.deepEqual(under(await pacer(), 'Recent errors:'), ['summary, 0ms ago: the meter broke'])
  })
})
