/** Running a program that the person has named in the config. */

export interface ProgramRun {
  argv: readonly string[]
  stdin: string
  /** Added to the variables that dsh passes on. */
  env: Record<string, string>
  timeoutMs: number
}

export type ProgramEnd =
  | { kind: 'not-started'; cause: string }
  | { kind: 'timed-out' }
  /** `code` is null when a signal ended it. `output` is the end of its standard error, or else of its standard output. */
  | { kind: 'exited'; code: number | null; output: string }

export interface ProgramPorts {
  /**
   * Runs it in the profile folder with no shell, sandbox, approval or trace in a log, and ends it with its children at
   * the time limit. It never rejects, and the program outlives a reload of the bundle.
   */
  runProgram(this: void, run: ProgramRun): Promise<ProgramEnd>
}
