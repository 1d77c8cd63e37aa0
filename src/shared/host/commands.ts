import type { Reporter } from '../health.ts'
import { type Language, Refusal } from '../language.ts'
import type { Command } from '../ports/host.ts'
import { causeOf } from '../text.ts'
import { sessionOf } from './log/session.ts'
import { whenServed } from './dsh/services.ts'
import type { DshAgent, DshContext } from './dsh/shapes.ts'

interface Invocation {
  agent: DshAgent
  rawInput: string
  signal: AbortSignal
}

/** It answers only once the bundle has `started`, since a budget that was set before would be taken for a past one. */
export function addCommand(
  ctx: DshContext,
  reporter: Reporter,
  started: Promise<void>,
  language: Language,
  command: Command,
): void {
  const { name, description, hint } = command
  const handler = async ({ agent, rawInput, signal }: Invocation): Promise<{ kind: string; text: string }> => {
    try {
      await started
      const text = await command.run(rawInput.trim(), sessionOf(agent.session), signal)
      return { kind: 'success', text: text.toWellFormed() }
    } catch (error) {
      if (error instanceof Refusal) return { kind: 'error', text: error.text[language].toWellFormed() }
      reporter.fault(error)
      return { kind: 'error', text: `/${name}: ${causeOf(error)}` }
    }
  }
  whenServed(
    ctx,
    reporter,
    'commands',
    () => `/${name}`,
    (served) => served.commands.register({ name, description, handler, ...(hint && { input: { hint } }) }),
  )
}
