/** Cuts that never split a surrogate pair. Sizes are in UTF-16 units, and include the marker. */
import { inspect } from 'node:util'

const ellipsis = (max: number): string => (max >= 1 ? '…' : '')

const splitsPair = (text: string, at: number): boolean => (text.codePointAt(at - 1) ?? 0) > 0xffff

function head(text: string, size: number): string {
  return size <= 0 ? '' : text.slice(0, splitsPair(text, size) ? size - 1 : size).toWellFormed()
}

function tail(text: string, size: number): string {
  const from = text.length - size
  return size <= 0 ? '' : text.slice(splitsPair(text, from) ? from + 1 : from).toWellFormed()
}

export function keepStart(text: string, max: number): string {
  return text.length <= max ? text.toWellFormed() : head(text, max - 1) + ellipsis(max)
}

export function keepEnd(text: string, max: number): string {
  return text.length <= max ? text.toWellFormed() : ellipsis(max) + tail(text, max - 1)
}

const marker = (count: number): string => `\n[… ${count} characters cut …]\n`
const MARKER = /\n\[… (\d{1,12}) characters cut …\]\n/g

/** Whether `keepEnds` has cut the text, even if it was put on one line since. */
export const hasCutMarker = (text: string): boolean => /\[… \d+ characters cut …\]/.test(text)

/** A brief is cut again at each handoff, so an earlier marker counts for what it replaced. */
function uncutLength(text: string): number {
  const hidden = [...text.matchAll(MARKER)].map(([found, count]) => Math.max(0, Number(count) - found.length))
  return hidden.reduce((sum, count) => sum + count, text.length)
}

/** Keeps `startChars` and `endChars` of a longer text, and says between them how much went. */
export function cutMiddle(text: string, startChars: number, endChars: number): string {
  const [start, end] = [head(text, startChars), tail(text, endChars)]
  return start + marker(uncutLength(text) - uncutLength(start) - uncutLength(end)) + end
}

/** The most that the marker of a cut takes. */
export const MAX_MARKER_CHARS = 36

export type Part = readonly [from: number, to: number]

/** In order, with those joined that overlap or have less between them than a marker takes. */
function joinParts(text: string, parts: readonly Part[]): Part[] {
  const joined: [number, number][] = []
  for (const [from, to] of parts.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1)
    if (last && from - last[1] <= MAX_MARKER_CHARS) last[1] = Math.min(text.length, Math.max(last[1], to))
    else joined.push([Math.max(0, from), Math.min(text.length, to)])
  }
  return joined
}

/** What `keepParts` gives is no longer than this. */
export function partsLength(text: string, parts: readonly Part[]): number {
  return joinParts(text, parts).reduce((sum, [from, to]) => sum + MAX_MARKER_CHARS + to - from, -MAX_MARKER_CHARS)
}

/** Keeps `parts`, which include both ends of the text, and says between them how much went. It splits no earlier marker. */
export function keepParts(text: string, parts: readonly Part[]): string {
  const markers = [...text.matchAll(MARKER)].map(({ 0: found, index }): Part => [index, index + found.length])
  const unbroken = (at: number): Part =>
    markers.find(([from, to]) => from < at && at < to) ?? (splitsPair(text, at) ? [at - 1, at + 1] : [at, at])
  let [result, at] = ['', 0]
  for (const part of joinParts(text, parts)) {
    const [from, to] = [unbroken(part[0])[1], unbroken(part[1])[0]]
    if (from >= to) continue
    result += (from > at ? marker(uncutLength(text.slice(at, from))) : '') + text.slice(from, to)
    at = to
  }
  return result.toWellFormed()
}

/** Drops the middle, since a request tends to stand before or after what was pasted, and says how much went. */
export function keepEnds(text: string, max: number): string {
  if (text.length <= max) return text.toWellFormed()
  const room = max - marker(uncutLength(text)).length
  return room < 2 ? keepStart(text, max) : cutMiddle(text, Math.ceil(room / 2), Math.floor(room / 2))
}

/** For a name or path that is shown inside a line of ours, and must not be able to start another. */
export function oneLine(text: string, max: number): string {
  return keepStart(text.replaceAll(/[\p{Cc}\u2028\u2029]+/gu, ' ').trim(), max)
}

export function formatCount(count: number): string {
  return count.toLocaleString('en-US')
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`
}

/** Anything can be thrown, also a value that `String` refuses. */
export function causeOf(error: unknown): string {
  const cause = error instanceof Error ? error.message : error
  return keepStart(typeof cause === 'string' ? cause : inspect(cause, { breakLength: Infinity }), 400)
}
