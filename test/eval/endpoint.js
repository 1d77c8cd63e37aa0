// The real model. Only this file holds the key, so dsh and the commands that it runs never get it.
import { once } from 'node:events'
import { request as http } from 'node:http'
import { request as https } from 'node:https'
import { text } from 'node:stream/consumers'

/**
 * Returns a function that posts a body to the Messages API at `url`, and gives the reply in the scripted model's form.
 * It rejects on any failure. `fetch` would give up on a server that takes five minutes to read the prompt.
 */
export function connect({ url, key, model, tokens }) {
  const address = `${url.replace(/\/+$/, '').replace(/\/v1$/, '')}/v1/messages`
  const send = new URL(address).protocol === 'https:' ? https : http
  const headers = {
    'content-type': 'application/json',
    'anthropic-version': '2023-06-01',
    ...(key && { 'x-api-key': key }),
  }
  return async (body, signal) => {
    const outgoing = send(address, { method: 'POST', headers, signal })
    outgoing.end(JSON.stringify({ ...body, model, max_tokens: tokens, stream: false }))
    const [response] = await once(outgoing, 'response')
    const answer = await text(response)
    // Some providers quote the key that they refuse.
    const refusal = (key ? answer.replaceAll(key, '[key]') : answer).slice(0, 300)
    if (response.statusCode !== 200 || !answer.trim().startsWith('{')) {
      throw new Error(`HTTP ${response.statusCode}: ${refusal}`)
    }
    const { content, stop_reason: stop } = JSON.parse(answer)
    if (!Array.isArray(content)) throw new Error(`The reply is no message: ${refusal}`)
    const blocks = (type) => content.filter((block) => block.type === type)
    const joined = (type) => blocks(type).reduce((all, block) => all + block[type], '')
    return {
      reasoning: joined('thinking'),
      text: joined('text'),
      tools: blocks('tool_use').map(({ id, name, input }) => ({ id, name, args: input })),
      ...(stop === 'max_tokens' && { finish: 'length' }),
    }
  }
}
