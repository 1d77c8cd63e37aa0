// The answers of /time, /pacer and /handoff, wherever the person types them.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { storedSession } from '../../rig/browser.ts'
import { storeLog } from '../../rig/stored-session.ts'
import { assertInSight, assertLines, toggle } from '../../support/chat.js'
import { assertFits } from '../../support/layout.js'
import { assertAccessible, button, gone, heldReply, shows, THREE_TURNS, sharedWeb } from '../../support/web-ui.js'

const wordsOf = (text) => text.replaceAll(/[█░`\s]/g, '')

describe('the cards of commands', () => {
  const web = sharedWeb()

  test('answers and refusals are open in Chat, laid out and whole', async (t) => {
    const session = await storedSession(web.host, 'Answers', THREE_TURNS)
    const lines = ['/time', '/pacer details', '/time budget 30', '/handoff --nope']
    const answers = []
    for (const line of lines) answers.push(await session.command(line))
    const ui = await web.open(t, session)
    const rows = ui.view('command')
    await assertLines(rows, ['/time', '/pacer details', '/time budget 30 · Not done', '/handoff --nope · Not done'])
    const shown = await rows.locator('.pacer-text').allInnerTexts()
    assert.deepEqual(
      shown.map(wordsOf),
      answers.map(({ text }) => wordsOf(text)),
    )
    await shows(
      rows
        .first()
        .getByRole('row')
        .filter({ has: ui.page.locator('.pacer-meter') }),
      /\d+%8hWaiting for you/,
    )
    await shows(rows.nth(1).getByRole('listitem'), /overrun/)
    await assertAccessible(ui)
    await assertFits(rows)

    await ui.send('/time 2')
    await shows(rows.nth(4), /Turn 2/)
    await assertInSight(rows.nth(4))
    assert.equal(await ui.view('answer').count(), 0, 'Chat shows the answer once')
    await toggle(rows.nth(4))
    await gone(rows.nth(4).locator('.pacer-text'))
  })

  test('a slow command says that it runs, and a long one-line answer can be read to its end', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session, { language: 'zh-CN' })
    const cause = `${'the quota of this key is used up; '.repeat(5)}END`
    const { reply, release } = heldReply({ status: 401, message: cause })
    web.host.llm.script('aux', reply)
    const answered = session.command('/handoff --preview')
    await assertLines(ui.view('command'), ['/handoff --preview · 运行中'])
    release()
    const [why] = (await answered).text.split('\n')
    assert.ok(why.length > 150, why)
    await shows(ui.view('command').locator('p'), why)
    await assertFits(ui.view('command'))
  })

  test('the New Session screen and our tab show an answer above the composer, until Chat does', async (t) => {
    const session = await web.host.createSession()
    const ui = await web.open(t, session)
    const answer = ui.view('answer')
    await ui.send('/pacer')
    await shows(answer, /No turn has run.*dsh-pacer \d/)
    await assertInSight(answer)
    await assertAccessible(ui)
    await assertFits(answer)
    await ui.send('/time budget 30')
    await shows(answer.and(ui.page.getByRole('alert')), /"30" is not a budget/)

    await session.turn('Tidy the parser.', ['Tidied.'])
    await assertLines(ui.view('command'), ['/pacer', '/time budget 30 · Not done'])
    await gone(answer)

    await ui.openTab('Introspection')
    await ui.send('/time')
    await shows(answer, /Session/)
    await assertInSight(answer)
    await assertFits(answer)
    await button(answer, 'Close').click()
    await gone(answer)
  })

  test('a week that takes long to read counts its logs, and can be cancelled', async (t) => {
    const session = await storedSession(web.host, 'Week', THREE_TURNS)
    const ui = await web.open(t, session)
    const turns = Array.from({ length: 300 }, () => ({ steps: [{ tool: 'read' }] }))
    for (let count = 0; count < 80; count++) storeLog(web.host, turns)
    const logs = (await web.host.listSessions()).length
    await ui.send('/time week')
    const row = ui.view('command')
    await shows(row, RegExp(`logs: \\d+ of ${logs}`))
    await assertFits(row)
    await button(row, 'Cancel').click()
    await shows(row, RegExp(`Cancelled after \\d+ of ${logs} logs`))
  })
})
