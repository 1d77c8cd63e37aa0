// The built client in a fake 0.2 page. test/browser runs it in rc.8's real one.
import assert from 'node:assert/strict'
import { call, textOf, until } from '../support/services.js'
import { onEach, STAND_INS } from './hosts.js'
import { Page } from './stand-in/page.js'

const TAB = 'conversation.view pacer'
const HEADER = 'conversation.session.header.utilities pacer'
const DOCK = 'conversation.input.dock pacer'
const SETTINGS = 'plugins.row.config dsh-pacer#pacer'
const ESTIMATE = 'tool.call.toolview time_introspect_estimate'

const soon = (check, what) => until(check, what, 15_000)
const shows = (element, pattern) =>
  soon(() => pattern.test(element.textContent), 'the text').catch(() => assert.match(element.textContent, pattern))
const find = (element, selector, text = '') =>
  soon(() => [...element.querySelectorAll(selector)].find((node) => node.textContent.includes(text)), selector)

async function open(t, host, without, slots = [TAB, DOCK, SETTINGS]) {
  const errors = t.mock.method(console, 'error')
  t.after(() =>
    assert.deepEqual(
      errors.mock.calls.map((logged) => logged.arguments),
      [],
    ),
  )
  const page = await Page.open(t, host, without)
  await soon(() => slots.every((slot) => page.entries.has(slot)), 'the slots')
  return page
}

onEach(STAND_INS, 'the tab and header show the session, and unloading leaves nothing', {}, async (host, t) => {
  await host.main.turn('Go', [call('work', { ms: 47_000 }), { text: 'Done', usage: { input: 50_000_000 } }])
  const page = await open(t, host)
  assert.equal(page.entries.get(TAB).options.label(), 'Introspection')
  await shows(page.render(TAB), /work.*47s/)
  await shows(page.render(HEADER), /50%/)
  await page.close()
  assert.deepEqual([page.entries.size, document.head.querySelectorAll('style').length], [0, 0])
})

onEach(STAND_INS, 'a tool view follows a call from streaming to its result', {}, async (host, t) => {
  const { main } = host
  await main.turn('Go', [call('time_introspect_estimate', { estimateMs: 43_000 })])
  const {
    time,
    data: { callId, name, arguments: argsRaw },
  } = main.last('tool/call')
  const content = [{ type: 'text', text: textOf(main.last('tool/result').data.message) }]
  const head = { callId, name, time, subCalls: [], args: { value: () => undefined, text: () => '' } }
  const running = { ...head, turn: 1, step: 1 }
  const settled = { ...head, kind: 'tool-result', call: { name, argsRaw }, callTime: time, content, isError: false }
  const stages = [
    ['preparing', { ...running, phase: 'preparing' }, /Running.*InputNoneOutput/],
    ['start', { ...running, phase: 'start', argsRaw }, /43s.*Running/i],
    ['result', settled, /Turn 1.*Finished.*"estimateMs": 43000.*Output.*43/s],
    ['result', { ...settled, call: null, callTime: null, isError: true }, /failed/i],
  ]
  const page = await open(t, host)
  for (const [phase, block, expected] of stages) {
    const view = page.render(ESTIMATE, { callId, toolName: name, phase, block })
    ;(await find(view, 'button')).click()
    await shows(view, expected)
  }
})

onEach(STAND_INS, "the row's page writes and resets a nested key, and says when dsh refuses", {}, async (host, t) => {
  const page = await open(t, host)
  const line = page.render(SETTINGS, { view: 'summary' })
  await shows(line, /30s/)
  assert.equal(line.querySelectorAll('button, input').length, 0)

  const form = page.render(SETTINGS, { view: 'page' })
  const { htmlFor } = await find(form, 'label', 'Ask first')
  const toggle = document.getElementById(htmlFor)
  const inForce = async () => (await host.ask('status', {})).value.summary.handoff.confirm
  toggle.click()
  await soon(() => toggle.getAttribute('aria-checked') === 'true', 'the switch')
  assert.deepEqual([host.standIn.config.raw.summary, await inForce()], [{ handoff: { confirm: true } }, true])

  ;(await find(form, 'button', 'Reset')).click()
  await soon(() => toggle.getAttribute('aria-checked') === 'false', 'the reset')
  assert.deepEqual(host.standIn.config.raw.summary, { handoff: {} })

  page.locked = true
  toggle.click()
  await shows(form, /dsh did not take this change/)
  assert.equal(await inForce(), false)
})

onEach(STAND_INS, "the row's page shows dsh's own refusal of a request", {}, async (host, t) => {
  host.standIn.web.signedIn = false
  const page = await open(t, host, undefined, [SETTINGS])
  await shows(page.render(SETTINGS, { view: 'page' }), /HTTP 401/)
})

for (const target of ['session', 'subagent']) {
  const options = { config: { summary: { handoff: { target, ...(target === 'subagent' && { delivery: 'caller' }) } } } }

  onEach(STAND_INS, `the link opens a successor that is a ${target}`, options, async (host, t) => {
    await host.main.turn('Go')
    await host.main.command('/handoff')
    const { sessionId } = await host.successorOf(host.main)
    const page = await open(t, host)
    ;(await find(page.render(DOCK), 'button', 'Open successor')).click()
    const address = { parentSessionId: 'main', childSessionId: sessionId, mode: 'continuable' }
    assert.deepEqual(await soon(() => page.opened[0], 'the session'), target === 'session' ? sessionId : address)
  })
}

onEach(['0.2.3'], 'a page that lacks a service still loads, and loses only what needs it', {}, async (host, t) => {
  await host.main.turn('Go')
  await host.main.command('/handoff')
  await host.successorOf(host.main)
  for (const without of ['slots', 'locale', 'sessions']) {
    await t.test(without, async (t) => assert.equal((await open(t, host, without, [])).entries.size, 0))
  }
  await t.test('configForms', async (t) => {
    const page = await open(t, host, 'configForms', [TAB, DOCK])
    assert.equal(page.entries.has(SETTINGS), false)
  })
  await t.test('uiWorkspace', async (t) => {
    const dock = (await open(t, host, 'uiWorkspace')).render(DOCK)
    ;(await find(dock, 'button', 'Open successor')).click()
    await shows(dock, /could not be opened/)
  })
})
