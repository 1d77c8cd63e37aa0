/** Registers tools, and hides them from subagents. */
import { contained, type Reporter } from '../health.ts'
import { asObject, type JsonObject } from '../json.ts'
import type { Tool } from '../ports/host.ts'
import { textBlocks } from './log/messages.ts'
import { sessionOf } from './log/session.ts'
import { optional, whenServed } from './dsh/services.ts'
import type { DshAgent, DshContext, Execution } from './dsh/shapes.ts'
import type { TEXT } from './dsh/text.ts'

function toDefinition({ name, description, parameters, output, run, render }: Tool): JsonObject {
  return {
    name,
    description,
    parameters,
    output: { schema: output, render: (_args: unknown, value: JsonObject) => textBlocks(render(value)) },
    execute: async (args: unknown, { agent }: Execution) => run(asObject(args), agent && sessionOf(agent.session)),
  }
}

function hideFromSubagents(ctx: DshContext, reporter: Reporter, deny: string[]): void {
  // A restriction belongs to the child, so it would outlive us and pile up with each reload.
  const lifts = new Map<DshAgent, (() => void) | undefined>()
  const hide = contained(reporter, ({ agent }: { agent: DshAgent }) => {
    if (sessionOf(agent.session).isSubagent) lifts.set(agent, optional(agent.ctx, 'tools')?.restrict({ deny }))
  })
  ctx.on('agent/created', hide)
  ctx.on('agent/disposed', ({ agent }) => void lifts.delete(agent))
  for (const agent of optional(ctx, 'agents')?.list() ?? []) hide({ agent })
  ctx.effect(() => () => lifts.forEach((lift) => lift?.()))
}

export function addTools(ctx: DshContext, reporter: Reporter, tools: readonly Tool[]): () => boolean {
  let registered = false
  const part = (t: typeof TEXT.en): string => t.tools
  whenServed(ctx, reporter, 'tools', part, (served) => {
    const undo: (() => void)[] = []
    try {
      for (const tool of tools) undo.push(served.tools.register(toDefinition(tool)))
    } catch (error) {
      for (const unregister of undo) unregister()
      throw error
    }
    registered = true
    served.effect(() => () => (registered = false))
    const names = tools.map((tool) => tool.name)
    hideFromSubagents(served, reporter, names)
  })
  return () => registered
}
