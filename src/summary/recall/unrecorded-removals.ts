/** The first release stored a brief's facts as the person left them, and not what they took out. This works that out. */
import { shellOf } from '../../shared/log/tools.ts'
import type { Pausable } from '../../shared/slices.ts'
import type { Facts } from '../brief/facts/facts.ts'
import { textsOfFacts } from '../brief/facts/items.ts'
import { asLogged, type Removal, removalOf } from '../brief/facts/removals.ts'
import { fromStored } from '../state/format-1.ts'
import type { Predecessor } from '../state/record.ts'
import type { Passage } from './passages.ts'

/** What a brief puts in place of a text. A cut may have split the marker of a secret, so its edges count too. */
const GAP = /[^]{0,16}\n\[… \d+ characters cut …\]\n[^]{0,16}|\[secret removed\]/

/** Whether a quotation, split at its gaps, can have been made from `text`. */
function isQuoteOf(text: string, pieces: readonly string[]): boolean {
  const [first = '', ...rest] = pieces
  if (rest.length === 0) return text === first
  if (!text.startsWith(first) || !text.endsWith(rest.at(-1) ?? '')) return false
  let at = first.length
  return rest.every((piece) => (at = text.indexOf(piece, at)) >= 0)
}

const textOf = (passage: Passage | undefined): string[] => (passage && 'text' in passage ? [passage.text] : [])

/** The todos, changed files, refused calls and last failing command that such a brief would have had. */
function workIn(passages: readonly Passage[], { unlisted, failure }: Facts): string[] {
  const todos = passages.findLast((passage) => passage.kind === 'todos')?.todos ?? []
  const calls = passages.filter((passage) => passage.kind === 'call')
  // A brief that lacks room leaves out the oldest lines of a list.
  const files = [...new Set(calls.flatMap(({ changedFiles }) => changedFiles).reverse())]
  const refused = [
    ...new Set(calls.flatMap(({ outcome, subject }) => (outcome === 'refused' ? subject : [])).reverse()),
  ]
  const listed = (newestFirst: string[], missing = 0): string[] => newestFirst.slice(0, newestFirst.length - missing)
  const failed = calls.findLast(({ name, outcome }) => shellOf(name) && outcome === 'failed')
  const isOpen = failed && calls.findLast(({ subject }) => subject === failed.subject) === failed
  // It keeps the end of the output.
  const hasOutput = failure?.output && failed?.output.endsWith(failure.output.slice(1))
  return [
    ...todos.map(({ content }) => content),
    ...listed(files, unlisted.files),
    ...listed(refused, unlisted.refused),
    ...(isOpen ? [failed.subject, hasOutput ? '' : failed.output] : []),
  ].filter(Boolean)
}

/** `passages` are those of the chain up to this handoff. What a brief would have quoted, and this one did not, was removed. */
export function* unrecordedRemovals(
  passages: readonly Passage[],
  { facts: stored = {}, brief = '' }: Predecessor,
): Pausable<Removal[]> {
  const facts = fromStored(stored)
  const quotes = [...textsOfFacts(facts), ...facts.refused.map((line) => asLogged('refused', line))].map((text) =>
    text.split(GAP),
  )
  const isQuoted = (text: string): boolean => quotes.some((pieces) => isQuoteOf(text, pieces))

  const said = passages.filter(({ kind }) => kind === 'person' || kind === 'answer').flatMap(textOf)
  const plan = passages.findLast((passage) => passage.kind === 'plan' && passage.review === 'approved')
  const lastAnswer = passages.findLast(({ kind }) => kind === 'agent')
  const unquoted: string[] = []
  for (const text of [...textOf(plan), ...textOf(lastAnswer), ...workIn(passages, facts)])
    yield void (isQuoted(text) || unquoted.push(text))
  // A brief that lacks room leaves out the oldest messages but the first, so those prove nothing.
  let wouldHaveFitted = facts.omitted === 0
  for (const [index, text] of said.entries()) {
    if (isQuoted(text)) wouldHaveFitted ||= index > 0
    else if (wouldHaveFitted) unquoted.push(text)
    yield
  }
  const removals: Removal[] = []
  for (const text of unquoted) removals.push(yield* removalOf(text, brief))
  return removals
}
