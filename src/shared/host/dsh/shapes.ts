/**
 * The parts of dsh that we touch. dsh's own types cover one version at a time, so these are structural. A member that
 * only some releases have is optional, and its presence is the probe.
 */
import type { JsonObject } from '../../json.ts'
import type { Route } from '../../log/events.ts'
import type { DshJob, Schedule, TeamTask } from './background-shapes.ts'
import type { DshAsk, DshRequestError, DshShell } from './unattended-shapes.ts'

export interface DshEvent {
  type: string
  seq: number
  time: number
  data: JsonObject
  surfaceOp?: unknown
}

export interface DshHeader {
  id: string
  version: number
  createdAt: number
  cwd?: string
  origin?: string
  delegationDepth?: number
  parentSession?: string
  agentPreset?: string
  isSeeded?: boolean
}

export interface StoredHeader {
  header: DshHeader
  revision: string
}

/** A loaded session, or a stored one. */
export interface DshLog {
  header: DshHeader
  inheritedEventCount?: number
  /** Deprecated, and only on a loaded session. */
  snapshotEvents?(): readonly DshEvent[]
}

export interface StoredLog extends DshLog {
  events: readonly DshEvent[]
  inheritedEventCount: number
}

export interface DshSession extends DshLog {
  requestHeader(): { config: Route; tools?: readonly unknown[] } | undefined
  /** The messages that the model would be sent now. */
  deriveMessages(): readonly unknown[]
  toolHistory(): object
  append(type: string, data: JsonObject, placement?: JsonObject): DshEvent
}

export interface DshMessage {
  id: string
  role: 'user'
  content: JsonObject[]
  source: JsonObject
}

export interface DshAgent {
  id: string
  status: 'idle' | 'running'
  session: DshSession
  ctx: DshContext
  inbox: {
    nextTurn: readonly DshMessage[]
    nextStep: readonly DshMessage[]
    remove(id: string): unknown
    prepend(target: 'next-step', message: DshMessage): void
  }
  options?: Partial<Route>
  steer(message: DshMessage): void
  followup(message: DshMessage): void
  cancel(cause: { kind: 'user' }, options: { keepInbox: boolean }): void
  whenIdle(): Promise<void>
  runMaintenance<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T>
  /** Later releases */
  model?: { current(): Route | undefined; select(route: Route): void }
}

export interface GoalRef {
  id: string
  revision: number
}

export interface DshGoal extends GoalRef {
  objective: string
  phase: string
  activation: string
  maxGoalRounds: number
  roundsStarted: number
  blockedReason?: { code: string }
}

export interface PlanMode {
  get(agent: DshAgent): { active: boolean; pending?: boolean }
  set(agent: DshAgent, active: boolean): unknown
}

export interface DshWorkspace {
  id: string
  sessionIds: readonly string[]
  attachSession(id: string): Promise<void>
  detachSession(id: string): Promise<void>
}

export type Chunk =
  | { type: 'text-delta'; text: string }
  | { type: 'block-start'; blockType: string }
  | { type: 'usage'; usage: unknown }
  | { type: 'finish'; reason: { kind: string; failure?: { message: string } } }
  | { type: 'other' }

