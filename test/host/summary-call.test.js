// The summary call as it leaves a real `dsh web`, through DeepSeek's own adapter.
import assert from 'node:assert/strict'
import { after, before, test } from 'node:test'
import { call, Host } from '../rig/host.ts'
import { readByModel, texts, toolNames } from '../rig/protocols.ts'
import { deepseekKey } from '../support/fake-secrets.js'

const configWith = (introspect) => ({ locale: 'en', introspect: { enabled: introspect } })

let host
before(async () => {
  host = await Host.create({ config: configWith(false) })
  await host.boot()
})
after(() => host.dispose())

const lastCall = () => host.llm.requests.findLast(({ kind }) => kind === 'aux')

/** A request as its bytes, less what may differ: the cap on the reply, and the messages after the first `count`. */
const prefixOf = (body, count) =>
  JSON.stringify({ ...readByModel(body), max_tokens: 0, messages: body.messages.slice(0, count) })

async function assertAskedOnLastRequest(session) {
  await session.command('/handoff --preview')
  const [{ body, sessionId }, last] = [lastCall(), session.sent().at(-1)]
  assert.equal(prefixOf(body, -2), prefixOf(last))
  assert.match(texts(body).at(-1), /^<dsh-pacer-summary>/)
  assert.deepEqual([sessionId, body.dsh_session_log], [`${session.id}-summary`, undefined])
  assert.equal('dsh_session_log' in last, true, "the session's own requests do upload")
}

test('repeats the last request byte for byte, also after the tools have changed, and uploads nothing', async () => {
  const session = await host.createSession()
  const look = call('bash', { command: 'echo found', description: 'Look' }, { reasoning: 'First look.' })
  await session.turn('Look around', [look, { reasoning: 'That will do.', text: 'Looked' }])
  await assertAskedOnLastRequest(session)

  host.setConfig(configWith(true))
  await host.until(async () => /introspect: on/.test((await session.command('/pacer details'))?.text), 'the new tools')
  await session.turn('Go on', ['Gone on'])
  const [first, latest] = [0, -1].map((index) => toolNames(session.sent().at(index)))
  assert.ok(latest.length > first.length)
  await assertAskedOnLastRequest(session)
})

test('sends no secret beside a transcript', async () => {
  const session = await host.createSession()
  await session.turn(`Call it with ${deepseekKey()} today`, [`I used ${deepseekKey()}`])
  host.llm.script(
    'aux',
    call('bash', { command: 'true', description: 'Look' }),
    'The notes on the parser and on its tests',
  )
  assert.match((await session.command('/handoff --preview')).text, /The notes/)
  const whole = JSON.stringify(lastCall().body)
  assert.ok(whole.includes('Call it with [secret removed] today') && !whole.includes(deepseekKey()))
  assert.equal(lastCall().sessionId, `${session.id}-summary`)
})
