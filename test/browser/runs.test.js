// The Runs page and its entry in the sidebar.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { call } from '../rig/host.ts'
import { assertFits } from '../support/layout.js'
import { assertAccessible, button, gone, heldReply, sharedWeb, shows } from '../support/web-ui.js'

const web = sharedWeb()

test('the page lists runs, counts those that call until they are seen, and leads to their sessions', async (t) => {
  const ui = await web.open(t)
  const { page } = ui
  const [view, count] = [ui.view('runs'), ui.view('runs-count')]
  const rows = view.locator('.pacer-run .pacer-line')
  await button(page, 'Runs').click()
  await shows(view, /No runs yet.*\/away/)
  await button(page, 'Plugins').click()

  const asked = []
  page.on('request', (request) => asked.push(request.url().split('/').at(-1)))
  const [done, failed, working] = await Promise.all([1, 2, 3].map(() => web.host.createSession()))
  const todos = [{ content: 'Port the parser', status: 'completed' }]
  for (const prompt of ['Hello.', 'Hello again.']) await done.turn(prompt, ['Hello.'])
  await page.waitForTimeout(1000)
  assert.ok(!asked.includes('run-calls'), 'turns that complete cost the closed page nothing')
  await failed.turn('Port the printer.', [{ status: 402, message: 'Insufficient <b>Balance</b>' }])
  await done.turn('Port the parser.', [call('todo_write', { todos }), 'Ported.'])
  const held = heldReply('Too late.')
  t.after(held.release)
  await working.prompt('Port the rest.', [held.reply])
  await shows(count, /^1$/)
  const noteId = await button(page, 'Runs').getAttribute('aria-describedby')
  assert.equal(await page.locator(`[id="${noteId}"]`).textContent(), '1 stopped or waiting for you')
  assert.ok(!asked.includes('runs'), 'no run is read while the page is closed')

  await ui.reload()
  await shows(count, /^1$/)
  await button(page, 'Runs').click()
  await shows(rows.nth(2), /^Finished.*1 of 1 todos/)
  await shows(rows.nth(0), /^Stopped.*Insufficient <b>Balance<\/b>/)
  await shows(rows.nth(1), /^Working.*\ds.*Waiting for the model/)
  await gone(count)

  await rows.nth(1).press('Enter')
  await button(view, 'Stop').press('Enter')
  const stopped = rows.filter({ hasText: 'Stop button' })
  await stopped.press('Enter')
  await rows.filter({ hasText: 'Balance' }).press('Enter')
  web.host.llm.script(failed.id, 'Ported after all.')
  await button(view, 'Go on').press('Enter')
  await shows(ui.view('run-report'), 'Ported after all.')
  await rows.and(page.locator('[aria-expanded="true"]')).press('Enter')

  await rows.filter({ hasText: '1 of 1 todos' }).press('Enter')
  await shows(ui.view('run-report'), /ResultPorted\..*✓ Port the parser/)
  await assertAccessible(ui)
  await assertFits(view, { mayBeCut: '.pacer-run-title' })
  await button(view, 'Open session').press('Enter')
  await gone(view)
  await page.getByText('Ported.', { exact: true }).waitFor()
})

test('the count drops an archived run, and after a crash has the turn that was cut off and no fork', async (t) => {
  const { host } = web
  const ui = await web.open(t)
  const count = ui.view('runs-count')
  const [cutOff, failed, archived] = await Promise.all([1, 2, 3].map(() => host.createSession()))
  const [first, last] = [heldReply(call('todo_write', { todos: [] })), heldReply('Too late.')]
  t.after(last.release)
  await cutOff.prompt('Work all night.', [first.reply, last.reply])
  await button(ui.page, 'Runs').click()
  await shows(ui.view('runs'), /Working.*Work all night/)
  await ui.page.waitForFunction(() => localStorage.getItem('dsh-pacer.runs-seen'))
  await button(ui.page, 'Plugins').click()
  first.release()
  for (const session of [failed, archived]) await session.turn('Fail.', [{ status: 402, message: 'No credit' }])
  await shows(count, /^2$/)
  await host.rpc('workspace.archiveSession', { sessionId: archived.id })
  await shows(count, /^1$/)

  const forks = [await failed.fork(), await failed.fork()]
  // dsh stores a projection some seconds after its change.
  const stored = (id) => {
    const folder = join(host.home, 'storages')
    const file = readdirSync(folder, { recursive: true }).find((name) => name.endsWith(`${id}.json`))
    return file && /"unfinishedAt": ?\d/.test(readFileSync(join(folder, file), 'utf8'))
  }
  await host.until(() => [cutOff, failed, ...forks].every(({ id }) => stored(id)), 'the projections to be stored')
  await ui.leave()
  await host.restart('SIGKILL')
  await ui.reload()
  await shows(count, /^2$/)
})

test('a count that could not be fetched is fetched when the connection is back', async (t) => {
  const sockets = []
  const prepare = (page) => page.routeWebSocket(/./, (socket) => sockets.push(socket.connectToServer()))
  const ui = await web.open(t, undefined, { prepare })
  await button(ui.page, 'Runs').click()
  await ui.page.waitForFunction(() => localStorage.getItem('dsh-pacer.runs-seen'))
  await button(ui.page, 'Plugins').click()
  await ui.page.route('**/run-calls', (route) => route.fulfill({ body: 'A proxy answers.' }))
  const refused = ui.page.waitForResponse('**/run-calls')
  await (await web.host.createSession()).turn('Fail.', [{ status: 402, message: 'No credit' }])
  await refused
  await ui.page.unroute('**/run-calls')
  for (const socket of sockets.splice(0)) await socket.close()
  await shows(ui.view('runs-count'), /^1$/)
})

test('an answer that comes late does not leave an archived run in the count', async (t) => {
  const ui = await web.open(t)
  const { page } = ui
  await button(page, 'Runs').click()
  await page.waitForFunction(() => localStorage.getItem('dsh-pacer.runs-seen'))
  await button(page, 'Plugins').click()
  const failed = await web.host.createSession()
  const held = []
  await page.route('**/run-calls', async (route) => held.push({ route, json: await (await route.fetch()).json() }))
  await failed.turn('Fail.', [{ status: 402, message: 'No credit' }])
  const counts = ({ json }) => json.value.calls.some(({ sessionId }) => sessionId === failed.id)
  await web.host.until(() => held.some(counts), 'an answer that counts the run')
  await web.host.rpc('workspace.archiveSession', { sessionId: failed.id })
  await web.host.until(() => !counts(held.at(-1)), 'the page to ask again')
  for (const { route, json } of held.toReversed()) await route.fulfill({ json })
  await gone(ui.view('runs-count'))
})
