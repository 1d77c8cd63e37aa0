import type { ModelPorts, Route } from '../ports/model.ts'
import { BUNDLE_NAME } from '../wire.ts'
import { textBlocks } from './log/messages.ts'
import { required } from './services.ts'
import type { DshContext } from './shapes.ts'

export function modelPorts(ctx: DshContext): ModelPorts {
  /** An effort that the model lacks fails the call, so ask for no reasoning only where it is offered. */
  async function withoutReasoning({ provider, model }: Route): Promise<Route> {
    const { reasoning } = await required(ctx, 'llm').resolveModelInfo(provider, model)
    const off = reasoning?.efforts.find(({ id }) => id === 'off' || id === 'none')
    return { provider, model, ...(off && { reasoningEffort: off.id }) }
  }

  return {
    checkRoute({ provider }) {
      const known = required(ctx, 'llm').listProviders()
      if (known.some(({ id }) => id === provider)) return
      throw new Error(`dsh has no model provider "${provider}"; it has: ${known.map(({ id }) => id).join(', ')}`)
    },

    async complete({ route, system, prompt, maxTokens, signal }) {
      // This message is never logged, so its source needs no particular generation's shape.
      const source = { kind: `plugin:${BUNDLE_NAME}` }
      const messages = [{ id: crypto.randomUUID(), role: 'user', content: textBlocks(prompt), source }]
      const request = { ...(await withoutReasoning(route)), system, messages, maxTokens, signal }
      let text = ''
      for await (const chunk of required(ctx, 'llm').stream(request)) {
        if (chunk.type === 'text-delta') text += chunk.text
        if (chunk.type !== 'finish') continue
        const { kind, failure } = chunk.reason
        if (kind === 'error' || kind === 'aborted') throw new Error(failure?.message ?? kind)
        return { text, cutOff: kind === 'max-tokens' }
      }
      return { text, cutOff: true }
    },
  }
}
