/**
 * What the person took out of a draft, which a successor must not find again in the logs. Our files hold digests of it
 * and not its text, since it may have been taken out for being private.
 */
import { createHash } from 'node:crypto'
import { keepEnds } from '../../cut-middle.ts'
import type { Work } from '../../../shared/slices.ts'
import type { FactChange, FactItem } from '../../../shared/wire.ts'

/** A fact that the person removed or reworded, as digests by which recall can keep it hidden. */
export interface Removal {
  /** Of the fact's start and end, which a cut keeps. */
  ends: string
  /** Of each line that went, behind the line's length. */
  lines: string[]
  /** What the person wrote in its place. Only a record of format 1 has it here. */
  wording?: string | undefined
}

export const REMOVED_MARKER = '[deleted or rewritten by the user]'

/** A brief keeps more than this of each end of a text that it cuts. */
const END_CHARS = 60
/** Of a longer text, this many lines at each end are also hidden where they are repeated. */
const MAX_END_LINES = 100
const MAX_READ_CHARS = 100_000

const digestOf = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 12)
export const lineKey = (line: string): string => `${line.length}:${digestOf(line)}`

export function endsKey(whole: string): string {
  const text = whole.trim()
  return digestOf(text.slice(0, END_CHARS) + text.slice(-END_CHARS))
}

/** Without the status that stands before a todo. */
export function* linesOf(text: string): Generator<string> {
  for (const [line] of text.matchAll(/.+/g)) yield line.trim().replace(/^\[\w+\] /, '')
}

/** A line such as `yes` or `}` stands in many texts that have nothing to do with the one that was removed. */
const isTelling = (line: string): boolean => Buffer.byteLength(line) >= 12 || (line.length >= 6 && /\d/.test(line))

/** The telling lines of `original` that are not in `kept`, the text in which some of them may have gone on. */
export function goneLines(original: string, kept: string): string[] {
  const keptLines = new Set(linesOf(kept))
  const gone = [...new Set(linesOf(keepEnds(original, MAX_READ_CHARS)))].filter(
    (line) => isTelling(line) && !keptLines.has(line),
  )
  const atEnds = gone.filter((_, index) => index < MAX_END_LINES || index >= gone.length - MAX_END_LINES)
  return atEnds.filter((line) => !kept.includes(line))
}

export function removalOf(original: string, kept: string): Removal {
  return { ends: endsKey(original), lines: goneLines(original, kept).map(lineKey) }
}

/** Each fact that the person changed, as the log has it, and what they wrote in its place. `items` are without the changes. */
export function changedTexts(items: readonly FactItem[], changes: readonly FactChange[]): [string, string][] {
  const wordings = new Map(changes.map(({ id, text }) => [id, text?.trim() ?? '']))
  return items.flatMap(({ id, kind, text }) => {
    const wording = wordings.get(id)
    if (wording === undefined || wording === text.trim()) return []
    // These facts put the tool's name before what the log holds.
    return [[kind === 'refused' || kind === 'unknown-call' ? text.replace(/^\S+: /, '') : text, wording]]
  })
}

/** Hides the lines wherever the text repeats them word for word. */
export function* hideLines(text: string, lines: Iterable<string>): Work<string> {
  let shown = text
  // A short line may be part of a longer one, which must then go first.
  for (const line of [...lines].sort((a, b) => b.length - a.length))
    yield void (shown = shown.replaceAll(line, REMOVED_MARKER))
  return shown
}
