// The pinned dsh never asks for the Messages format, so that format's own SDK, which dsh depends on, reads it here.
import assert from 'node:assert/strict'
import { createRequire } from 'node:module'
import { test } from 'node:test'
import { MockLlm } from '../rig/mock-llm.ts'
import { texts, toolNames } from '../rig/protocols.ts'
import { call } from '../rig/script.ts'
import { HOST_MODULES } from './host-packages.js'

test('the scripted model speaks the Messages format of dsh 0.2', async (t) => {
  const { Anthropic } = createRequire(HOST_MODULES)('@anthropic-ai/sdk')
  const llm = await MockLlm.start()
  t.after(() => llm.close())
  const usage = { input: 500, cached: 300, output: 7 }
  llm.script('one', call('bash', { command: 'ls' }, { reasoning: 'Hm', text: 'Looking', usage }))

  const defaultHeaders = { 'x-deepseek-harness-session-id': 'one' }
  const client = new Anthropic({ baseURL: llm.url, apiKey: 'scripted', authToken: null, defaultHeaders })
  const result = { type: 'tool_result', tool_use_id: 'call_0', content: [{ type: 'text', text: 'Earlier' }] }
  const messages = [{ role: 'user', content: [result, { type: 'text', text: 'Go' }] }]
  const tools = [{ name: 'bash', input_schema: { type: 'object' } }]
  const reply = await client.messages.stream({ model: 'any', max_tokens: 100, messages, tools }).finalMessage()

  assert.deepEqual(reply.content, [
    { type: 'thinking', thinking: 'Hm' },
    { type: 'text', text: 'Looking' },
    { type: 'tool_use', id: 'call_1', name: 'bash', input: { command: 'ls' } },
  ])
  assert.equal(reply.stop_reason, 'tool_use')
  assert.deepEqual(reply.usage, { input_tokens: 200, cache_read_input_tokens: 300, output_tokens: 7 })
  const [{ body }] = llm.requests
  assert.deepEqual([texts(body), toolNames(body)], [['Earlier', 'Go'], ['bash']])
})
