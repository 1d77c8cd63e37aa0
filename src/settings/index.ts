/** settings: tells what is in force and what is wrong with the config files, and saves what is typed in the card. */
import Schema from '@deepseek-ai/schemastery'
import { liveFields, type PacerConfig } from '../config.ts'
import { readField } from '../shared/config/section.ts'
import { isBlank, withValue } from '../shared/config/tree.ts'
import { readNumber } from '../shared/config/typed-values.ts'
import { Refusal } from '../shared/language.ts'
import type { Subsystem } from '../shared/ports/host.ts'
import type { Session } from '../shared/ports/session.ts'
import type { SettingsStore } from '../shared/ports/settings.ts'
import { causeOf } from '../shared/text.ts'
import type { Bilingual, Reply, SettingEdit, SettingKind, SettingsView } from '../shared/wire.ts'
import { checkFiles } from './check-files.ts'
import { TEXT } from './settings-text.ts'
import { overrideNotes, settingLines, settingsOf } from './view.ts'

export interface Settings {
  /** Reads the files anew. A session lets the subsystems add the notes that depend on one. */
  view(session?: Session): Promise<SettingsView>
  /** The view as `/pacer` prints it. */
  describe(session: Session): Promise<{ lines: Bilingual[]; problems: Bilingual[] }>
  /** Answers the card's `SettingEdit`. It never rejects. */
  save(payload: unknown): Promise<Reply<null>>
}

const EDIT = Schema.object({ key: Schema.string().required(), text: Schema.string().max(200).required() }).required()

/** The unit that the card prints beside a field, which a number typed without one takes. */
const CARD_UNITS: Partial<Record<SettingKind, string>> = { time: 's', share: '%' }

/** The value to store, read as the patch would be. Blank text gives undefined, which unsets the key. */
export function readEdit(payload: unknown): { key: string; value: unknown } {
  const field = liveFields.get((payload as Partial<SettingEdit> | undefined)?.key ?? '')
  if (!field) throw new Refusal(TEXT.noSuchSetting, 'bad-request')
  try {
    const { key, text } = EDIT(payload as SettingEdit)
    const unit = readNumber(text) === undefined ? '' : (CARD_UNITS[field.kind] ?? '')
    if (isBlank(text)) return { key, value: undefined }
    // "off" reads as unset. It is stored as the word, because an absent key would let the patch's value through on rc.8.
    return { key, value: readField(field, text + unit, key) ?? 'off' }
  } catch {
    throw new Refusal(TEXT.expected(field.accepts), 'bad-request')
  }
}

export function startSettings(config: () => PacerConfig, store: SettingsStore, subsystems: Subsystem[]): Settings {
  async function view(session?: Session): Promise<SettingsView> {
    const files = await store.readFiles()
    const { patchErrors, ignored, replacedBy, hasComments } = checkFiles(files, store.written())
    const editsPatch = store.savedApart() === undefined
    return {
      revision: files.revision,
      settings: settingsOf(config(), store),
      notes: [...overrideNotes(store), ...subsystems.flatMap((subsystem) => subsystem.notes?.(session) ?? [])],
      problems: [...patchErrors, ...ignored],
      replacedBy: replacedBy ?? null,
      editsPatch,
      dropsComments: editsPatch && hasComments && !replacedBy,
    }
  }

  /** Throws a Refusal if a save would rewrite a patch that is not the one in force. */
  async function checkPatch(): Promise<void> {
    const { patchErrors, replacedBy } = checkFiles(await store.readFiles(), store.written())
    const obstacle = patchErrors[0] ?? replacedBy
    if (obstacle) throw new Refusal(TEXT.notSaved(obstacle))
  }

  return {
    view,

    async describe(session) {
      const shown = await view(session)
      const lines = settingLines(shown)
      return { lines: shown.replacedBy ? [...lines, shown.replacedBy] : lines, problems: shown.problems }
    },

    async save(payload) {
      try {
        const { key, value } = readEdit(payload)
        if (store.savedApart() === undefined) await checkPatch()
        await store.save((saved) => withValue(saved, key, value))
        return { ok: true, value: null }
      } catch (error) {
        if (error instanceof Refusal) return { ok: false, code: error.code, message: error.text }
        return { ok: false, code: 'refused', message: TEXT.notSaved(TEXT.refusedByHost(causeOf(error))) }
      }
    },
  }
}
