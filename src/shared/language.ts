import type { Bilingual, RefusalCode, Status } from './wire.ts'

export type Language = keyof Bilingual

export function languageOf(locale: Status['locale']): Language {
  // Any Intl service knows the system's locale. The date, number and collation ones load ICU data that slows the boot.
  const tag = locale === 'auto' ? new Intl.PluralRules().resolvedOptions().locale : locale
  return tag.startsWith('zh') ? 'zh' : 'en'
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
