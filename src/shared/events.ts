/** What we read from a session log, in shapes that are the same on every dsh. */

export type ApprovalOutcome = 'granted' | 'rejected' | 'cancelled' | 'unavailable'

/** The four kinds do not overlap: `input` is the part of a prompt that was neither read from the cache nor written to it. */
export interface Tokens {
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
}

/** A decision this fast came from a policy, not from a person. */
export const POLICY_DECISION_MS = 100

/** Tools whose whole run is a wait for the person. */
export const waitsForPerson = (tool: string): boolean => tool === 'ask_user_question' || tool === 'exit_plan_mode'

/** dsh closes a turn with these reasons by itself, after a crash or at a fork. */
export const isSynthetic = (reason: string): boolean => reason === 'interrupted' || reason === 'forked'

/** The stream that every fold follows. Translating an event copies no text and parses nothing. */
export type PacerEvent = { time: number } & (
  | { kind: 'turn-start'; turn: number }
  | { kind: 'turn-end'; reason: string }
  | { kind: 'step-start' | 'goal' }
  /** `args` is JSON text or an object. `parentId` is set for a call nested in `run_code`. */
  | { kind: 'call'; id: string; name: string; args: unknown; parentId: string | undefined }
  | { kind: 'result'; id: string; failed: boolean }
  | { kind: 'asked'; id: string; tool: string; callId: string | undefined }
  | { kind: 'decided'; id: string; outcome: ApprovalOutcome }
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
      source: 'reply' | 'failed-attempt' | 'compaction'
      inherited: boolean
    }
  | { kind: 'context-window'; tokens: number }
  | { kind: 'command'; id: string; name: string; args: string }
  | { kind: 'command-done'; id: string; failed: boolean }
  /** Input that dsh logs as the person's, or as another agent's. A subagent's task can be either. */
  | { kind: 'input'; fromPerson: boolean; inherited: boolean }
  /** A message of ours, or a report that dsh-time-introspect left. */
  | { kind: 'notice'; id: string; summary: string; text: string }
)
