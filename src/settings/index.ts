/** settings: tells what is in force and what is wrong with the config files, and saves what is typed in the card. */
import Schema from '@deepseek-ai/schemastery'
import { liveKeys, type PacerConfig, readConfig } from '../config.ts'
import { ConfigError, readValue } from '../shared/config/read.ts'
import { kindOf } from '../shared/config/schemas.ts'
import { TEXT as CONFIG_TEXT } from '../shared/config/text/index.ts'
import { withValue } from '../shared/config/tree.ts'
import { readNumber } from '../shared/config/typed-values.ts'
import { formatFullDuration } from '../shared/duration.ts'
import { Refusal } from '../shared/language.ts'
import type { Subsystem } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import type { SettingsStore } from '../shared/ports/settings.ts'
import { causeOf } from '../shared/text.ts'
import type { Bilingual, Reply, SettingEdit, SettingsView } from '../shared/wire.ts'
import { checkFiles } from './check-files.ts'
import { TEXT } from './text/index.ts'
import { patchLines, settingLines, settingsOf } from './view.ts'

export interface Settings {
  /** Reads the files anew. A session lets the subsystems add the notes that depend on one. */
  view(session?: Session): Promise<SettingsView>
  /** The view as `/pacer` prints it. `changed` has every key that differs from its default, live or not. */
  describe(session: Session): Promise<Record<'lines' | 'changed' | 'problems', Bilingual[]>>
  /** Answers the card's `SettingEdit`. It never rejects. */
  save(payload: unknown): Promise<Reply<null>>
}

const EDIT = Schema.object({ key: Schema.string().required(), text: Schema.string().max(200).required() }).required()

/** The unit that the card prints beside a field, which a number typed without one takes. */
const CARD_UNITS: Record<string, string> = { duration: 's', number: '%', share: '%' }

/** The value to store, read as the patch would be. Text that is blank or "off" gives undefined, which unsets the key. */
export function readEdit(payload: unknown): { key: string; value: unknown } {
  const schema = liveKeys.get((payload as Partial<SettingEdit> | undefined)?.key ?? '')
  if (!schema) throw TEXT.refusal((t) => t.card.noSuchSetting, 'bad-request')
  try {
    const { key, text } = EDIT(payload as SettingEdit)
    if (schema.meta.role === 'budget' && readNumber(text) !== undefined)
      throw new Error('A bare number could be a time, tokens or money')
    const unit = readNumber(text) === undefined ? '' : (CARD_UNITS[schema.meta.role ?? ''] ?? '')
    return { key, value: readValue(schema, text + unit, key) }
  } catch {
    const accepts = CONFIG_TEXT.both((t) => kindOf(schema).accepts(t.accepts, schema.meta))
    throw TEXT.refusal((t) => t.card.expected(accepts), 'bad-request')
  }
}

/** People read the patch too, so a time is written with its units. */
function asWritten(key: string, value: unknown): unknown {
  const isTime = typeof value === 'number' && ['duration', 'budget'].includes(liveKeys.get(key)?.meta.role ?? '')
  return isTime ? formatFullDuration(value) : value
}

export function startSettings(config: () => PacerConfig, store: SettingsStore, subsystems: Subsystem[]): Settings {
  async function view(session?: Session): Promise<SettingsView> {
    const files = await store.readFiles()
    const { patchErrors, ignored, replacedBy } = checkFiles(files)
    return {
      revision: files.revision,
      settings: settingsOf(config(), store.written()),
      notes: subsystems.flatMap((subsystem) => subsystem.notes?.(session) ?? []),
      problems: [...patchErrors, ...ignored],
      replacedBy: replacedBy ?? null,
    }
  }

  /** Throws if the patch is not the one in force, or if the value would break a rule between keys. */
  async function checkSave(key: string, value: unknown): Promise<void> {
    const { patchErrors, replacedBy } = checkFiles(await store.readFiles())
    const obstacle = patchErrors[0] ?? replacedBy
    if (obstacle) throw new Refusal(obstacle)
    readConfig(withValue(store.written(), key, value))
  }

  return {
    view,

    async describe(session) {
      const shown = await view(session)
      const defaults = settingsOf(readConfig({}), {})
      const others = patchLines(config(), readConfig({}), store.written())
      const linesOf = (settings: SettingsView['settings']): Bilingual[] =>
        settingLines({ ...shown, settings }).concat(shown.replacedBy ?? [])
      const changed = shown.settings.filter(({ value }, index) => value !== defaults[index]?.value)
      return { lines: linesOf(shown.settings), changed: [...others, ...linesOf(changed)], problems: shown.problems }
    },

    async save(payload) {
      try {
        const { key, value } = readEdit(payload)
        await checkSave(key, value)
        await store.save(key, asWritten(key, value))
        return { ok: true, value: null }
      } catch (error) {
        if (error instanceof Refusal) return { ok: false, code: error.code, message: error.text }
        const cause = error instanceof ConfigError ? error.detail : TEXT.both((t) => t.card.notWritten(causeOf(error)))
        return { ok: false, code: 'refused', message: cause }
      }
    },
  }
}
