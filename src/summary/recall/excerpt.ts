/** The little of a passage that a list of hits shows. */
import type { Pausable } from '../../shared/slices.ts'
import { keepEnd } from '../../shared/text.ts'
import { keepEnds } from '../cut-middle.ts'
import type { Part } from './passages.ts'
import type { Query, TermSet } from './query.ts'
import { pageAt, sliceWhole } from './reference.ts'

/** A text of up to this length is shown whole. */
const EXCERPT_CHARS = 600
/** The part of an excerpt in which the terms are looked for. The rest is the text on both sides. */
const CORE_CHARS = 400
const LEAD_CHARS = 150
const CONTEXT_CHARS = 200

interface Place {
  at: number
  score: number
}

/** Of equal places the first is taken. */
function* bestPlace(text: string, query: Query, scoreOf: (terms: TermSet) => number): Pausable<Place> {
  let best: Place = { at: 0, score: 0 }
  for (let from = 0; from < text.length; from += CORE_CHARS / 2) {
    const core = text.slice(from, from + CORE_CHARS)
    const score = scoreOf(query.termsOf(core))
    if (score > best.score) best = { at: from + query.indexIn(core), score }
    yield
  }
  return best
}

function around(text: string, at: number): string {
  const from = Math.max(0, Math.min(at - LEAD_CHARS, text.length - EXCERPT_CHARS))
  const to = from + EXCERPT_CHARS
  return `${from > 0 ? '…' : ''}${sliceWhole(text, from, to)}${to < text.length ? '…' : ''}`
}

/** A call's output tells how it went at its end. */
const shortened = ({ label, text }: Part, max: number): string => (label === 'output' ? keepEnd : keepEnds)(text, max)

/** Each part is cut to a share of one excerpt. */
export const outlineOf = (parts: readonly Part[]): Part[] =>
  parts.map((part) => ({ ...part, text: shortened(part, Math.floor(EXCERPT_CHARS / parts.length)) }))

/** The best place in the passage, a little of its other parts, and the page on which that place is. */
export function* excerptOf(
  parts: readonly Part[],
  query: Query,
  scoreOf: (terms: TermSet) => number,
): Pausable<{ parts: Part[]; page: number }> {
  let best = { at: 0, score: 0, part: parts[0], offset: 0 }
  let offset = 0
  for (const part of parts) {
    const place = yield* bestPlace(part.text, query, scoreOf)
    if (place.score > best.score) best = { ...place, part, offset }
    offset += part.text.length
  }
  const textOf = (part: Part): string => {
    if (part === best.part) return around(part.text, best.at)
    return shortened(part, part.label === 'answer' ? EXCERPT_CHARS : CONTEXT_CHARS)
  }
  return { parts: parts.map((part) => ({ ...part, text: textOf(part) })), page: pageAt(best.offset + best.at) }
}