export interface Services {
  tools: { register(definition: JsonObject): () => void; restrict(filter: { deny: string[] }): () => void }
  commands: { register(definition: JsonObject): unknown }
  sessions: {
    get(id: string): DshSession | undefined
    list(): DshSession[]
    flush(session: DshSession): Promise<unknown>
  }
  agents: {
    get(id: string): DshAgent | undefined
    list(): DshAgent[]
    create(options: JsonObject): Promise<{ agent: DshAgent }>
  }
  llm: {
    listProviders(): { id: string }[]
    listModels(provider: string): Promise<readonly { id: string }[]>
    resolveCallConfig(route: Route): Promise<unknown>
    resolveModelInfo(
      provider: string,
      model: string,
    ): Promise<{
      context?: { contextWindow: number }
      inputModalities?: readonly string[]
      defaultMaxTokens?: number
      reasoning?: { efforts: readonly { id: string }[]; defaultEffort?: string }
    }>
    stream(options: JsonObject): AsyncIterable<Chunk>
  }
  tokenMeter: { measure(session: DshSession): { totalTokens: number } }
  sessionProjections: { register(definition: JsonObject): unknown }
  sessionPersistence: {
    /** Only a store that keeps files has it. */
    locate?(header: DshHeader): { path?: string } | undefined
    list(options: { signal: AbortSignal | undefined }): Promise<StoredHeader[]>
    open(
      id: string,
      access: 'read',
    ): Promise<{
      header: DshHeader
      inheritedEventCount: number
      read(seq: number): Promise<{ events: DshEvent[] }>
      close(): Promise<void>
    }>
  }
  sessionQuery: {
    readTitle(id: string): Promise<{ title: string } | undefined>
    filterSessions(filters: JsonObject[]): Promise<{ header: DshHeader }[]>
    observeSession(id: string, options: JsonObject): Promise<StoredLog & Disposable>
  }
  settings: object
  hmr: { runExclusive(operation: () => Promise<void>): Promise<void> }
  configEditor: { edit(entry: unknown, change: () => unknown): Promise<void> }
  connection: { fetch: { register(route: JsonObject): unknown } }
  goals: {
    get(agent: DshAgent): DshGoal | undefined
    disarm(agent: DshAgent): unknown
    pause(agent: DshAgent, ref: GoalRef): unknown
    resume(agent: DshAgent, ref: GoalRef): unknown
    block(agent: DshAgent, ref: GoalRef, reason: { code: string; message: string }): unknown
    create(agent: DshAgent, goal: { objective: string; maxGoalRounds: number }): unknown
  }
  jobs: { list(owner: string): DshJob[]; kill(id: string, owner: string, reason: string): unknown }
  subagents: {
    getProvider(name: string): { capabilities?: { agentOptions?: boolean } } | undefined
    startActivation(spec: JsonObject): Promise<{ childId: string; result: Promise<unknown> }>
    resolveMaxDepth(): number | undefined
    interrupt(childId: string, by: { kind: 'user'; parentSessionId: string }): void
    /** Resolves with whether any child was at work. */
    waitForChildren(parent: DshAgent): Promise<boolean>
    /** Later releases */
    capacityOf?(agent: DshAgent): { running: number }
  }
  agentDefaultModel: { currentSelection(): Route; saveSelection(route: Route): Promise<void> }
  sessionController: {
    create(payload: JsonObject): Promise<{ sessionId: string }>
    /** Resumes a stored session. The answer has either an agent or an error. */
    resolveAgent(id: string): Promise<{ agent?: DshAgent; error?: { code: string; message: string } }>
    selectModel(payload: JsonObject): Promise<unknown>
  }
  schedule: Schedule
  shell: DshShell
  appReady: { onReady(listener: () => void): () => void }
  headlessStartup: { json?: boolean }
  sdkAppStartup: object
  acpAppStartup: object
  workingDirectory: {
    get(session: DshSession): string
    ensure(agent: DshAgent): Promise<string>
    set(agent: DshAgent, path: string): Promise<unknown>
  }
  agentTeams: {
    tryMembership(agent: DshAgent): object | undefined
    listTasks(agent: DshAgent): TeamTask[]
    isEnabled?(agent: DshAgent): boolean
    setEnabled(agent: DshAgent, enabled: boolean): Promise<void>
  }
  fs: { resolve(path: string): Promise<unknown>; stat(target: unknown): Promise<unknown> }
  subprocess: {
    resolveExecutable(name: string): Promise<string>
    spawn(spec: JsonObject): {
      done: Promise<{ exitCode: number | null }>
      collected: Record<'stdout' | 'stderr', { readFrom(byte: number): { text: string; lossy: boolean } }>
    }
  }
  sandbox: { confine(argv: string[], policy: unknown): Promise<{ argv: string[] }> }
  sandboxPolicy: { resolve(request: { session: DshSession | undefined; mode?: 'read-only' }): { mode: string } }
  profileContext: {
    dir: string
    installAnchor: string
    home: string
    patchPath: string
    overlays?: { id?: string; config?: unknown }[]
    overlayPaths?: string[]
  }
  workspaceRegistry: { list(): DshWorkspace[]; archivedSessionIds: readonly string[] }
  agentPresets: {
    resolve(id: string): Promise<unknown>
    mount(ctx: DshContext, id: string): Promise<unknown>
    serviceFor(agent: DshAgent, name: 'planMode'): PlanMode | undefined
  }
  planMode: PlanMode
  permissionPresets: {
    /** It holds `auto` while a reviewer is loaded. */
    names?: readonly string[]
    resolve(preset: string): unknown
    current(session: DshSession): string
    set(session: DshSession, preset: string): void
  }
  sessionTitle: {
    get(session: DshSession): { title: string } | undefined
    rename(session: DshSession, title: string): unknown
  }
}

