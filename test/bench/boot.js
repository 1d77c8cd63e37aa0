// A real `dsh web`, from its start until it has listed its sessions.
import assert from 'node:assert/strict'
import { Host } from '../rig/host.ts'
import { makeLog, storeLogs } from './logs.js'
import { compare, timed } from './measure.js'

const IDS = Array.from({ length: 300 }, (_, index) => `session-${index}`)

/** One boot differs from the next by more than the bundle adds, so it takes many to tell. */
const PAIRS = 31

const bootOf = (host) => async () => {
  const ms = await timed(async () => {
    await host.boot()
    assert.equal((await host.listSessions()).length, IDS.length)
  })
  await host.stop()
  return ms
}

export async function* bootRows() {
  const hosts = [await Host.create(), await Host.create({ bundle: false })]
  try {
    const log = makeLog({ turns: 400, calls: 1 })
    for (const host of hosts) storeLogs(host, IDS, log)
    const [ours, base] = hosts.map(bootOf)
    const measured = await compare({ ours, base, pairs: PAIRS, warmUp: 1 })
    yield ['Boot and list 300 sessions of 400 turns, with the bundle against without', 1.03, 'ms', measured]
  } finally {
    await Promise.all(hosts.map((host) => host.dispose()))
  }
}
