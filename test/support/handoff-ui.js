// What the browser tests of the handoff dialog share.
import { button, shows } from './web-ui.js'

export const CONFIG = { summary: { thresholdTokens: 10_000 } }
export const CROSSING = { text: 'Done.', usage: { input: 10_000 } }

export const dialogOf = ({ page }) => page.locator('dialog.pacer-dialog')
export const field = (ui, label) => dialogOf(ui).getByRole('textbox', { name: label, exact: true })

export async function openDialog(ui) {
  await ui.view('handoff').click()
  await dialogOf(ui).getByRole('textbox').first().waitFor()
  return dialogOf(ui)
}

/** Opens the dialog and has the model write `summary`. */
export async function writeBrief(host, ui, summary = 'The parser is tidy, and its tests pass.') {
  host.llm.script('aux', summary)
  await button(await openDialog(ui), 'Write the brief').click()
  await shows(ui.view('whole-brief'), summary)
  return dialogOf(ui)
}

export const viewOf = (host, session) => host.ask('handoff', { sessionId: session.id })

/** The session's successor of that number, once it has had its first turn. */
export async function successorOf(host, session, number = 1) {
  const link = await host.until(async () => (await viewOf(host, session)).successors[number - 1], 'a successor')
  const successor = host.session(link.sessionId)
  await successor.waitFor('turn/end')
  return successor
}
