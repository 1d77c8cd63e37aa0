/** Gives a tool to some agents only. Other agents' tool lists, their own subagents' included, do not change. */
import { contained, type Reporter } from '../health.ts'
import { asObject } from '../json.ts'
import type { Agent } from '../ports/agent.ts'
import type { TextTool } from '../ports/host.ts'
import { HostAgent } from './agent/agent.ts'
import { textBlocks } from './log/messages.ts'
import { sessionOf } from './log/session.ts'
import { optional } from './dsh/services.ts'
import type { DshAgent, DshContext, PromptAssembly } from './dsh/shapes.ts'

/**
 * dsh lists a step's tools before it compacts, so a tool that is registered then would miss that step's request, and
 * its arrival would cost the cache a second time. This adds it to the list, in dsh's order.
 */
function addToStep(assembly: PromptAssembly, schema: { name: string }): void {
  const { tools } = assembly
  // An agent that has `run_code` alone calls every other tool from inside it.
  if (tools.every(({ name }) => name === 'run_code')) return
  const at = tools.findLastIndex(({ name }) => name < schema.name) + 1
  // dsh freezes the list when it sends it, and after an overflow it sends the same step again.
  if (Object.isFrozen(tools)) assembly.tools = tools.toSpliced(at, 0, schema)
  else tools.splice(at, 0, schema)
}

/** Agents that are there already are looked at once the bundle has `started`, since `isFor` may read their folds. */
export function addToolFor(
  ctx: DshContext,
  reporter: Reporter,
  started: Promise<void>,
  isFor: (agent: Agent) => boolean,
  { run, ...schema }: TextTool,
): (agent: Agent) => void {
  // A tool on an agent's context belongs to that agent, so it would outlive us and clash with itself after a reload.
  const undos = new Map<DshAgent, (() => void) | undefined>()
  const latestSteps = new WeakMap<DshAgent, PromptAssembly>()

  function give(agent: DshAgent): void {
    if (undos.has(agent)) return
    const definition = {
      ...schema,
      output: { schema: { type: 'string' }, render: (_args: unknown, text: string) => textBlocks(text) },
      execute: (args: unknown, { signal }: { signal: AbortSignal }) =>
        run(asObject(args), sessionOf(agent.session), signal),
    }
    undos.set(agent, optional(agent.ctx, 'tools')?.register(definition))
    const step = latestSteps.get(agent)
    if (step) addToStep(step, structuredClone(schema))
  }

  const offer = contained(reporter, ({ agent }: { agent: DshAgent }) => {
    if (isFor(new HostAgent(ctx, agent))) give(agent)
  })
  ctx.on('agent/created', offer)
  ctx.on('agent/disposed', ({ agent }) => void undos.delete(agent))
  ctx.on(
    'system-prompt/assemble',
    async (_assembly, { agent }, next) => {
      const assembly = await next()
      if (agent) latestSteps.set(agent, assembly)
      return assembly
    },
    // Outermost, so that this is the list that dsh goes on with.
    { prepend: true },
  )
  let isUnloaded = false
  const offerToAll = (): void => {
    if (!isUnloaded) for (const agent of optional(ctx, 'agents')?.list() ?? []) offer({ agent })
  }
  started.then(offerToAll).catch(reporter.fault)
  ctx.effect(() => () => {
    isUnloaded = true
    for (const undo of undos.values()) undo?.()
  })
  return contained(reporter, (agent: Agent) => give((agent as HostAgent).raw))
}
