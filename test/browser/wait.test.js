import assert from 'node:assert/strict'
import { test } from 'node:test'
import { onBothHosts } from '../rig/both-hosts.ts'
import { call } from '../rig/host.ts'
import { assertAccessible, button, gone, needsApproval, shows, sharedWeb } from '../support/web-ui.js'

/** A driven page is never hidden, so it is made to act like one: it says so, and it paints no frames. */
async function controlled(page) {
  await page.clock.install()
  await page.addInitScript(() => {
    const paint = window.requestAnimationFrame
    window.requestAnimationFrame = (callback) => (window.away ? 0 : paint(callback))
    Object.defineProperty(document, 'hidden', { get: () => window.away === true })
    window.notified = []
    window.Notification = new Proxy(Notification, {
      construct(Real, [title, options]) {
        window.notified.push([title, options.body])
        return new Real(title, options)
      },
    })
  })
}

const bell = (ui) => ui.view('wait').getByRole('button', { name: 'Notify me of long waits' })

onBothHosts((dsh, testOnce) => {
  const web = sharedWeb({ dsh })

  test('the header times an approval live, on any tab, until it is answered', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    await ui.openTab('Introspection')
    assert.equal(await ui.view('wait').count(), 0)
    const start = await session.prompt('Deploy.', [needsApproval()])
    const timer = ui.header.getByRole('timer')
    const first = await timer.textContent()
    assert.match(first, /^Waiting \d+s$/)
    await gone(timer.filter({ hasText: first }))
    await shows(timer, /^Waiting [1-9]\d*s$/)
    assert.equal(await timer.getAttribute('title'), 'bash is waiting for your approval.')
    await assertAccessible(ui)
    await button(ui.page, 'Allow once').click()
    await gone(timer)
    await session.turnEnd(start)
  })

  testOnce("a question is timed too, by dsh's clock when the browser's is an hour ahead", async (t) => {
    const session = await web.started()
    await session.prompt('Ask me.', [call('ask_user_question', { questions: [{ id: 'q', question: 'Which one?' }] })])
    const prepare = (page) => page.clock.install({ time: Date.now() + 3_600_000 })
    const ui = await web.open(t, session, { prepare, dark: true })
    const timer = ui.header.getByRole('timer')
    assert.match(await timer.textContent(), /^Waiting (\dm ?)?(\d+s)?$/)
    assert.equal(await timer.getAttribute('title'), 'ask_user_question is waiting for your answer.')
    await assertAccessible(ui)
    await session.cancel()
    await gone(timer)
  })

  test('once turned on, a long wait in a hidden tab gives one notification, without the arguments', async (t) => {
    const session = await web.started()
    await session.rename('Release')
    const ui = await web.open(t, session, { prepare: controlled })
    const { page } = ui
    await page.context().grantPermissions(['notifications'])
    await ui.view('handoff').waitFor()

    /** The notifications that one wait of ten minutes gives. */
    async function waitOut({ hidden, first }) {
      await page.evaluate((away) => void (window.away = away), hidden)
      const start = await session.prompt('Deploy.', [needsApproval('echo private-argument')])
      await web.host.until(() => ui.view('wait').count(), 'the timer')
      await first?.()
      for (const ms of [31_000, 569_000]) await page.clock.fastForward(ms)
      await session.answer('reject')
      await session.turnEnd(start)
      await web.host.until(async () => (await ui.view('wait').count()) === 0, 'the timer to go')
      return page.evaluate(() => window.notified.splice(0))
    }

    assert.deepEqual(await waitOut({ hidden: true }), [])
    assert.deepEqual(await waitOut({ hidden: false, first: () => bell(ui).click() }), [])
    await page.reload()
    await ui.view('handoff').waitFor()
    async function stillEarly() {
      await page.clock.fastForward(5000)
      assert.deepEqual(await page.evaluate(() => window.notified), [])
    }
    assert.deepEqual(await waitOut({ hidden: true, first: stillEarly }), [
      ['Release', 'bash is waiting for your approval.'],
    ])
  })

  testOnce('a browser that refuses notifications leaves the switch off and says why', async (t) => {
    const session = await web.started()
    await session.prompt('Deploy.', [needsApproval()])
    const ui = await web.open(t, session)
    await ui.page.context().grantPermissions([])
    await bell(ui).click()
    await ui.view('wait').getByTitle('This browser does not allow notifications from this page.').waitFor()
    assert.equal(await bell(ui).getAttribute('aria-pressed'), 'false')
    await session.cancel()
  })
})
