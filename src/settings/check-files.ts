/** Finds what keeps the config files from meaning what their writer meant. */
import { distance } from 'fastest-levenshtein'
import { configFields, liveFields, readConfig } from '../config.ts'
import { ConfigError, readSection } from '../shared/config/section.ts'
import { isBlank, valueAt } from '../shared/config/tree.ts'
import { asObject, isObject } from '../shared/json.ts'
import type { ConfigFiles, PatchFile, PatchRow, SettingsFile } from '../shared/ports/settings.ts'
import { type Bilingual, BUNDLE_NAME, ROW_ID, SUBSYSTEMS } from '../shared/wire.ts'
import { sortSaved } from './saved.ts'
import { TEXT } from './settings-text.ts'

export interface FileCheck {
  /** Why dsh cannot use the patch files as they are. It runs on an older version of them. */
  patchErrors: Bilingual[]
  /** What was written and is passed over. */
  ignored: Bilingual[]
  /** Set when something above the profile's patch replaces its row. */
  replacedBy: Bilingual | undefined
  /** The row that a save would rewrite has comments. */
  hasComments: boolean
}

const isNear = (word: string, meant: string): boolean => distance(word.toLowerCase(), meant) <= 2

const rowsWithConfig = (file: PatchFile | undefined): PatchRow[] =>
  file?.rows.filter(({ id, keys }) => id === ROW_ID && keys.includes('config')) ?? []

function configErrors(file: PatchFile | undefined): Bilingual[] {
  const row = rowsWithConfig(file).at(-1)
  if (!file || !row) return []
  try {
    // The rules between keys cannot be checked while some values are code.
    if (row.hasCode) readSection(configFields, row.config)
    else readConfig(row.config)
    return []
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error
    return [TEXT.badConfig(file.path, error.detail)]
  }
}

function ignoredRows(file: PatchFile): Bilingual[] {
  const misplaced = file.rows.flatMap(({ id, keys, config }) => {
    if (id !== ROW_ID) {
      const looksOurs = isNear(id, ROW_ID) && SUBSYSTEMS.some((name) => name in asObject(config))
      return looksOurs || id === BUNDLE_NAME ? [TEXT.wrongId(file.path, id)] : []
    }
    const stray = keys.filter((key) => Object.hasOwn(configFields, key) || (key !== 'config' && isNear(key, 'config')))
    return stray.length > 0 ? [TEXT.besideId(file.path, stray)] : []
  })
  return rowsWithConfig(file).length > 1 ? [...misplaced, TEXT.replacedRow(file.path)] : misplaced
}

/**
 * dsh 0.2 imports our saved settings whole or not at all, and records neither outcome. So a loss is told only where
 * its cause can be seen, and only of the keys that have not been set since.
 */
function droppedOnUpgrade({ path, section }: SettingsFile, written: unknown): Bilingual[] {
  const { usable, causes } = sortSaved(section)
  const shortSections = SUBSYSTEMS.filter((name) => name in asObject(written) && !isObject(valueAt(written, name)))
  const [cause] = [...causes, ...shortSections.map(TEXT.shortSection)]
  const lost = [...usable].filter(
    ([key, value]) => isBlank(valueAt(written, key)) && value !== liveFields.get(key)?.default,
  )
  const listed = lost.map(([key, value]) => `${key}: ${String(value)}`)
  return cause && lost.length > 0 ? [TEXT.droppedOnUpgrade(path, cause, listed)] : []
}

function ignoredSettings(file: SettingsFile, written: unknown): Bilingual[] {
  if (file.isRetired) return droppedOnUpgrade(file, written)
  if (file.flaw) return [TEXT.unreadable(file.path, file.flaw)]
  return sortSaved(file.section).causes.map((cause) => TEXT.ignoredSaved(file.path, cause))
}

/** `written` is our config as the running dsh has it from the patches. */
export function checkFiles({ patches, settings, isSetByCommandLine }: ConfigFiles, written: unknown): FileCheck {
  const [own, home] = patches
  const settingHome = rowsWithConfig(home).length > 0 ? home : undefined
  return {
    patchErrors: [
      ...patches.flatMap(({ path, flaw }) => (flaw ? [TEXT.unreadable(path, flaw)] : [])),
      ...(isSetByCommandLine ? [] : configErrors(settingHome ?? own)),
    ],
    ignored: [...patches.flatMap(ignoredRows), ...(settings ? ignoredSettings(settings, written) : [])],
    replacedBy: isSetByCommandLine ? TEXT.setByCommandLine : settingHome && TEXT.setByHomePatch(settingHome.path),
    hasComments: own?.rows.findLast(({ id }) => id === ROW_ID)?.hasComments ?? false,
  }
}
