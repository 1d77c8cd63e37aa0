import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { test } from 'node:test'
import { onBothHosts } from '../rig/both-hosts.ts'
import { texts } from '../rig/protocols.ts'
import { assertAccessible, button, gone, heldReply, isFocused, shows, sharedWeb } from '../support/web-ui.js'

const CONFIG = { summary: { thresholdTokens: 10_000 } }
const CROSSING = { text: 'Done.', usage: { input: 10_000 } }
const dialogOf = ({ page }) => page.getByRole('dialog', { name: 'Hand off to a fresh session' })
const briefOf = (ui) => dialogOf(ui).getByLabel('Brief', { exact: true })

onBothHosts((dsh, testOnce) => {
  const web = sharedWeb({ dsh, config: CONFIG })

  async function setFor(t, summary) {
    await web.host.saveSettings({ summary })
    t.after(() => web.host.saveSettings({ summary: { dryRun: false, handoff: { confirm: false } } }))
  }

  async function openDialog(ui) {
    await ui.view('handoff').click()
    return dialogOf(ui)
  }

  async function draft(ui, summary = 'The parser is tidy.') {
    web.host.llm.script('aux', summary)
    await button(await openDialog(ui), 'Write the brief').click()
    return briefOf(ui).inputValue()
  }

  async function successorOf(session) {
    const link = await web.host.until(
      async () => (await web.host.ask('handoff', { sessionId: session.id })).to,
      'a link',
    )
    const successor = web.host.session(link.sessionId)
    await successor.waitFor('turn/end')
    return successor
  }

  test('the successor receives the edited draft and opens, and the two sessions link both ways', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    await shows(ui.view('handoff'), '1% · Hand off')
    const dialog = await openDialog(ui)
    await shows(dialog, /110 of 10K tokens.*a handoff starts by itself/)
    await dialog.getByLabel('Goal (optional)').fill('Now write the lexer.')
    web.host.llm.script('aux', 'The parser is tidy.')
    await button(dialog, 'Write the brief').click()
    const written = await briefOf(ui).inputValue()
    for (const part of ['Tidy the parser.', 'Now write the lexer.', 'The parser is tidy.']) {
      assert.ok(written.includes(part), part)
    }
    const edited = `${written.replace('The parser is tidy.', '解析器 is {{half}} done.')}\nKeep <b>$&</b> as it is.`
    await briefOf(ui).fill(edited)
    await assertAccessible(ui)
    web.host.llm.script('any', 'I have taken over.')
    await button(dialog, 'Start the successor').click()

    const successor = await successorOf(session)
    assert.ok(texts(successor.sent()[0]).includes(edited))
    await ui.page.getByText('I have taken over.').waitFor()
    await gone(dialog)
    assert.equal(await ui.view('handed-off').count(), 0)

    for (const forward of [button(ui.header, 'Successor'), button(ui.view('handed-off'), 'Open successor')]) {
      await button(ui.header, 'Previous session').click()
      await shows(ui.view('handed-off'), 'Handed off.')
      await assertAccessible(ui)
      await forward.click()
      await ui.page.getByText('I have taken over.').waitFor()
    }
  })

  testOnce('edits outlive closing, a reload, a refusal and a new draft', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session, { dark: true })
    const edited = `${await draft(ui)}\nMy own line.`
    await briefOf(ui).fill(edited)
    await ui.page.keyboard.press('Escape')
    await session.turn('One more thing.', ['Done.'])
    await session.command('/handoff')
    await ui.page.reload()
    await shows(ui.view('handoff'), 'Handoff draft')

    const dialog = await openDialog(ui)
    await button(dialog, 'Start the successor').click()
    await shows(dialog.getByRole('alert'), 'has already taken over')
    assert.equal(await briefOf(ui).inputValue(), edited)
    await assertAccessible(ui)

    await button(dialog, 'Write again').click()
    await button(dialog, 'Use that text').waitFor()
    assert.match(await briefOf(ui).inputValue(), /One more thing\./)
    await button(dialog, 'Use that text').click()
    assert.equal(await briefOf(ui).inputValue(), edited)

    await button(dialog, 'Discard').click()
    await button(dialog, 'Discard my edits?').click()
    await gone(briefOf(ui))
  })

  testOnce('the dialog works by keyboard alone, and gives the focus back', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    const { keyboard } = ui.page
    await ui.view('handoff').press('Enter')
    await dialogOf(ui).waitFor()
    assert.ok(await isFocused(dialogOf(ui).getByLabel('Goal (optional)')))
    await keyboard.press('Escape')
    await gone(dialogOf(ui))
    assert.ok(await isFocused(ui.view('handoff')))

    await keyboard.press('Enter')
    await dialogOf(ui).waitFor()
    await keyboard.type('Write the lexer.')
    for (const key of ['Tab', 'Enter']) await keyboard.press(key)
    await button(dialogOf(ui), 'Start the successor').and(ui.page.locator(':enabled')).waitFor()
    for (const key of ['Tab', 'Enter']) await keyboard.press(key)
    assert.match(texts((await successorOf(session)).sent()[0]).join('\n'), /Write the lexer\./)
    await button(ui.header, 'Previous session').waitFor()
  })

  testOnce('the dialog opens again when it is asked for before the browser has told of its closing', async (t) => {
    const ui = await web.open(t, await web.started())
    const dialog = await (await openDialog(ui)).elementHandle()
    await ui.view('handoff').evaluate(async (control, closing) => {
      const told = new Promise((resolve) => closing.addEventListener('close', resolve))
      closing.close()
      control.click()
      await told
    }, dialog)
    await dialogOf(ui).waitFor()
    await ui.page.keyboard.type('Write the lexer.')
    assert.equal(await dialogOf(ui).getByLabel('Goal (optional)').inputValue(), 'Write the lexer.')
    await ui.page.keyboard.press('Escape')
    await gone(dialogOf(ui))
    assert.ok(await isFocused(ui.view('handoff')))
  })

  testOnce('with confirm a crossing raises an offer, which can be put off', async (t) => {
    await setFor(t, { handoff: { confirm: true } })
    const session = await web.started()
    const ui = await web.open(t, session)
    await shows(await openDialog(ui), 'When the bar is full, a handoff is suggested.')
    await ui.page.keyboard.press('Escape')
    await session.turn('Go on.', [CROSSING])
    await shows(ui.view('handoff'), 'Handoff suggested')
    const dialog = await openDialog(ui)
    await shows(dialog.getByRole('status'), 'The threshold is crossed')
    await assertAccessible(ui)
    await button(dialog, 'Not now').click()
    await shows(ui.view('handoff'), /% · Hand off$/)
  })

  testOnce('an automatic handoff shows its progress, and then the link', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    await ui.view('handoff').waitFor()
    const summary = heldReply('The parser is tidy.')
    web.host.llm.script('aux', summary.reply)
    await session.turn('Go on.', [CROSSING])
    await shows(ui.view('handoff'), 'Writing the brief…')
    await assertAccessible(ui)
    summary.release()
    await shows(ui.view('handed-off'), 'Handed off.')
    await successorOf(session)
  })

  testOnce('a pass can be cancelled from the header or the dialog, and nothing starts', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    const { llm } = web.host
    const cancelIn = async (place, begin) => {
      const seen = llm.requests.length
      llm.script('aux', heldReply().reply)
      await begin()
      const request = await web.host.until(
        () => llm.requests.slice(seen).find(({ kind }) => kind === 'aux'),
        'a summary',
      )
      await button(place, 'Cancel').click()
      await web.host.until(() => request.aborted, 'the summary call to be dropped')
      await shows(ui.view('handoff'), 'Handoff suggested')
    }
    await cancelIn(ui.header, () => session.turn('Go on.', [CROSSING]))
    await cancelIn(dialogOf(ui), async () => button(await openDialog(ui), 'Write the brief').click())
    assert.equal(await dialogOf(ui).getByRole('alert').count(), 0)
    assert.equal((await web.host.ask('handoff', { sessionId: session.id })).to, null)
  })

  testOnce('a failed pass shows in the header with its cause, and a draft then holds the facts alone', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    const broken = { status: 401, message: 'the summary model is gone' }
    web.host.llm.script('aux', broken)
    await session.turn('Go on.', [CROSSING])
    await shows(ui.view('handoff'), 'Handoff failed')
    await ui.page.reload()
    await shows(ui.view('handoff'), 'Handoff failed')
    assert.match(await draft(ui, broken), /Tidy the parser\./)
    await shows(dialogOf(ui), /The handoff failed: .*the summary model is gone.*The brief has the facts alone/)
    await assertAccessible(ui)
  })

  testOnce('a dry run writes a draft and starts nothing', async (t) => {
    await setFor(t, { dryRun: true })
    const ui = await web.open(t, await web.started())
    await button(await openDialog(ui), 'Write the brief').click()
    assert.match(await briefOf(ui).inputValue(), /Tidy the parser\./)
    await shows(dialogOf(ui), 'Dry run is on')
    assert.ok(await button(dialogOf(ui), 'Start the successor').isDisabled())
  })

  testOnce('a refusal shows in the header until it has been read, and the goal is kept', async (t) => {
    const ui = await web.open(t, await web.started())
    const goal = (await openDialog(ui)).getByLabel('Goal (optional)')
    await goal.fill('x'.repeat(20_001))
    await button(dialogOf(ui), 'Write the brief').click()
    await shows(dialogOf(ui).getByRole('alert'), 'the limit is 20,000')
    await shows(ui.view('handoff'), 'Handoff failed')
    await button(dialogOf(ui), 'Close').click()
    await shows(ui.view('handoff'), '% · Hand off')
    await openDialog(ui)
    assert.equal((await goal.inputValue()).length, 20_001)
  })

  testOnce('a running turn holds the dialog back until it ends', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    const answer = heldReply('Done.')
    await session.prompt('Go on.', [answer.reply])
    const dialog = await openDialog(ui)
    await shows(dialog, 'A turn is running.')
    assert.ok(await button(dialog, 'Write the brief').isDisabled())
    answer.release()
    await button(dialog, 'Write the brief').click()
    await briefOf(ui).waitFor()
  })

  test('a link outlives a restart, and says so when its session has been deleted', async (t) => {
    const session = await web.started()
    await session.command('/handoff')
    const successor = await successorOf(session)
    await web.host.stop()
    rmSync(dirname(web.host.logs().find(({ id }) => id === successor.id).path), { recursive: true })
    await web.host.boot()
    const ui = await web.open(t, session)
    await shows(ui.view('handed-off'), 'That session could not be opened.')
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
    await draft(ui)
    await button(dialogOf(ui), 'Start the successor').click()
    await button(ui.header, 'Previous session').waitFor()
    await ui.page.getByText('The child has taken over.').waitFor()
    assert.equal(await ui.view('handoff').count(), 0)
    await ui.openTab('Introspection')
    await shows(ui.view('glance'), 'across 1 turn')
    await button(ui.header, 'Previous session').click()
    await shows(ui.view('handed-off'), 'Handed off.')
  })

  test('after a reload, the link back opens a previous session that is itself a subagent', async (t) => {
    const session = await web.started()
    await handOffToSubagents()
    await session.command('/handoff')
    const child = await successorOf(session)
    const ui = await web.open(t, session)
    await button(ui.header, 'Successor').click()
    await button(ui.header, 'Previous session').waitFor()
    web.host.llm.script(child.id, { ...CROSSING, text: 'The child is full.' })
    await ui.send('Go on.')
    await successorOf(child)
    await button(ui.view('handed-off'), 'Open successor').click()
    await gone(ui.view('handed-off'))

    await ui.page.reload()
    await button(ui.header, 'Previous session').click()
    await shows(ui.view('handed-off'), 'Handed off.')
    await ui.page.getByText('The child is full.', { exact: true }).waitFor()
    await button(ui.header, 'Previous session').waitFor()
  })
})
