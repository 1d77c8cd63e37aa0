import { median } from '../../shared/median.ts'
import type { Calibration, Injection } from '../../shared/wire.ts'
import { addFigures, noBuckets } from './figures.ts'
import { activeMs, bucketsOf, estimatesOf, fourDecimals, type Turn } from './turn.ts'

const MIN_CALIBRATION_TURNS = 3

/** A session's closed turns and its reports: the latest `size` of each in full, and all the turns in the totals. */
export class TurnHistory {
  /** Both oldest first. */
  readonly turns: Turn[] = []
  readonly injections: Injection[] = []
  readonly totals = noBuckets()
  readonly estimates = { made: 0, held: 0 }
  count = 0
  readonly #size: number

  constructor(size: number) {
    this.#size = size
  }

  addTurn(turn: Turn): void {
    if (this.turns.push(turn) > this.#size) this.turns.shift()
    this.count++
    if (turn.estimateMs !== undefined) addFigures(this.estimates, estimatesOf(turn))
    addFigures(this.totals, bucketsOf(turn))
  }

  addInjection(injection: Injection): void {
    if (this.injections.push(injection) > this.#size) this.injections.shift()
  }

  /** Active time over the estimate, across those of the last `span` turns that had one. */
  calibration(span: number): Calibration | null {
    const ratios = this.turns
      .slice(-span)
      .flatMap((turn) => (turn.estimateMs ? [activeMs(turn) / turn.estimateMs] : []))
    return ratios.length < MIN_CALIBRATION_TURNS
      ? null
      : { turns: ratios.length, medianRatio: fourDecimals(median(ratios)) }
  }
}
