/** Notices when one turn's approvals have become a burden. It follows the log alone, so a reload repeats nothing. */

const MIN_REPEATS = 3
const MIN_WAITS = 2
const MIN_TOTAL_MS = 120_000

export interface Burden {
  /** The command or tool that was asked about `count` times. Without one, the figures are of all the turn's prompts. */
  subject: string | undefined
  count: number
  waitMs: number
}

export class TurnApprovals {
  readonly #bySubject = new Map<string, Burden>()
  readonly #all: Burden = { subject: undefined, count: 0, waitMs: 0 }
  #hasRepeated = false
  #hasCostMinutes = false

  /** Counts a prompt that the person answered. It returns the turn's first repeat, and its first minutes, once each. */
  add(subject: string, waitMs: number): Burden | undefined {
    const same = this.#bySubject.get(subject) ?? { subject, count: 0, waitMs: 0 }
    this.#bySubject.set(subject, same)
    for (const row of [same, this.#all]) {
      row.count++
      row.waitMs += waitMs
    }
    const isRepeat = !this.#hasRepeated && same.count >= MIN_REPEATS
    const isCostly = !this.#hasCostMinutes && this.#all.count >= MIN_WAITS && this.#all.waitMs >= MIN_TOTAL_MS
    this.#hasRepeated ||= isRepeat
    this.#hasCostMinutes ||= isCostly
    return isRepeat ? { ...same } : isCostly ? { ...this.#all } : undefined
  }
}
