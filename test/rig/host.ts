import { randomUUID } from 'node:crypto'
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { BUNDLE_NAME, type Endpoint, type Endpoints, type Reply } from '../../src/shared/wire.ts'
import { DshProcess, type Exit } from './dsh-process.ts'
import { installCheckout } from './install.ts'
import { MockLlm } from './mock-llm.ts'
import { type Frame, Session, type SessionEvent } from './session.ts'
import { type Check, type Truthy, until } from './until.ts'

export { call } from './script.ts'
export { until }

export interface HostOptions {
  profile?: 'web' | 'headless'
  /** A spec for `dsh plugin add`, or false for no bundle. The default is a copy of this checkout's built package. */
  bundle?: string | false
  /** The bundle's config: short for a `patch` with that one row. */
  config?: object
  /** The profile's cordis.patch.yml, as rows or as YAML text. */
  patch?: object[] | string
  /** Added to dsh's environment; `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv
  /** Keeps dsh's title call and packed logs, so `logs()` finds nothing. */
  stock?: boolean
  /** The name of dsh's home folder. */
  homeName?: string
  /** A command that dsh is started through, such as `['nice']`. It must replace itself with dsh. */
  launcher?: string[]
}

export interface Log {
  id: string
  path: string
  header: Record<string, unknown>
  events: SessionEvent[]
}

type RpcResult<T> = { ok: true; value: T } | { ok: false; error: { code: string; message: string } }

/**
 * A real dsh in a throwaway home, with a scripted model. `plugin`, `run` and `serve` use only the command line, so
 * they work with any `DSH_BIN`; `boot` and what follows it use the pinned host's web API.
 */
export class Host {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-pacer-')))
  readonly workspace = join(this.root, 'workspace')
  readonly home: string
  readonly profile: string
  readonly profileDir: string
  readonly llm: MockLlm
  url = ''
  /** Every WebSocket frame since the last boot. */
  frames: Frame[] = []
  /** The current or last web process. */
  server: DshProcess | undefined
  readonly #env: NodeJS.ProcessEnv
  readonly #args: string[]
  readonly #launcher: string[] | undefined
  #socket: WebSocket | undefined

  private constructor({ profile = 'web', homeName = 'home', env, stock, launcher }: HostOptions, llm: MockLlm) {
    this.#launcher = launcher
    this.llm = llm
    this.profile = profile
    this.home = join(this.root, homeName)
    this.profileDir = join(this.home, 'profiles', profile)
    const sessions = join(this.home, 'sessions')
    for (const dir of [this.workspace, this.profileDir, sessions]) mkdirSync(dir, { recursive: true })
    // Nothing of the caller's reaches dsh: no real key, no real home, and every endpoint is the scripted one.
    const model = { DEEPSEEK_API_KEY: 'scripted', DEEPSEEK_BASE_URL: llm.url, DEEPSEEK_SEARCH_BASE_URL: llm.url }
    this.#env = { HOME: this.root, DSH_HOME: this.home, ...model, ...env }
    this.#args = ['--profile', profile]
    if (stock) return
    // An overlay, so that the profile's own patch file stays the caller's.
    const overlay = join(this.root, 'rig.patch.yml')
    const rows = [
      { id: 'session-title-llm', disabled: true },
      { id: 'session-persistence-jsonl', config: { root: sessions, compression: 'none', packChunks: false } },
    ]
    writeFileSync(overlay, JSON.stringify(rows))
    this.#args.push('--patch', overlay)
  }

  /** Makes a home and a workspace, starts the scripted model and installs the bundle. Does not boot. */
  static async create(options: HostOptions = {}): Promise<Host> {
    const host = new Host(options, await MockLlm.start())
    try {
      if (options.bundle === undefined) await installCheckout(host)
      else if (options.bundle) await host.plugin('add', options.bundle)
      if (options.config) host.setConfig(options.config)
      if (options.patch) host.setPatch(options.patch)
      return host
    } catch (error) {
      await host.dispose()
      throw error
    }
  }

  /** Everything that the current or last web process printed. */
  get output(): string {
    return this.server?.output ?? ''
  }

  /** `dsh plugin --profile P ...args`, in the caller's environment so that pnpm finds its settings and store. */
  async plugin(...args: string[]): Promise<Exit> {
    const env = { ...process.env, DSH_HOME: this.home }
    const run = new DshProcess(['plugin', '--profile', this.profile, ...args], this.workspace, env)
    const exit = await run.finish(300_000)
    if (exit.code !== 0) throw new Error(`dsh plugin ${args.join(' ')} failed:\n${run.output}`)
    return exit
  }

