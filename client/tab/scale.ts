import type { TurnBar } from '../../src/shared/wire.ts'
import { activeMs, totalMs } from './buckets.ts'

/** A value this many times the usual turn is cut off instead of setting the scale. */
const OUTLIER = 4

/** Tops whose halves are round too. */
const TOPS_MS = [
  ...[0.1, 0.2, 0.4, 0.6, 1, 2, 4, 6, 8, 10, 12, 16, 20, 30, 40].map((seconds) => seconds * 1000),
  ...[1, 1.5, 2, 3, 4, 6, 8, 10, 12, 16, 20, 30, 40, 60, 90].map((minutes) => minutes * 60_000),
  ...[2, 3, 4, 6, 8, 12, 16, 24].map((hours) => hours * 3_600_000),
]
const DAY_MS = 86_400_000

const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? 0

/** The time at the top of the chart. One very long wait, call or guess does not flatten the other turns. */
export function chartTopMs(bars: TurnBar[]): number {
  const usual = Math.max(quantile(bars.map(activeMs), 0.9), quantile(bars.map(totalMs), 0.5))
  const values = bars.flatMap((bar) => [activeMs(bar), totalMs(bar), bar.estimateMs ?? 0])
  const tallest = Math.max(0, ...values.filter((value) => value <= OUTLIER * usual))
  return TOPS_MS.find((top) => top > tallest) ?? (Math.floor(tallest / DAY_MS) + 1) * DAY_MS
}
