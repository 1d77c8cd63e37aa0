/**
 * Each part's share of the whole, in units of which the whole has `scale`. The rounding remainder goes to the first
 * largest part, so the shares sum to `scale`, or are all 0.
 */
export function shares(parts: readonly number[], scale: number): number[] {
  const whole = parts.reduce((sum, part) => sum + part, 0)
  const units = parts.map((part) => (whole === 0 ? 0 : Math.round((part * scale) / whole)))
  let remainder = whole === 0 ? 0 : scale - units.reduce((sum, unit) => sum + unit, 0)
  // With thousands of parts the largest may be too small to give back all that was rounded up.
  for (const index of [...parts.keys()].toSorted((a, b) => (parts[b] ?? 0) - (parts[a] ?? 0))) {
    if (remainder === 0) break
    const unit = units[index] ?? 0
    const change = Math.max(remainder, -unit)
    units[index] = unit + change
    remainder -= change
  }
  return units
}

/** Each part's share as text. A part that is neither nothing nor everything never reads as 0% or 100%. */
export function formatPercents(parts: readonly number[]): string[] {
  const isShared = parts.filter((part) => part > 0).length > 1
  return shares(parts, 100).map((percent, index) => {
    if (percent === 0 && (parts[index] ?? 0) > 0) return '<1%'
    return percent === 100 && isShared ? '>99%' : `${percent}%`
  })
}

/** A share that someone has set, in percent, without the error of binary fractions. */
export const exactPercent = (share: number): number => Number((share * 100).toPrecision(12))
