/** The notices that ask a model to end its turn for a handoff, and what it did after them. They live in the log alone. */
import type { PacerEvent } from '../../shared/log/events.ts'
import { readSummary } from '../../shared/wire/notices.ts'

/** Finishing what is in hand and writing the todos takes a few replies. A model that needs more has gone on. */
const REPLIES_TO_FINISH = 5

/** A turn that ends later than this after the last notice has ended by itself. */
const REPLIES_TO_COMPLY = 20

/** A reply that the output cap cuts off ends the turn too, and leaves the work where it was. */
const ENDS_AS_ASKED = new Set<string | undefined>(['completed', 'max-tokens'])

export type WrapUpKind = 'wrapUp' | 'wrapUpReminder'

interface Sent {
  kind: WrapUpKind
  /** Where the metric stood. */
  used: number
  replies: number
  isOfLatestTurn: boolean
  /** dsh has compacted since. */
  compacted: boolean
  /** The model may still end its turn because of this notice, or has just done so. */
  holds: boolean
}

/** Give `apply` each event of one log in order. */
export class WrapUp {
  #latest: Sent | undefined
  #isInherited = false
  #endReason: string | undefined
  /** The model's latest todo list came after the latest notice, and has nothing open. */
  #leftNothing = false
  /** The person has written since the latest notice, in the same turn. Their word is the last. */
  #isOverruled = false

  /** Where the metric stood at the notice, if the latest turn ended because of it and may have left work. */
  get stoppedAt(): number | undefined {
    return this.#latest?.holds && ENDS_AS_ASKED.has(this.#endReason) && !this.#leftNothing
      ? this.#latest.used
      : undefined
  }

  get isAwaited(): boolean {
    return this.#latest?.holds === true && this.#endReason === undefined
  }

  /** How many replies the running turn has had past those that the reminder allows. It is 0 at the first step too many. */
  get repliesOverdue(): number | undefined {
    const latest = this.#latest
    if (latest?.kind !== 'wrapUpReminder' || !latest.isOfLatestTurn || this.#endReason !== undefined) return undefined
    return latest.replies >= REPLIES_TO_FINISH && !this.#isOverruled ? latest.replies - REPLIES_TO_FINISH : undefined
  }

  /** Call it when the person sends a message, or answers a question of the agent. */
  personWrote(): void {
    if (!this.#latest?.isOfLatestTurn) return
    this.#latest.holds = false
    this.#isOverruled = true
  }

  /**
   * The notice that the crossing of `armedAt` calls for now, if any. A crossing gets each kind once. `endsAtCompaction`
   * is for a metric that a compaction lowers.
   */
  next(armedAt: number, endsAtCompaction: boolean): WrapUpKind | undefined {
    const latest = this.#latest
    if (!latest || latest.used < armedAt || (endsAtCompaction && latest.compacted)) return 'wrapUp'
    const isDue = latest.kind === 'wrapUp' && latest.replies >= REPLIES_TO_FINISH
    return isDue && !this.#isOverruled ? 'wrapUpReminder' : undefined
  }

  apply(event: PacerEvent): void {
    const latest = this.#latest
    switch (event.kind) {
      case 'turn-start':
        this.#isInherited = event.inherited
        this.#endReason = undefined
        this.#isOverruled = false
        if (latest) latest.holds = latest.isOfLatestTurn = false
        return
      case 'turn-end':
        this.#endReason = event.reason
        return
      case 'notice':
        return this.#isInherited ? undefined : this.#read(event.summary)
      case 'usage':
        if (latest && event.source === 'reply' && ++latest.replies > REPLIES_TO_COMPLY) latest.holds = false
        return
      case 'todos':
        this.#leftNothing = event.open === 0
        return
      case 'compaction-end':
        if (!latest || event.failed) return
        latest.compacted = true
        // Between turns only the person compacts, and does so to go on in this session.
        if (this.#endReason !== undefined) latest.holds = false
        return
      default:
    }
  }

  #read(summary: string): void {
    const read = readSummary(summary)
    if (read?.kind !== 'wrapUp' && read?.kind !== 'wrapUpReminder') return
    const used = Number(read.values.tokens?.replaceAll(',', ''))
    this.#latest = { kind: read.kind, used, replies: 0, isOfLatestTurn: true, compacted: false, holds: true }
    this.#leftNothing = false
    this.#isOverruled = false
  }
}
