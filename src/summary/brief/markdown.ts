/** The pieces that a brief is made of. Whatever came from a log or a model stands in a fence that it cannot close. */
import { hasCutMarker, oneLine } from '../../shared/text.ts'
import { SECRET_MARKER } from '../../shared/secrets/secrets.ts'
import type { BriefText } from './brief-text.ts'

const MAX_LIST_CHARS = 40_000

type Part = string | false | undefined

export const stack = (...parts: Part[]): string => parts.filter(Boolean).join('\n')
export const paragraphs = (parts: readonly Part[]): string => parts.filter(Boolean).join('\n\n')

/** A heading with its body, or nothing when there is no body. */
export const section = (heading: string, body: Part): string => (body ? `${heading}\n${body}` : '')

/** A short quotation inside a line of ours. */
export const inline = (text: string): string => JSON.stringify(oneLine(text, 300))

export function fence(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const ticks = '`'.repeat(longest + 1)
  return `${ticks}\n${text}\n${ticks}`
}

/** A text of the log in its fence, and where to find the rest if it was cut. */
export function quote(text: string, words: BriefText): string {
  const wasCut = text.startsWith('…') || hasCutMarker(text)
  return stack(fence(text), wasCut && words.cut)
}

/** The last lines that fit in `cap`, and how many are left out. */
export function lastThatFit(lines: readonly string[], cap: number): { text: string; unlisted: number } {
  let used = 0
  const unlisted = lines.findLastIndex((line) => (used += line.length + 1) > Math.min(cap, MAX_LIST_CHARS)) + 1
  return { text: unlisted < lines.length ? fence(lines.slice(unlisted).join('\n')) : '', unlisted }
}

/** The last lines that fit, and a count of the others, with the `gone` that were left out before. */
export function quoteList(lines: readonly string[], cap: number, words: BriefText, gone = 0): string {
  const { text, unlisted } = lastThatFit(lines, cap)
  return stack(text, hasCutMarker(text) && words.cut, unlisted + gone > 0 && words.unlisted(unlisted + gone))
}

/** Unwarned, a model may write the marker into a file as if it were the key. */
export function explainMarker(text: string, words: BriefText): string {
  return text.includes(SECRET_MARKER) ? `${text}\n\n${words.secrets(SECRET_MARKER)}` : text
}
