import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { describe, test } from 'node:test'
import { storedSession } from '../../rig/browser.ts'
import { call } from '../../rig/host.ts'
import { texts } from '../../rig/protocols.ts'
import { assertInSight } from '../../support/chat.js'
import { assertFits } from '../../support/layout.js'
import * as tab from '../../support/tab.js'
import * as support from '../../support/web-ui.js'

const { assertAccessible, button, gone, heldReply, isFocused, shows, THREE_TURNS } = support
const { bar, bash, card, download, estimate, head } = tab

describe("a session's tab", () => {
  const web = support.sharedWeb()
  const openTab = (t, session, options) => tab.openTab(web, t, session, options)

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
    await shows(ui.view('reports').getByRole('listitem'), 'Turn 1Estimated 1m, worked for 2m +100%Reflected for 10s')

    const heads = ui.view('turns').getByRole('button', { expanded: false })
    assert.deepEqual(await heads.locator('b').allTextContents(), ['Turn 3', 'Turn 2', 'Turn 1'])
    await shows(card(ui, 1), /1m over.*Task 1/)
    await head(ui, 2).click()
    await shows(card(ui, 2), /Estimated 1m 20s, worked for 40s.*read1 call5s.*IntrospectionModel9sgrep1 call1s/)

    // The eight-hour wait is cut off and labelled, and does not flatten the other bars.
    assert.ok((await tab.toolShareOfBar(ui, 1)) > 0.5)
    await shows(bar(ui, 3), '8h')
    assert.equal(await bar(ui, 1).getAttribute('aria-label'), 'Turn 1, 2m, 1m over')
    assert.equal(await ui.view('chart').getByRole('toolbar').locator('.pacer-flag').count(), 1)
    assert.equal(await ui.view('chart').getByRole('toolbar').locator('.pacer-estimate').count(), 3)

    const file = await download(ui, 'Download JSON')
    assert.equal(file.suggestedFilename(), `time-introspect-${session.id}.json`)
    const { type, sessionId, archive, injections } = JSON.parse(readFileSync(await file.path(), 'utf8'))
    assert.deepEqual([type, sessionId, injections.length], ['time_introspect_archive', session.id, 1])
    assert.deepEqual(
      archive.map((turn) => turn.time_consume_total_ms),
      [120_000, 40_000, 28_820_000],
    )

    await session.command('/time budget 10m')
    await shows(ui.view('budget'), '10m left')
    await session.turn('Rest.', [call('time_introspect_shut', { reason: 'Small tasks.' })])
    await shows(ui.view('sense'), 'Reports dormant')
  })

  test('findings come first, and lead to a turn with its prompt, commands and waits', async (t) => {
    const ui = await openTab(t, await storedSession(web.host, 'Findings', tab.EVENTFUL_TURNS))
    assert.equal(await ui.view('tab').locator('section').first().getAttribute('data-pacer'), 'findings')
    const findings = ui.view('findings').getByRole('listitem')
    await shows(findings.first(), 'npm test ran 4 times for 2m 10s, and failed each time.Turn 4')
    assert.equal(await findings.count(), 3)
    await button(ui.view('findings'), 'Show more').click()
    await shows(findings.last(), '2 commands spent 1m 20s in sleep.')
    await shows(ui.view('commands'), 'npm test4 calls · 4 failed2m 10s')

    await button(findings.first(), 'Turn 4').click()
    await shows(ui.view('turn-commands'), /npm test4 calls · 4 failed2m 10s.*git push3 calls · 1m 30s for approval6s/)
    await shows(ui.view('turn-waited'), 'git pushAllowed · 3 times1m 30s')
    await shows(tab.turnDialog(ui), /^Turn 4Task 4/)
    await assertInSight(tab.turnDialog(ui))
    await button(tab.turnDialog(ui), 'Close').click()
    assert.ok(await isFocused(button(findings.first(), 'Turn 4')))
  })

  test('a tall bar keeps its proportions, and a turn is as long as Chat says', async (t) => {
    const read = (modelMs) => ({ steps: [{ tool: 'read', modelMs }] })
    const turns = [read(3000), { steps: [bash('make', { modelMs: 20_000, toolMs: 600_000 })] }, read(6600)]
    const ui = await openTab(t, await storedSession(web.host, 'Tall', turns))
    assert.ok((await tab.toolShareOfBar(ui, 2)) > 0.9)
    await shows(head(ui, 3), /Task 36s$/)
    assert.deepEqual(await ui.view('tools').locator('code').allTextContents(), ['bash'], 'read took no time')
    await ui.openTab('Chat')
    await shows(ui.page.locator('[data-chat-flow-kind="turn-process"]').last(), /\b6s/)
  })

  test('an overrun that was not reported has not held', async (t) => {
    const slow = { steps: [estimate(10_000), { tool: 'read', modelMs: 70_000 }] }
    const shut = { steps: [{ tool: 'time_introspect_shut', args: { reason: 'Small tasks.' } }] }
    const ui = await openTab(t, await storedSession(web.host, 'Dormant', [shut, slow, slow, slow]))
    await shows(ui.view('sense'), /Reports dormant.*7× its estimate.*0 of 3 estimates held/)
  })

  test('a quick session has no empty card and no bucket at 0, and a failed download clears', async (t) => {
    const session = await web.started()
    const ui = await openTab(t, session)
    const sections = ui.view('tab').locator('section')
    assert.deepEqual(await sections.evaluateAll((all) => all.map(({ dataset }) => dataset.pacer)), [
      'glance',
      'model',
      'turns',
    ])
    assert.deepEqual(await ui.view('glance').locator('dt').allTextContents(), ['Model'])

    await ui.page.route('**/dsh-pacer/archive', (route) => route.fulfill({ body: 'not JSON' }))
    await button(ui.page, 'Download JSON').click()
    await shows(ui.view('toast'), 'dsh did not answer')
    await ui.page.unroute('**/dsh-pacer/archive')
    // A click would close any popover, so the keyboard is the harder case.
    await Promise.all([ui.page.waitForEvent('download'), button(ui.page, 'Download JSON').press('Enter')])
    assert.equal(await ui.view('toast').isVisible(), false)
  })

  test("a session's failure is not shown over its chain", async (t) => {
    const ui = await web.open(t, await web.started())
    await ui.page.route('**/dsh-pacer/explanation', (route) => route.fulfill({ body: 'not JSON' }))
    await ui.openTab('Introspection')
    await shows(ui.view('tab').getByRole('alert'), 'dsh did not answer')
    await button(ui.page, 'Chain').click()
    await ui.view('glance').waitFor()
    assert.equal(await ui.view('tab').getByRole('alert').count(), 0)
  })

  test('a turn that only waits is explained less and less often, and at once when it goes on', async (t) => {
    const session = await web.started()
    t.after(() => session.cancel())
    await session.prompt('Deploy.', [support.needsApproval(), call('glob', { pattern: '*' }), heldReply().reply])
    const ui = await openTab(t, session, { prepare: (page) => page.clock.install() })
    await shows(ui.view('tab').getByRole('status'), 'is waiting for your approval')
    await head(ui, 2).click()
    await shows(card(ui, 2), 'Started')
    const asked = []
    ui.page.on('request', (request) => asked.push(request.url().split('/').at(-1)))
    const count = (name) => asked.filter((one) => one === name).length
    // The clock waits for each answer, so that a slow server cannot stretch the time that is counted.
    while (count('overview') < 12) {
      const [answer] = await Promise.all([ui.page.waitForResponse('**/overview'), ui.page.clock.runFor(2000)])
      await answer.finished()
    }
    for (const name of ['explanation', 'turn']) assert.ok(count(name) < 9, `${count(name)} of ${name}`)
    await session.answer('reject')
    await shows(card(ui, 2), 'glob1 call')
    await shows(ui.view('tools'), 'glob1 call')
  })

  test('a turn that a fork cut short says so in the page’s language', async (t) => {
    const session = await web.host.createSession()
    await session.turn('Look around.', [call('glob', { pattern: '*' }), 'Done.'])
    const atSeq = (await session.events()).find(({ type }) => type === 'tool/result').seq
    const { sessionId: id } = await web.host.rpc('session.fork', { sessionId: session.id, atSeq })
    await shows(card(await openTab(t, { id }, { language: 'zh-CN' }), 1), '在此分叉')
  })

  test('a subagent is listed under its parent, and its own tab promises no reports', async (t) => {
    const parent = await web.host.createSession()
    await parent.turn('Delegate.', [call('subagent', { description: 'Count', prompt: 'Count the files.' }), 'Asked.'])
    const isChild = ({ kind, sessionId, body }) =>
      kind === 'agent' && sessionId !== parent.id && texts(body).some((text) => text.includes('Count the files.'))
    const { sessionId } = await web.host.until(() => web.host.llm.requests.find(isChild), 'the child’s request')
    const ui = await openTab(t, parent)
    await shows(ui.view('subagents'), 'Count the files.')

    assert.deepEqual(ui.problems, [])
    await ui.leave()
    await ui.reopen({ sessionId, parentSessionId: parent.id })
    await ui.openTab('Introspection')
    await shows(card(ui, 1), 'Count the files.')
    assert.doesNotMatch(await ui.view('tab').textContent(), /report/i)
  })

  test('a prompt and a tool that look like markup show as text', async (t) => {
    const name = '<img src=x onerror="window.injected=true">'
    const session = await web.host.createSession()
    const [shut, waken] = ['shut', 'waken'].map((verb) => call(`time_introspect_${verb}`, { reason: name }))
    await session.turn(name, [call(name), shut, waken])
    const ui = await openTab(t, session)
    await head(ui, 1).click()
    await shows(card(ui, 1).locator('.pacer-prompt'), name)
    await shows(ui.view('turn-tools'), name)
    await ui.view('tools').getByText(name, { exact: true }).waitFor()
    await shows(card(ui, 1), `Resumed reports: ${name}`)
    assert.equal(await ui.view('tab').locator('img').count(), 0)
    assert.equal(await ui.page.evaluate(() => window.injected), undefined)
  })

  test('the tab is empty until the first turn starts, and an error can be retried', async (t) => {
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
    await assertFits(ui.view('tab'))

    await page.unroute('**/dsh-pacer/overview')
    await button(page, 'Try again').click()
    await shows(ui.view('tab'), /^No turns yet/)
    await assertAccessible(ui)
    await assertFits(ui.view('tab'))
    prompt.resolve()
    await shows(ui.view('glance'), 'across 1 turn')
  })

  test('the tab follows a live turn, and an open card stays open when the turn ends', async (t) => {
    const session = await web.started()
    const ui = await openTab(t, session)
    const [first, last] = [heldReply(call('glob', { pattern: '*' })), heldReply('Done.')]
    const start = await session.prompt('Look around.', [first.reply, last.reply])
    await shows(card(ui, 2), 'Running')
    await head(ui, 2).click()
    await shows(card(ui, 2), /Look around\..*Started/)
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
    await shows(ui.view('tab').getByRole('status'), /^\S+ is waiting for your approval\.$/)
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
    await bar(ui, 4).click()
    await shows(tab.turnDialog(ui), 'Interrupted')
    await ui.page.keyboard.press('Escape')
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
