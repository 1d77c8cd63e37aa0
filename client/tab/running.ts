/** When to explain a running turn again. That reads its session's log, which the overview does not. */
import type { TurnView } from '../../src/shared/wire.ts'

/** It changes with the turn's calls and waits, and with its end. */
export const progressOf = (running: TurnView | null | undefined): string =>
  running ? [running.turn, running.waits, ...running.tools.map(({ calls }) => calls)].join() : ''

/** While the progress stands still, as in a wait that lasts all night, each pause is longer, up to a minute. */
export const lessOften = (_: unknown, answers: number): number => Math.min(1000 * 2 ** answers, 60_000)
