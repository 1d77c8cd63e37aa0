// The handoff dialog: editing a draft, and starting a successor from it.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { call } from '../../rig/host.ts'
import { texts } from '../../rig/protocols.ts'
import {
  CONFIG,
  CROSSING,
  dialogOf,
  field,
  openDialog,
  successorOf,
  viewOf,
  writeBrief,
} from '../../support/handoff-ui.js'
import { assertAccessible, button, gone, heldReply, isFocused, shows, sharedWeb } from '../../support/web-ui.js'

const saved = (ui) => shows(dialogOf(ui).getByRole('status'), 'Draft saved')
const fact = (ui, text) => dialogOf(ui).getByRole('listitem').filter({ hasText: text })

describe('the handoff dialog', () => {
  const web = sharedWeb({ config: CONFIG })
  const summaryCalls = () => web.host.llm.requests.filter(({ kind }) => kind === 'aux')

  async function setFor(t, summary) {
    await web.host.saveSettings({ summary })
    t.after(() => web.host.saveSettings({ summary: { dryRun: false, handoff: { confirm: false } } }))
  }

  test('every edited part and a later rule reach the successor, exactly as shown', async (t) => {
    const session = await web.started()
    for (const said of ['Use tabs.', 'Skip the docs.', 'Keep the API.']) await session.turn(said, ['OK.'])
    const ui = await web.open(t, session)
    await shows(ui.view('handoff'), '4% · Hand off')
    const dialog = await writeBrief(web.host, ui)
    await field(ui, 'Goal (optional)').fill('Now write the lexer.')
    await field(ui, 'Your notes').fill('Keep <b>$&</b> as it is.')
    await field(ui, 'Summary').fill('解析器 is {{half}} done.')
    await button(dialog, 'Your words · 4').click()
    for (const said of ['Skip the docs.', 'Keep the API.']) await button(fact(ui, said), 'Remove').click()
    await button(fact(ui, 'Use tabs.'), 'Reword').click()
    await field(ui, 'Your wording').fill('Use spaces.')
    await saved(ui)
    await button(fact(ui, 'Keep the API.'), 'Restore').click()
    await assertAccessible(ui)
    await ui.page.keyboard.press('Escape')

    await session.turn('Never push to main.', ['OK.'])
    await openDialog(ui)
    await shows(ui.view('whole-brief'), 'Never push to main.')
    const brief = await ui.view('whole-brief').textContent()
    for (const part of ['the lexer.', '<b>$&</b>', '解析器 is {{half}}', 'Use spaces.', 'Keep the API.']) {
      assert.ok(brief.includes(part), part)
    }
    assert.doesNotMatch(brief, /Use tabs|Skip the docs|The parser is tidy/)
    web.host.llm.script('any', 'I have taken over.')
    await button(dialog, 'Start the successor').click()
    assert.ok(texts((await successorOf(web.host, session)).sent()[0]).includes(brief))
    await ui.page.getByText('I have taken over.').waitFor()
    await gone(dialog)
  })

  test('a draft outlives a reload while it is written, a new summary, a 401 and double-clicks', async (t) => {
    const ui = await web.open(t, await web.started(), { dark: true })
    const dialog = await openDialog(ui)
    const summary = heldReply('First summary of the work on the parser.')
    web.host.llm.script('aux', summary.reply)
    const callsBefore = summaryCalls().length
    await field(ui, 'Goal (optional)').fill('Write the lexer.')
    await button(dialog, 'Write the brief').dblclick({ delay: 50 })
    await button(dialog, 'Cancel').waitFor()
    await ui.reload()
    await shows(ui.view('handoff'), 'Writing the brief…')
    summary.release()
    await shows(ui.view('handoff'), 'Handoff draft')
    await openDialog(ui)
    assert.equal(await field(ui, 'Summary').inputValue(), 'First summary of the work on the parser.')
    assert.equal(summaryCalls().length, callsBefore + 1)

    await field(ui, 'Summary').fill('My summary.')
    web.host.llm.script('aux', 'Second summary of the work on the parser.', { status: 401, message: 'bad key' })
    await button(dialog, 'The model’s summary').click()
    await button(dialog, 'Write again').click()
    await shows(dialog, 'Second summary of the work on the parser.')
    await button(dialog, 'Write again').click()
    await shows(dialog, 'The earlier summary stays')
    await shows(ui.view('whole-brief'), /Write the lexer\.[^]*My summary\./)
    await assertAccessible(ui)
    await button(dialog, 'Use it in place of mine').click()
    await shows(ui.view('whole-brief'), 'Second summary of the work on the parser.')

    // Wherever the first click of a double-click was, the second may land on the confirmation.
    await button(dialog, 'Discard').click()
    await button(dialog, 'Discard it').dispatchEvent('click', { detail: 2 })
    await ui.page.keyboard.press('Enter')
    await saved(ui)
    await button(dialog, 'Discard').click()
    await button(dialog, 'Discard it').click()
    await shows(ui.view('handoff'), '% · Hand off')
    await gone(ui.view('whole-brief'))
    assert.equal(await field(ui, 'Goal (optional)').inputValue(), '')
  })

  test('a second tab shares the draft, sees the handoff, and starts another only if confirmed', async (t) => {
    const session = await web.started()
    await session.rename('Two tabs')
    const first = await web.open(t, session)
    const second = await first.secondTab()
    await writeBrief(web.host, first)
    await field(first, 'Your notes').fill('From the first tab.')
    const dialog = await openDialog(second)
    await shows(second.view('whole-brief'), 'From the first tab.')

    await button(dialogOf(first), 'Start the successor').dblclick()
    await successorOf(web.host, session)
    await shows(second.view('handed-off'), /Handed off\. The work continues in “.*Two tabs.*”/)
    await shows(second.view('handoff'), /^0% · Hand off$/)
    await shows(dialog, /0 of 10K tokens.*Handed off to session “.*Two tabs.*”/)
    await button(dialog, 'Write the brief').click()
    await shows(dialog, /Session “.*Two tabs.*” has already taken over[^]*Draft saved/)
    assert.ok(await button(dialog, 'Start the successor').isDisabled())
    assert.equal((await viewOf(web.host, session)).successors.length, 1)
    await dialog.getByLabel('I want another successor').check()
    await assertAccessible(second)
    await button(dialog, 'Start the successor').click()
    await successorOf(web.host, session, 2)

    await button(second.header, 'Previous session').click()
    await second.view('handed-off').waitFor()
    await shows(await openDialog(second), /Successors: “.+” · “.+”/)
    assert.deepEqual(second.problems, [])
  })

  test('the dialog works by keyboard alone, and gives the focus back', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    const { keyboard } = ui.page
    await shows(ui.view('handoff'), '%')
    await ui.view('handoff').press('Enter')
    await dialogOf(ui).waitFor()
    await keyboard.press('Escape')
    await gone(dialogOf(ui))
    assert.ok(await isFocused(ui.view('handoff')))

    // The dialog opens again although the browser has not yet told of its closing.
    await keyboard.press('Enter')
    const reopen = async (control, closing) => {
      const told = new Promise((resolve) => closing.addEventListener('close', resolve))
      // This is what Escape does.
      closing.requestClose()
      await Promise.resolve()
      control.click()
      await told
    }
    await ui.view('handoff').evaluate(reopen, await dialogOf(ui).elementHandle())
    await field(ui, 'Goal (optional)').and(ui.page.locator(':focus')).waitFor()
    await keyboard.type('Write the lexer.')
    for (const key of ['Tab', 'Tab', 'Enter']) await keyboard.press(key)
    const start = button(dialogOf(ui), 'Start the successor')
    await start.and(ui.page.locator(':enabled')).waitFor()
    for (let presses = 0; presses < 20 && !(await isFocused(start)); presses++) await keyboard.press('Tab')
    await keyboard.press('Enter')
    assert.match(texts((await successorOf(web.host, session)).sent()[0]).join('\n'), /Write the lexer\./)
  })

  test('a crossing only offers with an open draft or Ask first, and the ring then starts again', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    const dialog = await openDialog(ui)
    await shows(dialog, /110 of 10K tokens.*a handoff starts by itself/)
    await field(ui, 'Goal (optional)').fill('Write the lexer.')
    await saved(ui)
    await session.turn('Go on.', [CROSSING])
    await shows(dialog, 'you have a draft open')
    await shows(ui.view('handoff'), 'Handoff suggested')
    await button(dialog, 'Not now').click()
    await field(ui, 'Goal (optional)').fill('')
    await shows(ui.view('handoff'), /^0% · Hand off$/)

    await setFor(t, { handoff: { confirm: true } })
    await session.turn('Go on.', [CROSSING])
    await shows(dialog, '“Ask first” is on')
    await assertAccessible(ui)
  })

  test('an automatic handoff can be cancelled, and its failure dismissed', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    await ui.view('handoff').waitFor()
    web.host.llm.script('aux', { status: 401, message: 'the summary model is gone' })
    await session.turn('Go on.', [CROSSING])
    await shows(ui.view('handoff'), 'Handoff failed')
    const dialog = await openDialog(ui)
    await shows(dialog, /The handoff failed: .*the summary model is gone/)
    await button(dialog, 'Dismiss').click()
    await shows(ui.view('handoff'), /^100% · Hand off$/)
    await button(dialog, 'Close').click()

    async function cancelIn(place, begin) {
      const before = summaryCalls().length
      web.host.llm.script('aux', heldReply().reply)
      await begin()
      const request = await web.host.until(() => summaryCalls()[before], 'a summary call')
      await button(place, 'Cancel').click()
      await web.host.until(() => request.aborted, 'the summary call to be dropped')
      await shows(ui.view('handoff'), 'Handoff suggested')
    }
    await cancelIn(ui.header, () => session.turn('Go on.', ['Done.']))
    await cancelIn(dialog, async () => button(await openDialog(ui), 'Write the brief').click())
    assert.equal(await dialog.getByRole('alert').count(), 0)
    assert.equal((await viewOf(web.host, session)).to, null)
  })

  test('an edit that the server refuses is held, and a dry run holds only Start', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    const dialog = await openDialog(ui)
    const goal = field(ui, 'Goal (optional)')
    await goal.fill('x'.repeat(20_001))
    await shows(dialog.getByRole('alert'), 'the limit is 20,000')
    await button(dialog, 'Close').click()
    await shows(ui.view('handoff'), 'Draft not saved')
    await openDialog(ui)
    assert.equal((await goal.inputValue()).length, 20_001)
    await goal.fill('Write the lexer.')

    const answer = heldReply('Done.')
    await session.prompt('Go on.', [answer.reply])
    await button(dialog, 'Write the brief').click()
    await shows(dialog, /Draft saved.*Start when this turn ends/)
    const start = button(dialog, 'Start the successor')
    answer.release()
    await start.and(ui.page.locator(':enabled')).waitFor()
    await setFor(t, { dryRun: true })
    await button(dialog, 'Close').click()
    await shows(await openDialog(ui), 'Dry run is on')
    assert.ok(await start.isDisabled())
  })

  test("a start during a goal's round is queued and moves the goal, and the dialog then says so", async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    const round = heldReply('Round one.')
    web.host.llm.script(session.id, round.reply)
    await session.startGoal('Make the tests pass', 2)
    const dialog = await writeBrief(web.host, ui)
    await shows(dialog, 'The running goal moves to the successor')
    await button(dialog, 'Start when this round ends').click()
    await shows(ui.view('handoff'), 'Handoff queued')
    await button(dialog, 'Cancel').click()
    await button(dialog, 'Start when this round ends').click()
    await shows(ui.view('handoff'), 'Handoff queued')
    round.release()
    await (await successorOf(web.host, session)).waitFor('goal/change')
    await ui.view('handed-off').waitFor()
    await shows(dialog, 'The goal has moved to session')
  })

  test('a goal that could be an option opens the dialog, and is stored only if the person goes on', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    await ui.send('/handoff cancle')
    await shows(dialogOf(ui), 'nothing has started')
    await button(dialogOf(ui), 'Close').click()
    await gone(dialogOf(ui))
    assert.equal((await viewOf(web.host, session)).hasDraft, false)

    await ui.send('/handoff fix the preview')
    assert.equal(await field(ui, 'Goal (optional)').inputValue(), 'fix the preview')
    await button(dialogOf(ui), 'Write the brief').click()
    await shows(ui.view('whole-brief'), 'fix the preview')
  })

  test('the wording of a todo that the agent has since rephrased stays as a note, until it is removed', async (t) => {
    const session = await web.started()
    const plan = (content) => [call('todo_write', { todos: [{ content, status: 'pending' }] }), 'Planned.']
    await session.turn('Plan it.', plan('Port the printer'))
    const ui = await web.open(t, session)
    const dialog = await writeBrief(web.host, ui)
    await button(dialog, 'Plan and todos · 1').click()
    await button(fact(ui, 'Port the printer'), 'Reword').click()
    await field(ui, 'Your wording').fill('Port it, and keep its flags')
    await saved(ui)
    await session.turn('Plan it again.', plan('Rewrite the printer'))
    await shows(ui.view('whole-brief'), /^(?=[^]*Rewrite the printer)(?=[^]*keep its flags)/)
    await dialog.getByText(/^Your words/).click()
    await shows(fact(ui, 'keep its flags'), 'Kept as a note')
    await button(fact(ui, 'keep its flags'), 'Remove').click()
    await gone(ui.view('whole-brief').filter({ hasText: 'keep its flags' }))
  })

  test('the ring rises during a turn, and the fields are locked while /handoff writes its brief', async (t) => {
    const session = await web.started()
    const ui = await web.open(t, session)
    const [first, last, summary] = [call('glob', { pattern: '*' }, { usage: { input: 6000 } }), 'Done.', 'Notes.'].map(
      (reply) => heldReply(reply),
    )
    web.host.llm.script('aux', summary.reply)
    await session.prompt('Go on.', [first.reply, last.reply])
    await shows(ui.view('handoff'), /^\d% · Hand off/)
    first.release()
    await shows(ui.view('handoff'), /^6\d% · Hand off/)
    await ui.send('/handoff write the tests')
    await shows(ui.view('handoff'), 'Handoff queued')
    await openDialog(ui)
    last.release()
    await field(ui, 'Goal (optional)').and(ui.page.locator(':disabled')).waitFor()
    summary.release()
    await successorOf(web.host, session)
  })
})