  /** Replaces the profile's cordis.patch.yml. A running host picks it up by itself. */
  setPatch(patch: object[] | string): void {
    const text = typeof patch === 'string' ? patch : JSON.stringify(patch, null, 2)
    // dsh's watcher drops a change that comes within 50 ms of the last, so wait that out and change the file just once.
    if (this.server && !this.server.ended) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200)
    const draft = join(this.root, 'next.patch.yml')
    writeFileSync(draft, text)
    renameSync(draft, join(this.profileDir, 'cordis.patch.yml'))
  }

  setConfig(config: object): void {
    this.setPatch([{ id: 'pacer', config }])
  }

  /** Runs the profile to its exit: a headless task, or `--dump-config`. */
  run(...args: string[]): Promise<Exit> {
    return new DshProcess([...this.#args, ...args], this.workspace, this.#env, this.#launcher).finish(180_000)
  }

  /** Starts the web profile; after a restart it has the same address. Rejects with dsh's output if it exits. */
  async serve(): Promise<this> {
    const port = this.url ? new URL(this.url).port : '0'
    const args = [...this.#args, '--no-open', '--host', '127.0.0.1', '--port', port]
    this.server = new DshProcess(args, this.workspace, this.#env, this.#launcher)
    this.url = await this.until(() => /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(this.output)?.[0], 'its URL', 180_000)
    return this
  }

  /** Starts the web profile and opens its event stream. */
  async boot(): Promise<this> {
    await this.serve()
    const frames: Frame[] = (this.frames = [])
    const socket = (this.#socket = new WebSocket(`${this.url.replace('http', 'ws')}/api/events.mux`))
    socket.addEventListener('message', ({ data }) => {
      const { rpcId, payload } = JSON.parse(String(data)) as { rpcId: string; payload: Frame }
      frames.push({ ...payload, rpcId })
    })
    await this.until(() => socket.readyState === WebSocket.OPEN, 'the event stream')
    return this
  }

  /** Like `until`, but gives up at once when dsh has exited. */
  until<T>(check: Check<T>, what: string, timeoutMs?: number): Promise<Truthy<T>> {
    const guarded = async (): Promise<T> => {
      const value = await check()
      if (!value && this.server?.ended) throw new Error(`dsh exited while waiting for ${what}:\n${this.output}`)
      return value
    }
    return until(guarded, what, timeoutMs)
  }

  /** A path without a leading slash is under `/api`. */
  async post<T>(path: string, body: object): Promise<T> {
    const headers = { 'content-type': 'application/json' }
    const response = await fetch(new URL(path, `${this.url}/api/`), {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    })
    if (!response.ok) throw new Error(`${path}: HTTP ${response.status} ${await response.text()}`)
    return (await response.json()) as T
  }

  /** One API call, such as `rpc('settings.update', { ns, patch })`. A refusal throws, with its `code`. */
  async rpc<T = unknown>(method: string, payload: object = {}, channel = 'api'): Promise<T> {
    const request = { type: 'client-request', rpcId: randomUUID(), method, payload }
    const { result } = await this.post<{ result: RpcResult<T> }>(`/${channel}/${method}`, request)
    if (result.ok) return result.value
    const { code, message } = result.error
    throw Object.assign(new Error(`${method}: ${code}: ${message}`), { code })
  }

  /** Asks the bundle what its Web UI would. A refusal throws, with its `code`. */
  async ask<E extends Endpoint>(endpoint: E, payload: Endpoints[E][0]): Promise<Endpoints[E][1]> {
    const reply = await this.rpc<Reply<Endpoints[E][1]>>(endpoint, payload, BUNDLE_NAME)
    if (reply.ok) return reply.value
    throw Object.assign(new Error(`${endpoint}: ${reply.code}: ${reply.message.en}`), { code: reply.code })
  }

  /** A new top-level session in the workspace. `agentPreset: 'code'` turns on `run_code`. */
  async createSession(options: { agentPreset?: string; sessionId?: string } = {}): Promise<Session> {
    const made = await this.rpc<{ workspace: { workspaceId: string } }>('workspace.create', { path: this.workspace })
    const payload = { workspaceId: made.workspace.workspaceId, ...options }
    return this.session((await this.rpc<{ sessionId: string }>('session.create', payload)).sessionId)
  }

  /** A handle on any session. It stays valid across restarts. */
  session(id: string): Session {
    return new Session(this, id)
  }

  /** The logs on disk. Writes lag, so `stop()` first. */
  logs(): Log[] {
    const root = join(this.home, 'sessions')
    const files = readdirSync(root, { recursive: true, encoding: 'utf8' })
    return files
      .filter((file) => basename(file) === 'session.jsonl')
      .map((file) => {
        const path = join(root, file)
        const lines = readFileSync(path, 'utf8').split('\n').slice(0, -1)
        const [header, ...events] = lines.map((line): unknown => JSON.parse(line)) as [
          { id: string },
          ...SessionEvent[],
        ]
        return { id: header.id, path, header, events }
      })
  }

  /** SIGTERM shuts down cleanly; SIGKILL is a crash. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<Exit | undefined> {
    this.#socket?.close()
    this.server?.child.kill(signal)
    return this.server?.finish(30_000)
  }

  async restart(signal?: NodeJS.Signals): Promise<this> {
    await this.stop(signal)
    return this.boot()
  }

  /** Stops everything and deletes the home, unless `RIG_KEEP` is set. */
  async dispose(): Promise<void> {
    await this.stop()
    await this.llm.close()
    if (!process.env.RIG_KEEP) rmSync(this.root, { recursive: true, force: true, maxRetries: 3 })
  }
}
