/** Helpers for the text files, which hold each sentence in both languages. */
import { Refusal } from '../shared/language.ts'
import { causeOf } from '../shared/text.ts'
import type { Bilingual } from '../shared/wire.ts'

export const both = (en: string, zh: string): Bilingual => ({ en, zh })

/** Builds a sentence around the cause of an error. Only a Refusal has its cause in both languages. */
export function because(error: unknown, sentence: (cause: Bilingual) => Bilingual): Bilingual {
  return sentence(error instanceof Refusal ? error.text : both(causeOf(error), causeOf(error)))
}

/** The sentences that are present, one after another. */
export function joined(...parts: (Bilingual | undefined)[]): Bilingual {
  const present = parts.filter((part) => part !== undefined)
  return both(present.map(({ en }) => en).join(' '), present.map(({ zh }) => zh).join(''))
}
