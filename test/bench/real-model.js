// A handoff on a real model: `node test/bench/real-model.js PORT [cache|overflow]`, with llama.cpp's server on that
// loopback port. The scripted model passes each request on to it, and hands its reply or its refusal back to dsh.
import { request } from 'node:http'
import { once } from 'node:events'
import { json } from 'node:stream/consumers'
import { Host } from '../rig/host.ts'
import { readByModel } from '../rig/protocols.ts'

const [port, scenario = 'cache'] = process.argv.slice(2)
const MAX_REPLY_TOKENS = 48
const SLOW_MS = 1_200_000

/** `fetch` would give up on a server that takes five minutes to read the prompt. */
async function passOn({ kind, body }) {
  const started = performance.now()
  const outgoing = request({ host: '127.0.0.1', port, path: '/v1/messages', method: 'POST' })
  outgoing.end(JSON.stringify({ ...readByModel(body), stream: false, max_tokens: MAX_REPLY_TOKENS }))
  const [response] = await once(outgoing, 'response')
  const { content, usage, error } = await json(response)
  if (error) {
    console.log(`${kind}: ${response.statusCode} ${error.message}`)
    return { status: response.statusCode, message: error.message }
  }
  const cached = usage.cache_read_input_tokens
  const input = usage.input_tokens + cached
  console.log(`${kind}: ${cached} of ${input} tokens cached, ${Math.round((performance.now() - started) / 1000)} s`)
  return { text: content.map(({ text }) => text).join(''), usage: { input, cached, output: usage.output_tokens } }
}

const log = (lines, from = 0) =>
  Array.from({ length: lines }, (_, index) => `Import of ledger file ${from + index} stopped at a bad date.`).join('\n')

const PROMPTS = {
  cache: [0, 1, 2].map((part) => `Remember this log.\n${log(44, part * 44)}`),
  overflow: ['Never edit vendor/.', ...[0, 1, 2].map((part) => `Explain this log.\n${log(600, part * 600)}`)],
}

const host = await Host.create({
  config: { locale: 'en', introspect: false, summary: { summary: { timeoutMs: SLOW_MS } } },
})
try {
  host.llm.fallback = passOn
  await host.boot()
  const session = await host.createSession({ agentPreset: 'minimal' })
  for (const prompt of PROMPTS[scenario]) await session.turn(prompt, [], { timeoutMs: SLOW_MS })
  console.log((await session.command(scenario === 'cache' ? '/handoff --preview' : '/handoff')).text.slice(-300))
  const { to } = await host.ask('handoff', { sessionId: session.id })
  if (to) console.log((await host.session(to.sessionId).waitFor('turn/end', { timeoutMs: SLOW_MS })).data.reason)
} finally {
  await host.dispose()
}
