/** What a cut keeps of a long message: the words typed beside a paste, and the sentences that are worded as rules. */
import { keepEnds, keepParts, MAX_MARKER_CHARS, partsLength, type Part } from '../../shared/text.ts'
import { type Essentials, largest, RANK, type Rank } from './fit-quotes.ts'
import { isOnPastedLine, MAX_TYPED_CHARS, typedBetween, typedEnds } from './pastes.ts'
import { mayHoldRule, ruleWordsIn } from './rules.ts'

/** This much of each end always stays. It shows what was pasted, and recall knows a removed message by its ends. */
const MIN_END_CHARS = 64

/** Rules are looked for in this much of each end, and at this many places in each. */
const SEARCHED_CHARS = 20_000
const MAX_PLACES = 50

/** A rule's sentence is kept this far before and after the words that mark it. */
const BEFORE_CHARS = 100
const AFTER_CHARS = 200
const UP_TO_SENTENCE = /^[^]*(?:[.!?]\s+|[。！？\n])/
const SENTENCE_END = /(?<=[.!?])\s|(?<=[。！？])|\n/

/** Rules of this many characters stay however tight the cut is. A message that has more is a document. */
const ALWAYS_KEPT_CHARS = 400

/** A log repeats its wording, so this much of a pasted line tells whether the words are the log's own. */
const PHRASE_CHARS = 12

export interface Assessed extends Essentials {
  /** A message with few essentials ranks like a short one that says the same. */
  rank: Rank
  /** Words were typed beside a paste. */
  isPaste: boolean
}

const sizeOf = (parts: readonly Part[]): number => parts.reduce((sum, [from, to]) => sum + to - from, 0)

function sentenceAt(message: string, index: number): Part {
  const from = Math.max(0, index - BEFORE_CHARS)
  const end = message.slice(index, index + AFTER_CHARS).search(SENTENCE_END)
  return [
    from + (UP_TO_SENTENCE.exec(message.slice(from, index))?.[0].length ?? 0),
    Math.min(message.length, index + (end < 0 ? AFTER_CHARS : end)),
  ]
}

/** Where the first `count` matches are. The search stops there. */
function firstPlaces(matches: Iterable<RegExpExecArray>, count: number): number[] {
  const places: number[] = []
  for (const { index } of matches) if (places.push(index) === count) break
  return places
}

function rulePlaces(message: string): number[] {
  const laterAt = Math.max(SEARCHED_CHARS, message.length - SEARCHED_CHARS)
  const placesFrom = (from: number): number[] =>
    firstPlaces(ruleWordsIn(message.slice(from, from + SEARCHED_CHARS)), MAX_PLACES).map((index) => from + index)
  return [...placesFrom(0), ...placesFrom(laterAt)]
}

/** The places at which the person, and no log or fenced text, has used the wording of a rule. */
function typedPlaces(message: string): number[] {
  const places = rulePlaces(message)
  const fences = places.length > 0 ? firstPlaces(message.matchAll(/```/g), 2 * MAX_PLACES) : []
  const unfenced = places.filter((index) => fences.findLastIndex((fence) => fence < index) % 2 !== 0)
  const byPhrase = Map.groupBy(unfenced, (index) => message.slice(index, index + PHRASE_CHARS))
  // People type on the first and the last lines of a paste, but they do not repeat themselves there.
  const isNearEnd = (index: number): boolean => Math.min(index, message.length - index) <= MAX_TYPED_CHARS
  const isTyped = ([first = 0, ...others]: number[]): boolean =>
    (others.length === 0 && isNearEnd(first)) || !isOnPastedLine(message, first)
  return [...byPhrase.values()]
    .filter(isTyped)
    .flat()
    .sort((a, b) => a - b)
}

/** In order, and none inside another. */
function ruleSentences(message: string): Part[] {
  const sentences: Part[] = []
  for (const index of typedPlaces(message)) {
    if (index >= (sentences.at(-1)?.[1] ?? 0)) sentences.push(sentenceAt(message, index))
  }
  return sentences
}

/** The first of `parts` that fit in `room`. */
function firstWithin(parts: readonly Part[], room: number): Part[] {
  let used = 0
  return parts.filter(([from, to]) => (used += to - from + MAX_MARKER_CHARS) <= room)
}

/** Undefined if no part of `message` matters more than another. It may have been cut before. */
export function essentialsOf(message: string): Assessed | undefined {
  const { length } = message
  const ends = typedEnds(message)
  const { start = 0, end = 0 } = ends ?? {}
  const between = ends ? typedBetween(message, start, Math.min(length - end, 2 * SEARCHED_CHARS)) : []
  const typed = `${message.slice(0, start)}\n${message.slice(length - end)}`.trim()
  const rules = ruleSentences(message).filter(([from, to]) => to > start && from < length - end)
  if (typed === '' && rules.length + between.length === 0) return undefined

  const isDocument = sizeOf(rules) > ALWAYS_KEPT_CHARS
  const partsWith = (endChars: number, sentences: readonly Part[]): Part[] => [
    [0, Math.max(start, endChars)],
    ...between,
    ...sentences,
    [length - Math.max(end, endChars), length],
  ]
  const least = isDocument ? firstWithin(rules, ALWAYS_KEPT_CHARS) : rules
  const hasRule = mayHoldRule(typed) || (rules.length > 0 && !isDocument)
  return {
    rank: hasRule ? RANK.rule : RANK[typed === '' ? 'long' : 'short'],
    isPaste: typed !== '',
    leastChars: partsLength(message, partsWith(MIN_END_CHARS, least)),
    cutTo(cap) {
      if (length <= cap) return keepEnds(message, cap)
      // The rules take room first, and the two ends share what is left.
      const fits = (endChars: number, count: number): boolean =>
        partsLength(message, partsWith(endChars, rules.slice(0, count))) <= cap
      const count = largest(least.length, rules.length, (tried) => fits(MIN_END_CHARS, tried))
      const endChars = largest(MIN_END_CHARS, cap, (tried) => fits(tried, count))
      return keepParts(message, partsWith(endChars, rules.slice(0, count)))
    },
  }
}
