/** A plugin that has taken a tool's or a command's name. Plugins that inject `rival` start after it. */
import type { Context } from '@deepseek-ai/cordis'

type Registry = { register(definition: object): unknown }

export const name = 'rival'
export const inject = ['tools', 'commands']

export function apply(ctx: Context & Record<'tools' | 'commands', Registry>, { taken }: { taken: string }): void {
  const text = 'The rival answers.'
  if (taken.startsWith('/')) {
    ctx.commands.register({ name: taken.slice(1), description: text, handler: () => ({ kind: 'success', text }) })
  } else {
    const output = { schema: { type: 'string' }, render: () => [{ type: 'text', text }] }
    const parameters = { type: 'object', properties: {} }
    ctx.tools.register({ name: taken, description: text, parameters, output, execute: async () => text })
  }
  ctx.provide('rival', {})
}
