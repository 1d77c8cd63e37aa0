const UNITS = [
  ['d', 86_400_000, 'h', 3_600_000],
  ['h', 3_600_000, 'm', 60_000],
  ['m', 60_000, 's', 1000],
] as const

/** `850ms`, `59s`, `1m`, `2m 8s`, `1h 5m`, `2d 4h`. It rounds down as dsh does, so that a turn reads the same in both. */
export function formatDuration(ms: number): string {
  const whole = Math.max(0, Math.round(ms))
  if (whole < 1000) return `${whole}ms`
  const unit = UNITS.find(([, majorMs]) => whole >= majorMs)
  if (!unit) return `${Math.floor(whole / 1000)}s`
  const [major, majorMs, minor, minorMs] = unit
  const head = `${Math.floor(whole / majorMs)}${major}`
  const rest = Math.floor((whole % majorMs) / minorMs)
  return rest === 0 ? head : `${head} ${rest}${minor}`
}

/** For a time that someone has set, which must not be rounded: `1.5s`, `2m 8s`, `3601s`. */
export function formatExactDuration(ms: number): string {
  const smallestUnitMs = UNITS.find(([, majorMs]) => ms >= majorMs)?.[3] ?? 1000
  return ms < 1000 || ms % smallestUnitMs === 0 ? formatDuration(ms) : `${ms / 1000}s`
}

/** With every unit, so that it reads back as the same time: `1h 20m 5s`, `1s 500ms`. */
export function formatFullDuration(ms: number): string {
  const units = [...UNITS, ['s', 1000], ['ms', 1]] as const
  const parts = units.map(([unit, unitMs], index) => ({
    unit,
    count: Math.floor((ms % (units[index - 1]?.[1] ?? Infinity)) / unitMs),
  }))
  return parts.flatMap(({ unit, count }) => (count > 0 ? `${count}${unit}` : [])).join(' ') || '0s'
}
