/** A session's handoff state, the events that change it, and the one function that does. All of it is pure. */
import { isDeepStrictEqual } from 'node:util'
import type { BilledCall } from '../../shared/ports/model.ts'
import { type Bilingual, type Confirmed, type DraftEdit, hasEdits, withEdit } from '../../shared/wire.ts'
import { joined } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import type { Arming, Draft, HandoffRecord, OfferCause, Outcome, Pending, Predecessor } from './record.ts'

/**
 * What an attempt is for. `automatic` and `manual` start a successor, and `preview` only writes a brief; those three
 * keep the agent idle. `summary` writes a draft's summary while the agent goes on.
 */
export type Purpose = 'automatic' | 'manual' | 'preview' | 'summary'

export interface State {
  /** The part that is stored. */
  record: HandoffRecord
  /** Why the record's file cannot be read. */
  damage?: string | undefined
  /** The attempt that this process is running. It has a `successorId` once the brief is written and the id is stored. */
  attempt?: { purpose: Purpose; successorId?: string | undefined } | undefined
}

/** Why an attempt ended early although nothing failed. `unwanted` means that a setting or the session has changed. */
export type DropCause = 'message' | 'cancel' | 'unload' | 'unwanted'

type DraftEvent =
  | { kind: 'draft-edited'; edit: DraftEdit; byCommand?: boolean }
  | { kind: 'draft-discarded' }
  | { kind: 'summary-asked' }
  /** It has a summary or a warning, and neither when the person cancelled it. */
  | ({ kind: 'summary-ended' } & Pick<Draft, 'summary' | 'warning'>)

export type HandoffEvent =
  | { kind: 'offered'; cause: OfferCause }
  | { kind: 'dry-run-reported'; arming: Arming; used: number }
  /** Every open offer and a failure go. `arming` is given if a crossing's offer is among them. */
  | { kind: 'dismissed'; arming: Arming | undefined }
  | { kind: 'crossing-ended' }
  | { kind: 'compaction-offered' }
  | DraftEvent
  /** The model has gone on working after both notices. */
  | { kind: 'notices-ignored' }
  | { kind: 'queued'; confirmed: Confirmed }
  | { kind: 'attempt-began'; purpose: Purpose }
  | { kind: 'attempt-ended' }
  /** A request for a summary has ended, in whatever way. */
  | { kind: 'summary-billed'; call: BilledCall }
  | { kind: 'successor-reserved'; pending: Pending }
  /** The successor never got its brief. Without a `spareId` the person has made that session their own. */
  | { kind: 'successor-released'; spareId: string | undefined }
  /** The successor's `title` is not stored. A notification gives it, because the person cannot find a session by its id. */
  | {
      kind: 'handed-off'
      pending: Pending
      text: Bilingual
      title?: string | undefined
      movedGoal?: string | undefined
    }
  /** It follows `handed-off` if the successor needed a shorter brief, or got no reply from the model. */
  | { kind: 'first-request-ended'; failed: boolean; text: Bilingual }
  | { kind: 'successor-unconfirmed'; pending: Pending }
  | { kind: 'dropped'; cause: DropCause; text: Bilingual }
  /** `limit` and `arming` say when an automatic attempt gives the crossing up, and where the trigger then stands. */
  | { kind: 'failed'; text: Bilingual; limit: number; arming: Arming }
  /** The session's log is gone for good, so what the person wrote for its next brief goes too. */
  | { kind: 'session-deleted' }
  /** The one event of a successor's own record. `handoffs` counts the unattended handoffs that led to it. */
  | { kind: 'took-over'; from: Predecessor; handoffs: number }

export const EMPTY_DRAFT: Draft = { revision: 0, goal: '', notes: '', facts: [] }

/** A draft starts from the changes to the facts that the session's last handoff had. */
export const draftIn = ({ draft, sentChanges = [] }: Pick<HandoffRecord, 'draft' | 'sentChanges'>): Draft =>
  draft ?? { ...EMPTY_DRAFT, facts: sentChanges }

function editedDraft(draft: Draft, event: Exclude<DraftEvent, { kind: 'draft-discarded' }>): Draft {
  if (event.kind === 'draft-edited') return { ...withEdit(draft, event.edit), revision: draft.revision + 1 }
  if (event.kind === 'summary-asked') return { ...draft, writing: true, warning: undefined }
  return { ...draft, writing: undefined, summary: event.summary ?? draft.summary, warning: event.warning }
}

/** A draft with nothing new in it is no draft, since it would turn the next automatic handoff into an offer. */
function changeDraft({ draft, sentChanges = [] }: HandoffRecord, event: DraftEvent): Draft | undefined {
  if (event.kind === 'draft-discarded') return undefined
  const next = editedDraft(draftIn({ draft, sentChanges }), event)
  const isCommandOnly = event.kind === 'draft-edited' && event.byCommand && (!draft || draft.isCommandOnly)
  const isEdited = hasEdits({ ...next, facts: [] }) || !isDeepStrictEqual(next.facts, sentChanges)
  const hasNews = isEdited || next.goal.trim() !== '' || next.summary || next.warning || next.writing
  return hasNews ? { ...next, isCommandOnly: isCommandOnly || undefined } : undefined
}

