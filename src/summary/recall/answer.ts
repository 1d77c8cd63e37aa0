/** The tool's answers: a list of hits, one page of a passage with its neighbours, and the list of the person's messages. */
import { runInSlices } from '../../shared/slices.ts'
import { fence, oneLine } from '../../shared/text.ts'
import { judgeOutcome } from '../brief/facts/exit-code.ts'
import { paragraphs } from '../brief/render/markdown.ts'
import type { TEXT } from '../text/index.ts'
import { excerptOf, outlineOf } from './excerpt.ts'
import type { History, PastSession } from './history.ts'
import { isByPerson, type Origin, type Part, type Passage } from './passages.ts'
import type { Query } from './query.ts'
import { formatReference, PAGE_CHARS, pageCount, partsOnPage, type Reference } from './reference.ts'
import { search } from './search.ts'

const NEIGHBOURS = 2
const MAX_GAPS = 3

type RecallText = typeof TEXT.en.recall

interface Quotation {
  session: PastSession
  index: number
  page: number
  origin: Origin
  turn: number
  parts: readonly Part[]
  remark?: string | false
}

function speakerOf(origin: Origin, words: RecallText): string {
  if (origin.kind === 'instruction') return words.instruction[origin.source]
  if (origin.kind === 'plan') return words.plan[origin.review]
  if (origin.kind !== 'call') return words.speaker[origin.kind]
  // A model may call a tool by any name, and the name stands outside the fence.
  return words.call(JSON.stringify(oneLine(origin.name, 64)), words.outcome[judgeOutcome(origin)])
}

function render({ session, index, page, origin, turn, parts, remark }: Quotation, words: RecallText): string {
  const ref = formatReference({ session: session.handoffsAgo, passage: index + 1, page })
  const heading = [speakerOf(origin, words), words.place(session.id, turn), `ref ${ref}`, remark].filter(Boolean)
  const body = parts.flatMap(({ label, text }) => [label && words.part[label], fence(text)])
  return [`## ${heading.join(' · ')}`, ...body].filter(Boolean).join('\n')
}

function gapOf({ id, gap }: PastSession, words: RecallText): string[] {
  if (!gap) return []
  return [gap.kind === 'unreadable' ? words.unreadable(id, oneLine(gap.cause, 200)) : words[gap.kind](id)]
}

/** Names the logs that an answer lacks. */
function gapsIn(history: History, words: RecallText): string[] {
  const gaps = history.sessions.flatMap((session) => gapOf(session, words))
  return gaps.length > MAX_GAPS ? [...gaps.slice(0, MAX_GAPS), words.moreGaps(gaps.length - MAX_GAPS)] : gaps
}

async function outline(history: History, session: PastSession, index: number, words: RecallText): Promise<string> {
  const shown = await history.show(session.passages[index] as Passage)
  return render({ ...shown, parts: outlineOf(shown), session, index, page: 1 }, words)
}

/** About a page of the person's messages, oldest first. An agent cannot search for a rule that it has never heard of. */
export async function listMessages(history: History, first: number, words: RecallText): Promise<string> {
  const messages = history.sessions
    .toReversed()
    .flatMap((session) => session.passages.flatMap((passage, index) => (isByPerson(passage) ? { session, index } : [])))
  const gaps = gapsIn(history, words)
  if (first > messages.length) throw new Error((first === 1 && gaps[0]) || words.badRef)
  const quotations: string[] = []
  for (const { session, index } of messages.slice(first - 1)) {
    if (quotations.join('').length >= PAGE_CHARS) break
    quotations.push(await outline(history, session, index, words))
  }
  const next = first + quotations.length
  const nextPage = next <= messages.length && words.nextPage(`user-${next}`)
  return paragraphs([words.quotations, ...quotations, ...gaps, nextPage])
}

export async function answerQuery(
  history: History,
  query: Query,
  words: RecallText,
  signal: AbortSignal,
): Promise<string> {
  const { hits, hasMore, scoreOf } = await search(history, query, signal)
  const quotations: string[] = []
  for (const { session, index, passage, partial } of hits) {
    const excerpt = await runInSlices(excerptOf(passage, query, scoreOf), signal)
    quotations.push(render({ ...passage, ...excerpt, session, index, remark: partial && words.partial }, words))
  }
  return paragraphs([
    hits.length > 0 ? `${words.hits}\n${words.quotations}` : words.none,
    ...quotations,
    hasMore && words.more,
    ...gapsIn(history, words),
  ])
}

/** The first page comes with the passages before it, and the last with those after it. Throws on a wrong reference. */
export async function answerReference(history: History, reference: Reference, words: RecallText): Promise<string> {
  const { page } = reference
  const session = history.sessions.find(({ handoffsAgo }) => handoffsAgo === reference.session)
  const index = reference.passage - 1
  const logged = session?.passages[index]
  if (!session || !logged) throw new Error((session && gapOf(session, words)[0]) ?? words.badRef)
  const passage = await history.show(logged)
  const count = pageCount(passage)
  if (page < 1 || page > count) throw new Error(words.badPage(count))

  const neighbours = async (heading: string, from: number, to: number): Promise<string[]> => {
    const quotations: string[] = []
    for (let at = from; at < Math.min(to, session.passages.length); at++)
      quotations.push(await outline(history, session, at, words))
    return quotations.length > 0 ? [heading, ...quotations] : []
  }
  const remark = count > 1 && words.page(page, count)
  return paragraphs([
    words.quotations,
    ...(page === 1 ? await neighbours(words.before, Math.max(0, index - NEIGHBOURS), index) : []),
    words.asked,
    render({ ...passage, parts: partsOnPage(passage, page), session, index, page, remark }, words),
    page < count && words.nextPage(formatReference({ ...reference, page: page + 1 })),
    ...(page === count ? await neighbours(words.after, index + 1, index + 1 + NEIGHBOURS) : []),
  ])
}
