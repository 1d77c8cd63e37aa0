// What the server gives a browser: the channel, the projection and the settings that apply at once.
import assert from 'node:assert/strict'
import { call, until } from '../support/services.js'
import { onEach } from './hosts.js'

onEach(['0.2'], 'the channel answers, refuses a bad request and survives a reload', {}, async (host) => {
  assert.equal((await host.ask('status', {})).value.approval.fixedMs, 30_000)
  assert.equal((await host.ask('turns', { sessionId: 'main', limit: 0 })).code, 'bad-request')
  await host.dsh.load({ approval: { fixedMs: '2m' } })
  assert.equal((await host.ask('status', {})).value.approval.fixedMs, 120_000)
  await host.assertHealthy(host.main)
  assert.doesNotMatch((await host.main.command('/pacer details')).text, /limited/)
})

onEach(['0.2'], 'the projection shows an open approval', {}, async ({ main, pulse }) => {
  main.prompt('Go', [call('work', { ask: true })], { approvals: [{ answer: 'never' }] })
  const { time } = await main.waitFor('approval/asked')
  const wait = { kind: 'approval', tool: 'work', since: time }
  assert.deepEqual(pulse(main), {
    revision: 1,
    running: true,
    wait,
    unfinishedAt: main.last('turn/start').time,
    isLimited: false,
  })
  main.cancel()
  await main.idle()
  assert.deepEqual(pulse(main), { revision: 2, running: false, wait: null, unfinishedAt: null, isLimited: false })
})

onEach(['0.2', 'later'], 'a refused projection is named, and the rest works', { config: false }, async (host) => {
  const { dsh, main } = host
  const schema = { parse: (value) => value }
  const fold = { init: () => null, apply: (state) => state, view: (state) => state }
  dsh.ctx.sessionProjections.register({ key: 'pacer', stateVersion: 999, schema, stateSchema: schema, ...fold })
  await dsh.load()
  await until(
    async () => /live updates.*already registered/.test((await main.command('/pacer details')).text),
    'the limit',
  )
  assert.equal((await host.read('overview', main)).turns, 0)
})

onEach(['0.2'], 'a setting applies to the next wait, with no reload', { with: ['settings'] }, async (host) => {
  const { main } = host
  const wait = () => main.turn('Go', [call('work', { ask: true })], { approvals: [{ answer: 'allow', afterMs: 5000 }] })
  await wait()
  assert.equal(main.notices().length, 0)
  await host.configure('approval.mode', 'fixed')
  await host.configure('approval.fixedMs', 4000)
  await host.configure('summary.handoff.confirm', true)
  await wait()
  assert.equal(main.notices().length, 1)
  const { approval, summary } = (await host.ask('status', {})).value
  assert.deepEqual([approval.thresholds.samples, summary.handoff.confirm], [2, true])
})

const TYPED = {
  with: ['settings'],
  config: { introspect: { minOverrunMs: '45s' }, summary: { thresholdTokens: '2M' } },
}

onEach(['0.2'], 'a bad setting is refused, and typed values beside it stay in force', TYPED, async (host) => {
  await assert.rejects(host.configure('introspect.minOverrunRatio', -1), /minOverrunRatio/)
  await host.configure('introspect.minOverrunRatio', 0.5)
  const { introspect, summary } = (await host.ask('status', {})).value
  assert.deepEqual([introspect, summary.thresholdTokens], [{ minOverrunRatio: 0.5, minOverrunMs: 45_000 }, 2_000_000])
})
