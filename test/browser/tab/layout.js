// Each view of the tab in a narrow space: a window of 390 px, and one of 1280 px with dsh's right sidebar open.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { storedSession } from '../../rig/browser.ts'
import { eventually } from '../../support/chat.js'
import { assertFits, layoutFaults, PHONE_WIDTH } from '../../support/layout.js'
import { bar, EVENTFUL_TURNS, head, openTab, turnDialog } from '../../support/tab.js'
import { assertAccessible, button, sharedWeb, shows } from '../../support/web-ui.js'

const web = sharedWeb()

const LOOKS = [
  { language: 'en-US', dark: false, sidebar: 'Open right sidebar', scopes: ['Chain', 'Week', 'Session'] },
  { language: 'zh-CN', dark: true, sidebar: '打开右侧边栏', scopes: ['交接链', '一周', '会话'] },
]

/** Runs in the page. How many pixels a turn's bar takes for each percent of the scale. */
function measureBar(row) {
  const split = row.querySelector('.pacer-split')
  return split.getBoundingClientRect().width / Number.parseFloat(split.style.width)
}

for (const { sidebar, scopes, ...look } of LOOKS) {
  test(`in ${look.language}, every view can be read in a narrow space and passes axe`, async (t) => {
    const title = 'A session with a rather long title about invoice rounding'
    const stored = await storedSession(web.host, title, EVENTFUL_TURNS)
    await stored.turn('Tidy the parser, then run all the tests and tell me what still fails, and why.', ['Tidied.'])
    const ui = await openTab(web, t, stored, { ...look, width: 1280 })
    const view = ui.view('tab')
    const [chain, week, session] = scopes.map((name) => button(view, name))
    await button(ui.page, sidebar).click()
    await eventually(async () => assert.ok((await view.boundingBox()).width < 700))
    async function assertReadable() {
      await ui.page.mouse.move(0, 0)
      await eventually(async () => assert.deepEqual(await layoutFaults(view), []))
      await assertAccessible(ui)
    }

    const views = {
      async session() {
        await session.click()
        for (const turn of [2, 4]) await head(ui, turn).click()
        for (const name of ['turn-reflection', 'turn-waited', 'reports']) await ui.view(name).waitFor()
      },
      async chain() {
        await chain.click()
        await ui.view('findings').getByRole('listitem').first().getByRole('button').first().click()
        await ui.view('turn-commands').waitFor()
        assert.deepEqual(await layoutFaults(turnDialog(ui)), [])
        await assertAccessible(ui)
        await ui.page.keyboard.press('Escape')
      },
      async week() {
        await week.click()
        await ui.view('days').waitFor()
      },
    }
    for (const show of Object.values(views)) {
      await show()
      await assertReadable()
    }
    await ui.page.getByRole('button', { name: /^(Collapse right sidebar|收起右侧边栏)$/ }).click()
    await ui.page.setViewportSize({ width: PHONE_WIDTH, height: 900 })
    for (const name of ['chain', 'week', 'session']) {
      await views[name]()
      await assertReadable()
    }

    // Turn 1 has an "over" tag and turn 4 has none.
    const [tagged, plain] = await Promise.all([1, 4].map((turn) => head(ui, turn).evaluate(measureBar)))
    assert.ok(Math.abs(tagged / plain - 1) < 0.01, 'the bars share one scale')
    for (const turn of [1, 3, 4, 6]) {
      await bar(ui, turn).focus()
      await shows(ui.page.locator('.pacer-tip b'), String(turn))
      await assertFits(ui.page.locator('.pacer-tip'))
    }
  })
}

test('the tab follows a change of language', async (t) => {
  const ui = await openTab(web, t, await storedSession(web.host, 'Language', EVENTFUL_TURNS))
  t.after(() => web.host.rpc('settings.replace', { ns: 'locale', section: {} }))
  await web.host.rpc('settings.update', { ns: 'locale', patch: { preference: 'zh' } })
  await ui.header.getByRole('tab', { name: '自省' }).waitFor()
  await shows(ui.view('findings'), '运行了 4 次')
  await shows(ui.view('glance'), '共 6 轮')
})
