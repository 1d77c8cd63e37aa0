// The header and every state of the handoff dialog in narrow windows, in both languages.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import * as WORDS from '../../../client/text/handoff.ts'
import { eventually } from '../../support/chat.js'
import { CONFIG, CROSSING, dialogOf, openDialog, successorOf } from '../../support/handoff-ui.js'
import { bash } from '../../support/host-timing.js'
import { assertFits, PHONE_WIDTH } from '../../support/layout.js'
import { button, heldReply, needsApproval, shows, sharedWeb } from '../../support/web-ui.js'

const TITLE = 'Port the parser to the new grammar'
const READABLE_TITLE_PX = 80

/** From 0.2.3, dsh puts each entry of a list slot in a parent that has no box. */
async function assertSameInSlotItem(view) {
  const [wrapped, bare] = await view.evaluate((element) => {
    const item = document.createElement('div')
    item.dataset.slotItem = ''
    item.style.display = 'contents'
    element.replaceWith(item)
    item.append(element)
    const inItem = element.getBoundingClientRect().toJSON()
    item.replaceWith(element)
    return [inItem, element.getBoundingClientRect().toJSON()]
  })
  assert.deepEqual(wrapped, bare)
}

describe('the layout of a handoff', () => {
  const web = sharedWeb({ config: CONFIG })

  async function assertHeaderFits(ui) {
    for (const width of [600, 480, PHONE_WIDTH]) {
      await ui.page.setViewportSize({ width, height: 800 })
      // dsh shortens a long title itself.
      await assertFits(ui.header, { width, mayBeCut: 'nav *' })
      const title = await ui.header.getByRole('navigation').boundingBox()
      assert.ok(title.width >= READABLE_TITLE_PX, `the title has ${title.width} of ${width} px`)
    }
  }

  test("beside dsh's button for a running job, the ring takes no room from the title", async (t) => {
    const session = await web.host.createSession()
    await session.rename(TITLE)
    await session.turn('Start the server.', [bash('sleep 600', { run_in_background: true }), 'It runs.'])
    const ui = await web.open(t, session, { width: PHONE_WIDTH, height: 800 })
    await shows(ui.header, /1 background job running.*%/)
    await assertFits(ui.header, { mayBeCut: 'nav *' })
    const titleWidth = async () => (await ui.header.getByRole('navigation').boundingBox()).width
    await ui.page.setViewportSize({ width: 600, height: 800 })
    await eventually(async () => assert.ok((await titleWidth()) >= READABLE_TITLE_PX))
  })

  for (const [language, words] of [
    ['en-US', WORDS.en],
    ['zh-CN', WORDS.zh],
  ]) {
    const options = { language, width: PHONE_WIDTH, height: 800, dark: language === 'zh-CN' }

    test(`the title and every control of the header can be read in ${language}`, async (t) => {
      const first = await web.started()
      await first.command('/handoff')
      const middle = await successorOf(web.host, first)
      await middle.rename(TITLE)
      await middle.command('/handoff')
      const ui = await web.open(t, middle, options)
      await button(ui.header, words['link.to']).waitFor()
      await assertHeaderFits(ui)
      await assertFits(ui.view('handed-off'))

      web.host.llm.script('aux', heldReply().reply)
      await middle.prompt('Go on.', [needsApproval(), 'Done.'])
      await ui.view('wait').waitFor()
      await web.host.ask('handoff-write-summary', { sessionId: middle.id })
      await shows(ui.view('handoff'), words['handoff.writing'])
      await assertHeaderFits(ui)
      await assertSameInSlotItem(ui.header.locator('.pacer-header'))
      await web.host.ask('handoff-cancel', { sessionId: middle.id })
      await middle.cancel()
    })

    test(`every state of the dialog fits a phone in ${language}`, async (t) => {
      const session = await web.started()
      await session.rename(TITLE)
      const ui = await web.open(t, session, options)
      const dialog = dialogOf(ui)
      const press = (key) => button(dialog, words[key]).first().click()
      async function fitsWith(text) {
        await shows(dialog, text)
        await assertFits(dialog, { mayBeCut: '.pacer-clamped' })
        const { y, height } = await dialog.getByRole('button').last().boundingBox()
        assert.ok(y + height <= options.height, 'the last button is in sight')
      }
      await shows(ui.view('handoff'), '%')
      await assertHeaderFits(ui)
      await openDialog(ui)
      await fitsWith(words['dialog.willStart'])

      web.host.llm.script('aux', { status: 401, message: 'the summary model is gone' })
      await session.turn(`Read https://example.com/${'long'.repeat(60)}`, [CROSSING])
      await fitsWith(words['dialog.dismiss'])
      await session.command('/handoff')
      await session.turn('Go on.', [CROSSING])
      await fitsWith(words['dialog.notNow'])

      const summary = heldReply('The parser is tidy, and its tests pass.')
      web.host.llm.script('aux', summary.reply)
      await press('dialog.write')
      await fitsWith(words['draft.brief'])
      summary.release()
      await shows(ui.view('whole-brief'), 'The parser is tidy, and its tests pass.')
      await dialog.getByLabel(words.summary, { exact: true }).fill('My summary.')
      await press('summary.byModel')
      await button(dialog, `${words['facts.person']} · 3`).click()
      await press('fact.remove')
      await press('fact.reword')
      await dialog.getByLabel(words['fact.wording']).fill('Read the guide.')
      await fitsWith(words['draft.saved'])
      await dialog.getByLabel(words['draft.goal']).fill('x '.repeat(10_001))
      await fitsWith('20,000')
      await press('draft.discard')
      await fitsWith(words['draft.askDiscard'])
      await press('draft.confirmDiscard')

      const round = heldReply('Round one.')
      web.host.llm.script(session.id, round.reply)
      await session.startGoal('Make the tests pass', 2)
      await press('dialog.write')
      await dialog.getByRole('checkbox').check()
      await fitsWith(words['dialog.startAfterRound'])
      await press('dialog.startAfterRound')
      await fitsWith(words['handoff.queued'])
      await session.cancel()
    })
  }
})
