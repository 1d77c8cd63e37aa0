import type { Bilingual, RefusalCode, Status } from './wire.ts'

export type Language = keyof Bilingual

export function languageOf(locale: Status['locale']): Language {
  // Any Intl service knows the system's locale. The date, number and collation ones load ICU data that slows the boot.
  const tag = locale === 'auto' ? new Intl.PluralRules().resolvedOptions().locale : locale
  return tag.startsWith('zh') ? 'zh' : 'en'
}

/** All the texts of one subsystem. The English half gives the type that the Chinese half must have. */
export interface Dictionary<Texts> extends Record<Language, Texts> {
  /** One text in both languages, for what is stored, or sent to a page that chooses its own language. */
  both(this: void, pick: (texts: Texts) => string): Bilingual
  /** The "no" to throw with that text. */
  refusal(this: void, pick: (texts: Texts) => string, code?: RefusalCode): Refusal
}

export function dictionary<Texts>(en: Texts, zh: NoInfer<Texts>): Dictionary<Texts> {
  const both: Dictionary<Texts>['both'] = (pick) => ({ en: pick(en), zh: pick(zh) })
  return { en, zh, both, refusal: (pick, code) => new Refusal(both(pick), code) }
}

type Topics = Record<string, Record<Language, unknown>>

/** The dictionary of a subsystem whose texts are in several modules, each of which exports `en` and `zh`. */
export function dictionaryOf<T extends Topics>(topics: T): Dictionary<{ [Topic in keyof T]: T[Topic]['en'] }> {
  const half = (language: Language) =>
    Object.fromEntries(Object.entries(topics).map(([name, topic]) => [name, topic[language]])) as {
      [Topic in keyof T]: T[Topic]['en']
    }
  return dictionary(half('en'), half('zh'))
}

/** An expected "no", worded for the person who asked. Any other error is a fault, and is recorded as one. */
export class Refusal extends Error {
  readonly text: Bilingual
  readonly code: RefusalCode

  constructor(text: Bilingual, code: RefusalCode = 'refused') {
    super(text.en)
    this.text = text
    this.code = code
  }
}
