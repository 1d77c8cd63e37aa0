/** Tells a command that passed from one whose exit code says nothing. */
import { shellOf } from '../../shared/events.ts'
import type { Outcome } from '../../shared/log-entry.ts'
import { labelCommand } from '../../shared/shell/label.ts'

/** `unclear` means that the shell reported success, which may be that of another command on the line. */
export type JudgedOutcome = Outcome | 'unclear'

/** `command` is what the tool `name` ran, if it is a shell. `npm test | tail` ends well however the tests went. */
export function judgeOutcome(outcome: Outcome, name: string, command: string | undefined): JudgedOutcome {
  const shell = shellOf(name)
  if (outcome !== 'ok' || !shell || command === undefined) return outcome
  return labelCommand(command, shell).setsExitCode ? outcome : 'unclear'
}
