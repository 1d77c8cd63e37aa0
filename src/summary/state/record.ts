/** A session's stored handoff state. It holds no seq, because dsh's migrations renumber them. */
import Schema from '@deepseek-ai/schemastery'
import { asCount, asObject } from '../../shared/json.ts'
import type { BilledCall } from '../../shared/ports/model.ts'
import type { Bilingual, BudgetUse, Confirmed, DraftChanges, FactChange, SessionLink } from '../../shared/wire.ts'
import type { Removal } from '../brief/facts/removals.ts'
import { factsSchema, type StoredFacts } from './format-1.ts'
import { count, flag, group, list, oneOf, optional, optionalList, text } from './stored-fields.ts'

/** Format 1 is read too, and whatever else it holds is written back with it. */
const FORMAT = 2

const OFFER_CAUSES = [
  'caller',
  'guest',
  'cancelled',
  'archived',
  'handed-off',
  'plan',
  'draft',
  'budget',
  'busy',
  'goal',
  'confirm',
  'unattended',
  'finished',
] as const
export type OfferCause = (typeof OFFER_CAUSES)[number]

/** Where the trigger stands. */
export interface Arming {
  /** `total` next triggers at this plus one threshold. */
  baseTokens: number
  /** `context` must drop below the threshold before it triggers again. */
  spent: boolean
  /** Automatic handoffs in a row, as of the time when the person had spoken `inputs` times here. */
  unattended: { handoffs: number; inputs: number }
}

export interface Handoff {
  link: SessionLink
  at: number
  turn: number
  reason: string
  /** A digest of the dsh goal that went to the successor. */
  movedGoal?: string | undefined
}

export interface Outcome {
  kind: 'done' | 'failed' | 'dropped' | 'dry-run' | 'overdue'
  at: number
  text: Bilingual
}

/** The model's part of a brief, and the last turn that it covers. */
interface WrittenSummary {
  text: string
  cutOff: boolean
  turn: number
}

/** The person's changes to the next brief. It holds none of the facts, so it does not go stale. */
export interface Draft extends DraftChanges {
  /** Counts the changes, so that a handoff removes the draft only if it has sent all of them. */
  revision: number
  /** The last summary that was written successfully. */
  summary?: WrittenSummary | undefined
  /** Why the latest try to write a summary gave none. */
  warning?: Bilingual | undefined
  /** A summary was asked for and has not come. If no attempt is under way, dsh was killed in the middle of it. */
  writing?: boolean | undefined
  /** It holds only the goal of a `/handoff` command, kept for the next try. Such a draft holds no automatic handoff back. */
  isCommandOnly?: boolean | undefined
}

/** Whether the person has been working on a brief, which an automatic handoff would pass over. */
export const hasOpenDraft = ({ draft }: HandoffRecord): boolean => draft !== undefined && !draft.isCommandOnly

/** Where a successor came from, and what the person did to its brief. The conversation itself stays in the logs. */
export interface Predecessor {
  link: SessionLink
  /** The predecessor's last turn before the handoff. Version 0.1.0 did not store it. */
  turn?: number | undefined
  /** When the handoff was made, and the directory that the brief's paths start from. */
  at?: number | undefined
  directory?: string | undefined
  /** The id of the brief that the predecessor itself began with, which names the record before this one. */
  briefId?: string | undefined
  /** The draft that was sent. It names each changed fact by a digest. */
  changes?: DraftChanges | undefined
  removed?: Removal[] | undefined
  /** The predecessor's budget at the handoff, which the successor takes over. Format 1 had the second form. */
  budget?: BudgetUse | { totalMs: number; usedMs: number } | undefined
  /** Format 1 held these in place of `changes`: the brief, and the facts of the whole chain as the person left them. */
  brief?: string | undefined
  facts?: StoredFacts | undefined
}

/** A handoff whose successor may or may not have its brief. It holds all that is needed to finish after a crash. */
export interface Pending {
  handoff: Handoff
  /** Whether the successor has the id in `handoff.link`. dsh chooses the id of some subagents itself. */
  idKnown: boolean
  movesGoal: boolean
  arming: Arming
  draftRevision?: number | undefined
}

