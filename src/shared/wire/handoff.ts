/** What the browser is told about handoffs, and what it may ask for. */
import type { Bilingual, InSession, SessionLink } from './common.ts'

export interface HandoffView {
  metric: 'total' | 'context'
  /** Null while the metric or the model's window is unknown. A crossing is `used >= armedAt`. */
  progress: { used: number; armedAt: number } | null
  /** With `context`: this crossing is spent, and the context must drop below the threshold first. */
  spent: boolean
  dryRun: boolean
  /** Why the crossing only raised an offer. */
  offer: Bilingual | null
  /** The pass under way. Poll while this is set. */
  pass: 'writing' | 'starting' | null
  last: { kind: 'done' | 'failed' | 'dropped' | 'dry-run'; at: number; text: Bilingual } | null
  /** Why automatic handoff is stopped for this session. */
  blocked: Bilingual | null
  from: SessionLink | null
  /** The latest successor. */
  to: SessionLink | null
}

export interface Draft {
  text: string
  /** The last turn that the draft covers. A draft is refused once the session has moved past it. */
  turn: number
  /** Set when the draft holds the facts alone, or its summary was cut off. */
  warning: Bilingual | null
}

export interface HandoffEndpoints {
  handoff: [InSession, HandoffView]
  /** Writes a brief and starts nothing. It answers when the brief is ready; `goal` may be empty. */
  'handoff-draft': [InSession & { goal: string }, Draft]
  /** Starts the successor on `text`, which is `draft` as the person left it. */
  'handoff-start': [InSession & { goal: string; turn: number; draft: string; text: string }, SessionLink]
  'handoff-cancel': [InSession, null]
  'handoff-dismiss': [InSession, null]
}

/** One fact of a brief. Its id stays the same while the session goes on. */
export interface FactItem {
  id: string
  /** What it is, such as `message`, `todo` or `last-answer`. */
  kind: string
  text: string
  byPerson: boolean
}

/** A fact that the person reworded, or removed if `text` is null. */
export interface FactChange {
  id: string
  text: string | null
}

/** The parts of a draft that the person edits. */
export interface DraftChanges {
  goal: string
  notes: string
  /** Their version of the summary, which is sent in place of the model's. */
  editedSummary?: string | undefined
  facts: FactChange[]
}
