import assert from 'node:assert/strict'
import { readdirSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Census } from './inside/witness.ts'
import type { Trial } from './trial.ts'

const NOTHING = { listeners: [], tools: [], commands: [], timers: [], parts: [] }

/** After a stop, notify looks twice more, half a minute apart, for others with the same cause. */
const GATHERED_WITHIN_MS = 75_000

const needsCollection = (key: keyof Census): boolean => key === 'parts' || key === 'closedSessions'

/** Waits until the census has these values, and throws with the difference if it never does. */
export async function expectCensus(trial: Trial, wanted: Partial<Census>, timeoutMs = 30_000): Promise<Census> {
  const keys = Object.keys(wanted) as (keyof Census)[]
  const wrongIn = (census: Census) => keys.filter((key) => !isDeepStrictEqual(census[key], wanted[key]))
  for (const deadline = performance.now() + timeoutMs; ; await sleep(50)) {
    const isLate = performance.now() >= deadline
    let census = await trial.census({ collect: false })
    // A collection is slow, so it waits until everything else is as wanted.
    if (keys.some(needsCollection) && (isLate || wrongIn(census).every(needsCollection))) census = await trial.census()
    const wrong = wrongIn(census)
    if (wrong.length === 0) return census
    const lines = wrong.map((key) => `${key}: ${JSON.stringify(census[key])}, not ${JSON.stringify(wanted[key])}`)
    assert.ok(!isLate, [...lines, trial.host.output].join('\n'))
  }
}

export function tempFiles({ host }: Trial): string[] {
  return readdirSync(host.profileDir, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /\.json\.(\d+|\w+\.tmp)$/.test(path),
  )
}

/** Whether an earlier, killed dsh left this file, and no scenario has aged it so that the bundle would remove it. */
function isYoungLeftover({ host }: Trial, path: string): boolean {
  const writtenAt = statSync(join(host.profileDir, path), { throwIfNoEntry: false })?.mtimeMs ?? 0
  return writtenAt > 0 && writtenAt < (host.server?.startedAt ?? 0)
}

/** The bundle spares a young temporary file, which may be another dsh's. Returns how many were young. */
export function ageLeftovers(trial: Trial): number {
  const paths = tempFiles(trial).map((path) => join(trial.host.profileDir, path))
  const young = paths.filter((path) => statSync(path).mtimeMs > 0)
  for (const path of young) utimesSync(path, 0, 0)
  return young.length
}

/**
 * Unloads the bundle from the running host, which must then hold nothing of it but `others`, which another plugin
 * owns. A closed session that only unloading frees was being kept by the bundle.
 */
export async function checkLeaks(trial: Trial, others: Partial<Census> = {}, timeoutMs?: number): Promise<void> {
  await expectCensus(trial, { timers: [] }, timeoutMs ?? GATHERED_WITHIN_MS)
  // What a finalizer of dsh's or Node's lets go is freed only by the next collection.
  await trial.census()
  const loaded = await trial.census()
  assert.ok(loaded.parts.length > 0, 'the witness does not see the bundle')
  trial.configure({ ...trial.setup, row: { disabled: true } })
  // `timeoutMs` is for what stays behind, so it starts once dsh has taken the edit.
  await expectCensus(trial, { listeners: [] })
  await expectCensus(trial, { ...NOTHING, closedSessions: loaded.closedSessions, ...others }, timeoutMs)
  assert.deepEqual(
    tempFiles(trial).filter((path) => !isYoungLeftover(trial, path)),
    [],
  )
}
