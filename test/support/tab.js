// What the tab's browser tests share.
import { button, THREE_TURNS } from './web-ui.js'

export const card = ({ page }, turn) => page.locator(`[data-pacer-turn="${turn}"]`)

/** The button that opens and closes a turn's card. */
export const head = (ui, turn) => card(ui, turn).getByRole('button').first()

/** Where a link or a bar opens its turn. */
export const turnDialog = ({ page }) => page.getByRole('dialog')

export const bar = (ui, turn) => ui.view('chart').getByRole('button', { name: new RegExp(`^(Turn|第) ${turn}[, ]`) })

export async function openTab(web, t, session, options) {
  const ui = await web.open(t, session, options)
  await ui.openTab(options?.language === 'zh-CN' ? '自省' : 'Introspection')
  await ui.view('turns').getByRole('listitem').first().waitFor()
  return ui
}

/** How much of the chart's height a turn's tools take. */
export const toolShareOfBar = (ui, turn) =>
  bar(ui, turn).evaluate((button) => {
    const stack = button.querySelector('.pacer-stack')
    const [model, tool] = getComputedStyle(stack)
      .backgroundImage.match(/[\d.]+(?=%)/g)
      .map(Number)
    return (((tool - model) / 100) * stack.offsetHeight) / button.offsetHeight
  })

export async function download({ page }, label) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, label).click()])
  return file
}

export const bash = (command, rest) => ({ tool: 'bash', args: { command }, ...rest })

export const estimate = (estimateMs) => ({ tool: 'time_introspect_estimate', args: { estimateMs } })

const times = (count, step) => Array.from({ length: count }, () => step)

/** Stored turns with something for every part of the tab. Turn 4 has the findings, and turn 5 an overrun of 3 s. */
export const EVENTFUL_TURNS = [
  ...THREE_TURNS,
  {
    steps: [
      ...[4, 3, 2, 1].map((n) =>
        bash('cd app && npm test', { modelMs: 2000, toolMs: 32_500, failed: true, output: `${n} failing` }),
      ),
      ...times(3, bash('git push', { modelMs: 1000, waitMs: 30_000, toolMs: 2000 })),
      ...times(2, bash('sleep 40', { toolMs: 40_000 })),
      { tool: 'mcp__a_server_with_a_long_name__search_all_the_documents', toolMs: 9000 },
    ],
  },
  { steps: [estimate(1000), { tool: 'read', modelMs: 4000 }] },
  { report: { estimateMs: 1000, overrunMs: 3000 }, steps: [{ tool: 'read', modelMs: 3000 }] },
]
