/** The phases of a session's handoff state, and which events can happen in each. */
import type { HandoffEvent, State } from './transition.ts'

export type Phase =
  | 'counting'
  | 'offered'
  | 'queued'
  /** An attempt writes a preview or a draft's summary, and starts nothing. */
  | 'previewing'
  /** An attempt writes the brief for a successor. */
  | 'writing'
  /** That attempt has stored the successor's id. */
  | 'starting'
  /** The successor has its brief, and the attempt has not ended yet. */
  | 'handed-off'
  /** A successor's id is stored, and no attempt of this process has stored it. */
  | 'interrupted'

/** Whether an attempt is under way that starts a successor. */
export const isSending = ({ attempt }: Pick<State, 'attempt'>): boolean =>
  attempt?.purpose === 'automatic' || attempt?.purpose === 'manual'

/** The phase follows from the state and is not stored, so a record that a crash or another dsh left has one too. */
export function phaseOf({ record, attempt }: State): Phase {
  if (attempt?.successorId !== undefined)
    return record.to.some(({ link }) => link.sessionId === attempt.successorId) ? 'handed-off' : 'starting'
  if (record.pending) return 'interrupted'
  if (attempt) return isSending({ attempt }) ? 'writing' : 'previewing'
  return record.queued ? 'queued' : record.offer ? 'offered' : 'counting'
}

const AT_REST: Phase[] = ['counting', 'offered', 'queued']

/** An attempt that has stored no id can run beside an interrupted handoff, so that phase takes its events too. */
const PHASES_OF: Record<HandoffEvent['kind'], Phase[] | 'any'> = {
  offered: ['counting', 'offered', 'previewing', 'writing', 'starting'],
  'dry-run-reported': ['counting', 'offered'],
  'notices-ignored': AT_REST,
  queued: AT_REST,
  'attempt-began': [...AT_REST, 'interrupted'],
  'summary-asked': ['previewing', 'interrupted'],
  'summary-ended': ['previewing', 'interrupted'],
  'successor-reserved': ['writing', 'starting'],
  'successor-released': ['starting', 'interrupted'],
  'successor-unconfirmed': ['interrupted'],
  'handed-off': ['starting', 'interrupted'],
  'took-over': ['counting'],
  failed: ['writing', 'starting', 'interrupted'],
  dropped: [...AT_REST, 'previewing', 'writing', 'starting', 'interrupted'],
  'attempt-ended': ['previewing', 'writing', 'starting', 'handed-off', 'interrupted'],
  // The person, a compaction and the provider bring these about whenever they like.
  dismissed: 'any',
  'crossing-ended': 'any',
  'compaction-offered': 'any',
  'session-deleted': 'any',
  'draft-edited': 'any',
  'draft-discarded': 'any',
  'first-request-ended': 'any',
  'summary-billed': 'any',
}

export function canHappen({ kind }: HandoffEvent, phase: Phase): boolean {
  const phases = PHASES_OF[kind]
  return phases === 'any' || phases.includes(phase)
}

/** Whether the event says that a successor has, or may have, the work. To forget that could start a second one. */
export const tellsOfSuccessor = ({ kind }: HandoffEvent): boolean =>
  kind === 'handed-off' || kind === 'successor-unconfirmed' || kind === 'took-over'
