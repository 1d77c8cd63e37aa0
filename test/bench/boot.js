// A real `dsh web`, from its start until it has listed its sessions. One boot differs from the next by more than the
// bundle adds, so the two that are compared share one core, and meet the same changes of its speed. That needs Linux.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { Host } from '../rig/host.ts'
import { makeLog, storeLogs } from './logs.js'
import { roundsOf, summarize, timed } from './measure.js'

const IDS = Array.from({ length: 300 }, (_, index) => `session-${index}`)
const TARGET = 1.03
const PAIRS = 31
const ONE_CORE = ['taskset', '--cpu-list', '0']

/** How long a thread has run, and how long it has waited for the core, in milliseconds. */
function timesOf(pid, thread) {
  const [ran, waited] = readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8').split(' ')
  return { ranMs: ran / 1e6, waitedMs: waited / 1e6 }
}

/** `cpu` is that of all threads. `clock` leaves out the main thread's waits for the core, and keeps any other wait. */
async function boot(host) {
  const ms = await timed(async () => {
    await host.boot()
    assert.equal((await host.listSessions()).length, IDS.length)
  })
  const { pid } = host.server.child
  const cpu = readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + timesOf(pid, thread).ranMs, 0)
  return { cpu, clock: ms - timesOf(pid, pid).waitedMs }
}

async function bootTogether(hosts) {
  const boots = await Promise.all(hosts.map(boot))
  await Promise.all(hosts.map((host) => host.stop()))
  return boots
}

export async function* bootRows() {
  const hosts = [await Host.create({ launcher: ONE_CORE }), await Host.create({ launcher: ONE_CORE, bundle: false })]
  try {
    const log = makeLog({ turns: 400, calls: 1 })
    for (const host of hosts) storeLogs(host, IDS, log)
    // The first boot of a home fills its caches.
    await Promise.all(hosts.map(boot))
    assert.ok((await hosts[0].ask('status', {})).introspect)
    await Promise.all(hosts.map((host) => host.stop()))
    const pairs = []
    while (pairs.length < roundsOf(PAIRS))
      pairs.push(pairs.length % 2 ? await bootTogether(hosts) : (await bootTogether(hosts.toReversed())).toReversed())
    const figures = (time) => summarize(pairs.map(([ours, base]) => ({ ours: ours[time], base: base[time] })))
    const name = 'Boot and list 300 sessions of 400 turns, with the bundle against without'
    yield [`${name}, in CPU time`, TARGET, 'ms', figures('cpu')]
    yield [`${name}, by the clock`, TARGET, 'ms', figures('clock')]
  } finally {
    await Promise.all(hosts.map((host) => host.dispose()))
  }
}
