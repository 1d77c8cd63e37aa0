/** What the features need from a host. `host/` builds these for whichever dsh is running. */
import type { PacerEvent } from '../log/events.ts'
import type { Reporter } from '../health.ts'
import type { JsonObject } from '../json.ts'
import type { Bilingual, Endpoint, Endpoints, IdOnlyEndpoint, Pulse, Reply, SettingNote } from '../wire.ts'
import type { Agent, AgentPorts } from './agent.ts'
import type { CatalogPorts } from './catalog.ts'
import type { Headless } from './headless.ts'
import type { ModelPorts } from './model.ts'
import type { ProgramPorts } from './programs.ts'
import type { Fold, FoldOf, Notice, Session, SessionListPorts } from './session.ts'
import type { Successors } from './successors.ts'
import type { UnattendedPorts } from './unattended.ts'

export interface Tool {
  name: string
  description: string
  parameters: JsonObject
  output: JsonObject
  /** Throws to refuse the call. */
  run(args: JsonObject, session: Session | undefined): JsonObject | Promise<JsonObject>
  /** The text that the model reads, from the value that `run` gave. */
  render(value: JsonObject): string
}

/** A tool that answers with text, and may take its time. `run` rejects to refuse the call. */
export interface TextTool extends Pick<Tool, 'name' | 'description' | 'parameters'> {
  run(args: JsonObject, session: Session, signal: AbortSignal): Promise<string>
}

export interface Command {
  name: string
  description: string
  hint?: string
  /** Throws a Refusal to answer with an error. */
  run(input: string, session: Session, signal: AbortSignal): string | Promise<string>
}

/** Follows dsh's auto review, in which a model judges each call before it runs. Reviews can overlap. */
export interface ReviewWatcher {
  /** Such a tool runs with no review. It must be harmless whatever its arguments. */
  needsNoReview(this: void, tool: string): boolean
  started(this: void, session: Session): void
  ended(this: void, session: Session): void
}

/** A model call that is about to be made. */
export interface NextStep {
  step: number
  /** The step has a message from the person, or one is queued behind it. */
  fromPerson: boolean
  isGoalRound: boolean
  /** All its messages come from jobs, subagents or reminders. */
  fromBackground: boolean
}

/** Paths are lists of names under the profile folder. */
export interface Files {
  /** Undefined when there is no such file. */
  read(path: readonly string[]): string | undefined
  /** Atomic, and readable by the owner alone. */
  write(path: readonly string[], text: string): Promise<void>
  locate(path: readonly string[]): string
  /** The names in a folder, which need not exist. */
  list(path: readonly string[]): string[]
  remove(path: readonly string[]): Promise<void>
}

/** The dsh that is running. */
export interface Release {
  version: string
  newestTested: string
  isNewer: boolean
}

/** A throw from any callback given here is contained and reported. All is undone when the sub-plugin unloads. */
export interface Host
  extends Reporter, AgentPorts, CatalogPorts, ModelPorts, ProgramPorts, SessionListPorts, UnattendedPorts {
  readonly successors: Successors
  /** The same object across live reloads, for state that belongs to the process. */
  readonly process: object
  /** Undefined if dsh does not say. It never rejects. */
  release(this: void): Promise<Release | undefined>
  readonly files: Files
  readonly headless: Headless
  /** Keeps one fold for each session, made on first use from its past log. Returns the way to a session's fold. */
  follow<F extends Fold>(create: (session: Session) => F): FoldOf<F>
  /** Gives every fold a session's past, with pauses. A session with an agent has had it; await this for any other. */
  catchUp(session: Session): Promise<void>
  /** Adds messages at the end of a step's input, unless that would cause a model call. Later hooks go last. */
  beforeStep(notices: (session: Session, step: number) => Notice[] | Promise<Notice[]>): void
  /** Ends the turn before a step that is forbidden. The step's messages stay queued, and the next turn has them. */
  holdSteps(forbids: (session: Session, next: NextStep) => boolean | Promise<boolean>): void
  /** Adds a message after the step's tool results, and leaves the call's result alone. A call that never ran has no end. */
  afterCall(notice: (session: Session, callId: string, endedAt: number | undefined) => Notice | undefined): void
  watchReviews(watcher: ReviewWatcher): void
  /** The time since the machine started, with the time in which it slept. */
  uptimeMs(this: void): number
  /** Registers all or none, for main sessions only. Returns whether the model has them now. */
  addTools(tools: readonly Tool[]): () => boolean
  /**
   * Gives a tool to each agent that `isFor` picks when dsh creates or resumes it, so before its first request. The
   * function that it returns gives it to one more agent, from the next request on. That costs the provider's cache.
   */
  addToolFor(isFor: (agent: Agent) => boolean, tool: TextTool): (agent: Agent) => void
  addCommand(command: Command): void
  /** Publishes a small fold to browsers. `step` returns the same state when nothing changed. */
  project<S extends { view: Pulse }>(initial: S, step: (state: S, event: PacerEvent) => S): void
  /** Each endpoint is a route behind dsh's login. */
  serve(endpoints: readonly string[], answer: (endpoint: string, payload: unknown) => Promise<Reply<unknown>>): void
  /** A session that dsh has loaded. */
  liveSession(id: string): Session | undefined
  /** A live or stored session, without resuming it. */
  findSession(id: string): Promise<Session | undefined>
  /** The same for a log that is read once from end to end. It is faster, and dsh keeps no copy. */
  readOnce(id: string): Promise<Session | undefined>
  /** Unloading waits for it. */
  onUnload(finish: () => Promise<void>): void
}

/** What a running subsystem gives `/pacer`. */
export interface Subsystem {
  describe(session: Session): Bilingual[] | Promise<Bilingual[]>
  /** The settings that have no effect, and why. The settings card asks with no session. */
  notes?(session?: Session): SettingNote[]
}

/** A subsystem's answers to the browser. The payload has been validated, and its session found. */
export type Handlers<E extends Endpoint> = {
  [K in E]: (
    session: K extends IdOnlyEndpoint ? Pick<Session, 'id'> : Session,
    payload: Endpoints[K][0],
  ) => Endpoints[K][1] | Promise<Endpoints[K][1]>
}
