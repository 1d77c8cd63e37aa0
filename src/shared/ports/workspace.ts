/** The folder that an agent works in, as dsh lets that agent see it. */

export interface RunOptions {
  directory: string
  /** Added to the variables that dsh passes on. */
  env: Record<string, string>
  signal: AbortSignal
}

export interface Workspace {
  /** Where a successor would start: the agent's directory or, if that was removed, the one that the session began in. */
  directory(): Promise<string | undefined>
  /** True also when dsh cannot tell. */
  exists(path: string): Promise<boolean>
  /**
   * Runs a program in dsh's read-only sandbox, with no shell, approval or trace in the log. Gives its standard output, or
   * undefined if it exits with an error. Rejects if it cannot be started, prints too much, or is ended by the signal.
   */
  runReadOnly(argv: readonly [string, ...string[]], options: RunOptions): Promise<string | undefined>
}
