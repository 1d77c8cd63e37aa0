import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, test } from 'node:test'
import { parse } from 'yaml'
import { texts } from '../rig/protocols.ts'
import { assertAccessible, button, gone, isFocused, needsApproval, shows, sharedWeb } from '../support/web-ui.js'

const config = { locale: 'en-US', introspect: { minOverrunMs: 8000 } }
const web = sharedWeb({ config })
afterEach(() => web.host.rpc('settings.replace', { ns: 'pacer', section: {} }))

const stored = () => parse(readFileSync(join(web.host.home, 'settings.yaml'), 'utf8')).pacer ?? {}
const inForce = () => web.host.ask('status', {})
const control = (card, label) => card.getByLabel(label, { exact: true })
const field = (card, label) => card.locator('.pacer-field').filter({ has: control(card.page(), label) })

async function openCard(t, options) {
  const ui = await web.open(t, undefined, options)
  return { ui, card: await ui.openSettings() }
}

async function enter(card, label, text, key = 'Enter') {
  await control(card, label).fill(text)
  await control(card, label).press(key)
}

/** Whether the model is told of an approval that takes a second. */
async function noticesShortWait() {
  const session = await web.host.createSession()
  await session.turn('Deploy.', [needsApproval(), 'Done.'], { approvals: [{ answer: 'allow', afterMs: 1000 }] })
  return texts(session.sent().at(-1)).some((text) => text.startsWith('Approval wait:'))
}

test('a saved threshold changes the next approval, and Reset takes it back', async (t) => {
  const { ui, card } = await openCard(t)
  await shows(ui.view('thresholds'), /30s or more.*still learning/)
  assert.ok(await control(card, 'Fixed duration').isDisabled())

  await control(card, 'Adaptive').press('Space')
  await shows(field(card, 'Adaptive'), 'Saved')
  assert.deepEqual(stored(), { approval: { mode: 'fixed', fixedMs: 30_000 } })
  await enter(card, 'Fixed duration', '0.5')
  await shows(field(card, 'Fixed duration'), /Overridden.*Saved/)
  await shows(ui.view('thresholds'), '500ms or more')
  assert.deepEqual(stored(), { approval: { mode: 'fixed', fixedMs: 500 } })
  assert.equal(await noticesShortWait(), true)
  await assertAccessible(ui)

  await button(card, 'Reset Fixed duration').click()
  await gone(card.getByText('Overridden'))
  await card.getByRole('switch', { name: 'Adaptive', checked: true }).waitFor()
  assert.ok(await isFocused(control(card, 'Adaptive')), 'the focus stays in the card, on a control that is enabled')
  assert.deepEqual(stored(), {})
  assert.equal(await noticesShortWait(), false)
})

test('zero, negative and non-numeric input is stopped in the form', async (t) => {
  const { ui, card } = await openCard(t, { dark: true })
  await control(card, 'Adaptive').click()
  await shows(field(card, 'Adaptive'), 'Saved')
  const before = stored()
  const messages = {
    'Fixed duration': 'seconds above 0',
    'Overrun share': 'percentage above 0',
    'Overrun time': 'seconds above 0',
    Threshold: '1,000 or more',
  }
  for (const [label, message] of Object.entries(messages)) {
    for (const text of ['0', '-5', 'soon', '', '1,5', '1e999']) {
      await enter(card, label, text)
      await shows(field(card, label).getByRole('alert'), message)
      assert.equal(await control(card, label).inputValue(), text)
    }
  }
  await assertAccessible(ui)
  assert.deepEqual(stored(), before)
})

