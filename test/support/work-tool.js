import { aborted } from './scripted-adapter.js'

/**
 * Registers a tool that spends mocked time. Calls run in parallel. Its arguments, all optional:
 *
 *   ms          how long it runs
 *   together    hold the clock until this many calls have begun; needed for parallel calls inside `run_code`
 *   ask         need an approval before it starts
 *   escalate    ask for an approval from inside the call, as bash does; with `ask`, that makes two for one call
 *   fail        end in an error with this message
 *   hang        run until the turn is cancelled
 *   result      the text it returns
 */
export function registerWorkTool(ctx, clock, name) {
  ctx.on('tools/pre-execute', (exec, next) => (exec.name === name && exec.arguments?.ask ? { kind: 'ask' } : next()))
  ctx.tools.register({
    name,
    description: 'Does some work.',
    parameters: { type: 'object', properties: {}, additionalProperties: true },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    isConcurrencySafe: () => true,
    async execute({ ms, together, escalate, fail, hang, result = 'done' }, { agent, callId, signal }) {
      if (escalate) {
        const outcome = await ctx.approval.request({ agent, toolName: name, callId, signal })
        if (outcome !== 'allowed-once') throw new Error(`the approval was ${outcome}`)
      }
      await clock.sleep(ms, together)
      if (hang) await aborted(signal)
      signal.throwIfAborted()
      if (fail) throw new Error(fail)
      return result
    },
  })
}
