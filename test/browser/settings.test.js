import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { beforeEach, test } from 'node:test'
import { assertFits } from '../support/layout.js'
import { applyPatch, save, statusWhen, stored, valueOf } from '../support/settings.js'
import { assertAccessible, button, gone, isFocused, shows, sharedWeb } from '../support/web-ui.js'

const control = (card, label) => card.getByLabel(label, { exact: true })
const field = (card, label) => card.locator('.pacer-field').filter({ has: control(card.page(), label) })
/** The page asks for the status again when the person comes back to it, as from an editor. */
const comeBack = (ui) => ui.page.evaluate(() => window.dispatchEvent(new Event('focus')))

async function enter(card, label, text, key = 'Enter') {
  await control(card, label).fill(text)
  await control(card, label).press(key)
}

const web = sharedWeb()
const inForce = (key, value) => statusWhen(web.host, (status) => valueOf(status, key) === value, `${key}: ${value}`)
const holds = (card, label, text) =>
  web.host.until(async () => (await control(card, label).inputValue()) === text, `${label} to hold "${text}"`)
let patch

async function openCard(t, options) {
  const ui = await web.open(t, undefined, options)
  return { ui, card: await ui.openSettings() }
}

beforeEach(async () => {
  patch = await applyPatch(web.host)
})

test('each field applies at once, shows in a second tab, and Reset takes it back', async (t) => {
  const { ui, card } = await openCard(t)
  const other = await (await ui.secondTab()).openSettings()
  const original = stored(web.host)
  await shows(ui.view('thresholds'), '30s or more if you allow, 15s if you reject (still learning')

  await control(card, 'Adaptive').press('Space')
  await enter(card, 'Fixed duration', '1.5')
  await enter(card, 'Overrun share', '３５%', 'Tab')
  await control(card, 'Metric').selectOption('Context size')
  await enter(card, 'Threshold', '200k')
  for (const label of ['Ask first', 'Dry run']) await control(card, label).click()
  await shows(field(card, 'Dry run'), /Overridden.*Saved/)
  assert.deepEqual(stored(web.host), {
    ...original,
    introspect: { ...original.introspect, minOverrunRatio: 0.35 },
    approval: { mode: 'fixed', fixedMs: '1s 500ms' },
    summary: { metric: 'context', thresholdTokens: 200_000, dryRun: true, handoff: { confirm: true } },
  })
  await shows(other.locator('[data-pacer="thresholds"]'), /1\.5s or more.*\(fixed\)/)
  await holds(other, 'Threshold', '200,000')
  await assertAccessible(ui)

  await enter(card, 'Threshold', '')
  await inForce('summary.thresholdTokens', null)
  assert.equal(await control(card, 'Threshold').getAttribute('placeholder'), '60% of the window')
  await enter(card, 'Share of the window', '150')
  await shows(field(card, 'Share of the window').getByRole('alert'), 'above 0 and up to 100')
  await enter(card, 'Share of the window', '45')
  await card.getByPlaceholder('45% of the window').waitFor()
  await button(card, 'Reset Share of the window').click()
  for (const label of ['Adaptive', 'Fixed duration', 'Overrun share', 'Metric', 'Ask first', 'Dry run']) {
    await button(card, `Reset ${label}`).click()
    await gone(button(card, `Reset ${label}`))
    assert.ok(await isFocused(control(card, label)), label)
  }
  assert.deepEqual(stored(web.host), original)
  await gone(control(card, 'Share of the window'))
})

test('typed text is kept by a click elsewhere, refused with the accepted form, or visibly dropped', async (t) => {
  const { ui, card } = await openCard(t, { dark: true })
  await control(card, 'Fixed duration').fill('45')
  // The button is down for longer than a save takes, and a saved duration turns Adaptive off by itself.
  await control(card, 'Adaptive').click({ delay: 700 })
  await shows(field(card, 'Adaptive'), 'Saved')
  assert.deepEqual(stored(web.host).approval, { mode: 'fixed', fixedMs: '45s' })

  await enter(card, 'Fixed duration', '2m')
  await holds(card, 'Fixed duration', '120')
  await enter(card, 'Fixed duration', 'soon')
  await shows(field(card, 'Fixed duration').getByRole('alert'), 'Enter 0 sec or more')
  await enter(card, 'Threshold', '999')
  await shows(field(card, 'Threshold').getByRole('alert'), '1,000 or more')
  await enter(card, 'Budget', '45d')
  await shows(field(card, 'Budget').getByRole('alert'), 'from 1s to 30d')
  await holds(card, 'Fixed duration', 'soon')
  await assertAccessible(ui)

  await enter(card, 'Fixed duration', '50', 'Escape')
  await shows(field(card, 'Fixed duration'), 'Your change was dropped')
  await holds(card, 'Fixed duration', '120')
  assert.equal(stored(web.host).approval.fixedMs, '2m')
})

