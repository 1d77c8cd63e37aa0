import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import { eventually } from '../../support/chat.js'
import { assertFits, PHONE_WIDTH } from '../../support/layout.js'
import { statusWhen } from '../../support/settings.js'
import { assertAccessible, button, gone, isFocused, needsApproval, shows, sharedWeb } from '../../support/web-ui.js'

/**
 * A driven page is never hidden, so it is made to act like one: it says so, and it paints no frames. It also keeps the
 * notifications that it makes.
 */
async function controlled(page) {
  const context = page.context()
  await context.grantPermissions(['notifications'])
  await context.addInitScript(() => {
    const paint = window.requestAnimationFrame
    window.requestAnimationFrame = (callback) => (window.away ? 0 : paint(callback))
    Object.defineProperty(document, 'hidden', { get: () => window.away === true })
    window.notified = []
    window.Notification = class extends Notification {
      isOpen = true
      constructor(...parts) {
        super(...parts)
        window.notified.push(this)
      }
      close() {
        this.isOpen = false
        super.close()
      }
    }
  })
}

const bell = (ui) => ui.view('wait').getByRole('button', { name: /Notify me in this browser|在此浏览器中通知我/ })
const pressed = (ui, value) => ui.view('wait').locator(`[aria-pressed=${value}]`).waitFor({ state: 'attached' })

const hide = ({ page }, hidden = true) =>
  page.evaluate((away) => {
    window.away = away
    document.dispatchEvent(new Event('visibilitychange'))
  }, hidden)

async function notified(...tabs) {
  const read = ({ page }) =>
    page.evaluate(() => window.notified.map(({ title, body, isOpen }) => ({ title, body, isOpen })))
  return (await Promise.all(tabs.map(read))).flat()
}

/** Whether a tab has heard of a wait in the session, and holds it back while that is in sight. */
const heldBack = ({ page }, { id }) =>
  page.evaluate(async (end) => (await navigator.locks.query()).pending.some(({ name }) => name.endsWith(end)), id)

/** Whether it is held back, and no tab is still waiting to say that it shows the session. */
const heldBackLast = ({ page }, { id }) =>
  page.evaluate(async (end) => {
    const pending = (await navigator.locks.query()).pending.filter(({ name }) => name.endsWith(end))
    return pending.length === 1 && pending[0].mode === 'exclusive'
  }, id)

