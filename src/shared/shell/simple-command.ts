/** One program with its arguments, and its place in the script around it. */
export interface SimpleCommand {
  words: string[]
  /** If it fails, the script fails. In `npm test | tail` and `npm test || true` it does not. */
  setsExitCode: boolean
  inLoop: boolean
  /** The script goes on without waiting for it, as after `&`. */
  inBackground: boolean
  /** Its output is redirected into a file. */
  writesFile: boolean
}
