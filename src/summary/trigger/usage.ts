import type { PacerEvent } from '../../shared/events.ts'
import type { Fold, Session } from '../../shared/ports/session.ts'

/** Every successor's id starts with this, and its brief has that id as its message id. Our notices have bare UUIDs. */
export const SUCCESSOR_PREFIX = 'session-'

/** The handoff ledger: the few numbers that a trigger needs, so that an ordinary turn never scans the log. */
export class Usage implements Fold {
  /** Billed to this session itself, which for a fork means since the fork point. */
  tokens = 0
  contextWindow: number | undefined
  /** The latest turn to start, and the reason why it ended. */
  turn = 0
  endReason: string | undefined
  /** How many times the person has spoken. */
  inputs = 0
  /** The turn in which a brief or a subagent's task arrived. */
  openingTurn: number | undefined
  /** The session whose record holds what came before this log: this one, or the successor that it is a fork of. */
  heirId: string | undefined
  hasGoal = false
  compactedMidTurn = false
  /** dsh has compacted, and no step has started since. */
  justCompacted = false

  readonly #session: Session
  readonly #onCompacted: () => void
  #onOpened: (() => void) | undefined

  constructor(session: Session, onCompacted: () => void) {
    this.#session = session
    this.#onCompacted = onCompacted
  }

  /** Resolves when the brief or task is in the log. */
  opened(): Promise<void> {
    return this.openingTurn === undefined ? new Promise((resolve) => (this.#onOpened = resolve)) : Promise.resolve()
  }

  apply(event: PacerEvent, live: boolean): void {
    switch (event.kind) {
      case 'usage':
        if (!event.inherited) this.tokens += event.tokens
        return
      case 'step-start':
        this.justCompacted = false
        return
      case 'turn-start':
        this.turn = event.turn
        this.endReason = undefined
        return
      case 'turn-end':
        this.endReason = event.reason
        return
      case 'input':
        if (this.#session.isSubagent && !event.inherited && this.heirId !== this.#session.id)
          this.#open(this.#session.id)
        else if (event.fromPerson) this.inputs++
        return
      case 'notice':
        if (event.id.startsWith(SUCCESSOR_PREFIX)) this.#open(event.id)
        return
      case 'context-window':
        this.contextWindow = event.tokens || undefined
        return
      case 'goal':
        this.hasGoal = true
        return
      case 'compaction-end':
        if (event.failed) return
        this.justCompacted = true
        this.compactedMidTurn ||= this.endReason === undefined
        if (live) this.#onCompacted()
        return
      default:
    }
  }

  #open(heirId: string): void {
    this.heirId = heirId
    this.openingTurn = this.turn
    this.#onOpened?.()
  }
}

/**
 * Counts the whole log anew, and throws if it cannot. The followed ledger goes on past an event that it failed on, so
 * only this may say that a brief never arrived.
 */
export function recount(session: Session): Usage {
  const usage = new Usage(session, () => undefined)
  session.replay((event) => usage.apply(event, false))
  return usage
}
