// What waits for a dsh that does not answer.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate as nextTick } from 'node:timers/promises'
import { saveSetting } from '../../client/data/server.ts'
import { Steps } from '../../src/shared/host/steps.ts'

const ENTER = { kind: 'enter', messages: [{ id: 'prompt', source: { kind: 'user' } }] }

/** Starts a step in which the subsystem behind `port` never answers. */
async function stuckStep(signal, port = 'beforeStep') {
  const faults = []
  let hook
  const ctx = { on: (_name, listener) => (hook = listener), effect: (start) => start() }
  const [steps, reporter] = [new Steps(), { fault: ({ message }) => faults.push(message) }]
  steps.listen(ctx, reporter)
  steps.portsFor(ctx, reporter)[port](() => new Promise(() => {}))
  const agent = { session: { header: { id: 'main', version: 4 } }, inbox: { nextTurn: [] } }
  const decision = hook({ agent, messages: ENTER.messages, step: 1, signal }, async () => ENTER)
  await nextTick()
  return { decision, faults }
}

for (const port of ['beforeStep', 'holdSteps'])
  test(`a step goes on when ${port} has not answered in 30 s`, async (t) => {
    t.mock.timers.enable({ apis: ['setTimeout'] })
    const { decision, faults } = await stuckStep(new AbortController().signal, port)
    t.mock.timers.tick(30_000)
    assert.equal(await decision, ENTER)
    assert.deepEqual(faults, ['a step waited 30s for us, and went on without'])
  })

test('Stop ends the wait for a notice, and is no fault', async () => {
  const stop = new AbortController()
  const { decision, faults } = await stuckStep(stop.signal)
  stop.abort({ kind: 'user' })
  assert.equal(await decision, ENTER)
  assert.deepEqual(faults, [])
})

test('the card does not send a save that has long waited behind a stuck one', async (t) => {
  t.mock.timers.enable({ apis: ['Date'] })
  const [sent, stuck] = [[], Promise.withResolvers()]
  t.mock.method(globalThis, 'fetch', async (_path, { body }) => {
    const { key } = JSON.parse(body)
    if (key) sent.push(key)
    await stuck.promise
    return Response.json({ ok: true, value: {} })
  })
  const saves = [saveSetting({ key: 'stuck' }), saveSetting({ key: 'stale' })]
  await nextTick()
  t.mock.timers.tick(60_000)
  saves.push(saveSetting({ key: 'fresh' }))
  stuck.resolve()
  assert.deepEqual(
    (await Promise.all(saves)).map(({ ok }) => ok),
    [true, false, true],
  )
  assert.deepEqual(sent, ['stuck', 'fresh'])
})
