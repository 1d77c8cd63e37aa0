/** A session's stored handoff state, format 1. It holds no seq, because dsh's migrations renumber them. */
import Schema from '@deepseek-ai/schemastery'
import type { Bilingual, SessionLink } from '../../shared/wire.ts'
import type { Facts } from '../brief/facts.ts'
import { factsSchema } from '../brief/facts-schema.ts'
import { count, flag, group, list, oneOf, optional, text } from '../stored-fields.ts'

const OFFER_CAUSES = ['confirm', 'unattended', 'busy', 'goal', 'cancelled'] as const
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
  /** As sent. */
  brief: string
}

export interface Outcome {
  kind: 'done' | 'failed' | 'dropped' | 'dry-run'
  at: number
  text: Bilingual
}

export interface HandoffRecord extends Arming {
  version: 1
  sessionId: string
  failures: number
  offer?: OfferCause | undefined
  last?: Outcome | undefined
  /** In a successor: all that it needs of the chain, since an earlier session may be deleted. */
  from?: { link: SessionLink; brief: string; facts: Facts; summary: string } | undefined
  /** Oldest first. */
  to: Handoff[]
  /** Stored before the successor is created, and cleared once it is known to have its brief or not to. */
  pending?: { handoff: Handoff; idKnown: boolean; movesGoal: boolean; arming: Arming } | undefined
  /** The id of a successor that never got its brief. The next pass uses it again. */
  spareId?: string | undefined
}

const arming = { baseTokens: count, spent: flag, unattended: group({ handoffs: count, inputs: count }) }
const link = group({ sessionId: text, subagent: optional({ parentSessionId: text, mode: text }) })
const handoff = group({ link, at: count, turn: count, reason: text, brief: text })
const record = group({
  version: Schema.const(1).required(),
  sessionId: text,
  ...arming,
  failures: count,
  offer: oneOf(OFFER_CAUSES),
  last: optional({ kind: text, at: count, text: group({ en: text, zh: text }) }),
  from: optional({ link, brief: text, facts: factsSchema, summary: text }),
  to: list(handoff),
  pending: optional({ handoff, idKnown: flag, movesGoal: flag, arming: group(arming) }),
  spareId: Schema.string(),
})

/** Throws on damage, and on a format that a later release wrote. */
export const parseRecord = (json: string): HandoffRecord => record(JSON.parse(json)) as HandoffRecord

export function newRecord(sessionId: string): HandoffRecord {
  return {
    version: 1,
    sessionId,
    baseTokens: 0,
    spent: false,
    unattended: { handoffs: 0, inputs: 0 },
    failures: 0,
    to: [],
  }
}
