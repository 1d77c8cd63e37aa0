/** What a brief and a recall read of a log. `entries.ts` derives it from the events. */
import type { EventOf } from '../../shared/log/events.ts'
import type { Answer, Attachment, CallEnding, InstructionSource, PlanReview, Todo } from '../../shared/log/content.ts'
import type { JsonObject } from '../../shared/json.ts'

/**
 * The word by which the model is told how a call ended.
 * - `refused`: the person rejected its approval.
 * - `running`: it goes on as a background job, and a later `job` entry may tell how it ended.
 * - `stopped`: it was called off before it began, or its job was killed.
 * - `unknown`: its turn was cut off while it ran, so it may or may not have had its effect.
 */
export type Outcome = 'ok' | 'failed' | 'refused' | 'running' | 'stopped' | 'unknown'

export const OUTCOME_OF: Record<CallEnding, Outcome> = {
  ok: 'ok',
  failed: 'failed',
  'timed-out': 'failed',
  dismissed: 'failed',
  'moved-to-background': 'running',
  'started-in-background': 'running',
  'not-started': 'stopped',
  stopped: 'stopped',
  'cut-off': 'unknown',
}

/** A call with its result, nested in `run_code` or not. */
export interface Call {
  kind: 'call'
  name: string
  args: JsonObject
  /** Its command, its path or else its arguments as JSON. */
  subject: string
  outcome: Outcome
  /** It was called off before it began, or its approval was not given. */
  neverRan?: boolean | undefined
  isCommand: boolean
  /** A command's, if it ended with one. */
  exitCode?: number | undefined
  output: string
  /** The directory that the session was in. The paths below are as the call wrote them. */
  directory: string | undefined
  /** The folder that a command was told to run in, if any. */
  workdir?: string | undefined
  changedFiles: string[]
  readFiles: string[]
}

/** What an entry says, without its place in the log. An `id` survives forks, restarts and dsh's migrations. */
export type EntryContent =
  /** A `task` is what a subagent was started on, which is never the person's. `midTurn` marks a remark into a running
   * turn, and `queued` a message that was sent during one and waited for its own. */
  | {
      kind: 'message'
      id: string
      from: 'person' | 'task'
      text: string
      midTurn: boolean
      queued?: boolean
      attachments?: Attachment[]
    }
  /** `name` is the skill's or the channel's, and is empty otherwise. */
  | { kind: 'instruction'; source: InstructionSource; name: string; text: string }
  | EventOf<'notice' | 'goal' | 'team-task'>
  | { kind: 'assistant'; text: string }
  | { kind: 'answers'; id: string; answers: Answer[] }
  | { kind: 'plan'; text: string; review: PlanReview }
  | Call
  /** News of a command that was `running`. `output` is the end of all that the agent has read of it. */
  | ({ kind: 'job'; command: string; outcome: Outcome; output: string } & Pick<
      Call,
      'directory' | 'workdir' | 'exitCode'
    >)
  /** What a subagent or a teammate reported to this session. */
  | { kind: 'subagent-result'; sessionId: string; text: string }
  | { kind: 'todos'; todos: Todo[] }
  | { kind: 'compaction'; summary: string; hiddenSeqs: readonly unknown[] }
  | { kind: 'turn-end'; reason: string }

/**
 * `seq` is the index of the event that completed the entry, and entries of one event share it. It holds until dsh
 * migrates the log, so never store it. `turn` is the latest turn to have started, or 0 before the first.
 */
export type Entry = EntryContent & { seq: number; turn: number; time: number }
