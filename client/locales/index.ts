/** Joins each view's words into the one dictionary for each language that dsh takes. */
import { bubble } from './bubble.ts'
import { chat } from './chat.ts'
import { common } from './common.ts'
import { handoff } from './handoff.ts'
import { header } from './header.ts'
import { settings } from './settings.ts'
import { tab } from './tab.ts'

const VIEWS = [bubble, chat, common, handoff, header, settings, tab] as const

type KeysOf<View> = View extends { en: object } ? keyof View['en'] : never
export type TextKey = KeysOf<(typeof VIEWS)[number]>

const joined = (language: 'en' | 'zh'): Record<string, string> =>
  Object.fromEntries(VIEWS.flatMap((view) => Object.entries(view[language])))

export const dictionaries = { en: joined('en'), zh: joined('zh') }