export type StepDecision = { kind: 'reject' } | { kind: 'enter'; messages: DshMessage[] }

export interface Execution {
  /** The same in every hook of one call. */
  token: symbol
  name: string
  callId: string
  agent?: DshAgent
}

/** What dsh has put together for one step's request. */
export interface PromptAssembly {
  tools: { name: string }[]
}

export type RequestError = DshRequestError & { agent: DshAgent }
export type AskRequest = DshAsk & { agent?: DshAgent }

export interface Hooks {
  'approval/request': (request: AskRequest, next: () => Promise<unknown>) => Promise<unknown>
  'user-questions/request': Hooks['approval/request']
  'system-prompt/assemble': (
    assembly: PromptAssembly,
    context: { agent?: DshAgent },
    next: () => Promise<PromptAssembly>,
  ) => Promise<PromptAssembly>
  'session/created': (session: DshSession) => void
  'session/event': (session: DshSession, event: DshEvent) => void
  'subagent/start': (child: { id: string; local?: boolean }) => void
  'subagent/end': (child: { id: string }) => void
  'agent/created': (payload: { agent: DshAgent }) => void | Promise<void>
  'agent/turn-stopping': () => Promise<void>
  'agent/disposed': (payload: { agent: DshAgent }) => void
  'agent/status': (payload: { agent: DshAgent; status: string }) => void
  'agent/inbox/inserted': (payload: { agent: DshAgent; message: DshMessage }) => void
  'agent/request-error': (payload: RequestError, next: () => Promise<unknown>) => Promise<unknown>
  'permission-presets/catalog-changed': () => void
  'agent/pre-step': (
    payload: { agent: DshAgent; messages: DshMessage[]; step: number; signal?: AbortSignal },
    next: () => Promise<StepDecision>,
  ) => Promise<StepDecision>
  'tools/pre-execute': (execution: Execution, next: () => Promise<unknown>) => Promise<unknown>
  'tools/execute': (execution: Execution, next: () => Promise<unknown>) => Promise<unknown>
  'tools/post-execute': (
    execution: Execution,
    result: { isError: boolean },
    next: () => Promise<{ additionalContexts?: DshMessage[] }>,
  ) => Promise<unknown>
}

/** A Cordis context inside dsh. */
export interface DshContext {
  /** `entry` is the patch row that loaded the plugin. */
  fiber: { parent?: { fiber?: object }; entry?: object }
  logger: {
    exporter(sink: {
      levels: { default: number }
      export(message: { name: string; args: unknown[] }): unknown
    }): unknown
  }
  /** Reading it throws in later releases. */
  root: DshContext
  baseUrl?: string
  get<K extends keyof Services>(name: K): Services[K] | undefined
  on<K extends keyof Hooks>(name: K, listener: Hooks[K], options?: { prepend: boolean }): () => unknown
  inject(names: (keyof Services)[], callback: (ctx: DshContext & Services) => void): unknown
  effect(setup: () => () => unknown): unknown
  plugin(plugin: { name: string; apply(ctx: DshContext): void }): PromiseLike<unknown> & { dispose(): Promise<void> }
}
