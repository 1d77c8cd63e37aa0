import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate as settled } from 'node:timers/promises'
import { poll } from '../../client/data/poll.ts'

test('polling rests while the page is hidden, asks once when the person is back, and ends when stopped', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] })
  const [window, document] = [new EventTarget(), new EventTarget()]
  Object.assign(globalThis, { window, document })
  let asked = 0
  async function askedAfter(ms) {
    await settled()
    t.mock.timers.tick(ms)
    return asked
  }
  function comeBack() {
    document.hidden = false
    document.dispatchEvent(new Event('visibilitychange'))
    window.dispatchEvent(new Event('focus'))
  }

  const stopped = new AbortController()
  poll(async () => ++asked && 1000, stopped.signal)
  assert.deepEqual([await askedAfter(999), await askedAfter(1)], [1, 2])
  document.hidden = true
  assert.equal(await askedAfter(60_000), 2)
  comeBack()
  assert.deepEqual([asked, await askedAfter(1000)], [3, 4])
  stopped.abort()
  await settled()
  comeBack()
  assert.equal(await askedAfter(60_000), 4)
})
