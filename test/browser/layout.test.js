// The layout check on made-up pages, so that a view which passes it is known to have been checked.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { launchBrowser } from '../rig/browser.ts'
import { assertFits, layoutFaults, PHONE_WIDTH } from '../support/layout.js'

const browser = await launchBrowser()
after(() => browser.close())
const page = await browser.newPage({ viewport: { width: PHONE_WIDTH, height: 600 } })

async function view(html) {
  await page.setContent(`<main>${html}</main>`)
  return page.locator('main')
}

const SHORTENED = '<p style="width: 30px; overflow: hidden; white-space: nowrap">A long title</p>'

test('each kind of layout fault is named', async () => {
  for (const [html, fault] of [
    [SHORTENED, '"A long title" is cut off'],
    ['<p style="height: 4px; overflow: hidden">Flat</p>', '"Flat" is cut off'],
    ['<button style="margin-left: 380px" aria-label="Cancel"></button>', 'the control "Cancel" is cut off'],
    ['<p style="width: 1em; word-break: break-all">WWWW</p>', '"WWWW" is squeezed into a column'],
    ['<b>Title</b><i style="margin-left: -20px">Timer</i>', '"Title" overlaps "Timer"'],
    ['<p hidden>Gone</p>', 'the view shows nothing'],
  ]) {
    assert.deepEqual(await layoutFaults(await view(html)), [fault])
  }
})

test('wrapped text, a list that scrolls down and an excused ellipsis fit', async () => {
  const list = `<div style="height: 40px; overflow: auto">${'<div>Row</div>'.repeat(9)}</div>`
  const html = `<pre style="white-space: pre-wrap">${'word  '.repeat(90)}</pre>${list}<button>Go</button>${SHORTENED}`
  await assertFits(await view(html), { mayBeCut: 'p' })
})
