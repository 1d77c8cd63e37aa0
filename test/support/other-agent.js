import { textOf } from './service-session.js'

/**
 * Registers `other` with dsh 0.2: a subagent provider whose children are not dsh's own agents, as Codex and ACP agents
 * are not. `tasks` has what each child was asked, and they all work until `finish` is called.
 */
export function registerOtherAgent(ctx) {
  const tasks = []
  const { promise: result, resolve } = Promise.withResolvers()
  const finish = () => resolve({ output: [{ type: 'text', text: 'Finished' }], stopReason: 'completed' })
  ctx.subagents.registerProvider({
    name: 'other',
    capabilities: { agentOptions: false },
    start: async ({ prompt }) => ({
      id: `other-${tasks.push(textOf({ content: prompt }))}`,
      result,
      dispose: async () => finish(),
    }),
  })
  return { tasks, finish }
}
