/** A session's phases, and each event that changes its record: the phases in which it can happen, and what it changes. */
import type { HeldGoal } from '../../shared/ports/agent.ts'
import type { BilledCall } from '../../shared/ports/model.ts'
import { type Bilingual, type Confirmed, type DraftEdit, withEdit } from '../../shared/wire.ts'
import { joined } from '../text/compose.ts'
import type { TEXT } from '../text/index.ts'
import { changedDraft, draftIn, hasOpenDraft } from './draft.ts'
import type { Arming, Draft, HandoffRecord, OfferCause, PendingHandoff, Predecessor } from './record.ts'
import type { Stored } from './store.ts'

/** Why an attempt ended early although nothing failed. `unwanted` means that a setting or the session has changed. */
export type DropCause = keyof typeof TEXT.en.outcome.dropped

/** Slow work that this process is doing for a session. */
export interface Attempt {
  /**
   * `automatic` and `manual` start a successor, and `preview` only writes a brief; those three keep the agent idle.
   * `summary` writes a draft's summary while the agent goes on.
   */
  readonly purpose: 'automatic' | 'manual' | 'preview' | 'summary'
  /** Aborts with a `Dropped` when `drop` is called. */
  readonly signal: AbortSignal
  drop(this: void, cause: DropCause): void
  /** The goal that is held back. It is armed again when the attempt ends, unless the attempt has cleared this field. */
  heldGoal?: HeldGoal | undefined
  /** Set once the brief is written and the id is stored. */
  successorId?: string
}

export interface State extends Stored {
  attempt: Attempt | undefined
}

export const isSending = (attempt: Attempt | undefined): boolean =>
  attempt?.purpose === 'automatic' || attempt?.purpose === 'manual'

export const holdsAgent = (attempt: Attempt | undefined): boolean =>
  attempt !== undefined && attempt.purpose !== 'summary'

/** The phase follows from the state and is not stored, so a record that a crash or another dsh left has one too. */
export function phaseOf({ record, attempt }: State) {
  // The attempt has stored the successor's id. It goes on for a while after the successor has its brief.
  if (attempt?.successorId !== undefined)
    return record.to.some(({ link }) => link.sessionId === attempt.successorId) ? 'handed-off' : 'starting'
  // An attempt that has stored no id can run beside an interrupted handoff, so this phase takes its events too.
  if (record.pending) return 'interrupted'
  if (attempt) return isSending(attempt) ? 'writing' : 'previewing'
  return record.queued ? 'queued' : record.offer ? 'offered' : 'counting'
}

type Phase = ReturnType<typeof phaseOf>
type Change = Partial<HandoffRecord>

const AT_REST: Phase[] = ['counting', 'offered', 'queued']
const SENDING: Phase[] = ['writing', 'starting', 'interrupted']
/** The person, a compaction and the provider bring some events about whenever they like. */
const ALWAYS: Phase[] = [...AT_REST, ...SENDING, 'previewing', 'handed-off']

/** When a crossing is over, its offer and its count of failures go with it. */
const NO_CROSSING = { failures: 0, offer: undefined }

const during = <Fields = object>(phases: Phase[], change: (event: Fields, state: State) => Change) => ({
  phases,
  change,
})

function outcome(kind: NonNullable<HandoffRecord['last']>['kind'], ...text: Parameters<typeof joined>): Change {
  return { last: { kind, at: Date.now(), text: joined(...text) } }
}

