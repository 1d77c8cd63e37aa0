/** Makes a run of quotations fit a room. Long ones are shortened first and left out first, so short rules survive. */
import { hasCutMarker, keepEnds } from '../../shared/text.ts'

/** No quotation is shortened below this, except to its essentials; some are left out instead. */
const MIN_SHORTENED_CHARS = 300

/** The cap at which each quotation is as short as it may be. */
export const TIGHTEST_CAP = MIN_SHORTENED_CHARS - 1

/** The newest few are kept first however long they are, because they lead up to the present. */
const RECENT_COUNT = 3

/** What is kept first when not all fit. Within a rank the newer is, since it may have changed the older. */
export const RANK = { rule: 0, decision: 1, short: 2, long: 3 } as const
export type Rank = (typeof RANK)[keyof typeof RANK]

/** What a cut keeps of a long message. */
export interface Essentials {
  /** The length of the tightest cut. */
  leastChars: number
  /** The message in `cap` characters, or in `leastChars` if that is more. */
  cutTo(cap: number): string
}

/** A quotation's text, and how many characters its fence and label add. */
export interface Measured {
  text: string
  overhead: number
  rank: Rank
  essentials?: Essentials | undefined
}

/** The largest whole number from `low` to `high` that passes, given that all below it do. `low` if none does. */
export function largest(low: number, high: number, passes: (value: number) => boolean): number {
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (passes(middle)) low = middle
    else high = middle - 1
  }
  return low
}

/** A paste that an earlier brief has shortened is still a paste. */
export const isShort = (text: string): boolean => text.length <= MIN_SHORTENED_CHARS && !hasCutMarker(text)

function cost({ text, overhead, essentials }: Measured, cap: number): number {
  if (!essentials) return overhead + Math.min(text.length, Math.max(cap, MIN_SHORTENED_CHARS))
  return overhead + Math.min(text.length, Math.max(cap > TIGHTEST_CAP ? cap : 0, essentials.leastChars))
}

export const totalCost = (quotes: readonly Measured[], cap: number): number =>
  quotes.reduce((sum, quote) => sum + cost(quote, cap), 0)

/**
 * The items that fit when each is shortened as far as allowed, in their order. The newest few are taken first, and then
 * each rank from the newest back.
 */
export function selectToFit<T>(items: readonly T[], measure: (item: T) => Measured, room: number): T[] {
  const newestFirst = items.map((item, index) => ({ index, ...measure(item) })).toReversed()
  const older = newestFirst.slice(RECENT_COUNT)
  const ranked = [...newestFirst.slice(0, RECENT_COUNT), ...older.toSorted((a, b) => a.rank - b.rank)]
  let used = 0
  const kept = new Set(ranked.filter((quote) => (used += cost(quote, TIGHTEST_CAP)) <= room).map(({ index }) => index))
  return items.filter((_, index) => kept.has(index))
}

export type Shorten = (text: string) => string

/** Gives the function that cuts the longest of `quotes` to one length, at which they all fit. */
export function shortenerFor(quotes: readonly Measured[], room: number): Shorten {
  const cap = largest(TIGHTEST_CAP, room, (length) => totalCost(quotes, length) <= room)
  const essentials = new Map(quotes.map((quote) => [quote.text, quote.essentials]))
  return (text) =>
    essentials.get(text)?.cutTo(cap > TIGHTEST_CAP ? cap : 0) ?? keepEnds(text, Math.max(cap, MIN_SHORTENED_CHARS))
}
