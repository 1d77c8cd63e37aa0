/** References to passages, and the pages that a passage is read in. */
import type { Part } from './passages.ts'

export const PAGE_CHARS = 4000

/** A passage and a page count from 1. A session is counted in handoffs before the agent's own, which is 0. */
export interface Reference {
  session: number
  passage: number
  page: number
}

export const formatReference = ({ session, passage, page }: Reference): string =>
  `s${session}-${passage}${page > 1 ? `-p${page}` : ''}`

/** `user-3` stands for the list of the person's messages, from the third on. */
export function parseReference(text: string): Reference | { message: number } | undefined {
  const [list, message = '1'] = /^\W*(?:ref:? *)?user(?:-([1-9]\d{0,8}))?\W*$/i.exec(text) ?? []
  if (list) return { message: Number(message) }
  const [, session, passage, page = '1'] = /^\W*(?:ref:? *)?s(\d{1,6})-(\d{1,9})(?:-p(\d{1,6}))?\W*$/i.exec(text) ?? []
  return session === undefined ? undefined : { session: Number(session), passage: Number(passage), page: Number(page) }
}

/** A slice whose ends move back where they would split a surrogate pair, so that neighbouring slices lose nothing. */
export function sliceWhole(text: string, from: number, to: number): string {
  const edge = (at: number): number => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at)
  return text.slice(edge(Math.max(0, from)), edge(Math.max(0, to))).toWellFormed()
}

/** Pages run through a passage's parts as if they were one text. */
export const pageAt = (offset: number): number => Math.floor(offset / PAGE_CHARS) + 1

export function pageCount(parts: readonly Part[]): number {
  return Math.max(1, Math.ceil(parts.reduce((sum, { text }) => sum + text.length, 0) / PAGE_CHARS))
}

export function partsOnPage(parts: readonly Part[], page: number): Part[] {
  let from = (page - 1) * PAGE_CHARS
  return parts.flatMap((part) => {
    const text = sliceWhole(part.text, from, from + PAGE_CHARS)
    from -= part.text.length
    return text === '' ? [] : [{ ...part, text }]
  })
}
