/** The page's dictionary. dsh's locale service takes flat keys and fills in each `{name}`, so no text is a function. */
import type { Bilingual } from '../../src/shared/wire.ts'
import * as away from './away.ts'
import * as chat from './chat.ts'
import * as common from './common.ts'
import * as handoff from './handoff.ts'
import * as header from './header.ts'
import * as runs from './runs.ts'
import * as settings from './settings.ts'
import * as tab from './tab.ts'

const en = {
  ...away.en,
  ...chat.en,
  ...common.en,
  ...handoff.en,
  ...header.en,
  ...runs.en,
  ...settings.en,
  ...tab.en,
}
const zh: typeof en = {
  ...away.zh,
  ...chat.zh,
  ...common.zh,
  ...handoff.zh,
  ...header.zh,
  ...runs.zh,
  ...settings.zh,
  ...tab.zh,
}

export const TEXT = { en, zh }

type Translate = (key: keyof typeof en, params?: Record<string, string | number>) => string

let translate: Translate = (key) => key

/** Has `t` read from dsh's locale service. dsh draws every view again when the language changes. */
export function translateWith(service: Translate): void {
  translate = service
}

/** The text in the language of dsh's UI. */
export const t: Translate = (key, params) => translate(key, params)

/** Of a text that the server wrote in both languages, the one in the language of dsh's UI. */
export const pick = (text: Bilingual): string => (t('language') === 'zh-CN' ? text.zh : text.en)
