/** Searches a text of any length in pieces, so that no pattern runs long or overflows the stack. */
import type { Pausable } from '../slices.ts'
import type { Finder, Range } from './values.ts'

export const PIECE_CHARS = 16_000
/** A piece is searched with this much of the text around it: before it for a label, after it for a private key. */
const BEFORE_CHARS = 500
const AFTER_CHARS = 8000

/** A piece may hold thousands of labels, and each takes some tens of microseconds to judge. */
const STEPS_PER_PAUSE = 8

/** Where the unbroken value that has reached `from` ends. */
function* endOfValue(text: string, from: number): Pausable<number> {
  for (let at = from; at < text.length; at += PIECE_CHARS) {
    const length = text.slice(at, at + PIECE_CHARS).search(/[^!#-&(-[\]-_a-~]/)
    if (length >= 0) return at + length
    yield
  }
  return text.length
}

/** Gives `visit` each range that a finder reports, in the order of their starts. Ranges may overlap. */
export function* searchInPieces(
  text: string,
  finders: readonly Finder[],
  visit: (range: Range) => void,
): Pausable<void> {
  let [start, steps] = [0, 0]
  while (start < text.length) {
    const from = Math.max(0, start - BEFORE_CHARS)
    const to = Math.min(text.length, start + PIECE_CHARS + AFTER_CHARS)
    const piece = text.slice(from, to)
    const ranges: Range[] = []
    let next = start + PIECE_CHARS
    for (const find of finders) {
      for (const range of find(piece)) {
        if (range) ranges.push([from + range[0], from + range[1]])
        if (++steps % STEPS_PER_PAUSE === 0) yield
      }
      yield
    }
    const own = ranges.filter(([first]) => first >= start && first < next).sort((a, b) => a[0] - b[0])
    for (const [first, last] of own) {
      // A finder may have left a little punctuation off the end of a value that in truth goes on.
      const goesOn = to < text.length && last > to - 10
      const end = goesOn ? yield* endOfValue(text, last) : last
      visit([first, end])
      if (goesOn) next = Math.max(next, end)
    }
    start = next
  }
}