test('every other field applies without a restart, and Reset gives back the value of the patch file', async (t) => {
  const { card } = await openCard(t)
  const before = await inForce()
  await enter(card, 'Overrun share', '３５%')
  await enter(card, 'Overrun time', ' 2.5秒 ', 'Tab')
  await control(card, 'Metric').selectOption('Context size')
  await enter(card, 'Threshold', '200k')
  for (const label of ['Ask first', 'Dry run']) await control(card, label).click()
  const labels = ['Overrun share', 'Overrun time', 'Metric', 'Threshold', 'Ask first', 'Dry run']
  for (const label of labels) await shows(field(card, label), /Overridden.*Saved/)

  const changed = { metric: 'context', thresholdTokens: 200_000, dryRun: true, handoff: { confirm: true } }
  const { introspect, summary } = await inForce()
  assert.deepEqual(introspect, { minOverrunRatio: 0.35, minOverrunMs: 2500 })
  assert.deepEqual(summary, { ...before.summary, ...changed })
  await shows(card.getByRole('button', { name: /^Pacer/ }), 'Reports at 35% over · Handoff at 200K tokens')

  for (const label of labels) await button(card, `Reset ${label}`).click()
  await gone(card.getByText('Overridden'))
  assert.deepEqual(stored(), {})
  assert.deepEqual((await inForce()).introspect, { minOverrunRatio: 0.2, minOverrunMs: 8000 })
  await web.host.until(async () => (await control(card, 'Overrun time').inputValue()) === '8', 'the old value')
})

test('a count is taken as the card writes it, in either language', async (t) => {
  const { card } = await openCard(t)
  const counts = { '1.5M': '1,500,000', '1B': '1,000,000,000', '50万': '500,000', '1.2亿': '120,000,000' }
  for (const [text, shown] of Object.entries(counts)) {
    await enter(card, 'Threshold', text)
    await web.host.until(async () => (await control(card, 'Threshold').inputValue()) === shown, `${text} to be saved`)
  }
  assert.deepEqual(stored(), { summary: { thresholdTokens: 120_000_000 } })
})

test('a change made elsewhere shows in the open card', async (t) => {
  const { ui } = await openCard(t)
  await shows(ui.view('thresholds'), '30s or more')
  await web.host.rpc('settings.update', { ns: 'pacer', patch: { approval: { mode: 'fixed', fixedMs: 45_000 } } })
  await shows(ui.view('thresholds'), '45s or more')
})

test('the card gives the threshold for a rejection in both modes, and none when those are not reported', async (t) => {
  const { ui, card } = await openCard(t)
  await shows(ui.view('thresholds'), '30s or more if you allow, 15s if you reject (still learning')
  await control(card, 'Adaptive').click()
  await shows(ui.view('thresholds'), '30s or more if you allow, 15s if you reject (fixed).')

  const setReportDenials = (reportDenials) => {
    web.host.setConfig({ ...config, approval: { reportDenials } })
    const applied = ({ approval }) => approval.reportDenials === reportDenials
    return web.host.until(() => inForce().then(applied, () => false), 'the new config')
  }
  t.after(() => setReportDenials(true))
  await setReportDenials(false)
  const reopened = await openCard(t)
  await shows(
    reopened.ui.view('thresholds'),
    /^The agent is told of a wait of 30s or more, only if you allow \(fixed\)\.$/,
  )
})

test('a save that dsh does not take is not confirmed, and what was typed stays', async (t) => {
  const { ui, card } = await openCard(t)
  await ui.page.route('**/api/settings.mutate', (route) => route.fulfill({ body: 'not JSON' }))
  await enter(card, 'Overrun time', '3')
  await shows(field(card, 'Overrun time').getByRole('alert'), 'dsh did not take this change')
  assert.equal(await control(card, 'Overrun time').inputValue(), '3')
  assert.equal(await card.getByText('Saved').count(), 0)
})

test('a read-only host disables the controls and says why', async (t) => {
  // The pinned dsh ships no read-only store, so that one flag is changed in its real answer.
  const prepare = (page) =>
    page.route('**/api/settings.describe', async (route) => {
      const json = await (await route.fetch()).json()
      json.result.value.writable = false
      await route.fulfill({ json })
    })
  const { card } = await openCard(t, { prepare })
  await shows(card.getByRole('status'), 'read-only')
  for (const label of ['Adaptive', 'Overrun time', 'Metric', 'Threshold', 'Dry run']) {
    assert.ok(await control(card, label).isDisabled(), label)
  }
})
