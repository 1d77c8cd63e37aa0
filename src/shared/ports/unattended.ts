/** What it takes to keep a run going with nobody there. */
import type { RequestFailure } from '../wire.ts'
import type { Agent } from './agent.ts'
import type { Session } from './session.ts'

/** Waiting can cure `outage` and `no-credit`, and neither of the others. */
export type FailureKind = 'outage' | 'no-credit' | 'overflow' | 'other'

/** A request on which dsh is about to give up. */
export interface FailedRequest extends RequestFailure {
  session: Session
  turn: number
  /** How long the provider asks to be left alone, or 0. */
  retryAfterMs: number
  /** The same object for every failure of one step, also after a reload. `retries` are ours so far. */
  outage: { readonly since: number; readonly retries: number }
  /** Aborts when the turn is cancelled. */
  signal: AbortSignal
}

/** An approval or a question that waits for the person. `plan` is any question that asks for permission. */
export interface OpenAsk {
  session: Session
  what: 'approval' | 'question' | 'plan'
  tool: string
  callId: string | undefined
  since: number
  /** Aborts when it is answered, cancelled or withdrawn. */
  closed: AbortSignal
  /** Closes its card, and fails its call. It can never grant or answer. A question's call fails with `reason`. */
  withdraw(this: void, reason: string): void
}

export interface ShellEnd {
  /** Null when a signal ended it. */
  exitCode: number | null
  timedOut: boolean
  /** The end of its standard output, and then of its standard error. */
  outputs: string[]
}

export interface UnattendedPorts {
  /** Resolves with true at that time, or with false as soon as one of the signals aborts. */
  sleepUntil(this: void, time: number, ...signals: AbortSignal[]): Promise<boolean>
  kindOfFailure(this: void, code: string): FailureKind
  /** When `wait` resolves with true, the same request is sent again inside the same turn. */
  retryRequests(wait: (failed: FailedRequest) => Promise<boolean>): void
  /** Tells of each one that opens, in any session, since the person may leave while it is open. */
  watchAsks(listener: (ask: OpenAsk) => void): void
  /** Those from before a reload are among them. */
  openAsks(): OpenAsk[]
  /** Runs it as the agent's own commands run: in its directory and sandbox. It leaves no trace in the log, and rejects if it cannot start. */
  runInShell(agent: Agent, command: string, options: { timeoutMs: number; signal: AbortSignal }): Promise<ShellEnd>
  /** Called once dsh has booted, in a profile that can load a stored session with no page open. */
  whenHosting(listener: () => void): void
  /** Gives `elsewhere` if another dsh on the same home has the session. It rejects if the session cannot be loaded. */
  loadAgent(sessionId: string): Promise<Agent | 'elsewhere'>
  /** Lets the goal start rounds again, if it has any left and does not do so already. */
  resumeGoal(agent: Agent): void
  /** Does what dsh's Stop button does. */
  cancel(agent: Agent): void
  /** Ends its jobs, and its subagents that are other programs. The news of each end wakes it. */
  endBackgroundWork(agent: Agent): void
}
