const UNITS = [
  ['d', 86_400_000, 'h', 3_600_000],
  ['h', 3_600_000, 'm', 60_000],
  ['m', 60_000, 's', 1000],
] as const

/** `850ms`, `59s`, `1m`, `2m 8s`, `1h 5m`, `2d 4h`. It rounds before it picks the unit, so 999.6 ms is `1s`. */
export function formatDuration(ms: number): string {
  const whole = Math.max(0, Math.round(ms))
  if (whole < 1000) return `${whole}ms`
  for (const [major, majorMs, minor, minorMs] of UNITS) {
    // 59m 59.6s rounds up to the hour, but 59m 40s does not: the test uses the finer unit below.
    const finerMs = majorMs === 86_400_000 ? 60_000 : 1000
    if (Math.round(whole / finerMs) * finerMs < majorMs) continue
    const rounded = Math.round(whole / minorMs) * minorMs
    const rest = (rounded % majorMs) / minorMs
    const head = `${Math.floor(rounded / majorMs)}${major}`
    return rest === 0 ? head : `${head} ${rest}${minor}`
  }
  return `${Math.round(whole / 1000)}s`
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
