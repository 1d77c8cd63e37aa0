// One way to drive the bundle on real rc.8 services and on each 0.2 stand-in.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startServices, until } from '../support/services.js'
import { RELEASES, StandIn } from './stand-in/index.js'
import { UpgradedLog } from './stand-in/log.js'

export const STAND_INS = Object.keys(RELEASES)
export const HOSTS = ['rc.8', ...STAND_INS]

const post = (body) => ({ method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })
const nest = ([key, ...rest], value) => (key === undefined ? value : { [key]: nest(rest, value) })

/** What a person's browser does, each generation in its own way. */
const browserOfRc8 = (dsh) => ({
  async ask(method, payload) {
    const url = `http://127.0.0.1:${dsh.ctx.webServer.port}/dsh-pacer/${method}`
    const response = await fetch(url, post({ type: 'client-request', rpcId: 'test', method, payload }))
    return (await response.json()).result.value
  },
  pulse: ({ agent }) => dsh.ctx.sessionProjections.snapshot(agent.session).values.pacer,
  configure: (key, value) => dsh.ctx.settings.update('pacer', nest(key.split('.'), value)),
  pickModel: ({ id }, route) =>
    dsh.ctx.apiProxy.sessions.selectModel({ rpcId: 'test', payload: { sessionId: id, ...route } }),
})

const browserOf02 = ({ web, config, models }) => ({
  ask: async (endpoint, payload) => (await web.fetch(`api/dsh-pacer/${endpoint}`, post(payload))).json(),
  pulse: ({ agent }) => web.view(agent.session, 'pacer'),
  configure: async (key, value) => config.mutate([{ op: 'set', path: key.split('.'), value }]),
  pickModel: async ({ agent }, route) => models.select(agent, route),
})

function hostOf(t, dsh, standIn) {
  if (standIn) {
    t.after(() => assert.deepEqual([standIn.membrane.violations, standIn.leases], [[], 0], 'dsh 0.2 would object'))
  }
  const browser = standIn ? browserOf02(standIn) : browserOfRc8(dsh)
  return {
    ...browser,
    dsh,
    standIn,

    async read(endpoint, { id }, payload) {
      const reply = await browser.ask(endpoint, { sessionId: id, ...payload })
      assert.equal(reply.ok, true, JSON.stringify(reply))
      return reply.value
    },

    /** The link to the session's latest successor, once there is one and the session is at rest. */
    async successorOf(session) {
      await session.idle()
      const { to, last } = await until(async () => {
        const view = await this.read('handoff', session)
        return !view.pass && view
      }, 'the end of the pass')
      assert.ok(to, `no successor: ${last?.text.en}`)
      await dsh.ctx.agents.get(to.sessionId)?.whenIdle()
      return to
    },

    /** Nothing was contained or logged, and each log would pass dsh's migrations. */
    async assertHealthy(session) {
      assert.match((await session.command('/pacer')).text, /\nNo errors\.$/)
      assert.deepEqual(dsh.logged, [])
      for (const { agent } of dsh.sessions()) assert.ok(new UpgradedLog(agent.session).events)
    },

    /** Stops dsh and starts this version on the same folders. */
    async upgradeTo(version, options) {
      const next = new StandIn(version)
      await dsh.restart({ ...next.options, ...options })
      return hostOf(t, dsh, next)
    },
  }
}

/** Takes the options of `startServices`, plus `alter` for a stand-in and `headless` for a profile with no web host. */
export async function startHost(t, version, { with: features = [], headless, alter, ...options } = {}) {
  const standIn = version === 'rc.8' ? undefined : new StandIn(version, alter)
  const profile = headless ? ['sessionQuery', 'channel'] : ['web', 'channel']
  const dsh = await startServices(t, { host: 'rc.8', with: [...profile, ...features], ...standIn?.options, ...options })
  const host = hostOf(t, dsh, standIn)
  return Object.assign(host, { main: await dsh.session() })
}

/** One test for each version. `run` gets the started host and the test context. */
export function onEach(versions, name, options, run) {
  for (const version of versions) test(`${version}: ${name}`, async (t) => run(await startHost(t, version, options), t))
}
