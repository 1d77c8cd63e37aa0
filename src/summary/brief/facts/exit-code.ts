/** Tells whether a script's exit code is provably that of the command that it is known by. */
import { shellOf } from '../../../shared/log/tools.ts'
import type { CallEntry, Outcome } from '../../log/entry.ts'

/** `unclear` means that the exit code may be that of another command, or the shell's own. */
export type JudgedOutcome = Outcome | 'unclear'

/** With any of these, a command may not have run, or another may give the exit code. Quotes are no exception: see `sh -c`. */
const CONTROL = /[;|&\n`(){}!#]|\b(?:exit|exec|eval|source|xargs)\b/

/** From here on a code is that of `timeout`, of the shell for a program that it could not start, or of a signal. */
const FIRST_BORROWED_CODE = 124

const withoutStreams = (script: string): string => script.trim().replaceAll(/\d?>&\d/g, '')

/** A script that only joins commands with `&&` ends well only if each of them ran and ended well. */
const provesSuccess = (script: string): boolean => !CONTROL.test(withoutStreams(script).replaceAll('&&', ''))

/** In `cd app && npm test` it may be `cd` that failed, and with `> file` it may be the shell. */
const provesFailure = (script: string, exitCode = Infinity): boolean =>
  exitCode < FIRST_BORROWED_CODE && !CONTROL.test(withoutStreams(script)) && !/[<>]/.test(withoutStreams(script))

/** What a script's outcome proves about a test or a build in it. */
export function verdictOf<T extends Outcome>(outcome: T, script: string, exitCode?: number): T | 'unclear' {
  const isProven = outcome === 'ok' ? provesSuccess(script) : outcome !== 'failed' || provesFailure(script, exitCode)
  return isProven ? outcome : 'unclear'
}

/** How a call ended. A script that failed has failed, whichever part of it did. */
export const judgeOutcome = ({ outcome, name, subject }: CallEntry): JudgedOutcome =>
  outcome === 'ok' && shellOf(name) ? verdictOf(outcome, subject) : outcome