const EVENTS = {
  offered: during<{ cause: OfferCause }>(['counting', 'offered', 'previewing', 'writing', 'starting'], ({ cause }) => ({
    offer: cause,
  })),
  'dry-run-reported': during<{ arming: Arming; used: number }>(['counting', 'offered'], ({ arming, used }) => ({
    ...arming,
    ...NO_CROSSING,
    ...outcome('dry-run', (t) => t.outcome.dryRun(used)),
  })),
  /** Every open offer and a failure go. `arming` is given if a crossing's offer is among them. */
  dismissed: during<{ arming: Arming | undefined }>(ALWAYS, ({ arming }, { record }) => ({
    ...(arming && { ...arming, ...NO_CROSSING }),
    compactionOffer: record.compactionOffer && 'closed',
    last: record.last?.kind === 'failed' ? undefined : record.last,
  })),
  'crossing-ended': during(ALWAYS, () => ({ spent: false, ...NO_CROSSING })),
  'compaction-offered': during(ALWAYS, () => ({ compactionOffer: 'open' })),
  /** The model has gone on working after both notices. */
  'notices-ignored': during(AT_REST, () => outcome('overdue', (t) => t.outcome.overdue)),
  queued: during<{ confirmed: Confirmed }>(AT_REST, ({ confirmed }) => ({ queued: confirmed })),

  'draft-edited': during<{ edit: DraftEdit; byCommand: boolean }>(ALWAYS, ({ edit, byCommand }, { record }) => {
    const draft = withEdit(draftIn(record), edit)
    const isCommandOnly = (byCommand && !hasOpenDraft(record)) || undefined
    return changedDraft(record, { ...draft, revision: draft.revision + 1, isCommandOnly })
  }),
  forked: during<Pick<Draft, 'facts'>>(ALWAYS, ({ facts }) => ({ sentChanges: facts })),
  'draft-discarded': during(ALWAYS, () => ({ draft: undefined })),
  'summary-asked': during(['previewing', 'interrupted'], (_, { record }) =>
    changedDraft(record, { writing: true, warning: undefined }),
  ),
  /** It has a summary or a warning, and neither when the person cancelled it. */
  'summary-ended': during<Pick<Draft, 'summary' | 'warning'>>(['previewing', 'interrupted'], (event, { record }) =>
    changedDraft(record, {
      writing: undefined,
      summary: event.summary ?? record.draft?.summary,
      warning: event.warning,
    }),
  ),
  /** The session's log is gone for good, so what the person wrote for its next brief goes too. */
  'session-deleted': during(ALWAYS, () => ({ draft: undefined, sentChanges: undefined, logFolder: undefined })),

  'attempt-began': during<Pick<Attempt, 'purpose'>>([...AT_REST, 'interrupted'], ({ purpose }) =>
    purpose === 'automatic' ? { offer: undefined } : {},
  ),
  /** A request for a summary has ended, in whatever way. */
  'summary-billed': during<{ call: BilledCall }>(ALWAYS, ({ call }, { record }) => ({
    summaryCalls: [...(record.summaryCalls ?? []), call],
  })),
  'successor-reserved': during<{ pending: PendingHandoff }>(['writing', 'starting'], ({ pending }) => ({ pending })),
  /** The one event of a successor's own record. `handoffs` counts the unattended handoffs that led to it. */
  'took-over': during<{ from: Predecessor; handoffs: number }>(['counting'], ({ from, handoffs }) => ({
    from,
    unattended: { handoffs, inputs: 0 },
  })),
  /** The successor never got its brief. Without a `spareId` the person has made that session their own. */
  'successor-released': during<{ spareId: string | undefined }>(['starting', 'interrupted'], ({ spareId }) => ({
    pending: undefined,
    spareId,
  })),
  /** The successor's `title` is not stored. A notification gives it, because the person cannot find a session by its id. */
  'handed-off': during<{ pending: PendingHandoff; text: Bilingual; title?: string; movedGoal: string | undefined }>(
    ['starting', 'interrupted'],
    ({ pending, text, movedGoal }, { record }) => ({
      ...pending.arming,
      ...NO_CROSSING,
      ...outcome('done', text),
      to: [...record.to, { ...pending.handoff, movedGoal }],
      compactionOffer: record.compactionOffer && 'closed',
      draft: record.draft?.revision === pending.draftRevision ? undefined : record.draft,
      sentChanges: record.draft?.facts ?? record.sentChanges,
      queued: undefined,
      pending: undefined,
      spareId: undefined,
    }),
  ),
  /** It follows `handed-off` if the successor needed a shorter brief, or got no reply from the model. */
  'first-request-ended': during<{ failed: boolean; text: Bilingual }>(ALWAYS, ({ failed, text }) =>
    outcome(failed ? 'failed' : 'done', text),
  ),
  /** In doubt the crossing counts as spent, because no successor is a smaller harm than two. */
  'successor-unconfirmed': during<{ pending: PendingHandoff }>(['interrupted'], ({ pending }) => ({
    ...pending.arming,
    ...NO_CROSSING,
    ...outcome('failed', (t) => t.outcome.unconfirmed),
    unconfirmed: true,
    queued: undefined,
    pending: undefined,
  })),
  dropped: during<{ cause: DropCause; text: Bilingual }>(
    [...AT_REST, ...SENDING, 'previewing'],
    ({ cause, text }, { record, attempt }) => ({
      ...outcome('dropped', text),
      // A person who cancels does not want the same attempt again after every turn.
      offer: attempt?.purpose === 'automatic' && cause === 'cancel' ? 'cancelled' : record.offer,
      // A message or a reload only puts a queued handoff off until the next turn ends.
      queued: cause === 'message' || cause === 'unload' ? record.queued : undefined,
    }),
  ),
  /** `limit` and `arming` say when an automatic attempt gives the crossing up, and where the trigger then stands. */
  failed: during<{ text: Bilingual; limit: number; arming: Arming }>(SENDING, ({ text, limit, arming }, state) => {
    if (state.attempt?.purpose !== 'automatic') return { ...outcome('failed', text), queued: undefined }
    const failures = state.record.failures + 1
    return limit === 0 || failures < limit
      ? { ...outcome('failed', text, (t) => t.outcome.retry), failures }
      : { ...outcome('failed', text, (t) => t.outcome.givenUp(failures)), ...arming, ...NO_CROSSING }
  }),
}

type Events = typeof EVENTS
export type HandoffEvent = { [K in keyof Events]: { kind: K } & Parameters<Events[K]['change']>[0] }[keyof Events]

export const canHappen = ({ kind }: HandoffEvent, phase: Phase): boolean => EVENTS[kind].phases.includes(phase)

/** The record after `event`. It stays the same object if none of it changed. */
export function transition(state: State, event: HandoffEvent): HandoffRecord {
  const change = EVENTS[event.kind].change(event as never, state)
  const changed = Object.entries(change).some(([field, value]) => state.record[field as keyof Change] !== value)
  return changed ? { ...state.record, ...change } : state.record
}
