/** The `Headless` port. */
import type { Headless } from '../ports/headless.ts'
import { optional } from './dsh/services.ts'
import type { DshContext, Services } from './dsh/shapes.ts'

export function headlessPorts(ctx: DshContext): Headless {
  // dsh may have withdrawn the service by the time that the bundle unloads, so what it said is kept.
  let known: Services['headlessStartup'] | undefined
  const startup = (): typeof known => (known ??= optional(ctx, 'headlessStartup'))
  return {
    isRunning: () => startup() !== undefined,
    printAnswer(text) {
      process.stdout.write(`${startup()?.json ? JSON.stringify({ type: 'final', text }) : text}\n`)
    },
    setExitCode(code) {
      // dsh sets its own code after every plugin has unloaded, so nothing earlier than this listener has any effect.
      process.once('exit', (chosen) => {
        if (chosen <= 1) process.exitCode = code
      })
    },
  }
}
