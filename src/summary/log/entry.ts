/** The things that were said or done in a session. A brief, the summary call's transcript and a recall all read these. */
import type { JsonObject } from '../../shared/json.ts'
import type { Answer, Attachment, InstructionSource, PlanReview, Todo } from '../../shared/log/content.ts'
import type { EventOf } from '../../shared/log/events.ts'
import { keepEnd } from '../../shared/text.ts'

const MAX_JOB_OUTPUT_CHARS = 20_000

/**
 * The word by which the model is told how a call ended.
 * - `refused`: the person rejected its approval.
 * - `running`: it went on as a background job, whose end the log does not tell.
 * - `stopped`: it was called off before it began, or its job was killed.
 * - `unknown`: its turn was cut off while it ran, so it may or may not have had its effect.
 */
export type Outcome = 'ok' | 'failed' | 'refused' | 'running' | 'stopped' | 'unknown'

/** A call with its result, nested in `run_code` or not. One that went on as a job has that job's ending and output. */
export interface CallEntry {
  kind: 'call'
  name: string
  args: JsonObject
  /** Its command, its path or else its arguments as JSON. */
  subject: string
  outcome: Outcome
  /** It was called off before it began, or its approval was not given. */
  neverRan: boolean
  /** A command's, if it ended with one. */
  exitCode?: number | undefined
  output: string
  /** Set if it went on as a job: its own output, and then each read. If the job has ended, a `job-end` entry marks when. */
  jobOutputs?: string[]
  /** For a read of a job's output, the call that started the job. */
  readsJobOf?: CallEntry | undefined
  /** The directory that the session was in. The paths below are as the call wrote them. */
  directory: string | undefined
  changedFiles: string[]
  readFiles: string[]
}

/** What an entry says, without its place in the log. */
export type EntryContent =
  /** `midTurn` marks a remark into a running turn, and `queued` a message that was sent during one and waited for its own. */
  | { kind: 'person'; text: string; midTurn: boolean; queued: boolean; attachments: Attachment[] }
  | ({ kind: 'answer' } & Answer)
  /**
   * A `task` is what a subagent was started on, which is never the person's. `subagent` is what one, or a teammate,
   * reported to this session. A `draft` is what the person wrote into a brief, which is in no log.
   */
  | { kind: 'task' | 'agent' | 'subagent' | 'team-task' | 'draft'; text: string }
  /** `name` is the skill's or the channel's, and is empty otherwise. */
  | { kind: 'instruction'; text: string; source: InstructionSource; name: string }
  | { kind: 'plan'; text: string; review: PlanReview }
  | { kind: 'todos'; text: string; todos: Todo[] }
  | { kind: 'compaction'; text: string; hiddenSeqs: readonly unknown[] }
  | CallEntry
  | { kind: 'job-end'; call: CallEntry }
  | EventOf<'notice' | 'goal' | 'turn-end'>

/**
 * `seq` is the index of the event that completed the entry, and entries of one event share it. It holds until dsh
 * migrates the log, so never store it. `turn` is the latest turn to have started, or 0 before the first.
 */
export type Entry = EntryContent & { seq: number; turn: number; time: number }

export const isByPerson = ({ kind }: Entry): boolean => kind === 'person' || kind === 'answer' || kind === 'draft'

/** A job's output once the agent has read more of it. */
export const withRead = (output: string, read: string): string => keepEnd(`${output}\n${read}`, MAX_JOB_OUTPUT_CHARS)

export const todoLine = ({ status, content }: Todo): string => `[${status}] ${content}`
