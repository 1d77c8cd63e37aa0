/** The `ModelPorts`. Features only ever hold agents that this seam made, hence the casts. */
import { asText, type JsonObject } from '../json.ts'
import { NO_TOKENS, type Route } from '../log/events.ts'
import type { Conversation, ModelCall, ModelPorts, ModelReply } from '../ports/model.ts'
import { BUNDLE_NAME } from '../wire.ts'
import type { HostAgent } from './agent/agent.ts'
import { required } from './dsh/services.ts'
import type { DshContext } from './dsh/shapes.ts'
import { tokensOf } from './log/translate.ts'
import { textBlocks } from './log/messages.ts'
import { failureOf, lastIntactReply, latestOverflow } from './log/requests.ts'

/** DeepSeek says that an unused cache usually lasts from a few hours to a few days. */
const DEEPSEEK_CACHE_MS = 2 * 3_600_000
const DEEPSEEK_PROVIDERS = new Set(['deepseek-official', 'deepseek-account'])
/** This is Anthropic's default, and it counts from the start of the request. It is assumed for every other provider. */
const CACHE_MS = 5 * 60_000

const isOff = (effort: unknown): boolean => effort === 'off' || effort === 'none'

async function outputCap(ctx: DshContext, request: JsonObject, call: ModelCall): Promise<number> {
  const model = await required(ctx, 'llm').resolveModelInfo(asText(request.provider), asText(request.model))
  if (!model.reasoning || isOff(request.reasoningEffort ?? model.reasoning.defaultEffort)) return call.maxTokens
  return Math.max(call.maxTokens, Math.min(call.maxTokens + call.reasoningTokens, model.defaultMaxTokens ?? Infinity))
}

/** `request` has the route, and whatever else goes before the `earlier` messages and the call's own. */
async function send(
  ctx: DshContext,
  request: JsonObject,
  earlier: readonly unknown[],
  call: ModelCall,
): Promise<ModelReply> {
  const { sessionId, messages, signal } = call
  const source = { kind: `plugin:${BUNDLE_NAME}` }
  const added = messages.map((text) => ({ id: crypto.randomUUID(), role: 'user', content: textBlocks(text), source }))
  const stream = required(ctx, 'llm').stream({
    ...request,
    messages: [...earlier, ...added],
    // Some gateways refuse a call with no session id. With the id of a live session, dsh would upload that session's log.
    sessionId: `${sessionId}-summary`,
    maxTokens: await outputCap(ctx, request, call),
    signal,
  })
  const reply: ModelReply = { text: '', cutOff: true, calledTool: false, tokens: NO_TOKENS }
  for await (const chunk of stream) {
    if (chunk.type === 'text-delta') reply.text += chunk.text
    if (chunk.type === 'usage') reply.tokens = tokensOf(chunk.usage)
    if (chunk.type === 'block-start' && chunk.blockType === 'tool-call') reply.calledTool = true
    if (chunk.type !== 'finish') continue
    const { kind, failure = { message: kind } } = chunk.reason
    const hasFailed = kind === 'error' || kind === 'aborted'
    return { ...reply, cutOff: kind === 'max-tokens', failure: hasFailed ? failureOf(failure) : undefined }
  }
  return reply
}

/** The request is put together as dsh's own loop does it, or the provider's cache would not match. */
function conversationOf(ctx: DshContext, { raw: { session }, session: log }: HostAgent): Conversation | undefined {
  const header = session.requestHeader()
  const reply = lastIntactReply(log)
  if (!header || !reply) return undefined
  const { config, tools } = header
  const messages = session.deriveMessages()
  const request = { ...config, ...(tools && { tools }), toolHistory: session.toolHistory() }
  const askedAt = log.ofType('step/start').findLast(({ time }) => time <= reply.time)?.time ?? reply.time
  const cachedUntil = askedAt + (DEEPSEEK_PROVIDERS.has(config.provider) ? DEEPSEEK_CACHE_MS : CACHE_MS)
  return { cachedUntil, billedTokens: reply.tokens, extend: (call) => send(ctx, request, messages, call) }
}

export function modelPorts(ctx: DshContext): ModelPorts {
  /** An effort that the model lacks fails the call, so ask for no reasoning only where it is offered. */
  async function withoutReasoning({ provider, model }: Route): Promise<JsonObject> {
    const { reasoning } = await required(ctx, 'llm').resolveModelInfo(provider, model)
    const off = reasoning?.efforts.find(({ id }) => isOff(id))
    return { provider, model, ...(off && { reasoningEffort: off.id }) }
  }

  return {
    checkRoute({ provider }) {
      const known = required(ctx, 'llm').listProviders()
      if (known.some(({ id }) => id === provider)) return
      throw new Error(`dsh has no model provider "${provider}"; it has: ${known.map(({ id }) => id).join(', ')}`)
    },
    assumedWindow: async ({ provider, model }) =>
      (await required(ctx, 'llm').resolveModelInfo(provider, model)).context?.contextWindow,
    complete: async (route, call) => send(ctx, await withoutReasoning(route), [], call),
    conversationOf: (agent) => conversationOf(ctx, agent as HostAgent),
    overflowOf: (agent) => latestOverflow((agent as HostAgent).session),
  }
}
