// The links between the sessions of a chain, and what the header shows after dsh restarts.
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { describe, test } from 'node:test'
import { CONFIG, CROSSING, dialogOf, openDialog, successorOf, viewOf, writeBrief } from '../../support/handoff-ui.js'
import { assertFits } from '../../support/layout.js'
import { assertAccessible, button, gone, shows, sharedWeb } from '../../support/web-ui.js'

describe('the links of a handoff', () => {
  const web = sharedWeb({ config: CONFIG })

  test('every link has a title and leads on, and one to an archived session says so in place', async (t) => {
    const first = await web.started()
    await first.rename('First')
    await first.command('/handoff')
    const middle = await successorOf(web.host, first)
    await middle.rename('Middle')
    await middle.command('/handoff')
    const last = await successorOf(web.host, middle)
    await last.rename('Last')
    const ui = await web.open(t, first)
    const isOn = (title) => ui.header.getByText(title, { exact: true }).waitFor()
    await shows(ui.view('command'), 'Handed off to session “Middle”.')
    await assertAccessible(ui)
    for (const [link, title] of [
      [button(ui.view('command'), '“Middle”'), 'Middle'],
      [button(ui.header, 'Previous session'), 'First'],
      [button(ui.view('handed-off'), 'Open successor'), 'Middle'],
      [button(ui.header, 'Successor'), 'Last'],
      [button(ui.header, 'Previous session'), 'Middle'],
    ]) {
      await link.press('Enter')
      await isOn(title)
    }

    for (const { id } of [first, last]) await web.host.rpc('workspace.archiveSession', { sessionId: id })
    const howToRestore = /is archived.*then choose Unarchive/
    const explanation = ui.view('toast')
    async function assertStays(link) {
      await link.click()
      await shows(explanation, howToRestore)
      await ui.page.keyboard.press('Escape')
      await gone(explanation)
    }
    await button(ui.header, 'Previous session').click()
    await shows(explanation, howToRestore)
    await assertFits(explanation)
    await ui.page.keyboard.press('Escape')
    await assertStays(button(ui.header, 'Successor'))
    await assertStays(ui.view('brief').getByRole('button').last())
    await assertStays(button(ui.view('command'), '“Last”'))
    await shows(ui.view('handed-off'), howToRestore)
    await assertStays(button(await openDialog(ui), '“Last”').first())
    await isOn('Middle')
  })

  test('a link outlives a restart, and says so when its session has been deleted', async (t) => {
    const session = await web.started()
    await session.command('/handoff')
    const successor = await successorOf(web.host, session)
    await web.host.stop()
    rmSync(dirname(web.host.logs().find(({ id }) => id === successor.id).path), { recursive: true })
    await web.host.boot()
    const ui = await web.open(t, session)
    await shows(ui.view('handed-off'), 'That session could not be opened.')
    await shows(ui.view('command'), 'Handed off to session (deleted).')
  })

  test('an offer under metric context shows in a session that is opened after a restart', async (t) => {
    await web.host.saveSettings({ summary: { metric: 'context', handoff: { confirm: true } } })
    t.after(() => web.host.saveSettings({ summary: { metric: 'total', handoff: { confirm: false } } }))
    const [session, other] = [await web.started(), await web.started()]
    await session.rename('Offered')
    await session.turn('Go on.', [{ ...CROSSING, usage: { input: 50_000 } }])
    await web.host.until(async () => (await viewOf(web.host, session)).offer, 'an offer')
    await web.host.restart()
    const ui = await web.open(t, other)
    // dsh logs an error if a session is left while it still loads, which takes a moment after a restart.
    await ui.page.getByText('Tidied.').waitFor()
    await ui.openSession('Offered')
    await shows(ui.view('handoff'), 'Handoff suggested')
    await shows(await openDialog(ui), /Context size[\d.]+K of 10K tokens/)
  })

  async function handOffToSubagents() {
    const thresholdTokens = 9000
    web.host.setConfig({
      summary: { thresholdTokens, summarizeSubagentSessions: true, handoff: { target: 'subagent' } },
    })
    const reloaded = ({ summary }) => summary.thresholdTokens === thresholdTokens
    await web.host.until(() => web.host.ask('status', {}).then(reloaded, () => false), 'the new config')
  }

  test('a subagent successor opens too, with its own tab and a link back, but no control to hand it off', async (t) => {
    const session = await web.started()
    await handOffToSubagents()
    const ui = await web.open(t, session)
    web.host.llm.script('any', 'The child has taken over.')
    await writeBrief(web.host, ui)
    await button(dialogOf(ui), 'Start the successor').click()
    await button(ui.header, 'Previous session').waitFor()
    await ui.page.getByText('The child has taken over.').waitFor()
    assert.equal(await ui.view('handoff').count(), 0)
    await assertFits(ui.header, { mayBeCut: 'nav *' })
    await ui.openTab('Introspection')
    await shows(ui.view('glance'), 'across 1 turn')
    await button(ui.header, 'Previous session').click()
    await shows(ui.view('handed-off'), 'Handed off.')
  })

  test('in plan mode a subagent starts only after a tick, and the old session names it', async (t) => {
    const session = await web.started()
    await handOffToSubagents()
    await session.command('/plan')
    await session.turn('Plan the rewrite.', ['Planning.'])
    const ui = await web.open(t, session)
    const dialog = await openDialog(ui)
    await shows(dialog, /When the bar is full, a handoff is suggested.*is in plan mode/)
    await button(dialog, 'Write the brief').click()
    const tick = dialog.getByLabel('The successor may work outside plan mode')
    await shows(ui.view('whole-brief'), '## Summary')
    assert.ok(await button(dialog, 'Start the successor').isDisabled())
    await tick.check()
    await button(dialog, 'Start the successor').click()
    await button(ui.header, 'Previous session').click()
    await shows(ui.view('handed-off'), '“handoff: Tidy the parser. (2)”')
  })

  test('after a reload, the link back opens a previous session that is itself a subagent', async (t) => {
    const session = await web.started()
    await handOffToSubagents()
    await session.command('/handoff')
    const child = await successorOf(web.host, session)
    const ui = await web.open(t, session)
    await button(ui.header, 'Successor').click()
    await button(ui.header, 'Previous session').waitFor()
    web.host.llm.script(child.id, { ...CROSSING, text: 'The child is full.' })
    await ui.send('Go on.')
    await successorOf(web.host, child)
    await button(ui.view('handed-off'), 'Open successor').click()
    await gone(ui.view('handed-off'))

    await ui.page.reload()
    await button(ui.header, 'Previous session').click()
    await shows(ui.view('handed-off'), 'Handed off.')
    await ui.page.getByText('The child is full.', { exact: true }).waitFor()
    await button(ui.header, 'Previous session').waitFor()
  })
})
