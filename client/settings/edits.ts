/** What became of the person's last change to each setting. It outlives the card, which may close before an answer comes. */
import { formatFullDuration } from '../../src/shared/duration.ts'
import { exactPercent } from '../../src/shared/shares.ts'
import type { Setting } from '../../src/shared/wire.ts'
import { saveSetting, status } from '../data/server.ts'
import { createStore } from '../store.ts'
import { t } from '../text/index.ts'

export interface Edit {
  setting: Setting
  text: string
  /** `invalid`: the text could not be read. `failed`: it was not saved for another cause. */
  state: 'saving' | 'saved' | 'dropped' | 'invalid' | 'failed'
  /** Why it was not saved. */
  cause?: string
  /** That of the config files when the save ended. */
  revision?: string | undefined
}

export const edits = createStore<Record<string, Edit | undefined>>({})

export const setEdit = ({ key }: Setting, edit?: Edit): void => edits.set({ ...edits.get(), [key]: edit })

/** "Saved" and the like answer a press, so they end with the card. A failure stays until the person has dealt with it. */
export function forgetSettled(): void {
  for (const edit of Object.values(edits.get()))
    if (edit?.state === 'saved' || edit?.state === 'dropped') setEdit(edit.setting)
}

/** A time this long is hard to read in seconds. */
const MIN_MS_WITH_UNITS = 600_000

export const unitOf = ({ kind }: Setting) => (['time', 'share', 'count'] as const).find((unit) => unit === kind)

/** A number in the unit that stands beside its field, or a long time with units of its own. */
export function inCardUnit(kind: Setting['kind'], value: Setting['value']): string {
  if (typeof value !== 'number') return String(value ?? '')
  if (kind === 'time') return value >= MIN_MS_WITH_UNITS ? formatFullDuration(value) : String(value / 1000)
  return kind === 'share' ? String(exactPercent(value)) : value.toLocaleString('en-US')
}

/** What a number field takes, in the card's units. The server would say it in those of the patch. */
function expected(setting: Setting): string | undefined {
  const [unit, { min, max }] = [unitOf(setting), setting]
  if (!unit) return undefined
  if (unit === 'count' || max >= Number.MAX_SAFE_INTEGER) return t(`invalid.${unit}`, { min: inCardUnit(unit, min) })
  if (unit === 'share') return t('invalid.shareRange', { max: exactPercent(max) })
  return t('invalid.timeRange', { min: formatFullDuration(min), max: formatFullDuration(max) })
}

/** Blank text unsets the key. When saves of one key overlap, only the latest one shows. It never rejects. */
export async function save(setting: Setting, text: string): Promise<void> {
  const saving: Edit = { setting, text, state: 'saving' }
  setEdit(setting, saving)
  const answer = await saveSetting({ key: setting.key, text })
  if (edits.get()[setting.key] !== saving) return
  const revision = status.get().data?.settings.revision
  if (answer.ok) setEdit(setting, { ...saving, state: 'saved', revision })
  else if (answer.code !== 'bad-request') setEdit(setting, { ...saving, state: 'failed', cause: answer.text, revision })
  else setEdit(setting, { ...saving, state: 'invalid', cause: expected(setting) ?? answer.text })
}
