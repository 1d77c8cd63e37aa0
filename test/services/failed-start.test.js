// One part throws at the very end of its start, when it has registered all that it has.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Seam } from '../../src/shared/host/index.ts'
import { startServices } from '../support/services.js'
import { allow, estimate, reportsIn, work } from '../support/timing.js'

const ALL = ['/away', '/handoff', '/pacer', '/time', 'tools', 'approval notice', 'overrun report']

/** What each part's failure takes away, and what it is called. */
const PARTS = {
  run: { name: 'bundle', lost: ALL.filter((one) => one !== '/pacer') },
  notify: { name: 'notify', lost: [] },
  approval: { name: 'approval', lost: ['approval notice'] },
  summary: { name: 'summary', lost: ['/handoff'] },
  away: { name: 'away', lost: ['/away'] },
  introspect: { name: 'introspect', lost: ['/time', 'tools', 'overrun report'] },
  report: { name: '/pacer report', lost: [] },
  front: { name: '/pacer', lost: ['/pacer'] },
}

function breakStartOf(t, broken) {
  const mount = Object.getOwnPropertyDescriptor(Seam.prototype, 'mount').value
  return t.mock.method(Seam.prototype, 'mount', function (part, language, start) {
    return mount.call(this, part, language, (host) => {
      const started = start(host)
      if (part === broken) throw new Error('It broke')
      return started
    })
  }).mock
}

async function whatWorks(dsh, session) {
  await session.turn('Go', [estimate(1000), work(10_000, { ask: true })], allow(600_000))
  await session.turn('Next', ['Done'])
  return [
    ...dsh.ctx.commands.list(session.agent).map(({ name }) => `/${name}`),
    session.sent()[0].tools.some(({ name }) => name.startsWith('time_introspect_')) && 'tools',
    session.notices().some((text) => text.startsWith('Approval wait:')) && 'approval notice',
    reportsIn(session).length > 0 && 'overrun report',
  ].filter(Boolean)
}

for (const [part, { name, lost }] of Object.entries(PARTS))
  test(`when ${part} cannot start it is undone and named, the rest works, and a reload brings it back`, async (t) => {
    const config = { approval: { fixedMs: 30_000 } }
    const stderr = t.mock.method(console, 'error', () => {}).mock
    const breaking = breakStartOf(t, part)
    const dsh = await startServices(t, { config, with: ['web', 'channel'] })
    const main = await dsh.session()
    assert.deepEqual(
      await whatWorks(dsh, main),
      ALL.filter((one) => !lost.includes(one)),
    )
    assert.deepEqual(
      stderr.calls.map((call) => call.arguments[0]),
      [`dsh-pacer: ${name} could not start`],
    )
    if (part !== 'front') {
      const { text } = await main.command('/pacer')
      assert.match(text, /ago: It broke$/m)
      assert.equal(/: limited\n((?: {2}.*\n)*)/.exec(text)?.[1], `  ${name} could not start\n`)
    }

    breaking.restore()
    await dsh.load(config)
    assert.deepEqual(await whatWorks(dsh, await dsh.session('later')), ALL)
    assert.deepEqual(dsh.logged, [])
  })

test('a service that dsh withdraws is still said to be missing', async (t) => {
  const dsh = await startServices(t, { with: ['web', 'channel'] })
  const main = await dsh.session()
  const limits = async () => (await main.command('/pacer')).text
  assert.doesNotMatch(await limits(), /no connection service/)
  await dsh.ctx.reflect._getImpl('connection').fiber.dispose()
  assert.match(await limits(), /the Web UI: off, this profile has no connection service/)
})
