import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { storedSession } from '../../rig/browser.ts'
import { call } from '../../rig/host.ts'
import { assertInSight, eventually, unfold } from '../../support/chat.js'
import { assertFits } from '../../support/layout.js'
import { assertAccessible, button, gone, shows, THREE_TURNS, sharedWeb } from '../../support/web-ui.js'

/** A hint lasts a few seconds, which a busy test can miss, so the page notes each one that it ever paints. */
const noteHints = (page) =>
  page.addInitScript(() => {
    window.hints = []
    const seen = new WeakSet()
    new MutationObserver(() => {
      for (const hint of document.querySelectorAll('[data-pacer="bubble"] .pacer-line > span')) {
        if (seen.has(hint) || getComputedStyle(hint).opacity === '0') continue
        seen.add(hint)
        window.hints.push(hint.textContent)
      }
    }).observe(document, { subtree: true, childList: true, attributes: true })
  })
const opacityOfHint = (line) => line.locator('> span').evaluate((hint) => getComputedStyle(hint).opacity)
const hintGoes = (line) => eventually(async () => assert.equal(await opacityOfHint(line), '0'))
const hints = ({ page }) => page.evaluate(() => window.hints.splice(0))

describe('the marks on calls', () => {
  const web = sharedWeb()

  test('a fresh bubble shows its hint once and collapses, while old ones stay shut', async (t) => {
    const session = await storedSession(web.host, 'Old and fresh', THREE_TURNS)
    const ui = await web.open(t, session, { prepare: noteHints })
    await unfold(ui, 7)
    assert.deepEqual(await hints(ui), [])

    await session.turn('Go on.', [call('time_introspect_estimate', { estimateMs: 90_000 }), 'Done.'])
    await unfold(ui, 8)
    const fresh = button(ui.page, 'Estimated 1m 30s')
    await hintGoes(fresh)
    // 0.2 shows a call while its arguments are still on their way, when the hint has no figure yet.
    assert.match((await hints(ui)).join('\n'), /^(?:(?:Time estimate|Estimated 1m 30s)\n?)+$/)

    await ui.openTab('Trajectory')
    await gone(fresh)
    await ui.openTab('Chat')
    await unfold(ui, 8)
    assert.deepEqual(await hints(ui), [])
    assert.equal(await ui.view('bubble').getByRole('button', { expanded: true }).count(), 0)
  })

  test('the dot toggles a panel by mouse or keyboard, and each stop gives the cost of its own window', async (t) => {
    const ui = await web.open(t, await storedSession(web.host, 'Two windows', THREE_TURNS), { still: false })
    await unfold(ui, 7)
    const stops = ui.view('bubble').filter({ has: button(ui.page, 'Stop reflecting') })
    await stops.first().getByRole('button').click()
    await stops.last().getByRole('button').press('Enter')
    await shows(stops.first(), /time_introspect_stopTurn 2 · .*\d\d:\d\d.*FinishedReflected for 7s/)
    await shows(stops.last(), /Reflected for 3s/)
    await assertInSight(stops.last())

    const [panel, next] = await Promise.all(
      [stops.first(), ui.view('bubble').nth(3)].map((bubble) => bubble.boundingBox()),
    )
    assert.ok(panel.y + panel.height <= next.y, 'an open panel pushes the next row down')
    await assertAccessible(ui)

    await stops.last().getByRole('button').press('Space')
    await gone(stops.last().getByText('Reflected for'))
  })

  test('each of the six tools has a bubble, a failed call says so in words, and status shows its JSON', async (t) => {
    const session = await web.host.createSession()
    const reason = { reason: '<b>quiet</b>' }
    const calls = { estimate: { estimateMs: 5000 }, start: {}, stop: {}, shut: reason, waken: reason, status: {} }
    await session.turn(
      'Try them.',
      Object.entries(calls).map(([verb, args]) => call(`time_introspect_${verb}`, args)),
    )
    const ui = await web.open(t, session, { dark: true })
    const bubbles = ui.view('bubble')
    await unfold(ui, 6)
    assert.deepEqual(await bubbles.allTextContents(), [
      'Estimated 5s',
      'Failed: Start reflecting',
      'Failed: Stop reflecting',
      'Pause time reports',
      'Resume time reports',
      'Read time status',
    ])
    await hintGoes(bubbles.first().getByRole('button'))
    assert.equal(await opacityOfHint(bubbles.nth(1).getByRole('button')), '1')

    for (const index of [1, 3, 5]) await bubbles.nth(index).getByRole('button').click()
    await shows(bubbles.nth(1), /Turn 1 · .*Failed.*Output.*report/)
    assert.deepEqual(JSON.parse(await bubbles.nth(3).locator('pre').first().textContent()), reason)
    assert.equal(JSON.parse(await bubbles.nth(5).locator('pre').textContent()).state, 'active')
    await assertAccessible(ui)
    await assertFits(bubbles)
  })

  test('a call nested in run_code has its bubble inside that row', async (t) => {
    const session = await web.host.createSession({ agentPreset: 'code' })
    const code = 'await tools.time_introspect_estimate({ estimateMs: 42000 })'
    await session.turn('Estimate.', [call('run_code', { code, description: 'Estimate' })])
    const ui = await web.open(t, session)
    await unfold(ui, 1)
    const nested = ui.page.locator('[data-subcalls]')
    await button(nested, 'Estimated 42s').click()
    await shows(nested, /time_introspect_estimateTurn 1 · .*Finished.*"estimateMs": 42000/s)
  })
})
