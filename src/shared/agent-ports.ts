/** What a handoff needs from a host: the agent that hands off, a model call, and a successor. */
import type { Notice, Session } from './ports.ts'
import type { SessionLink } from './wire.ts'

export interface Route {
  provider: string
  model: string
  reasoningEffort?: string
}

export interface Goal {
  objective: string
  phase: string
  /** Only an armed goal starts rounds by itself. */
  armed: boolean
  roundsLeft: number
}

/** An active goal that starts no round during a pass. Each method leaves it alone if someone has changed it since. */
export interface HeldGoal {
  /** dsh disarms a goal when it restarts. Such a goal stays disarmed, here or in the successor. */
  readonly wasArmed: boolean
  rearm(): void
  /** Pauses it here, and creates it in the successor when one is given. Returns whether it moved. */
  leave(successor: Agent | undefined): boolean
}

export interface Agent {
  readonly session: Session
  link(): SessionLink
  /** A message is queued that will start or steer a turn. */
  hasInput(): boolean
  /** Runs `job` while prompts wait. Undefined, and no job, when a turn or other work is running. */
  whileIdle<T>(job: (cancelled: AbortSignal) => Promise<T>): Promise<T> | undefined
  /** The route of the session's last request. */
  lastRoute(): Route | undefined
  contextTokens(): number | undefined
  runningJobs(): string[]
  hasRunningChild(): boolean
  goal(): Goal | undefined
  holdGoal(): HeldGoal | undefined
  pauseGoal(): void
  /** Resolves once the log is on disk. */
  flush(): Promise<void>
}

export interface ModelCall {
  route: Route
  system: string
  prompt: string
  maxTokens: number
  signal: AbortSignal
}

export type SuccessorKind =
  | { target: 'session' }
  | { target: 'subagent'; provider: string; delivery: 'parent' | 'caller' }

/** A successor that exists, or is ready to, and has not been given its brief. */
export interface Prepared {
  /** The id that was asked for, unless the host chose another. */
  readonly id: string
  /** Gives it the brief, unless `signal` aborts first. */
  start(brief: Notice, signal: AbortSignal): Promise<Started>
}

export interface Started {
  link: SessionLink
  /** Never rejects. */
  firstTurnEnded: Promise<void>
}

export interface Successors {
  /** Whether the host keeps top-level sessions running by itself, as the web and desktop profiles do. */
  hostsSessions(): boolean
  /** Whether a successor of this kind gets the id that we choose. */
  takesId(kind: SuccessorKind): boolean
  /** Throws when this kind of successor cannot be started. */
  check(kind: SuccessorKind): void
  /** The window of the model that a successor would get, if the person has picked it since the last request. */
  pickedWindow(source: Agent): Promise<number | undefined>
  prepare(source: Agent, kind: SuccessorKind, id: string, label: string): Promise<Prepared>
  /** Takes a session that never got its brief out of the person's sight. Its id can be used again. */
  withdraw(id: string): Promise<void>
}

export interface AgentPorts {
  agentOf(session: Session): Agent | undefined
  /** Called in the same tick as the agent goes idle, before dsh queues a goal's next round. */
  onIdle(listener: (agent: Agent) => void): void
  /** Called when a message is queued that will start a turn, or that the person typed. */
  onInput(listener: (session: Session) => void): void
  /** Throws when the route has no provider. */
  checkRoute(route: Route): void
  /** One call with no session, tools or retry. Throws on a failure. */
  complete(call: ModelCall): Promise<{ text: string; cutOff: boolean }>
  readonly successors: Successors
}
