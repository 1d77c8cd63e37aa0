/**
 * What the person took out of a draft, which a successor must not find again in the logs. Our files hold digests of it
 * and not its text, since it may have been taken out for being private.
 */
import { createHash } from 'node:crypto'
import type { Work } from '../../shared/slices.ts'
import { keepEnds } from '../../shared/text.ts'
import type { FactChange, FactItem } from '../../shared/wire.ts'
import type { Removal } from '../handoff/record.ts'
import type { Part, Passage } from './passages.ts'

export const REMOVED_MARKER = '[deleted or rewritten by the user]'

/** A brief keeps more than this of each end of a text that it cuts. */
const END_CHARS = 60
/** Of a longer text, this many lines at each end are also hidden where they are repeated. */
const MAX_END_LINES = 100
const MAX_READ_CHARS = 100_000
const MAX_PATH_CHARS = 1000
const LINES_PER_STEP = 500

const digestOf = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 12)
const lineKey = (line: string): string => `${line.length}:${digestOf(line)}`

function endsKey(whole: string): string {
  const text = whole.trim()
  return digestOf(text.slice(0, END_CHARS) + text.slice(-END_CHARS))
}

/** Without the status that stands before a todo. */
function* linesOf(text: string): Generator<string> {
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

/** `items` are the facts before the changes. The changes must be free of secrets. */
export function removalsIn(items: readonly FactItem[], changes: readonly FactChange[]): Removal[] {
  const wordings = new Map(changes.map(({ id, text }) => [id, text?.trim() ?? '']))
  return items.flatMap(({ id, kind, text }) => {
    const wording = wordings.get(id)
    if (wording === undefined || wording === text.trim()) return []
    // These facts put the tool's name before what the log holds.
    const logged = kind === 'refused' || kind === 'unknown-call' ? text.replace(/^\S+: /, '') : text
    return [{ ...removalOf(logged, wording), ...(wording !== '' && { wording }) }]
  })
}

/** A brief names a file from the workspace on, where a call may have given its whole path. */
function* candidatesIn(parts: readonly Part[]): Generator<string> {
  for (const { label, text } of parts) {
    yield* linesOf(text)
    if (label !== 'subject' || text.length > MAX_PATH_CHARS) continue
    for (const { index } of text.matchAll(/[/\\]/g)) yield text.slice(index + 1)
  }
}

/** Hides a removed text as a whole, and its lines wherever else they are repeated word for word. */
export class Removed {
  readonly #ends: Set<string>
  readonly #lineKeys: Set<string>
  /** A long text that was reworded in its middle still has the same ends. */
  readonly #wordings: Set<string | undefined>
  readonly #lines = new Set<string>()

  constructor(removals: readonly Removal[]) {
    this.#ends = new Set(removals.map(({ ends }) => ends))
    this.#wordings = new Set(removals.map(({ wording }) => wording))
    this.#lineKeys = new Set(removals.flatMap(({ lines }) => lines))
  }

  /** Finds the lines behind the digests. Give it every passage of the chain before `hideLines` is used. */
  *learnLines(passages: readonly Passage[]): Work<void> {
    if (this.#lineKeys.size === 0) return
    const lengths = new Set([...this.#lineKeys].map((key) => Number.parseInt(key)))
    let count = 0
    for (const { parts } of passages) {
      for (const line of candidatesIn(parts)) {
        if (lengths.has(line.length) && this.#lineKeys.has(lineKey(line))) this.#lines.add(line)
        if (++count % LINES_PER_STEP === 0) yield
      }
    }
  }

  isWholeText(text: string): boolean {
    return this.#ends.size > 0 && this.#ends.has(endsKey(text)) && !this.#wordings.has(text)
  }

  *hideLines(text: string): Work<string> {
    let shown = text
    // A short line may be part of a longer one, which must then go first.
    for (const line of [...this.#lines].sort((a, b) => b.length - a.length)) {
      shown = shown.replaceAll(line, REMOVED_MARKER)
      yield
    }
    return shown
  }
}
