/** Sorts what dsh 0.1.0-rc.8 keeps in its settings file, which people also edit by hand. */
import { liveFields, type PacerConfig, readConfig } from '../config.ts'
import { ConfigError, readField } from '../shared/config/section.ts'
import { isBlank, leavesOf, withValue } from '../shared/config/tree.ts'
import type { Bilingual } from '../shared/wire.ts'
import { TEXT } from './settings-text.ts'

interface Saved {
  /** The good values by key, read as the patch would be. */
  usable: Map<string, unknown>
  badValues: ConfigError[]
  /** Why each other entry is left out, the bad values included. */
  causes: Bilingual[]
}

export function sortSaved(section: unknown): Saved {
  const saved: Saved = { usable: new Map(), badValues: [], causes: [] }
  for (const [key, raw] of leavesOf(section)) {
    const field = liveFields.get(key)
    try {
      if (!field) saved.causes.push(TEXT.notLive(key))
      else if (!isBlank(raw)) saved.usable.set(key, readField(field, raw, key))
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error
      saved.badValues.push(error)
      saved.causes.push(error.detail)
    }
  }
  return saved
}

export function checkSaved(section: unknown): void {
  const [error] = sortSaved(section).badValues
  if (error) throw error
}

/** The row's config with the usable saved values laid over it. */
export function readWithSaved(row: unknown, section: unknown): PacerConfig {
  return readConfig([...sortSaved(section).usable].reduce((config, [key, value]) => withValue(config, key, value), row))
}
