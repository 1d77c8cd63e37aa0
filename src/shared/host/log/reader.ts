/** The one reading of a session's log, which every fold and every later read shares. */
import type { PacerEvent } from '../../log/events.ts'
import { Pairing } from '../../log/pairing.ts'
import type { Pausable } from '../../slices.ts'
import type { DshEvent } from '../dsh/shapes.ts'
import { translate } from './translate.ts'

const SORTED_AT_ONCE = 5000

/** It translates and pairs each event once, when that event or a later one is first asked for. `raw` may grow. */
export class LogReader {
  readonly raw: readonly DshEvent[]
  readonly #forkPoint: number
  readonly #pairing = new Pairing()
  readonly #read: (PacerEvent | Error | undefined)[] = []
  readonly #byType = new Map<string, DshEvent[]>()
  #sorted = 0

  constructor(raw: readonly DshEvent[], forkPoint: number) {
    this.raw = raw
    this.#forkPoint = forkPoint
  }

  /** Reads the events before `end`, unless that is done. It never throws. */
  readUpTo(end: number): void {
    while (this.#read.length < end) this.#read.push(this.#next())
    // Sorting along spreads that work over the pauses of a long read.
    this.#sortUpTo(end)
  }

  /** Undefined for an event that says nothing to us. It throws each time for one that could not be read. */
  at(index: number): PacerEvent | undefined {
    this.readUpTo(index + 1)
    const event = this.#read[index]
    if (event instanceof Error) throw event
    return event
  }

  /** dsh's events of one type, oldest first. A call costs only as much as the log has grown since the last. */
  ofType(type: string): readonly DshEvent[] {
    this.#sortUpTo(this.raw.length)
    return this.#byType.get(type) ?? []
  }

  /** Does the work of a first `ofType`, with pauses. */
  *sortAll(): Pausable<void> {
    while (this.#sorted < this.raw.length)
      yield this.#sortUpTo(Math.min(this.#sorted + SORTED_AT_ONCE, this.raw.length))
  }

  #sortUpTo(end: number): void {
    while (this.#sorted < end) {
      const event = this.raw[this.#sorted++] as DshEvent
      const same = this.#byType.get(event.type)
      if (same) same.push(event)
      else this.#byType.set(event.type, [event])
    }
  }

  #next(): PacerEvent | Error | undefined {
    try {
      const event = translate(this.raw[this.#read.length] as DshEvent, this.#forkPoint)
      if (event) this.#pairing.read(event)
      return event
    } catch (error) {
      return error instanceof Error ? error : new Error(String(error))
    }
  }
}
