import type { Buckets } from '../../src/shared/wire.ts'
import { extent } from '../ui/format.ts'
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

/** How many characters of labels fit under the narrowest chart. */
const LABEL_CHARS = 30

const sorted = (values: number[]): number[] => values.toSorted((a, b) => a - b)

const roundTopMs = (tallestMs: number): number =>
  TOPS_MS.find((top) => top > tallestMs) ?? (Math.floor(tallestMs / DAY_MS) + 1) * DAY_MS

/**
 * The time at the top of the chart. One very long wait, call or guess does not flatten the other turns. Only a minority
 * of the turns can be cut off, so of two turns the longer sets the scale.
 */
export function chartTopMs(bars: (Buckets & { estimateMs?: number | null })[]): number {
  const busyMs = sorted(bars.map(activeMs))[Math.floor(0.9 * (bars.length - 1))] ?? 0
  const middleMs = sorted(bars.map(totalMs))[Math.floor(bars.length / 2)] ?? 0
  const values = bars.flatMap((bar) => [activeMs(bar), totalMs(bar), bar.estimateMs ?? 0])
  return roundTopMs(Math.max(0, ...values.filter((value) => value <= OUTLIER * Math.max(busyMs, middleMs))))
}

/**
 * The style of a bar. One element draws all its buckets, with a gradient, since the number of elements decides how fast
 * the tab opens. A bar that is too tall shrinks as a whole, so it keeps its proportions.
 */
export const stackOf = (bar: Buckets, topMs: number) => ({
  height: extent(totalMs(bar), topMs),
  '--model-top': extent(bar.modelMs, totalMs(bar)),
  '--tool-top': extent(bar.modelMs + bar.toolMs, totalMs(bar)),
  '--introspect-top': extent(activeMs(bar), totalMs(bar)),
})

/** The round number to write under the bar of `turn`, if one is among the turns that the bar stands for. */
export function turnLabel(turn: number, lastTurn: number, turnsPerBar: number): number | undefined {
  const smallest = (lastTurn * (String(lastTurn).length + 1)) / LABEL_CHARS
  const power = 10 ** Math.max(0, Math.floor(Math.log10(smallest)))
  const step = power * ([1, 2, 5].find((factor) => factor * power >= smallest) ?? 10)
  const end = Math.ceil(turn / turnsPerBar) * turnsPerBar
  const label = Math.floor(Math.min(end, lastTurn) / step) * step
  return label > end - turnsPerBar ? label : undefined
}
