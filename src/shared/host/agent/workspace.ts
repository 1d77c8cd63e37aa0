/** An agent's directory, files and programs, through dsh's services. They may lie on another machine. */
import type { RunOptions, Workspace } from '../../ports/workspace.ts'
import { optional, required } from '../dsh/services.ts'
import type { DshContext, DshSession } from '../dsh/shapes.ts'

const MAX_OUTPUT_BYTES = 8_000_000
const GRACE_MS = 200

export class HostWorkspace implements Workspace {
  readonly #ctx: DshContext
  readonly #session: DshSession | undefined

  constructor(ctx: DshContext, session: DshSession | undefined) {
    this.#ctx = ctx
    this.#session = session
  }

  async directory(): Promise<string | undefined> {
    if (!this.#session) return undefined
    const current = optional(this.#ctx, 'workingDirectory')?.get(this.#session)
    return current !== undefined && (await this.exists(current)) ? current : this.#session.header.cwd
  }

  async exists(path: string): Promise<boolean> {
    const fs = optional(this.#ctx, 'fs')
    try {
      return !fs || (await fs.stat(await fs.resolve(path))) !== undefined
    } catch {
      return true
    }
  }

  async runReadOnly([name, ...args]: readonly [string, ...string[]], options: RunOptions): Promise<string | undefined> {
    const { directory: cwd, env, signal } = options
    const subprocess = required(this.#ctx, 'subprocess')
    const argv = await this.#confined([await subprocess.resolveExecutable(name), ...args])
    signal.throwIfAborted()
    const stdio = { stdin: 'ignore', stdout: { maxBytes: MAX_OUTPUT_BYTES }, stderr: { maxBytes: 1000 } }
    const child = subprocess.spawn({ argv, cwd, env, stdio, signal, graceMs: GRACE_MS })
    const { exitCode } = await child.done
    signal.throwIfAborted()
    const { text, lossy } = child.collected.stdout.readFrom(0)
    if (lossy) throw new Error(`${name} printed more than ${MAX_OUTPUT_BYTES} bytes`)
    return exitCode === 0 ? text : undefined
  }

  /** On a machine with no sandbox, a program runs only if the agent's own commands run unconfined too. */
  async #confined(argv: string[]): Promise<string[]> {
    const [sandbox, policy] = [optional(this.#ctx, 'sandbox'), optional(this.#ctx, 'sandboxPolicy')]
    if (!sandbox || !policy) return argv
    const session = this.#session
    try {
      return (await sandbox.confine(argv, policy.resolve({ session, mode: 'read-only' }))).argv
    } catch (error) {
      if (policy.resolve({ session }).mode === 'danger-full-access') return argv
      throw error
    }
  }
}
