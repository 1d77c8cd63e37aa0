import { type ChildProcess, spawn } from 'node:child_process'
import { delimiter, dirname, join, resolve } from 'node:path'

export const CHECKOUT = join(import.meta.dirname, '..', '..')

const chosen = process.env.DSH_BIN
/** False when `DSH_BIN` names another dsh, whose web API and log format may differ. */
export const IS_PINNED = !chosen
/** A path is made absolute because dsh starts in another folder; a bare name is looked up on PATH. */
const DSH_BIN = chosen?.includes('/')
  ? resolve(chosen)
  : chosen || join(CHECKOUT, 'test', 'dsh', 'node_modules', '.bin', 'dsh')

/** dsh's launcher takes `node` from PATH, and `dsh plugin` takes `pnpm` from it. */
const PATH = [dirname(process.execPath), join(CHECKOUT, 'node_modules', '.bin'), process.env.PATH].join(delimiter)

export interface Exit {
  code: number | null
  signal: NodeJS.Signals | null
  stdout: string
  stderr: string
}

const running = new Set<ChildProcess>()
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')))

/** One run of the dsh executable, with telemetry off. It never outlives a normal exit of this process. */
export class DshProcess {
  /** Both streams, as they arrived. */
  output = ''
  ended = false
  readonly child: ChildProcess
  readonly #exit: Promise<Exit>

  constructor(args: string[], cwd: string, env: NodeJS.ProcessEnv, launcher: string[] = []) {
    const fixed = { PATH, DSH_TELEMETRY_DISABLED: '1', NODE_COMPILE_CACHE: join(CHECKOUT, '.cache', 'compile') }
    const [command = DSH_BIN, ...rest] = [...launcher, DSH_BIN, ...args]
    const child = spawn(command, rest, { cwd, env: { ...env, ...fixed }, stdio: ['ignore', 'pipe', 'pipe'] })
    this.child = child
    running.add(child)
    const streams = { stdout: '', stderr: '' }
    const add = (name: keyof typeof streams, text: string) => {
      streams[name] += text
      this.output += text
    }
    child.stdout.setEncoding('utf8').on('data', (text: string) => add('stdout', text))
    child.stderr.setEncoding('utf8').on('data', (text: string) => add('stderr', text))
    child.on('error', (error) => add('stderr', `could not run dsh: ${error.message}`))
    this.#exit = new Promise((done) => {
      child.on('close', (code, signal) => {
        running.delete(child)
        this.ended = true
        done({ ...streams, code, signal })
      })
    })
  }

  /** Waits for the exit, and kills the process if it takes longer than `timeoutMs`. */
  finish(timeoutMs: number): Promise<Exit> {
    const timer = setTimeout(() => this.child.kill('SIGKILL'), timeoutMs)
    return this.#exit.finally(() => clearTimeout(timer))
  }
}
