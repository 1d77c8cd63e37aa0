/** What the messages and results of a log hold. An event reads it only when asked. */
import type { JsonObject } from '../json.ts'

/**
 * `moved-to-background` is dsh's timeout, which kills nothing. A call is `cut-off` when a cancel or a crash
 * came while it ran, and `not-started` when it came before. A command is `stopped` when its job was killed. A question or a
 * plan review is `dismissed` when the person closed it to answer in their own words.
 */
export type CallEnding =
  | 'ok'
  | 'failed'
  | 'timed-out'
  | 'moved-to-background'
  | 'started-in-background'
  | 'cut-off'
  | 'not-started'
  | 'stopped'
  | 'dismissed'

export interface JobStatus {
  id: string
  ending: CallEnding
  exitCode?: number
}

export interface Todo {
  content: string
  status: string
}

/** An image or a file of a message. dsh stores its bytes, and any session can be given the reference. */
export interface Attachment {
  /** What stands for it in the message's text. */
  placeholder: string
  isImage: boolean
  /** dsh's own block, which only the seam reads. */
  reference: JsonObject
}

export interface Answer {
  question: string
  text: string
  /** The choices that were offered, one to a line, when the answer alone does not tell what was chosen. */
  options?: string
}

/**
 * Where an instruction came from that the person did not type. A `guest` is someone that the session is shared with, a
 * `channel` is a plugin that sends prompts, and an `agent` is the parent or a teammate.
 */
export type InstructionSource = 'skill' | 'reminder' | 'guest' | 'channel' | 'agent'

/** `declined` covers "keep planning", whose feedback follows as an `answers` entry. */
export type PlanReview = 'approved' | 'declined' | 'dismissed' | 'unanswered'

/** A message in the user's role that is not ours. */
export interface Message {
  id: string
  /** A `subagent` reports its result. With `dsh`'s messages it goes on with work that the log holds already. */
  from: 'person' | 'subagent' | 'dsh' | InstructionSource
  /** The skill's or the channel's name. It is empty otherwise. */
  name: string
  /** It has a placeholder for each attachment. */
  text: string
  attachments: Attachment[]
  /** The text as a subagent's task, if the message can be one. */
  task?: string
  /** The person's late answers to a question, the prompts of the reminders that are due, and the news of a job. */
  answers?: Answer[]
  prompts?: string[]
  job?: JobStatus | undefined
}

/** What the result of one of dsh's own tools tells. The paths are as the call wrote them. */
export interface ResultDetails {
  exitCode?: number | undefined
  changedFiles: string[]
  readFiles: string[]
  answers: Answer[]
  review?: PlanReview
  /** The id of the job as which a command goes on, and the status of the job that the call has read. */
  startedJob?: string | undefined
  job?: JobStatus | undefined
}
