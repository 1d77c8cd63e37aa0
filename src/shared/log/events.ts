/** What we read from a session log, in shapes that are the same on every dsh. */
import type { Tokens } from '../wire.ts'
import type { CallEnding, JobStatus, Message, ResultDetails, Todo } from './content.ts'

export type ApprovalOutcome = 'granted' | 'rejected' | 'cancelled' | 'unavailable'

export const NO_TOKENS: Readonly<Tokens> = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }

export const tokenCount = ({ input, output, cacheRead, cacheWrite }: Tokens): number =>
  input + output + cacheRead + cacheWrite

export const sumTokens = (a: Tokens, b: Tokens): Tokens => ({
  input: a.input + b.input,
  output: a.output + b.output,
  cacheRead: a.cacheRead + b.cacheRead,
  cacheWrite: a.cacheWrite + b.cacheWrite,
})

/** A model, by dsh's ids. Events do not give the effort. */
export interface Route {
  provider: string
  model: string
  reasoningEffort?: string
}

/** The moment at which the model began a part of its reply. */
export interface BlockStart {
  time: number
  block: 'thinking' | 'answer' | 'tool-args'
}

export interface Approval {
  tool: string
  outcome: ApprovalOutcome
  askedAt: number
  decidedAt: number
  /** False when there was nobody to ask, as in a headless run, or when a policy refused without asking. */
  answerable: boolean
  /** It was answerable, and took longer than a policy takes. */
  byPerson: boolean
}

/** The fields from `parent` on come from the pairing. The last three can change until the call has ended. */
export interface Call {
  kind: 'call'
  time: number
  id: string
  name: string
  /** JSON text or an object. */
  args: unknown
  /** The id of the `run_code` call that this one is nested in. */
  parentId: string | undefined
  parent?: Call | undefined
  hasChildren?: boolean
  hasAsked?: boolean
  /** The latest of its approvals to be decided. */
  approval?: Approval
}

/** Why a turn ended on an error. The message may be a provider's, of any length and with secrets. */
export interface Failure {
  code: string
  message: string
}

/** A decision this fast came from a policy, not from a person. */
export const POLICY_DECISION_MS = 100

/** dsh closes a turn with these reasons by itself, after a crash or at a fork. */
export const isSynthetic = (reason: string): boolean => reason === 'interrupted' || reason === 'forked'

/** The stream that every fold follows. Translating an event copies no text and parses nothing, so what
 * would take that is a function. `call`, `approval` and `unended`, the calls that a turn left without a result, come from the
 * pairing. `call` is undefined when the event names no open call. */
export type PacerEvent = { time: number } &
  /** `inherited` marks the part of a fork that it took over from its source. */
  (
    | { kind: 'turn-start'; turn: number; inherited: boolean; unended?: Call[] }
    /** `atShutdown`: dsh cancelled the turn because it is shutting down, and may never write this event. */
    | {
        kind: 'turn-end'
        reason: string
        atShutdown: boolean
        cancelledBy?: string
        failure?: Failure
        unended?: Call[]
      }
    /** `goal-round` is the message with which dsh starts a round of a goal. */
    | { kind: 'step-start' | 'goal-round' }
    /** dsh's goal as it is from here on. It is undefined once the goal is cleared. */
    | { kind: 'goal'; goal: { objective: string; phase: string } | undefined }
    /** The first request after dsh has loaded the session again, and one with another model, other settings or other tools. */
    | { kind: 'agent-resumed' | 'request-change' }
    /** The end of a subagent that runs `inBackground` comes as `background-news`. */
    | { kind: 'subagent-start'; id: string; inBackground: boolean }
    | Call
    /** `failed` is dsh's view, in which a command that exits non-zero has not failed. dsh adds a `synthetic` result after a crash. */
    | {
        kind: 'result'
        id: string
        failed: boolean
        synthetic: boolean
        ending(): CallEnding
        output(): string
        details(): ResultDetails
        call?: Call | undefined
      }
    /** Each command runs as a job, which can outlast its call. */
    | { kind: 'job-start'; id: string; callId: string | undefined; call?: Call | undefined }
    | { kind: 'job-end'; id: string; failed: boolean; status: JobStatus }
    /** A message that says that a job or a subagent has ended. `id` is the subagent's. */
    | { kind: 'background-news'; id: string; message(this: void): Message }
    /** When `asks` is false, dsh refuses whatever needs approval without asking, as it does for subagents. */
    | { kind: 'approval-policy'; asks: boolean }
    | { kind: 'asked'; id: string; tool: string; callId: string | undefined; call?: Call | undefined }
    | { kind: 'decided'; id: string; outcome: ApprovalOutcome; approval?: Approval; call?: Call }
    | { kind: 'retry-start' | 'retry-end' | 'compaction-start' }
    | { kind: 'compaction-end'; failed: boolean }
    /**
     * A model call was billed: `tokens` is the sum of `kinds`. `inherited` marks the part of a fork that its source was
     * billed for. A compaction's call sends another prompt than a step's, so it says nothing of the context's size.
     */
    | {
        kind: 'usage'
        tokens: number
        kinds: Tokens
        blocks: readonly BlockStart[]
        /** A failed attempt does not name its model, which is that of the last `context-window`. */
        route: Route | undefined
        source: 'reply' | 'failed-attempt' | 'compaction'
        inherited: boolean
        /** The reply, or the summary of a compaction, which stands in for the events at `hiddenSeqs`. */
        text(this: void): string
        hiddenSeqs: readonly unknown[] | undefined
      }
    | { kind: 'context-window'; tokens: number; route: Route }
    /** The todo list was written, and `open` of its entries are not completed. */
    | { kind: 'todos'; open: number; todos(this: void): Todo[] }
    | { kind: 'command'; id: string; name: string; args: string }
    | { kind: 'command-done'; id: string; failed: boolean }
    /** Input that dsh logs as the person's, or as another agent's. A subagent's task can be either. */
    | {
        kind: 'input'
        fromPerson: boolean
        inherited: boolean
        text?(this: void): string
        message?(this: void): Message
      }
    /** Any other message in the user's role that is not ours. */
    | { kind: 'plugin-input'; message(this: void): Message }
    /** The messages with these ids wait to start a turn each. */
    | { kind: 'queued'; ids: string[] }
    /** The next input is the task of the subagent whose log this is, or was before a fork. */
    | { kind: 'task-follows' }
    | { kind: 'directory'; path: string }
    /** The latest state of one task on an agent team's board. */
    | { kind: 'team-task'; id: string; status: string; text: string }
    /** A message of ours, or a report that dsh-time-introspect left. */
    | { kind: 'notice'; id: string; summary: string; text: string }
  )

/**
 * Whether the event shows that the turn which was open before it was cut off. dsh closes such a turn with events that
 * repeat the time of the last real one, or not at all.
 */
export const showsCutOff = (event: PacerEvent): boolean =>
  event.kind === 'turn-start' ||
  (event.kind === 'result' && event.synthetic) ||
  (event.kind === 'turn-end' && event.reason === 'interrupted')

export type EventOf<Kind extends PacerEvent['kind']> = PacerEvent & { kind: Kind }
