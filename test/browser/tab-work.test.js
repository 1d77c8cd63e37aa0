// The tab's chain and week, and its trace.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { storedSession } from '../rig/browser.ts'
import { call } from '../rig/host.ts'
import { assertInSight } from '../support/chat.js'
import { assertFits } from '../support/layout.js'
import { bash, download, EVENTFUL_TURNS, openTab, turnDialog } from '../support/tab.js'
import { button, gone, heldReply, isFocused, sharedWeb, shows } from '../support/web-ui.js'

const web = sharedWeb({ config: { introspect: { pauseAtBudget: true } } })

test('the tab covers a week and a chain, and saves a trace', async (t) => {
  const overnight = [{ steps: [bash('cargo build', { toolMs: 600_000, waitMs: 48 * 3_600_000 })] }]
  const old = await storedSession(web.host, 'Overnight build', overnight)
  const session = await storedSession(web.host, 'Invoices', EVENTFUL_TURNS)
  const ui = await openTab(web, t, session)
  const { page } = ui
  const view = ui.view('tab')

  await t.test('the spend is an estimate with a date', async () => {
    assert.match(
      await ui.view('spend-all').innerText(),
      /about \$0\.\d+ for 3\.3K tokens\s+An estimate at the prices of 20/,
    )
  })

  await t.test('the trace holds the session’s commands', async () => {
    const file = await download(ui, 'Download trace')
    assert.equal(file.suggestedFilename(), `time-trace-${session.id}.json`)
    const { traceEvents } = JSON.parse(readFileSync(await file.path(), 'utf8'))
    assert.equal(traceEvents.filter(({ name, dur }) => name.includes('npm test') && dur === 32_500_000).length, 4)
  })

  await t.test('a reading shows its progress, and can be cancelled and continued', async () => {
    // Two logs are read in an instant, so the answer is held back and the progress is that of a longer reading.
    const held = Promise.withResolvers()
    await page.route('**/dsh-pacer/work', (route) => held.promise.then(() => route.continue()))
    const progress = { ok: true, value: { read: 120, total: 300 } }
    await page.route('**/dsh-pacer/work-progress', (route) => route.fulfill({ json: progress }))
    await button(view, 'Week').click()
    await shows(ui.view('work-progress'), '120 of 300')
    await assertFits(view)
    await Promise.all([page.waitForResponse('**/dsh-pacer/work-cancel'), button(view, 'Cancel').click()])
    await shows(view.getByRole('status'), 'Cancelled.')
    assert.ok(await isFocused(button(view, 'Continue')))
    held.resolve()
    await button(view, 'Continue').click()
    await gone(ui.view('work-progress'))
  })

  await t.test('the week has a bar for each day, and a finding opens a turn of another session', async () => {
    await shows(ui.view('glance'), 'across 7 turns in 2 sessions, in the last 7 days')
    const days = await ui
      .view('days')
      .getByRole('button')
      .evaluateAll((bars) => bars.map(({ ariaLabel }) => ariaLabel))
    assert.equal(days.length, 7)
    assert.equal(days.filter((day) => day.includes(', 2d')).length, 1, days.join('\n'))
    await shows(ui.view('approvals'), /cargo buildonce2d.*git push3 times1m 30s/)

    const link = button(ui.view('findings'), 'Overnight build, turn 1')
    await link.click()
    await shows(turnDialog(ui), /Task 1.*cargo build1 call · 2d for approval10m/)
    await assertInSight(turnDialog(ui))
    await button(turnDialog(ui), 'Close').click()
    assert.ok(await isFocused(link))
  })

  await t.test('an archived session is not opened, and the person is told why', async () => {
    await web.host.rpc('workspace.archiveSession', { sessionId: old.id })
    await button(ui.view('sessions'), 'Overnight build').click()
    await shows(ui.view('toast'), /is archived.*choose Unarchive/)
    await page.keyboard.press('Escape')
    await shows(ui.view('glance'), 'in the last 7 days')
    await assertFits(view)
  })

  await t.test(
    'the chain is the session alone until it is handed off, and then follows and leads to the successor',
    async () => {
      await button(view, 'Chain').click()
      await shows(view.getByRole('status'), 'not part of a handoff')
      await shows(ui.view('glance'), 'across 6 turns in 1 session')

      await session.turn('Go on.', ['Done.'])
      const work = heldReply('Done.')
      web.host.llm.script('any', work.reply)
      await session.command('/handoff')
      await shows(view, /across 8 turns in 2 sessions.*still running/)
      work.release()
      await gone(view.getByText('still running'))
      const { sessions } = await web.host.ask('work', { sessionId: session.id, scope: 'chain' })
      const successorId = sessions[1].sessionId
      await assertFits(view)
      await ui.view('sessions').getByRole('button').click()
      await page.waitForFunction((id) => localStorage.getItem('dsh.sessions.current').includes(id), successorId)
    },
  )
})

test('the tab names a subagent by its task, and says that a used-up budget holds the session', async (t) => {
  const session = await web.started()
  const ui = await openTab(web, t, session)
  await session.command('/time budget 1s')
  web.host.llm.script('any', { text: 'Found.', delayMs: 3000 })
  const delegate = call('subagent', { description: 'Look', prompt: 'Find the parser' }, { delayMs: 1100 })
  await session.turn('Delegate.', [delegate, 'Delegated.'])

  const notice = ui.view('tab').getByRole('status')
  await shows(notice, 'goal rounds and automatic handoffs are on hold')
  await shows(ui.view('subagents'), /^SubagentsFind the parser110 tokens/)
  await shows(ui.view('sense'), /^BudgetBudget: /)
  await assertFits(ui.view('tab'))
  await session.command('/time budget off')
  await gone(notice)
})

test("the spend follows a subagent that works on after its parent's turn", async (t) => {
  const session = await web.started()
  const ui = await openTab(web, t, session)
  const [first, last] = [
    heldReply(call('glob', { pattern: '*' }, { usage: { input: 50_000, output: 0 } })),
    heldReply('Found.'),
  ]
  web.host.llm.script('any', first.reply, last.reply)
  await session.turn('Delegate.', [call('subagent', { description: 'Look', prompt: 'Look' }), 'Delegated.'])
  await shows(ui.view('spend-all'), '330 tokens')
  first.release()
  await shows(ui.view('spend-all'), '50.3K tokens')
  last.release()
})
