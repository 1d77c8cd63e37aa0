/** A live agent, with its goal and the work that it has running. */
import type { SessionLink } from '../wire.ts'
import type { Route } from './model.ts'
import type { Session } from './session.ts'
import type { Workspace } from './workspace.ts'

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

/** The two ways in which work that holds an agent is told to stop. At most one of them aborts. */
export interface Stops {
  /** The person pressed dsh's stop button. */
  byPerson: AbortSignal
  /** dsh is shutting down, or is disposing of the agent. */
  byHost: AbortSignal
}

export interface Agent {
  readonly session: Session
  link(): SessionLink
  workspace(): Workspace
  /** A message is queued that will start or steer a turn. */
  hasInput(): boolean
  /** Runs `job` while prompts wait. Undefined, and no job, when a turn or other work is running. */
  whileIdle<T>(job: (stops: Stops) => Promise<T>): Promise<T> | undefined
  /** Whether the agent is in plan mode, or will be from its next turn. It may read the whole log. */
  isPlanning(): boolean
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

export interface AgentPorts {
  agentOf(session: Session): Agent | undefined
  /** Called when dsh has created an agent, or has resumed a stored session's. */
  onLoad(listener: (agent: Agent) => void): void
  /** Called in the same tick as the agent goes idle, before dsh queues a goal's next round. */
  onIdle(listener: (agent: Agent) => void): void
  /** Called when a message is queued that will start a turn, or that the person typed. */
  onInput(listener: (session: Session) => void): void
}
