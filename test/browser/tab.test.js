import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { onBothHosts } from '../rig/both-hosts.ts'
import { longSession, storedSession } from '../rig/browser.ts'
import { call } from '../rig/host.ts'
import * as support from '../support/web-ui.js'

const { assertAccessible, button, gone, heldReply, isFocused, shows, THREE_TURNS } = support

const card = ({ page }, turn) => page.locator(`[data-pacer-turn="${turn}"]`)
const bar = (ui, turn) => ui.view('chart').getByRole('button', { name: new RegExp(`^Turn ${turn},`) })

onBothHosts((dsh, testOnce) => {
  const web = support.sharedWeb({ dsh })

  async function openTab(t, session, options) {
    const ui = await web.open(t, session, options)
    await ui.openTab('Introspection')
    await ui.view('turns').getByRole('listitem').first().waitFor()
    return ui
  }

  test('a session from a stored log shows its buckets, tools, calibration, budget, turns and reports', async (t) => {
    const session = await storedSession(web.host, 'Three turns', THREE_TURNS)
    const ui = await openTab(t, session)
    await shows(
      ui.view('glance'),
      /8h 3m across 3 turns.*Waiting for you took the largest share, >99%.*worked for 3m\./,
    )
    await shows(ui.view('glance'), 'Model1m <1%Tools1m 50s <1%Introspection10s <1%Waiting for you8h >99%')
    await shows(ui.view('tools'), /bash2 calls1m 45sread1 call5s$/)
    await shows(
      ui.view('sense'),
      /Reports active.*Turns end sooner than it expects.*0\.5× its estimate.*2 of 3 estimates held/,
    )
    await shows(ui.view('reports').getByRole('row'), 'Turn 11m2m +100%Reflected for 10s')

    const heads = ui.view('turns').getByRole('button', { expanded: false })
    assert.deepEqual(await heads.locator('b').allTextContents(), ['Turn 3', 'Turn 2', 'Turn 1'])
    await shows(card(ui, 1), '1m over')
    await card(ui, 2).getByRole('button').click()
    await shows(card(ui, 2), /Estimated 1m 20s, worked for 40s.*read1 call5s.*Introspection took 10s.*grep1 call1s/)

    await session.command('/time budget 10m')
    await shows(ui.view('budget'), '10m left')
    await session.turn('Rest.', [call('time_introspect_shut', { reason: 'Small tasks.' })])
    await shows(ui.view('sense'), 'Reports dormant')
  })

  testOnce('an eight-hour wait is cut off and labelled, and does not flatten the other bars', async (t) => {
    const ui = await openTab(t, await storedSession(web.host, 'A long wait', THREE_TURNS))
    const plot = await bar(ui, 1).boundingBox()
    const share = async (selector) => (await bar(ui, 1).locator(selector).boundingBox()).height / plot.height
    assert.ok((await share('[data-fill="tool"]')) > 0.5)
    await shows(bar(ui, 3), '8h')
    assert.equal(await bar(ui, 1).getAttribute('aria-label'), 'Turn 1, 2m, 1m over')
    assert.equal(await ui.view('chart').getByRole('toolbar').locator('.pacer-flag').count(), 1)
    assert.equal(await ui.view('chart').getByRole('toolbar').locator('.pacer-estimate').count(), 3)
  })

  testOnce('the button downloads the archive', async (t) => {
    const session = await storedSession(web.host, 'Download', THREE_TURNS)
    const ui = await openTab(t, session)
    const [download] = await Promise.all([ui.page.waitForEvent('download'), button(ui.page, 'Download JSON').click()])
    assert.equal(download.suggestedFilename(), `time-introspect-${session.id}.json`)
    const { type, sessionId, archive, injections } = JSON.parse(readFileSync(await download.path(), 'utf8'))
    assert.deepEqual([type, sessionId, injections.length], ['time_introspect_archive', session.id, 1])
    assert.deepEqual(
      archive.map((turn) => turn.time_consume_total_ms),
      [120_000, 40_000, 28_820_000],
    )
  })

  testOnce('turn 1 of 200 is reached by paging, by its bar and by keyboard', async (t) => {
    const ui = await openTab(t, await longSession(web.host, 'Long'))
    const cards = ui.page.locator('[data-pacer-turn]')
    assert.equal(await cards.count(), 12)
    for (const oldest of [139, 89, 39, 1]) {
      await button(ui.page, 'Show older turns').click()
      await card(ui, oldest).waitFor()
    }
    assert.equal(await cards.count(), 200)
    await gone(button(ui.page, 'Show older turns'))
    await button(ui.page, 'Show older reports').click()
    await gone(button(ui.page, 'Show older reports'))
    const [reports, flags] = [
      ui.view('reports').locator('tbody tr'),
      ui.view('chart').locator('.pacer-bar .pacer-flag'),
    ]
    assert.equal(await reports.count(), await flags.count())

    await ui.openTab('Chat')
    await ui.openTab('Introspection')
    await bar(ui, 101).click()
    await shows(card(ui, 101), 'Waited for you once')

    await bar(ui, 200).focus()
    for (const key of ['Home', 'ArrowRight', 'ArrowLeft', 'Enter']) await ui.page.keyboard.press(key)
    const head = card(ui, 1).getByRole('button', { expanded: true })
    await head.waitFor()
    assert.ok(await isFocused(head))
    const onTop = await head.evaluate((element) => {
      const { x, y, height } = element.getBoundingClientRect()
      return element.contains(document.elementFromPoint(x + 200, y + height / 2))
    })
    assert.ok(onTop, 'the card is scrolled into view, clear of the composer')
    assert.equal(await ui.view('chart').locator('[tabindex="0"]').count(), 1)
  })

  testOnce('a tool named like markup shows as text', async (t) => {
    const name = '<img src=x onerror="window.injected=true">'
    const session = await web.host.createSession()
    const [shut, waken] = ['shut', 'waken'].map((verb) => call(`time_introspect_${verb}`, { reason: name }))
    await session.turn('Call it.', [call(name), shut, waken])
    const ui = await openTab(t, session)
    await card(ui, 1).getByRole('button').click()
    await card(ui, 1).getByText(name, { exact: true }).waitFor()
    await ui.view('tools').getByText(name, { exact: true }).waitFor()
    await shows(card(ui, 1), `Resumed reports: ${name}`)
    assert.equal(await ui.view('tab').locator('img').count(), 0)
    assert.equal(await ui.page.evaluate(() => window.injected), undefined)
  })

  testOnce('the tab is empty until the first turn starts, and an error can be retried', async (t) => {
    const ui = await web.open(t, await web.host.createSession())
    const { page } = ui
    // dsh shows tabs from the moment that the first prompt is sent.
    const prompt = Promise.withResolvers()
    await page.route(/\/api\/session.prompt$/, (route) => prompt.promise.then(() => route.continue()))
    await page.route('**/dsh-pacer/overview', (route) => route.fulfill({ body: 'not JSON' }))
    await ui.send('Begin.')
    await ui.openTab('Introspection')
    await shows(ui.view('tab').getByRole('alert'), 'dsh did not answer')
    await assertAccessible(ui)

    await page.unroute('**/dsh-pacer/overview')
    await button(page, 'Try again').click()
    await shows(ui.view('tab'), /^No turns yet/)
    await assertAccessible(ui)
    prompt.resolve()
    await shows(ui.view('glance'), 'across 1 turn')
  })

  for (const dark of [false, true]) {
    testOnce(
      `in ${dark ? 'dark' : 'light'} at 768 px it fits, passes axe and follows a change of language`,
      async (t) => {
        const ui = await openTab(t, await longSession(web.host, 'Narrow', 30), { dark, width: 768 })
        await bar(ui, 30).click()
        const fits = () => ui.view('tab').evaluate((tab) => tab.scrollWidth <= tab.clientWidth)
        assert.ok(await fits())
        await assertAccessible(ui)

        t.after(() => web.host.rpc('settings.update', { ns: 'locale', patch: { preference: 'en' } }))
        await web.host.rpc('settings.update', { ns: 'locale', patch: { preference: 'zh' } })
        await ui.header.getByRole('tab', { name: '自省' }).waitFor()
        await shows(ui.view('glance'), '共 30 轮')
        assert.ok(await fits())
      },
    )
  }

  test('the tab follows a live turn, and an open card stays open when the turn ends', async (t) => {
    const session = await web.started()
    const ui = await openTab(t, session)
    const [first, last] = [heldReply(call('glob', { pattern: '*' })), heldReply('Done.')]
    const start = await session.prompt('Look around.', [first.reply, last.reply])
    await shows(card(ui, 2), 'Running')
    await card(ui, 2).getByRole('button').click()
    await shows(card(ui, 2), 'No tool calls')
    first.release()
    await shows(card(ui, 2), 'glob1 call')
    last.release()
    await session.turnEnd(start)
    await gone(card(ui, 2).getByText('Running'))
    await shows(ui.view('tools'), 'glob1 call')
    await shows(card(ui, 2), 'glob1 call')
  })

  test('the tab survives a reload, and a host that is killed during an approval', async (t) => {
    const session = await storedSession(web.host, 'Restart', THREE_TURNS)
    const ui = await openTab(t, session)
    await ui.page.reload()
    await shows(ui.view('glance'), '8h 3m across 3 turns')

    await session.prompt('Deploy.', [support.needsApproval()])
    await ui.view('wait').waitFor()
    await web.host.until(
      () =>
        web.host
          .logs()
          .find(({ id }) => id === session.id)
          .events.filter(({ type }) => type === 'approval/asked')[1],
      'the log',
    )
    assert.deepEqual(ui.problems, [])
    await web.host.restart('SIGKILL')
    await shows(card(ui, 4), 'Interrupted')
    await gone(ui.view('wait'))
    // The browser logs each connection that failed while dsh was down.
    assert.deepEqual(
      ui.problems.splice(0).filter((problem) => problem.startsWith('uncaught')),
      [],
    )

    await session.turn('Again.', ['Done.'])
    await shows(ui.view('glance'), 'across 5 turns')
    await gone(ui.view('tab').getByRole('alert'))
  })
})
