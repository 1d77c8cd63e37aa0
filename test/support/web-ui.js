import assert from 'node:assert/strict'
import { after, before } from 'node:test'
import axe from 'axe-core'
import { launchBrowser, WebUi } from '../rig/browser.ts'
import { call, Host } from '../rig/host.ts'

/**
 * One real `dsh web` and one Chromium for a test file. `open` gives a test a page of its own, and fails that test if
 * the page logged an error, called another origin or had a slot crash.
 */
export function sharedWeb(options) {
  const web = {
    async open(t, session, pageOptions) {
      const ui = await WebUi.open(web.browser, web.host, { sessionId: session?.id, ...pageOptions })
      t.after(async () => {
        const crashed = await ui.page.locator('[data-slot-error]').count()
        const problems = [...ui.problems]
        await ui.close()
        assert.deepEqual({ problems, crashed }, { problems: [], crashed: 0 })
      })
      return ui
    },

    /** A session that has had one turn, since dsh shows no header or tabs before that. */
    async started(options) {
      const session = await web.host.createSession(options)
      await session.turn('Tidy the parser.', ['Tidied.'])
      return session
    },
  }
  before(async () => {
    web.host = await Host.create(options)
    web.browser = await launchBrowser()
    await web.host.boot()
  })
  after(() => Promise.all([web.browser?.close(), web.host?.dispose()]))
  return web
}

/** Waits until the element holds the text, and says what it held if it never does. */
export async function shows(locator, text) {
  try {
    await locator.filter({ hasText: text }).first().waitFor()
  } catch (cause) {
    throw new Error(`expected ${text} in ${JSON.stringify(await locator.allTextContents())}`, { cause })
  }
}

export const gone = (locator) => locator.first().waitFor({ state: 'hidden' })

export const button = (within, name) => within.getByRole('button', { name, exact: true })

export const isFocused = (locator) => locator.evaluate((element) => element === document.activeElement)

/** Runs axe on our views as they are now. */
export async function assertAccessible({ page }) {
  await page.evaluate(axe.source)
  const { violations } = await page.evaluate(() => window.axe.run('.pacer', { resultTypes: ['violations'] }))
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
  const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))
  assert.deepEqual(found, [])
}

/** A reply whose command needs the person's approval. */
export const needsApproval = (command = 'true') =>
  call('bash', { command, description: 'Run it', sandbox_permissions: 'danger-full-access', justification: 'A test.' })

/** A reply that the model gives only once `release` is called. */
export function heldReply(reply) {
  const { promise, resolve } = Promise.withResolvers()
  return { reply: () => promise, release: () => resolve(reply) }
}

const estimateStep = (estimateMs) => ({ tool: 'time_introspect_estimate', args: { estimateMs } })

/** Stored turns with round figures: an overrun, a reflection in two windows, and an eight-hour wait. */
export const THREE_TURNS = [
  { steps: [estimateStep(60_000), { tool: 'bash', modelMs: 20_000, toolMs: 100_000 }] },
  {
    report: { estimateMs: 60_000, overrunMs: 60_000 },
    steps: [
      { tool: 'time_introspect_start' },
      { tool: 'time_introspect_stop', modelMs: 7000 },
      { tool: 'time_introspect_start' },
      { tool: 'grep', toolMs: 1000 },
      { tool: 'time_introspect_stop', modelMs: 2000 },
      estimateStep(80_000),
      { tool: 'read', modelMs: 25_000, toolMs: 5000 },
    ],
  },
  { steps: [estimateStep(60_000), { tool: 'bash', modelMs: 15_000, waitMs: 8 * 3_600_000, toolMs: 5000 }] },
]
