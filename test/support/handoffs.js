// `startServices` as the web profile composes it, with a session to hand off and ways to look at what became of it.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ServiceSession } from './service-session.js'
import { call, startServices, textOf } from './services.js'

export { quotesUnder, sectionsOf } from './brief-reader.js'

export const THRESHOLD = 10_000

/** A last reply that is billed exactly `tokens`, which is also the context size that it reports. */
export const costing = (tokens, text = 'Done.') => ({ text, usage: { input: tokens - 10, output: 10 } })
export const CROSS = costing(THRESHOLD)

export const bash = (command, rest) => call('bash', { command, description: 'Run', ...rest })

/** A reply that waits: `asked` resolves when the model is called, and `answer` lets it go on. */
export function heldReply() {
  const [asked, answered] = [Promise.withResolvers(), Promise.withResolvers()]
  const reply = (request) => {
    asked.resolve(request)
    return answered.promise
  }
  return { reply, asked: asked.promise, answer: answered.resolve }
}

/**
 * `summary` is that section of the config. The other options are those of `startServices`, and `web: false` leaves
 * out apiProxy, as the headless profile does.
 */
export async function startHandoffs(t, summary = {}, { web = true, locale, with: features = [], ...options } = {}) {
  const configOf = (changes) => ({
    ...(locale && { locale }),
    introspect: { enabled: false },
    approval: { enabled: false },
    summary: { thresholdTokens: THRESHOLD, ...summary, ...changes },
  })
  const dsh = await startServices(t, { config: configOf(), with: web ? ['web', ...features] : features, ...options })
  const recordPath = ({ id }) => join(dsh.profileDir, 'pacer', 'handoffs', `${id}.json`)

  /** One call of dsh's web API, such as `api('sessions', 'list')`. */
  async function api(group, method, payload = {}) {
    const { result } = await dsh.ctx.apiProxy[group][method]({ rpcId: randomUUID(), payload })
    assert.ok(result.ok, result.error?.message)
    return result.value
  }

  /** What the Web UI sends. It needs the `channel` feature. */
  async function ask(method, { id }, fields = {}) {
    const request = { type: 'client-request', rpcId: randomUUID(), method, payload: { sessionId: id, ...fields } }
    const response = await fetch(`http://127.0.0.1:${dsh.ctx.webServer.port}/dsh-pacer/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(request),
    })
    return (await response.json()).result.value
  }

  if (web) {
    const { workspace } = await api('workspace', 'create', { path: dsh.workspace })
    await api('sessions', 'create', { sessionId: 'main', workspaceId: workspace.workspaceId })
  }
  const main = await dsh.session()
  const record = (session = main) =>
    existsSync(recordPath(session)) ? JSON.parse(readFileSync(recordPath(session), 'utf8')) : undefined

  return {
    dsh,
    main,
    api,
    ask,
    record,
    recordPath,
    reload: (changes) => dsh.load(configOf(changes)),
    pacer: async (session = main) => (await session.command('/pacer')).text,
    summaryCalls: () => dsh.llm.requests.filter(({ kind }) => kind === 'aux'),
    /** The ids of the sessions, `main` aside, that the model was asked to work for. */
    workers: () => [...new Set(dsh.llm.requests.map(({ sessionId }) => sessionId))].filter((id) => id && id !== 'main'),
    /** The latest successor of `session`, once it is idle. */
    async successorOf(session = main) {
      const id = record(session)?.to.at(-1)?.link.sessionId
      assert.ok(id, `${session.id} has no successor: ${record(session)?.last?.text.en}`)
      const successor = new ServiceSession(dsh, id)
      await successor.idle()
      return successor
    },
  }
}

/** The first message that the model got for this session. */
export const briefOf = (session) => textOf(session.sent()[0].messages[0])