export const offerText = (record: HandoffRecord, cause: OfferCause): Bilingual =>
  TEXT.both((t) => t.reason.offer[cause](record))

export const droppedText = (cause: DropCause, detail?: Bilingual): Bilingual =>
  joined((t) => t.outcome.dropped[cause], detail)

/** When a crossing is over, its offer and its count of failures go with it. */
const NO_CROSSING = { failures: 0, offer: undefined }

/** The fields of the record that an event changes. */
function recordChange({ record, attempt }: State, event: HandoffEvent, at: number): Partial<HandoffRecord> {
  const outcome = (kind: Outcome['kind'], ...text: Parameters<typeof joined>): { last: Outcome } => ({
    last: { kind, at, text: joined(...text) },
  })
  const isAutomatic = attempt?.purpose === 'automatic'
  switch (event.kind) {
    case 'offered':
      return { offer: event.cause }
    case 'dry-run-reported':
      return { ...event.arming, ...NO_CROSSING, ...outcome('dry-run', (t) => t.outcome.dryRun(event.used)) }
    case 'dismissed':
      return {
        ...(event.arming && { ...event.arming, ...NO_CROSSING }),
        compactionOffer: record.compactionOffer && 'closed',
        last: record.last?.kind === 'failed' ? undefined : record.last,
      }
    case 'crossing-ended':
      return { spent: false, ...NO_CROSSING }
    case 'compaction-offered':
      return { compactionOffer: 'open' }
    case 'notices-ignored':
      return outcome('overdue', (t) => t.outcome.overdue)
    case 'queued':
      return { queued: event.confirmed }
    case 'attempt-began':
      return event.purpose === 'automatic' ? { offer: undefined } : {}
    case 'attempt-ended':
      return {}
    case 'summary-billed':
      return { summaryCalls: [...(record.summaryCalls ?? []), event.call] }
    case 'successor-reserved':
      return { pending: event.pending }
    case 'successor-released':
      return { pending: undefined, spareId: event.spareId }
    case 'handed-off': {
      const { handoff, arming, draftRevision } = event.pending
      return {
        ...arming,
        ...NO_CROSSING,
        ...outcome('done', event.text),
        to: [...record.to, { ...handoff, movedGoal: event.movedGoal }],
        compactionOffer: record.compactionOffer && 'closed',
        draft: record.draft?.revision === draftRevision ? undefined : record.draft,
        sentChanges: record.draft?.facts ?? record.sentChanges,
        queued: undefined,
        pending: undefined,
        spareId: undefined,
      }
    }
    case 'first-request-ended':
      return outcome(event.failed ? 'failed' : 'done', event.text)
    case 'successor-unconfirmed':
      // In doubt the crossing counts as spent, because no successor is a smaller harm than two.
      return {
        ...event.pending.arming,
        ...NO_CROSSING,
        ...outcome('failed', (t) => t.outcome.unconfirmed),
        unconfirmed: true,
        queued: undefined,
        pending: undefined,
      }
    case 'dropped':
      return {
        ...outcome('dropped', event.text),
        // A person who cancels does not want the same attempt again after every turn.
        offer: isAutomatic && event.cause === 'cancel' ? 'cancelled' : record.offer,
        // A message or a reload only puts a queued handoff off until the next turn ends.
        queued: event.cause === 'message' || event.cause === 'unload' ? record.queued : undefined,
      }
    case 'failed': {
      if (!isAutomatic) return { ...outcome('failed', event.text), queued: undefined }
      const failures = record.failures + 1
      return event.limit === 0 || failures < event.limit
        ? { ...outcome('failed', event.text, (t) => t.outcome.retry), failures }
        : { ...outcome('failed', event.text, (t) => t.outcome.givenUp(failures)), ...event.arming, ...NO_CROSSING }
    }
    case 'session-deleted':
      return { draft: undefined, sentChanges: undefined, logFolder: undefined }
    case 'took-over':
      return { from: event.from, unattended: { handoffs: event.handoffs, inputs: 0 } }
    default:
      return { draft: changeDraft(record, event) }
  }
}

function nextAttempt({ attempt }: State, event: HandoffEvent): State['attempt'] {
  if (event.kind === 'attempt-began') return { purpose: event.purpose }
  if (event.kind === 'attempt-ended') return undefined
  // dsh chooses the id of some subagents itself, so `handed-off` may bring another than was reserved.
  const namesSuccessor =
    event.kind === 'successor-reserved' || (event.kind === 'handed-off' && attempt?.successorId !== undefined)
  if (!namesSuccessor || !attempt) return attempt
  return { ...attempt, successorId: event.pending.handoff.link.sessionId }
}

/**
 * The state after `event`, which happened at the time `at`. `record` stays the same object if none of it changed.
 * `Machine` has checked the event against the state's phase.
 */
export function transition(state: State, event: HandoffEvent, at: number): State {
  const change = recordChange(state, event, at)
  const changed = Object.entries(change).some(([field, value]) => state.record[field as keyof HandoffRecord] !== value)
  const record = changed ? { ...state.record, ...change } : state.record
  return { ...state, record, attempt: nextAttempt(state, event) }
}
