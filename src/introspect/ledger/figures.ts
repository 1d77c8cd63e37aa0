/** The sets of figures that add up, from a part of a turn to a week. */
import type { Buckets, ModelSplit } from '../../shared/wire.ts'

export const BUCKETS = ['modelMs', 'toolMs', 'introspectMs', 'humanMs'] as const

export const noBuckets = (): Buckets => ({ modelMs: 0, toolMs: 0, introspectMs: 0, humanMs: 0 })

export const noModelSplit = (): ModelSplit => ({
  firstTokenMs: 0,
  thinkingMs: 0,
  answerMs: 0,
  toolArgsMs: 0,
  retryMs: 0,
  compactionMs: 0,
  reviewMs: 0,
  otherMs: 0,
})

export const activeOf = ({ modelMs, toolMs, introspectMs }: Buckets): number => modelMs + toolMs + introspectMs
export const totalOf = (buckets: Buckets): number => activeOf(buckets) + buckets.humanMs

export const byTime = (a: { ms: number }, b: { ms: number }): number => b.ms - a.ms

/** Adds each number in `from` to the one of the same name in `into`, and leaves all other fields alone. */
export function addFigures<Figures extends object>(into: Figures, from: Partial<Figures>): void {
  const sums = into as Record<string, number>
  for (const name in from) {
    const figure = from[name]
    if (typeof figure === 'number' && figure !== 0) sums[name] = (sums[name] ?? 0) + figure
  }
}