describe('the bell', () => {
  const web = sharedWeb()
  const first = (...tabs) => web.host.until(async () => (await notified(...tabs))[0], 'a notification')

  async function configure(config) {
    web.host.setConfig(config)
    await statusWhen(web.host, ({ locale }) => locale === (config.locale ?? 'auto'))
  }
  before(() => configure({ locale: 'en-US', notify: { afterMs: 0 } }))
  after(() => configure({}))

  async function waiting(t, title) {
    const session = await web.started()
    await session.rename(title)
    t.after(() => session.cancel())
    return { session, ask: () => session.prompt('Deploy.', [needsApproval('echo private-argument')]) }
  }

  async function turnOn(ui) {
    await bell(ui).click()
    await pressed(ui, true)
  }

  test('a wait that is read for a while and then left gives one notification, which the answer closes', async (t) => {
    const { session, ask } = await waiting(t, 'Release')
    const ui = await web.open(t, session, { prepare: controlled })
    const asked = []
    ui.page.on('request', (request) => request.url().endsWith('/alerts') && asked.push(request))
    await ask()
    await pressed(ui, false)
    assert.equal(asked.length, 0, 'the bell is off')
    await turnOn(ui)
    await web.host.until(() => heldBack(ui, session), 'the page to hear of the wait')
    assert.deepEqual(await notified(ui), [], 'the wait is in sight')

    await hide(ui)
    const { title, body } = await first(ui)
    assert.equal(title, 'Release')
    assert.match(body, /^bash has waited \w+ for your approval\.$/)
    await hide(ui, false)
    await hide(ui)
    await session.answer('reject')
    await web.host.until(async () => !(await first(ui)).isOpen, 'the notification to close')
    assert.equal((await notified(ui)).length, 1)
  })

  test("a stop is told in the page's language unless it is in sight, and a click opens its session", async (t) => {
    const [shown, other] = [await waiting(t, 'On show'), await waiting(t, 'Elsewhere')]
    const ui = await web.open(t, shown.session, { prepare: controlled, language: 'zh-CN' })
    const start = await shown.ask()
    await turnOn(ui)
    await shown.session.answer('reject')
    await gone(ui.view('wait'))
    await shown.session.turnEnd(start)
    await shown.session.turn('Go on.', [{ status: 401 }])
    await other.session.turn('Go on.', [{ status: 402, message: 'No <b>credit</b>' }])
    const { title, body } = await first(ui)
    assert.equal(title, 'Elsewhere')
    assert.match(body, /^因出错而停止.*No <b>credit<\/b>.* 已用 [\d,]+ token/)
    await ui.page.evaluate(() => window.notified[0].dispatchEvent(new Event('click')))
    await shows(ui.header, 'Elsewhere')
    assert.equal((await notified(ui)).length, 1)
  })

  test('two notes of one session are both told, and so is a stop that others share with the one in sight', async (t) => {
    const shown = await web.started()
    const ui = await web.open(t, shown, { prepare: controlled })
    const link = { sessionId: 'elsewhere', subagent: null }
    const note = (key) => ({ key, link, isWait: false, title: { en: key }, text: { en: '' } })
    const shared = { ...note('Three runs'), link: { ...link, sessionId: shown.id }, isOfSeveral: true }
    const json = { ok: true, value: [note('Budget'), note('Stopped'), shared] }
    // A request that knows them is held, as the server would hold it.
    await ui.page.route('**/alerts', (route) => route.request().postDataJSON().known[0] ?? route.fulfill({ json }))
    await ui.view('away').click()
    await ui.page.getByRole('switch').click()
    const titles = async () => (await notified(ui)).map(({ title }) => title)
    await eventually(async () => assert.deepEqual((await titles()).toSorted(), ['Budget', 'Stopped', 'Three runs']))
    const ofOneSession = (await titles()).filter((title) => title !== 'Three runs')
    assert.deepEqual(ofOneSession, ['Budget', 'Stopped'])
  })

  test('the switch holds for all tabs, and they give one notification between them, also after a reload', async (t) => {
    const [{ session, ask }, other] = [await waiting(t, 'Release'), await waiting(t, 'Later')]
    const a = await web.open(t, session, { prepare: controlled })
    const b = await a.secondTab()
    // The last test's stops may be recent enough to be told.
    const titles = async () =>
      (await notified(a, b)).map(({ title }) => title).filter((title) => /Release|Later/.test(title))
    await ask()
    await pressed(b, false)
    await hide(b)
    // The first tab is busy after the click, so the hidden one hears of the wait first.
    await a.page.evaluate(() => {
      const stall = () => {
        for (const end = Date.now() + 1000; Date.now() < end;);
      }
      window.addEventListener('click', () => queueMicrotask(stall), { once: true })
    })
    await turnOn(a)
    await web.host.until(() => heldBack(a, session), 'the wait to be held back for the first tab')
    await hide(b, false)
    await pressed(b, true)
    await hide(a)
    await web.host.until(async () => (await titles()).length > 0 || (await heldBackLast(a, session)), 'the second tab')
    assert.deepEqual(await titles(), [])
    await hide(b)
    await web.host.until(async () => (await titles()).length > 0, 'the notification')
    assert.deepEqual(await titles(), ['Release'])

    // The reload forgets the tab's own notifications, and the other tab takes over.
    const teller = (await notified(a)).some(({ title }) => title === 'Release') ? a : b
    await teller.reload()
    await pressed(teller, true)
    await hide(teller)
    await other.ask()
    await web.host.until(async () => (await titles()).includes('Later'), 'the next notification')
    assert.deepEqual(await titles(), ['Later'])
    await hide(teller, false)
    await bell(teller).click()
    await pressed(teller === a ? b : a, false)
  })

  test('when the browser is in the way, the cause is in sight until it is mended or the bell is left off', async (t) => {
    const { session, ask } = await waiting(t, 'Release')
    await ask()
    const prepare = (blocked) => blocked.context().grantPermissions([])
    const ui = await web.open(t, session, { width: PHONE_WIDTH, prepare })
    const { page } = ui
    const cause = ui.view('bell-obstacle')
    await bell(ui).click()
    await shows(cause, 'Notifications are blocked for this site.')
    await pressed(ui, false)
    await assertFits(cause)
    await assertAccessible(ui)

    await page.context().grantPermissions(['notifications'])
    await page.evaluate(() => window.dispatchEvent(new Event('focus')))
    await pressed(ui, true)
    await gone(cause)

    for (const [breakIt, words] of [
      [() => delete window.Notification, 'This browser has no notifications.'],
      [() => Object.defineProperty(window, 'isSecureContext', { value: false }), 'only from localhost or HTTPS'],
    ]) {
      await page.evaluate(breakIt)
      await page.evaluate(() => window.dispatchEvent(new Event('focus')))
      await shows(cause, words)
    }
    await button(cause, 'Leave off').press('Enter')
    await gone(cause)
    assert.ok(await isFocused(bell(ui)))
  })

  test('a wait that ended while every subsystem was off has no timer and no notification', async (t) => {
    const { session, ask } = await waiting(t, 'Ended')
    const ui = await web.open(t, session, { prepare: controlled })
    const start = await ask()
    await turnOn(ui)
    await web.host.until(() => heldBack(ui, session), 'the page to hear of the wait')
    web.host.setConfig({ introspect: false, approval: false, summary: false })
    await statusWhen(web.host, ({ approval }) => approval === null)
    await session.answer('reject')
    await session.turnEnd(start)
    web.host.setConfig({})
    await statusWhen(web.host, ({ approval }) => approval !== null)

    await web.host.until(async () => (await ui.view('wait').count()) === 0, 'the timer to go')
    await web.host.until(async () => !(await heldBack(ui, session)), 'the page to drop the wait')
    await hide(ui)
    assert.ok(!(await notified(ui)).some(({ title }) => title === 'Ended'))
    await hide(ui, false)
    await ui.reload()
    await ui.view('handoff').waitFor()
    assert.equal(await ui.view('wait').count(), 0)
    // The browser logs the requests that met the bundle in the middle of a reload.
    ui.problems.splice(0, Infinity, ...ui.problems.filter((problem) => !problem.includes('/dsh-pacer/')))
  })
})