test('after the patch file is edited, "Saved" goes, a mistake shows, and the next save works', async (t) => {
  const { ui, card } = await openCard(t)
  await enter(card, 'Overrun share', '30')
  await shows(field(card, 'Overrun share'), 'Saved')

  web.host.setPatch(`${patch.text}    summary: { dryrun: true }\n`)
  await web.host.until(() => web.host.output.includes('summary.dryrun'), 'the warning')
  await statusWhen(web.host, () => true)
  await comeBack(ui)
  await shows(card.getByRole('alert'), 'The nearest is summary.dryRun')
  await gone(card.getByText('Saved', { exact: true }))
  await enter(card, 'Overrun share', '40')
  await shows(field(card, 'Overrun share').getByRole('alert'), /Not saved.*summary\.dryrun/)

  await applyPatch(web.host, 'approval: false # quiet\nsummary:')
  await comeBack(ui)
  await gone(card.getByRole('alert'))
  await shows(card.locator('[data-pacer-section="approval"]'), 'Off')
  assert.ok(await control(card, 'Notify me in this browser').isVisible())
  await enter(card, 'Overrun time', '3')
  await shows(field(card, 'Overrun time'), 'Saved')
  await ui.page.getByRole('button', { name: 'Runs', exact: true }).click()
  await shows(await ui.openSettings(), 'Overridden')
  assert.doesNotMatch(await field(card, 'Overrun time').textContent(), /Saved/)
  assert.match(readFileSync(web.host.patchFile, 'utf8'), /approval: false # quiet/)
  // The page may have asked while dsh was reloading the bundle.
  ui.problems.splice(
    0,
    Infinity,
    ...ui.problems.filter((problem) => !/status of 40[45].*dsh-pacer\/status/.test(problem)),
  )
})

for (const language of ['en-US', 'zh-CN']) {
  test(`the card fits 600, 480 and 390 px, with its notices and marks, in ${language}`, async (t) => {
    await applyPatch(web.host, 'approval: { mode: auto, fixedMs: 45s } # mine\n')
    await save(web.host, 'summary.thresholdTokens', '1B')
    await save(web.host, 'summary.handoff.confirm', 'true')
    const { card } = await openCard(t, { language })
    await card.locator('.pacer-field .pacer-notice').first().waitFor()
    for (const width of [600, 480, 390]) await assertFits(card, { width })
  })
}

test('when dsh does not answer, the card says that, and Enter tries the same text again', async (t) => {
  const { ui, card } = await openCard(t)
  await ui.page.route('**/save-setting', (route) => route.fulfill({ body: 'not JSON' }), { times: 1 })
  await enter(card, 'Overrun time', '3')
  await shows(field(card, 'Overrun time').getByRole('alert'), 'Not saved. dsh did not answer')
  await control(card, 'Overrun time').press('Enter')
  await inForce('introspect.minOverrunMs', 3000)
})

test('a typed default is saved, a failed Reset keeps its error, and a refusal is told after the card closes', async (t) => {
  // dsh shows nothing above the composer until there is a workspace.
  await web.host.createSession()
  const { ui, card } = await openCard(t)
  await enter(card, 'Fixed duration', '30')
  await shows(ui.view('thresholds'), '(fixed)')
  assert.deepEqual(stored(web.host).approval, { fixedMs: '30s' })

  await ui.page.route('**/save-setting', (route) => route.fulfill({ body: 'not JSON' }), { times: 1 })
  await button(card, 'Reset Fixed duration').click()
  await shows(field(card, 'Fixed duration').getByRole('alert'), 'Not saved')
  await control(card, 'Fixed duration').press('Enter')
  await shows(field(card, 'Fixed duration').getByRole('alert'), 'Not saved')
  await holds(card, 'Fixed duration', '30')
  await button(card, 'Reset Fixed duration').click()
  await gone(button(card, 'Reset Fixed duration'))

  await control(card, 'Budget').fill('soon')
  await ui.page
    .getByRole('button', { name: /^New session$/i })
    .last()
    .click()
  await shows(ui.view('unsaved'), 'Your change to Budget was not saved. Expected a time from 1s to 30d')
  await assertFits(ui.view('unsaved'))
  await button(ui.view('unsaved'), 'Dismiss').click()
  await gone(ui.view('unsaved'))
})

test('after a boot with a typo, the page says that the bundle did not start, until the typo is mended', async (t) => {
  await web.host.stop()
  web.host.setPatch(`${patch.text}    aproval: {}\n`)
  await web.host.boot()
  await web.host.until(() => web.host.output.includes('The nearest is approval'), 'the cause')
  const ui = await web.open(t, await web.host.createSession())
  await shows(ui.view('not-started'), /did not start.*cordis\.patch\.yml/)
  await assertFits(ui.view('not-started'))
  const card = await ui.openSettings()
  await shows(card, 'did not start')

  await applyPatch(web.host)
  await comeBack(ui)
  await control(card, 'Dry run').waitFor()
  ui.problems.splice(0, Infinity, ...ui.problems.filter((problem) => !/status of 404.*dsh-pacer/.test(problem)))
})
