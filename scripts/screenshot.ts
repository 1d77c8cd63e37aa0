// Plays the story of `npm start` and writes docs/images/introspection.png. Fails if the session lacks any of our views.
import { join } from 'node:path'
import { launchBrowser, WebUi } from '../test/rig/browser.ts'
import { CHECKOUT } from '../test/rig/dsh-process.ts'
import { Host } from '../test/rig/host.ts'
import { DEMO_CONFIG, playStory } from './demo/story.ts'

const path = join(CHECKOUT, 'docs', 'images', 'introspection.png')
const WIDTH = 1280

async function photograph(ui: WebUi): Promise<void> {
  for (const view of ['bubble', 'handoff', 'handed-off']) await ui.view(view).first().waitFor()
  await ui.openTab('Introspection')
  for (const view of ['glance', 'tools', 'budget', 'chart']) await ui.view(view).waitFor()
  await ui.view('turns').getByRole('listitem').first().waitFor()
  await ui.view('reports').getByRole('listitem').first().waitFor()
  // The picture ends under the chart, so that it fits the README's first screen.
  const height = await ui.view('chart').evaluate((chart) => chart.getBoundingClientRect().bottom + 20)
  await ui.page.screenshot({ path, animations: 'disabled', clip: { x: 0, y: 0, width: WIDTH, height } })
  if (ui.problems.length > 0) throw new Error(ui.problems.join('\n'))
}

const browser = await launchBrowser()
const host = await Host.create({ config: DEMO_CONFIG })
try {
  const { main } = await playStory(await host.boot())
  await photograph(await WebUi.open(browser, host, { sessionId: main.id, width: WIDTH, height: 1200, scale: 1.5 }))
  console.log(`Wrote ${path}`)
} finally {
  await Promise.all([browser.close(), host.dispose()])
}
