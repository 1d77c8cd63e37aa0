/** A session's log with its text, in shapes that are the same on every dsh. */

export interface Todo {
  content: string
  status: string
}

export interface Answer {
  question: string
  text: string
}

/** The same log with its text, for the rare reads that need it. A `seq` holds only while the session is loaded. */
export type LogEntry =
  /** `task`: what a subagent was started on, which is never the person's. */
  | { kind: 'message'; seq: number; from: 'person' | 'task'; text: string }
  | { kind: 'notice'; seq: number; id: string; text: string }
  | { kind: 'assistant'; seq: number; text: string }
  | { kind: 'answers'; answers: Answer[] }
  /** A finished call, nested or not. */
  | {
      kind: 'call'
      name: string
      /** Its command, its path or else its arguments. */
      subject: string
      outcome: 'ok' | 'failed' | 'refused'
      isCommand: boolean
      output: string
      changedFiles: string[]
    }
  | { kind: 'todos'; todos: Todo[] }
  | { kind: 'compaction'; summary: string; hiddenSeqs: readonly unknown[] }
