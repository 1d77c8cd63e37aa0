/** Tells the words that a person typed from what they pasted, so that the words can outlast the paste. */
import { hasCutMarker, type Part } from '../../shared/text.ts'

/** More prose than this at one end makes a long message, and not a remark on a paste. */
export const MAX_TYPED_CHARS = 300

/** Only the lines in this much text are compared, however long the paste is. */
const NEARBY_CHARS = 2000

/** A line may hold megabytes, so only this much of it is read, and how a longer one opens is not known. */
const MAX_LINE_CHARS = 20_000

/** An indented line, a fence, a bracket, a shell's prompt, a comment in code or a time stamp. */
const PASTED_START = /^(?:\s+\S|```|[[\]{}<|$+=]|\/[/*]|\d+[:./-]\d+[:./-]\d)/
const LIST_ITEM = /^ {0,4}(?:[-*•]|\d+[.)、]) ?\S/

/** Where JSON, markup, a fence or a log begins on the line of the words before it. */
const PASTE_IN_LINE = /[[{]\s*[[{"]|<\w+[ >]|```|\d\d:\d\d:\d\d/

/** This many lines that open alike are a log's. */
const MIN_ALIKE_LINES = 5
const openingOf = (line: string): string => line.slice(0, 4).replaceAll(/\d/g, '0')

function isPasted(line: string, nearby: readonly string[]): boolean {
  if (line.trim() === '' || LIST_ITEM.test(line)) return false
  const opening = openingOf(line)
  return PASTED_START.test(line) || nearby.filter((other) => openingOf(other) === opening).length >= MIN_ALIKE_LINES
}

/** Whether the line that holds `index` was pasted, as far as it and its neighbours show. */
export function isOnPastedLine(message: string, index: number): boolean {
  const from = Math.max(0, index - MAX_LINE_CHARS)
  const start = from + message.slice(from, index + 1).lastIndexOf('\n') + 1
  if (PASTE_IN_LINE.test(message.slice(start, index))) return true
  if (start === from && from > 0) return false
  const nearby = message.slice(Math.max(0, start - NEARBY_CHARS / 2), start + NEARBY_CHARS / 2).split('\n')
  return isPasted(message.slice(start, index + 4), nearby)
}

/** `lines` run from one end of a message inward. Undefined if no paste begins within `MAX_TYPED_CHARS`. */
function typedChars(lines: readonly string[]): number | undefined {
  let chars = 0
  for (const [index, line] of lines.entries()) {
    // The line beside an earlier cut is not whole.
    const isCut = line.trim() !== '' && (hasCutMarker(line) || hasCutMarker(lines[index + 1] ?? ''))
    if (isCut || isPasted(line, lines)) return chars
    chars += line.length + 1
    if (chars > MAX_TYPED_CHARS) break
  }
  return undefined
}

/** How many characters were typed before a paste and after it. Undefined if the message, cut or not, is no paste. */
export function typedEnds(message: string): { start: number; end: number } | undefined {
  const lastLinesAt = message.lastIndexOf('\n', message.length - NEARBY_CHARS) + 1
  const end = typedChars(message.slice(lastLinesAt).split('\n').toReversed())
  const firstLines = message.slice(0, NEARBY_CHARS).split('\n')
  const [first = ''] = firstLines
  const inLine = isPasted(first, firstLines) ? -1 : first.slice(0, MAX_TYPED_CHARS).search(PASTE_IN_LINE)
  if (inLine >= 0 && !message.trimEnd().includes('\n')) return { start: inLine, end: 0 }
  const inWholeLines = typedChars(firstLines)
  const start = !inWholeLines && inLine >= 0 ? inLine : inWholeLines
  return start === undefined || end === undefined ? undefined : { start, end }
}

/** A whole line that reads as a sentence: several words or some Chinese, with none of the signs of code or a log. */
const PROSE_LINE = /^(?=[A-Za-z']+(?:,? [A-Za-z']+){3}|\p{Script=Han}{4})[^\n{}[\]<>=|\\\t]{4,300}$/gmu

/** More such lines than this are the paste's own. */
const MAX_LINES_BETWEEN = 3

/** The lines that were typed between two pastes, from `from` up to `to` in a message that is a paste. */
export function typedBetween(message: string, from: number, to: number): Part[] {
  const lines: Part[] = []
  for (const { 0: line, index } of message.slice(from, to).matchAll(PROSE_LINE)) {
    if (lines.push([from + index, from + index + line.length]) > MAX_LINES_BETWEEN) return []
  }
  return lines.filter(([start, end]) => message[end] === '\n' && !isOnPastedLine(message, start))
}
