/** Builds longer texts from the dictionary's sentences, in both languages at once. */
import { Refusal } from '../../shared/language.ts'
import { causeOf } from '../../shared/text.ts'
import type { Bilingual } from '../../shared/wire.ts'
import { TEXT } from './index.ts'

type Sentence = (texts: typeof TEXT.en) => (part: string) => string

/** A sentence with `part` in it, each in the same language. */
export const around = (part: Bilingual, sentence: Sentence): Bilingual => ({
  en: sentence(TEXT.en)(part.en),
  zh: sentence(TEXT.zh)(part.zh),
})

/** A sentence with the cause of an error in it. Only a Refusal has its cause in both languages. */
export const because = (error: unknown, sentence: Sentence): Bilingual =>
  around(error instanceof Refusal ? error.text : { en: causeOf(error), zh: causeOf(error) }, sentence)

/** The sentences that are present, one after another. Each is given in both languages, or is picked from the dictionary. */
export function joined(
  ...parts: (Bilingual | ((texts: typeof TEXT.en) => string) | false | '' | undefined)[]
): Bilingual {
  const present = parts.flatMap((part) => (typeof part === 'function' ? TEXT.both(part) : part || []))
  return { en: present.map(({ en }) => en).join(' '), zh: present.map(({ zh }) => zh).join('') }
}
