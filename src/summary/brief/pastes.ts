/** Tells the words that a person typed before or after a paste from the paste itself, so that they can outlast it. */
import { cutMiddle, hasCutMarker } from '../../shared/text.ts'

/** More prose than this at one end makes a long message, and not a remark on a paste. */
const MAX_TYPED_CHARS = 300

/** Only the lines in this much of each end are looked at, however long the paste is. */
const EDGE_CHARS = 2000

/** This much of each end always stays. It shows what was pasted, and recall knows a removed message by its ends. */
const MIN_END_CHARS = 64

/** The most that the marker of a cut takes. */
const MARKER_CHARS = 36

/** An indented line, a fence, a bracket, a shell's prompt or a time stamp. */
const PASTED_START = /^(?:\s+\S|```|[[\]{}<|$+=]|\d+[:./-]\d+[:./-]\d)/
const LIST_ITEM = /^ {0,4}(?:[-*•]|\d+[.)、]) ?\S/

/** This many lines that open alike are a log's. */
const MIN_ALIKE_LINES = 5
const openingOf = (line: string): string => line.slice(0, 4).replaceAll(/\d/g, '0')

/** `lines` run from one end of a message inward. Undefined if no paste begins within `MAX_TYPED_CHARS`. */
function typedChars(lines: readonly string[]): number | undefined {
  const openings = lines.map(openingOf)
  const isPasted = (line: string, index: number): boolean => {
    if (line.trim() === '') return false
    // The line beside an earlier cut is not whole.
    if (hasCutMarker(line) || hasCutMarker(lines[index + 1] ?? '')) return true
    if (PASTED_START.test(line)) return true
    return !LIST_ITEM.test(line) && openings.filter((other) => other === openings[index]).length >= MIN_ALIKE_LINES
  }
  let chars = 0
  for (const [index, line] of lines.entries()) {
    if (isPasted(line, index)) return chars
    chars += line.length + 1
    if (chars > MAX_TYPED_CHARS) break
  }
  return undefined
}

/** A message with its paste cut out. */
export interface TypedWords {
  text: string
  /** An even cut of the message to this length or more keeps those words too. */
  evenCutChars: number
}

/** Undefined unless `message` is a paste with a few words beside it. It may have been cut before. */
export function typedWordsOf(message: string): TypedWords | undefined {
  const start = typedChars(message.slice(0, EDGE_CHARS).split('\n'))
  const lastLinesAt = message.lastIndexOf('\n', message.length - EDGE_CHARS) + 1
  const end = typedChars(message.slice(lastLinesAt).split('\n').toReversed())
  if (start === undefined || end === undefined) return undefined
  if ((message.slice(0, start) + message.slice(message.length - end)).trim() === '') return undefined
  const [startChars, endChars] = [Math.max(start, MIN_END_CHARS), Math.max(end, MIN_END_CHARS)]
  const isShorter = startChars + endChars + MARKER_CHARS < message.length
  return {
    text: isShorter ? cutMiddle(message, startChars, endChars) : message,
    evenCutChars: 2 * Math.max(startChars, endChars) + MARKER_CHARS,
  }
}
