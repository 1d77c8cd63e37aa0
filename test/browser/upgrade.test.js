// Uses every feature on rc.8, starts 0.2 on the same home, and finds it all there. The logs are dsh's own packed ones.
import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import { launchBrowser, WebUi } from '../rig/browser.ts'
import { GENERATIONS } from '../rig/dsh.ts'
import { isOurs, textOf } from '../rig/events.ts'
import { call, Host, WELCOME_ROW } from '../rig/host.ts'
import { texts } from '../rig/protocols.ts'
import { successorOf } from '../support/first-release.js'
import { askingBash, bash, received, REPORT } from '../support/host-timing.js'
import { button, shows } from '../support/web-ui.js'

const THRESHOLD = 500_000
const CROSS = { text: 'Half done', usage: { input: THRESHOLD } }
const CONFIG = { locale: 'en', introspect: { minOverrunMs: 0 }, approval: { fixedMs: 200 } }
const overrun = () => [call('time_introspect_estimate', { estimateMs: 1 }), bash('sleep 0.05')]

let host
/** The top-level sessions, by what each was used for. */
const sessions = {}
let child, onRc8, toldOnRc8

const ask = (endpoint, { id }) => host.ask(endpoint, { sessionId: id })
const told = async (session) => (await session.events()).filter(isOurs).map(textOf)
const summaryCalls = () => host.llm.requests.filter(({ kind }) => kind === 'aux').length
const sessionIds = async () => (await host.listSessions()).map(({ sessionId }) => sessionId).toSorted()

async function started(name, replies) {
  const session = (sessions[name] = await host.createSession())
  await session.rename(name)
  await session.turn(`Work on ${name}`, replies)
  return session
}

async function useEverything() {
  const timed = await started('timed', overrun())
  await timed.command('/time budget 10m')
  const reflect = [call('time_introspect_start'), call('time_introspect_stop', {}, { delayMs: 50 })]
  await timed.turn('Deploy', [...reflect, askingBash('true')], { approvals: [{ answer: 'allow', afterMs: 300 }] })
  // The report about this turn is still owed when dsh is upgraded.
  await timed.turn('Test', overrun())
  await started('dormant', [call('time_introspect_shut', { reason: 'Small tasks' })])

  await host.saveSettings({ summary: { thresholdTokens: THRESHOLD } })
  sessions.successor = await successorOf(host, await started('crossed', [CROSS]))
  await host.ask('handoff-save-draft', { sessionId: (await started('drafted')).id, notes: 'Mind the cache' })
  await host.saveSettings({ summary: { handoff: { confirm: true } } })
  const offered = await started('offered', [CROSS])
  await host.until(async () => (await ask('handoff', offered)).offer, 'the offer')

  host.setConfig({ ...CONFIG, summary: { handoff: { target: 'subagent', delivery: 'caller' } } })
  await host.restart()
  await (await started('delegated')).command('/handoff')
  child = await successorOf(host, sessions.delegated)
  await host.stop()
  host.setConfig(CONFIG)
  await host.boot()
}

/** What the person and the model can learn about a session, without resuming it. */
async function stateOf(session) {
  const { progress, offer, hasDraft, last, from, to } = await ask('handoff', session)
  return {
    overview: await ask('overview', session),
    // This is the time of the request.
    archive: { ...(await ask('archive', session)), updatedAt: null },
    handoff: { progress, offer, hasDraft, last, from, to },
  }
}

async function everything() {
  const states = await Promise.all(Object.entries(sessions).map(async ([name, each]) => [name, await stateOf(each)]))
  const { introspect, approval, summary } = await host.ask('status', {})
  return { ids: await sessionIds(), settings: { introspect, approval, summary }, ...Object.fromEntries(states) }
}

describe('after an upgrade from rc.8', { skip: GENERATIONS.length < 2 && 'needs both hosts' }, () => {
  before(async () => {
    host = await Host.create({ dsh: 'rc.8', stock: true, config: CONFIG })
    await host.boot()
    await useEverything()
    onRc8 = await everything()
    toldOnRc8 = await Promise.all(Object.values(sessions).map(told))
    await host.upgrade()
    // dsh imports the saved settings just after it has started.
    await host.until(async () => (await host.ask('status', {})).summary.thresholdTokens === THRESHOLD, 'the settings')
  })
  after(() => host?.dispose())

  test('each session, figure, budget, offer, draft, link and setting is whole', async () => {
    const { timed, dormant, offered, drafted, crossed, successor } = onRc8
    assert.ok(Object.values(timed.overview.totals).every((ms) => ms > 0))
    assert.ok(timed.overview.budget && dormant.overview.dormant && offered.handoff.offer && drafted.handoff.hasDraft)
    assert.ok(crossed.handoff.to && successor.handoff.from)
    assert.deepEqual(await everything(), onRc8)
  })

  test('each session takes a turn and keeps our messages; the owed report comes once, and no handoff is made twice', async () => {
    const calls = summaryCalls()
    for (const session of Object.values(sessions)) assert.equal((await session.turn('Go on')).reason.kind, 'completed')
    for (const start of [REPORT, 'Time budget:', 'Approval wait:', 'You are taking over']) {
      assert.ok(
        toldOnRc8.flat().some((text) => text.startsWith(start)),
        start,
      )
    }
    const toldNow = await Promise.all(Object.values(sessions).map(told))
    assert.deepEqual(
      toldNow.map((messages, index) => messages.slice(0, toldOnRc8[index].length)),
      toldOnRc8,
    )
    const reports = received(sessions.timed, REPORT).map((text) => JSON.parse(text).turn)
    assert.deepEqual(reports, [1, 3])
    for (const [name, session] of Object.entries(sessions)) {
      const { pass, offer, to } = await ask('handoff', session)
      assert.deepEqual([pass, offer, to], [null, onRc8[name].handoff.offer, onRc8[name].handoff.to], name)
      assert.match((await session.command('/pacer')).text, /\nNo errors\.$/)
    }
    assert.deepEqual([summaryCalls(), await sessionIds()], [calls, onRc8.ids])
  })

  test('an offer and a draft from rc.8 can be sent, although its model can no longer be chosen', async () => {
    for (const [name, expected] of [
      ['offered', 'Work on offered'],
      ['drafted', 'Mind the cache'],
    ]) {
      const { kind, text } = await sessions[name].command('/handoff')
      assert.equal(kind, 'success', text)
      assert.ok(texts((await successorOf(host, sessions[name])).sent()[0]).some((sent) => sent.includes(expected)))
    }
  })

  test('a link to a session opens it, and one to a subagent says why dsh cannot', async (t) => {
    const { successors } = await ask('handoff', sessions.delegated)
    assert.deepEqual(
      successors.map(({ sessionId, state }) => [sessionId, state]),
      [[child.id, 'unreadable']],
    )
    assert.match((await sessions.delegated.command('/pacer')).text, RegExp(`cannot open session ${child.id}.*rc\\.8`))

    await host.rpc('settings.update', { ns: WELCOME_ROW.id, patch: WELCOME_ROW.config })
    const browser = await launchBrowser()
    t.after(() => browser.close())
    const ui = await WebUi.open(browser, host, { sessionId: sessions.crossed.id })
    await button(ui.view('handed-off'), 'Open successor').click()
    await button(ui.header, 'Previous session').waitFor()
    const other = await WebUi.open(browser, host, { sessionId: sessions.delegated.id })
    await shows(other.view('handed-off'), /cannot read that session.*rc\.8/)
    assert.deepEqual([...ui.problems, ...other.problems], [])
  })
})