export interface HandoffRecord extends Arming {
  version: typeof FORMAT
  sessionId: string
  /** Automatic attempts that have failed in a row. */
  failures: number
  offer?: OfferCause | undefined
  /** The one offer that follows dsh's second compaction. It has nothing to do with the threshold. */
  compactionOffer?: 'open' | 'closed' | undefined
  last?: Outcome | undefined
  draft?: Draft | undefined
  /** The facts that the person had removed or reworded at the latest handoff. They stay so in the next. */
  sentChanges?: FactChange[] | undefined
  /** Where the session's log lay when either of those was stored. They go once it has been deleted from there. */
  logFolder?: string | undefined
  /** The person asked for a handoff during a turn, and it starts when that turn ends. */
  queued?: Confirmed | undefined
  from?: Predecessor | undefined
  /** Every handoff from this session, oldest first. */
  to: Handoff[]
  /** A crash left it unknown whether a successor started, so there may be one that `to` lacks. */
  unconfirmed?: boolean | undefined
  /** Stored before the successor is created, and cleared once it is known to have its brief or not to. */
  pending?: Pending | undefined
  /** The id of a successor that never got its brief. The next attempt uses it again. */
  spareId?: string | undefined
  /** Every request for a summary of this session, oldest first. No log shows them. */
  summaryCalls?: BilledCall[] | undefined
}

const arming = { baseTokens: count, spent: flag, unattended: group({ handoffs: count, inputs: count }) }
const link = group({ sessionId: text, subagent: optional({ parentSessionId: text, mode: text }) })
const handoff = group({ link, at: count, turn: count, reason: text, movedGoal: Schema.string() })
const removal = group({ ends: text, lines: list(text), wording: Schema.string() })
const tokens = group({ input: count, output: count, cacheRead: count, cacheWrite: count })
const billedCall = group({ at: count, provider: text, model: text, tokens })
const factChange = group({ id: text, text: Schema.string() })
const changes = { goal: text, notes: text, facts: list(factChange) }
const draft = optional({
  ...changes,
  revision: count,
  editedSummary: Schema.string(),
  summary: optional({ text, cutOff: flag, turn: count }),
  warning: optional({ en: text, zh: text }),
  writing: Schema.boolean(),
  isCommandOnly: Schema.boolean(),
})
const amount = Schema.number().min(0)
const limits = group({ ms: amount, tokens: amount, cost: amount, currency: Schema.string() })
const used = group({ ms: amount.required(), tokens: count, cost: amount.required() })
const record = group({
  version: Schema.union([1, FORMAT]).required(),
  sessionId: text,
  ...arming,
  failures: count,
  offer: oneOf(OFFER_CAUSES),
  compactionOffer: oneOf(['open', 'closed']),
  last: optional({ kind: text, at: count, text: group({ en: text, zh: text }) }),
  draft,
  sentChanges: optionalList(factChange),
  logFolder: Schema.string(),
  queued: optional({ knownSuccessors: count, leavePlanMode: flag }),
  from: optional({
    link,
    turn: Schema.natural(),
    at: Schema.natural(),
    directory: Schema.string(),
    briefId: Schema.string(),
    changes: optional(changes),
    removed: optionalList(removal),
    brief: Schema.string(),
    facts: factsSchema,
    budget: Schema.union([group({ limits, used }), group({ totalMs: count, usedMs: count })]),
  }),
  to: list(handoff),
  unconfirmed: Schema.boolean(),
  pending: optional({
    handoff,
    idKnown: flag,
    movesGoal: flag,
    arming: group(arming),
    draftRevision: Schema.natural(),
  }),
  spareId: Schema.string(),
  summaryCalls: optionalList(billedCall),
})

/** Throws on damage, and on a format that a later release wrote. */
export function parseRecord(json: string): HandoffRecord {
  const stored = asObject(JSON.parse(json))
  if (asCount(stored.version) > FORMAT)
    throw new Error(`it has format ${asCount(stored.version)}, which only a later dsh-pacer can read`)
  return { ...(record(stored) as HandoffRecord), version: FORMAT }
}

export function newRecord(sessionId: string): HandoffRecord {
  return {
    version: FORMAT,
    sessionId,
    baseTokens: 0,
    spent: false,
    unattended: { handoffs: 0, inputs: 0 },
    failures: 0,
    to: [],
  }
}
