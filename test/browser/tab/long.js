// The tab on a session with more turns than the ledger keeps.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { storedSession } from '../../rig/browser.ts'
import { assertInSight, eventually } from '../../support/chat.js'
import { assertFits } from '../../support/layout.js'
import { bar, bash, card, download, estimate, head, openTab, turnDialog } from '../../support/tab.js'
import { button, gone, isFocused, sharedWeb, shows } from '../../support/web-ui.js'

const web = sharedWeb()

/** Turn 23 takes 3 h. It and every tenth turn before and after it overran. */
const TURNS = Array.from({ length: 250 }, (_, index) => {
  const turn = index + 1
  if (turn === 23) return { steps: [estimate(60_000), bash('cargo build', { toolMs: 3 * 3_600_000 })] }
  const report = turn % 10 === 4 && { estimateMs: 60_000, overrunMs: turn === 24 ? 179 * 60_000 : 30_000 }
  return { report, steps: [{ tool: 'read', modelMs: 5000 + 100 * (turn % 7) }] }
})

test('any turn of 250 can be reached', async (t) => {
  const ui = await openTab(web, t, await storedSession(web.host, 'Long', TURNS))
  const { page } = ui
  const goTo = async (turn) => {
    await page.getByLabel('Go to turn').fill(String(turn))
    await page.keyboard.press('Enter')
  }
  async function assertOpen(turn) {
    await shows(turnDialog(ui).locator('.pacer-prompt'), new RegExp(`^Task ${turn}$`))
    await assertInSight(turnDialog(ui))
    await page.keyboard.press('Escape')
    await gone(turnDialog(ui))
  }

  await t.test('the latest with no request of their own, like the latest reports', async () => {
    const asked = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name))
    assert.ok(asked.some((url) => url.endsWith('/explanation')))
    assert.deepEqual(
      asked.filter((url) => /\/(?:turns|reports)$/.test(url)),
      [],
    )
    assert.equal(await ui.view('reports').getByRole('listitem').count(), 12)
  })

  await t.test('by paging, which leaves the focus on the first new turn', async () => {
    assert.equal(await page.locator('[data-pacer-turn]').count(), 12)
    for (const first of [238, 188, 138, 88, 38]) {
      await button(page, 'Show older turns').click()
      await eventually(async () => assert.ok(await isFocused(head(ui, first))))
    }
    await card(ui, 1).waitFor()
    await gone(button(page, 'Show older turns'))
    assert.equal(await page.locator('[data-pacer-turn]').count(), 250)
  })

  await t.test('as the slowest turn, which is also the peak of the chart', async () => {
    await shows(ui.view('slowest').getByRole('listitem').first(), 'Turn 23Task 233h')
    await shows(bar(ui, 23), '3h')
    await button(ui.view('slowest'), 'Turn 23').click()
    await shows(ui.view('turn-commands'), 'cargo build1 call3h')
    await shows(turnDialog(ui), '2h 59m over')
    await assertOpen(23)
  })

  await t.test('by its number', async () => {
    await goTo(137)
    await assertOpen(137)
    await goTo(251)
    assert.match(await page.getByLabel('Go to turn').evaluate((input) => input.validationMessage), /250/)
  })

  await t.test('from a report', async () => {
    await button(page, 'Show older reports').click()
    await eventually(async () => assert.ok(await isFocused(button(ui.view('reports'), 'Turn 123'))))
    await button(ui.view('reports'), 'Turn 3').click()
    await assertOpen(3)
  })

  await t.test('from the chart, by keyboard', async () => {
    await bar(ui, 250).focus()
    for (const key of ['Home', 'ArrowRight', 'ArrowLeft', 'Enter']) await page.keyboard.press(key)
    await assertOpen(2)
    assert.ok(await isFocused(bar(ui, 2)))
    assert.equal(await ui.view('chart').locator('[tabindex="0"]').count(), 1)
  })

  await t.test('and the download says that it is partial', async () => {
    const file = await download(ui, 'Download JSON (last 200 turns)')
    const { archive, omitted_turns } = JSON.parse(readFileSync(await file.path(), 'utf8'))
    assert.deepEqual([archive.length, omitted_turns], [200, 50])
    await assertFits(ui.view('tab'))
  })
})

test('Chat has the sign under a turn that the ledger no longer keeps', async (t) => {
  // Chat loads its history by the page, so the overview is made to start late instead of the session being long.
  const session = await storedSession(web.host, 'Signs', TURNS.slice(21, 24))
  const prepare = (page) =>
    page.route('**/dsh-pacer/overview', async (route) => {
      const json = await (await route.fetch()).json()
      json.value.bars.splice(0, 2)
      await route.fulfill({ json })
    })
  const ui = await web.open(t, session, { prepare })
  await shows(ui.view('turn-sign'), 'Worked for 3h, estimated 1m')
})
