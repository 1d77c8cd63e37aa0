/** A live agent, with its goal and the work that it has running. */
import type { Route } from '../log/events.ts'
import type { SessionLink } from '../wire.ts'
import type { Notice, Session } from './session.ts'
import type { Workspace } from './workspace.ts'

export interface Goal {
  objective: string
  phase: string
  /** Only an armed goal starts rounds by itself. */
  armed: boolean
  roundsLeft: number
}

/** An active goal that starts no round during a handoff attempt. Each method leaves it alone if someone has changed it since. */
export interface HeldGoal {
  /** dsh disarms a goal when it restarts. Such a goal stays disarmed, here or in the successor. */
  readonly wasArmed: boolean
  /** From now on it counts as armed, although dsh had disarmed it. */
  countAsArmed(): void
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

/** Something that belongs to a session and outlasts its turns. The texts are whole, and may hold secrets. */
export interface WorkItem {
  kind: 'job' | 'subagent' | 'reminder' | 'team-task'
  id: string
  /** A job's command, a subagent's label, a reminder's title or a task's subject. */
  title: string
  /** What it was started for. Empty if dsh does not say. */
  purpose: string
  /** When a reminder is due, or a task's status and owner. Otherwise empty. */
  state: string
}

export interface Agent {
  readonly session: Session
  /** A short question asked beside another session, which later dsh releases offer. */
  readonly isSideQuestion: boolean
  link(): SessionLink
  workspace(): Workspace
  /** Whether someone other than the owner, such as a LiveShare guest, has written here. It reads the whole log. */
  hasGuestInput(): boolean
  /** A message is queued that will start or steer a turn. */
  hasInput(): boolean
  /** It is in no turn. Other work may hold it all the same. */
  isIdle(): boolean
  /** Messages wait for the next step and start no turn, as those do that `holdSteps` has kept back. */
  hasKeptInput(): boolean
  /** Starts a turn with those messages. */
  takeUpKeptInput(): void
  /** Starts a turn with this notice, once the agent is free. Gives false if the agent is closing, or can take no message of ours. */
  wake(notice: Notice): boolean
  /** Runs `job` while prompts wait. Undefined, and no job, when a turn or other work is running. Subsystems use `IdleOwner.hold`. */
  whileIdle<T>(job: (stops: Stops) => Promise<T>): Promise<T> | undefined
  /** Whether the agent is in plan mode, or will be from its next turn. It may read the whole log. */
  isPlanning(): boolean
  /** The route of the session's last request. */
  lastRoute(): Route | undefined
  /** The route that its next request will take, as far as that is known. */
  nextRoute(): Route | undefined
  contextTokens(): number | undefined
  hasRunningJob(): boolean
  hasRunningChild(): boolean
  /** Running jobs and subagents, active reminders and open team tasks. A kind that dsh fails to list is left out. */
  ongoingWork(): Promise<WorkItem[]>
  goal(): Goal | undefined
  holdGoal(): HeldGoal | undefined
  pauseGoal(): void
  /** Stops an active goal's rounds, and lets a running turn finish. dsh logs the reason and shows `message` with the goal. */
  blockGoal(code: string, message: string): void
  /** Resumes the goal if it is blocked with this code. */
  unblockGoal(code: string): void
  /** Resolves once the log is on disk. */
  flush(): Promise<void>
}

export interface AgentPorts {
  agentOf(session: Pick<Session, 'id'>): Agent | undefined
  /** Every agent that dsh has loaded. */
  agents(): Agent[]
  /** Called when dsh has created an agent, or has resumed a stored session's. */
  onLoad(listener: (agent: Agent) => void): void
  /** Called in the same tick as the agent goes idle, before dsh queues a goal's next round. */
  onIdle(listener: (agent: Agent) => void): void
  /**
   * Called when a message is queued that will start a turn, or that the person typed. Reading dsh's queue is slow, so
   * it is done only for a session that `isWatched`.
   */
  onInput(isWatched: (session: Session) => boolean, listener: (session: Session) => void): void
}
