import type { PacerEvent } from '../../shared/log/events.ts'
import type { Fold } from '../../shared/ports/session.ts'
import type { UnloggedTime } from '../../shared/run/unlogged/unlogged-time.ts'
import { Ledger } from '../ledger/ledger.ts'
import { TimeChecks } from '../notices/time-check.ts'

/**
 * What follows a session's events as they happen. Its ledger keeps the spans of the two turns that the model can be
 * told about, and nothing reads them until then, so a turn that nobody asks about costs no parsing.
 */
export class LiveSession implements Fold {
  readonly ledger: Ledger
  /** Those of the running turn. */
  checks = new TimeChecks()
  /** A notice was sent in this turn and has not been read back from the log. */
  awaitsNotice = false
  readonly #onTurnEnd: () => void

  constructor(unlogged: UnloggedTime, onTurnEnd: () => void) {
    this.ledger = new Ledger(unlogged)
    this.#onTurnEnd = onTurnEnd
  }

  apply(event: PacerEvent): void {
    const { history } = this.ledger
    const turns = history.count
    this.ledger.apply(event)
    if (history.count > turns) {
      const older = history.turns.at(-2)
      if (older) older.spans = []
      this.#onTurnEnd()
    }
    if (event.kind === 'turn-start') this.checks = new TimeChecks()
    else if (event.kind === 'notice') {
      this.checks.readNotice(event.summary)
      this.awaitsNotice = false
    }
  }
}
