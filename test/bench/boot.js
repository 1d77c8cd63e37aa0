// A real `dsh web`, from its start until it has listed its sessions. One boot differs from the next by more than the
// bundle adds, so the two that are compared share one core, and meet the same changes of its speed. That needs Linux.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { Host } from '../rig/host.ts'
import { makeLog, storeLogs } from './logs.js'
import { roundsOf, summarize, timed } from './measure.js'

const IDS = Array.from({ length: 300 }, (_, index) => `session-${index}`)
const PAIRS = 31
const ONE_CORE = ['taskset', '--cpu-list', '0']

function cpuMsOf({ pid }) {
  const nanoseconds = (thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'))
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanoseconds(thread) / 1e6, 0)
}

async function boot(host) {
  const end = await timed(async () => {
    await host.boot()
    assert.equal((await host.listSessions()).length, IDS.length)
  })
  return { end, cpu: cpuMsOf(host.server.child) }
}

/** Each host's times, in the order given. Both have half of the core until one is done, and then the other has it all. */
async function bootTogether(hosts) {
  const boots = await Promise.all(hosts.map(boot))
  await Promise.all(hosts.map((host) => host.stop()))
  const shared = Math.min(...boots.map(({ end }) => end))
  return boots.map(({ end, cpu }) => ({ cpu, clock: end - shared / 2 }))
}

export async function* bootRows() {
  const hosts = [await Host.create({ launcher: ONE_CORE }), await Host.create({ launcher: ONE_CORE, bundle: false })]
  try {
    const log = makeLog({ turns: 400, calls: 1 })
    for (const host of hosts) storeLogs(host, IDS, log)
    // The first boot of a home fills its caches.
    await bootTogether(hosts)
    const pairs = []
    while (pairs.length < roundsOf(PAIRS))
      pairs.push(pairs.length % 2 ? await bootTogether(hosts) : (await bootTogether(hosts.toReversed())).toReversed())
    const figures = (time) => summarize(pairs.map(([ours, base]) => ({ ours: ours[time], base: base[time] })))
    yield ['Boot and list 300 sessions of 400 turns, with the bundle against without', 1.03, 'ms', figures('cpu')]
    // This would show a wait. It overstates work, since the main thread gets less than its process's half of the core.
    yield ['The same by the clock', undefined, 'ms', figures('clock')]
  } finally {
    await Promise.all(hosts.map((host) => host.dispose()))
  }
}
