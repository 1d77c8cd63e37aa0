/** The pictures in docs/images, taken of the sessions that the story leaves. */
import { join } from 'node:path'
import type { Browser, Locator } from 'playwright-core'
import { WebUi } from '../../test/rig/browser.ts'
import { CHECKOUT } from '../../test/rig/dsh-process.ts'
import type { Host } from '../../test/rig/host.ts'
import type { Story } from './story.ts'

/** The window is so tall that nothing has to be scrolled to. */
const WINDOW = { width: 1280, height: 3600, scale: 1.5 }
const MARGIN = 20
/** Chat leaves little room between one row and the next. */
const MARGIN_BELOW = 8

async function boxOf(locator: Locator): Promise<{ x: number; y: number; width: number; height: number }> {
  const box = await locator.boundingBox()
  if (!box) throw new Error(`${String(locator)} is not on show.`)
  return box
}

/** Saves the column of `last`, from `first` down to `last`. With no `first`, it saves the window down to `last`. */
async function save(ui: WebUi, name: string, last: Locator, first?: Locator): Promise<void> {
  // A screenshot of an element waits until it has stopped moving.
  await last.screenshot({ animations: 'disabled' })
  await ui.page.mouse.move(0, 0)
  const end = await boxOf(last)
  const y = first ? (await boxOf(first)).y - MARGIN : 0
  const column = first ? { x: end.x - MARGIN, width: end.width + 2 * MARGIN } : { x: 0, width: WINDOW.width }
  const path = join(CHECKOUT, 'docs', 'images', `${name}.png`)
  const clip = { ...column, y, height: end.y + end.height + MARGIN_BELOW - y }
  await ui.page.screenshot({ path, animations: 'disabled', clip })
  console.log(`Wrote ${path}`)
}

export async function takePictures(browser: Browser, host: Host, { main }: Story): Promise<void> {
  const ui = await WebUi.open(browser, host, { sessionId: main.id, ...WINDOW })
  for (const view of ['away', 'handoff', 'handed-off', 'turn-sign']) await ui.view(view).first().waitFor()
  const nudge = ui.view('message').filter({ hasText: 'Away: nudged' }).first()
  await nudge.locator('.pacer-line').click()
  await save(ui, 'chat', nudge, ui.view('command').first())

  await ui.openTab('Introspection')
  for (const view of ['findings', 'glance', 'commands', 'chart']) await ui.view(view).waitFor()
  await ui.view('turns').getByRole('listitem').first().waitFor()
  await save(ui, 'introspection', ui.view('chart'))

  await ui.page.getByRole('button', { name: 'Runs', exact: true }).click()
  const run = ui.view('runs').locator('.pacer-run')
  await run.getByRole('button').click()
  await run.getByText('What happened').waitFor()
  // The throwaway folder is dsh's home directory, and is shown as a shell would show it.
  const place = run.getByText(host.root)
  await place.evaluate((line, root) => (line.textContent = line.textContent.replace(root, '~')), host.root)
  await save(ui, 'runs', run)
  if (ui.problems.length > 0) throw new Error(ui.problems.join('\n'))
}
