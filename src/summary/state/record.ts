/** A session's stored handoff state. It holds no seq, because dsh's migrations renumber them. */
import { asCount, asObject } from '../../shared/json.ts'
import { TEXT } from '../text/index.ts'
import { storedFacts } from './format-1.ts'
import { amount, count, either, flag, group, list, nullable, oneOf, optional, text } from './stored-fields.ts'

/** Format 1 is read too, and whatever else it holds is written back with it. */
const FORMAT = 2

export type OfferCause = keyof typeof TEXT.en.reason.offer

const bilingual = group({ en: text, zh: text })
const link = group({
  sessionId: text,
  subagent: nullable(group({ parentSessionId: text, mode: oneOf(['continuable', 'one-shot']) })),
})

/** Where the trigger stands. */
const arming = {
  /** `total` next triggers at this plus one threshold. */
  baseTokens: count,
  /** `context` must drop below the threshold before it triggers again. */
  spent: flag,
  /** Automatic handoffs in a row, as of the time when the person had spoken `inputs` times here. */
  unattended: group({ handoffs: count, inputs: count }),
}

/** `movedGoal` is a digest of the dsh goal that went to the successor. */
const handoff = group({ link, at: count, turn: count, reason: text, movedGoal: optional(text) })

/** Each names a fact by a digest. */
const factChanges = list(group({ id: text, text: nullable(text) }))
const changes = { goal: text, notes: text, facts: factChanges }

/** The person's changes to the next brief. It holds none of the facts, so it does not go stale. */
const draft = group({
  ...changes,
  editedSummary: optional(text),
  /** Counts the changes, so that a handoff removes the draft only if it has sent all of them. */
  revision: count,
  /** The last summary that was written successfully, and the last turn that it covers. */
  summary: optional(group({ text, cutOff: flag, turn: count })),
  /** Why the latest try to write a summary gave none. */
  warning: optional(bilingual),
  /** A summary was asked for and has not come. If no attempt is under way, dsh was killed in the middle of it. */
  writing: optional(flag),
  /** It holds only the goal of a `/handoff` command, kept for the next try. Such a draft holds no automatic handoff back. */
  isCommandOnly: optional(flag),
})

const budget = group({
  limits: group({ ms: optional(amount), tokens: optional(amount), cost: optional(amount), currency: optional(text) }),
  used: group({ ms: amount, tokens: count, cost: amount }),
})

/** Where a successor came from, and what the person did to its brief. The conversation itself stays in the logs. */
const predecessor = group({
  link,
  /** The predecessor's last turn before the handoff. Version 0.1.0 did not store it. */
  turn: optional(count),
  /** When the handoff was made, and the directory that the brief's paths start from. */
  at: optional(count),
  directory: optional(text),
  /** The id of the brief that the predecessor itself began with, which names the record before this one. */
  briefId: optional(text),
  /** The draft that was sent, and a `Removal` for each fact that it changed. */
  changes: optional(group(changes)),
  removed: optional(list(group({ ends: text, lines: list(text), wording: optional(text) }))),
  /** The predecessor's budget at the handoff, which the successor takes over. Format 1 had the second form. */
  budget: optional(either(budget, group({ totalMs: count, usedMs: count }))),
  /** Format 1 held these in place of `changes`: the brief, and the facts of the whole chain as the person left them. */
  brief: optional(text),
  facts: optional(storedFacts),
})

/** A handoff whose successor may or may not have its brief. It holds all that is needed to finish after a crash. */
const pending = group({
  handoff,
  /** Whether the successor has the id in `handoff.link`. dsh chooses the id of some subagents itself. */
  idKnown: flag,
  movesGoal: flag,
  arming: group(arming),
  draftRevision: optional(count),
})

const tokens = group({ input: count, output: count, cacheRead: count, cacheWrite: count })

const record = group({
  version: oneOf([1, FORMAT]),
  sessionId: text,
  ...arming,
  /** Automatic attempts that have failed in a row. */
  failures: count,
  offer: optional(oneOf(Object.keys(TEXT.en.reason.offer) as OfferCause[])),
  /** The one offer that follows dsh's second compaction. It has nothing to do with the threshold. */
  compactionOffer: optional(oneOf(['open', 'closed'])),
  last: optional(
    group({ kind: oneOf(['done', 'failed', 'dropped', 'dry-run', 'overdue']), at: count, text: bilingual }),
  ),
  draft: optional(draft),
  /** The facts that the person had removed or reworded at the latest handoff, or before the fork. They stay so in the next. */
  sentChanges: optional(factChanges),
  /** Where the session's log lay when either of those was stored. They go once it has been deleted from there. */
  logFolder: optional(text),
  /** The person asked for a handoff during a turn, and it starts when that turn ends. */
  queued: optional(group({ knownSuccessors: count, leavePlanMode: flag })),
  from: optional(predecessor),
  /** Every handoff from this session, oldest first. */
  to: list(handoff),
  /** A crash left it unknown whether a successor started, so there may be one that `to` lacks. */
  unconfirmed: optional(flag),
  /** Stored before the successor is created, and cleared once it is known to have its brief or not to. */
  pending: optional(pending),
  /** The id of a successor that never got its brief. The next attempt uses it again. */
  spareId: optional(text),
  /** Every request for a summary of this session, oldest first. No log shows them. */
  summaryCalls: optional(list(group({ at: count, provider: text, model: text, tokens }))),
})

export type HandoffRecord = ReturnType<typeof record>
export type Arming = Pick<HandoffRecord, keyof typeof arming>
export type Draft = ReturnType<typeof draft>
export type Predecessor = ReturnType<typeof predecessor>
export type PendingHandoff = ReturnType<typeof pending>

/** Throws on damage, and on a format that a later release wrote. */
export function parseRecord(json: string): HandoffRecord {
  const stored = asObject(JSON.parse(json))
  if (asCount(stored.version) > FORMAT)
    throw new Error(`it has format ${asCount(stored.version)}, which only a later dsh-pacer can read`)
  return { ...record(stored), version: FORMAT }
}

export function newRecord(sessionId: string): HandoffRecord {
  const unattended = { handoffs: 0, inputs: 0 }
  return { version: FORMAT, sessionId, baseTokens: 0, spent: false, unattended, failures: 0, to: [] }
}
