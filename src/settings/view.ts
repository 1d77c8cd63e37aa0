/** The live settings as the card and `/pacer` show them. */
import { liveFields, type PacerConfig } from '../config.ts'
import { isBlank, valueAt } from '../shared/config/tree.ts'
import { formatExactDuration } from '../shared/duration.ts'
import type { SettingsStore } from '../shared/ports/settings.ts'
import { SETTING_TEXT } from '../shared/settings-text.ts'
import { exactPercent } from '../shared/shares.ts'
import type { Bilingual, Setting, SettingNote, SettingsView } from '../shared/wire.ts'
import { sortSaved } from './saved.ts'
import { TEXT } from './settings-text.ts'

function formatValue(key: string, value: unknown): Bilingual {
  if (isBlank(value)) return TEXT.off
  if (typeof value === 'boolean') return value ? TEXT.on : TEXT.off
  const { asSwitch, choices } = SETTING_TEXT[key] ?? {}
  if (asSwitch) return formatValue(key, value === asSwitch.on)
  const kind = liveFields.get(key)?.kind
  let text = String(value)
  if (typeof value === 'number') {
    if (kind === 'time') text = formatExactDuration(value)
    else text = kind === 'share' ? `${exactPercent(value)}%` : value.toLocaleString('en-US')
  }
  return choices?.[text] ?? { en: text, zh: text }
}

export function settingsOf(config: PacerConfig, store: SettingsStore): Setting[] {
  const saved = store.savedApart() ?? store.written()
  return [...liveFields].map(([key, field]) => ({
    key,
    kind: field.kind,
    value: (valueAt(config, key) ?? null) as Setting['value'],
    isSaved: !isBlank(valueAt(saved, key)),
    isInPatch: !isBlank(valueAt(store.written(), key)),
    min: field.schema.meta.min ?? 0,
    max: field.schema.meta.max ?? Number.MAX_SAFE_INTEGER,
  }))
}

/** A note for each value in the patch that a different one, saved apart from it, hides. */
export function overrideNotes(store: SettingsStore): SettingNote[] {
  const inPatch = sortSaved(store.written()).usable
  return [...sortSaved(store.savedApart()).usable]
    .filter(([key, value]) => inPatch.has(key) && inPatch.get(key) !== value)
    .map(([key]) => ({ key, text: TEXT.overridesPatch(formatValue(key, inPatch.get(key))) }))
}

/** A line for each live setting that someone has set, followed by its notes, and then the notes on other keys. */
export function settingLines({ settings, notes }: SettingsView): Bilingual[] {
  const shown = settings.filter(({ isSaved, isInPatch }) => isSaved || isInPatch)
  const notesOn = (key: string): Bilingual[] => notes.filter((note) => note.key === key).map(({ text }) => text)
  return [
    ...shown.flatMap(({ key, value }) => [
      TEXT.settingLine(SETTING_TEXT[key]?.label ?? { en: key, zh: key }, key, formatValue(key, value)),
      ...notesOn(key),
    ]),
    ...notes.filter((note) => !shown.some(({ key }) => key === note.key)).map(({ text }) => text),
  ]
}
