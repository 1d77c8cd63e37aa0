/** A query as terms, each of which may stand anywhere in a text. */
import type { Pausable } from '../../shared/slices.ts'

export const MAX_QUERY_CHARS = 500
/** A set of terms is a number with one bit for each. The last bit stands for the whole query as one phrase. */
export type TermSet = number
const MAX_TERMS = 29
export const PHRASE: TermSet = 1 << MAX_TERMS

/** Scripts that are written with no spaces between words. */
const UNSPACED = /([\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}ー]+)/u
const BETWEEN_WORDS = /[\s,;"“”，。；：！？、（）「」]+/
const EDGES = /^[^\p{L}\p{N}]+|[^\p{L}\p{N}\p{M}+#]+$/gu
const BLOCK_CHARS = 200_000

/** With no dictionary to say where its words end, such a run is searched for by each pair of neighbours. */
function pairsIn(run: string): string[] {
  const characters = [...run]
  return characters.length === 1 ? characters : characters.slice(1).map((second, index) => characters[index] + second)
}

function termsIn(query: string): string[] {
  const pieces = query
    .toLowerCase()
    .split(BETWEEN_WORDS)
    .flatMap((word) => word.split(UNSPACED))
  const terms = pieces.flatMap((piece) => (UNSPACED.test(piece) ? pairsIn(piece) : [piece.replaceAll(EDGES, '')]))
  const words = [...new Set(terms)].filter(Boolean)
  return words.length > 0 ? words.slice(0, MAX_TERMS) : [query]
}

/** `17` is not found in `170`, nor `B` in `job`. A longer word is found inside others, as `ledger` is in `parseLedgers`. */
function patternFor(term: string): string {
  const literal = term.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(/\s+/g, String.raw`\s{1,20}`)
  if (/^[a-z]{1,2}$/i.test(term)) return `(?<![a-z])${literal}(?![a-z])`
  return `${/^\d/.test(term) ? String.raw`(?<!\d)` : ''}${literal}${/\d$/.test(term) ? String.raw`(?!\d)` : ''}`
}

export class Query {
  readonly termCount: number
  readonly #terms: RegExp[]
  readonly #anyTerm: RegExp
  readonly #phrase: RegExp

  /** `text` is trimmed, not empty, and at most `MAX_QUERY_CHARS` long. */
  constructor(text: string) {
    const patterns = termsIn(text).map(patternFor)
    this.termCount = patterns.length
    this.#terms = patterns.map((pattern) => new RegExp(pattern, 'i'))
    this.#anyTerm = new RegExp(patterns.join('|'), 'i')
    this.#phrase = new RegExp(patternFor(text), 'i')
  }

  /** It does not pause, so it is for a text that is not `isLong`. */
  termsOf(text: string): TermSet {
    if (!this.#anyTerm.test(text)) return 0
    const found = this.#terms.reduce((set, term, index) => (term.test(text) ? set | (1 << index) : set), 0)
    return this.#phrase.test(text) ? found | PHRASE : found
  }

  *termsOfLong(text: string): Pausable<TermSet> {
    let found = 0
    for (let at = 0; at < text.length; at += BLOCK_CHARS) {
      found |= this.termsOf(text.slice(at, at + BLOCK_CHARS + MAX_QUERY_CHARS))
      yield
    }
    return found
  }

  /** Whether these of the terms follow each other in `text` as they do in the query. */
  isInOrder(text: string, terms: TermSet): boolean {
    let from = 0
    return this.#terms.every((term, index) => {
      if (!(terms & (1 << index))) return true
      const at = text.slice(from).search(term)
      from += at
      return at >= 0
    })
  }

  /** Where the phrase starts, or else the first term. */
  indexIn(text: string): number {
    const at = text.search(this.#phrase)
    return at >= 0 ? at : text.search(this.#anyTerm)
  }
}

export const isLong = (text: string): boolean => text.length > BLOCK_CHARS / 20
