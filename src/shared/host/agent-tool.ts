/** Gives a tool to some agents only. Other agents' tool lists, their own subagents' included, do not change. */
import { contained, type Reporter } from '../health.ts'
import { asObject } from '../json.ts'
import type { Agent } from '../ports/agent.ts'
import type { TextTool } from '../ports/host.ts'
import { HostAgent } from './agent.ts'
import { textBlocks } from './log/messages.ts'
import { sessionOf } from './log/session.ts'
import type { DshAgent, DshContext } from './shapes.ts'

export function addToolFor(
  ctx: DshContext,
  reporter: Reporter,
  isFor: (agent: Agent) => boolean,
  { run, ...schema }: TextTool,
): void {
  // A tool on an agent's context belongs to that agent, so it would outlive us and clash with itself after a reload.
  const undos = new Map<DshAgent, (() => void) | undefined>()
  const offer = contained(reporter, ({ agent }: { agent: DshAgent }) => {
    if (!isFor(new HostAgent(ctx, agent))) return
    const definition = {
      ...schema,
      output: { schema: { type: 'string' }, render: (_args: unknown, text: string) => textBlocks(text) },
      execute: (args: unknown, { signal }: { signal: AbortSignal }) =>
        run(asObject(args), sessionOf(agent.session), signal),
    }
    undos.set(agent, agent.ctx.get('tools')?.register(definition))
  })
  ctx.on('agent/created', offer)
  ctx.on('agent/disposed', ({ agent }) => void undos.delete(agent))
  for (const agent of ctx.get('agents')?.list() ?? []) offer({ agent })
  ctx.effect(() => () => undos.forEach((undo) => undo?.()))
}
