/** The tool's answers: a list of hits, one page of a passage with its neighbours, and the list of the person's messages. */
import { runInSlices } from '../../shared/slices.ts'
import { fence, oneLine } from '../../shared/text.ts'
import { judgeOutcome } from '../brief/facts/exit-code.ts'
import { paragraphs, stack } from '../brief/render/markdown.ts'
import { isByPerson } from '../log/entry.ts'
import type { TEXT } from '../text/index.ts'
import { excerptOf, outlineOf } from './excerpt.ts'
import type { RecallHistory, PastSession } from './history.ts'
import type { Part, Passage } from './passages.ts'
import type { Query } from './query.ts'
import { formatReference, PAGE_CHARS, pageCount, partsOnPage, type Reference } from './reference.ts'
import { search } from './search.ts'

const NEIGHBOURS = 2
const MAX_GAPS = 3

type RecallText = typeof TEXT.en.recall

/** A passage by its place, and what is shown of it. */
interface Quotation {
  session: PastSession
  index: number
  page: number
  parts: readonly Part[]
  remark?: string | false
}

function speakerOf(passage: Passage, words: RecallText): string {
  if (passage.kind === 'instruction') return words.instruction[passage.source]
  if (passage.kind === 'plan') return words.plan[passage.review]
  if (passage.kind !== 'call') return words.speaker[passage.kind]
  // A model may call a tool by any name, and the name stands outside the fence.
  return words.call(JSON.stringify(oneLine(passage.name, 64)), words.outcome[judgeOutcome(passage)])
}

function render({ session, index, page, parts, remark }: Quotation, words: RecallText): string {
  const passage = session.passages[index] as Passage
  const ref = formatReference({ session: session.handoffsAgo, passage: index + 1, page })
  const heading = [speakerOf(passage, words), words.place(session.id, passage.turn), `ref ${ref}`, remark]
  const body = parts.flatMap(({ label, text }) => [label && words.part[label], fence(text)])
  return stack(`## ${heading.filter(Boolean).join(' · ')}`, ...body)
}

/** Names the logs that an answer lacks. */
function gapsIn(history: RecallHistory, words: RecallText): string[] {
  const gaps = history.sessions.flatMap(({ gap }) => gap ?? [])
  return gaps.length > MAX_GAPS ? [...gaps.slice(0, MAX_GAPS), words.moreGaps(gaps.length - MAX_GAPS)] : gaps
}

async function outline(
  history: RecallHistory,
  session: PastSession,
  index: number,
  words: RecallText,
): Promise<string> {
  const parts = outlineOf(await history.show(session.passages[index] as Passage))
  return render({ session, index, page: 1, parts }, words)
}

/** About a page of the person's messages, oldest first. An agent cannot search for a rule that it has never heard of. */
export async function listMessages(history: RecallHistory, first: number, words: RecallText): Promise<string> {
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
  history: RecallHistory,
  query: Query,
  words: RecallText,
  signal: AbortSignal,
): Promise<string> {
  const { hits, hasMore, scoreOf } = await search(history, query, signal)
  const quotations: string[] = []
  for (const { session, index, parts, partial } of hits) {
    const excerpt = await runInSlices(excerptOf(parts, query, scoreOf), signal)
    quotations.push(render({ ...excerpt, session, index, remark: partial && words.partial }, words))
  }
  return paragraphs([
    hits.length > 0 ? `${words.hits}\n${words.quotations}` : words.none,
    ...quotations,
    hasMore && words.more,
    ...gapsIn(history, words),
  ])
}

/** The first page comes with the passages before it, and the last with those after it. Throws on a wrong reference. */
export async function answerReference(
  history: RecallHistory,
  reference: Reference,
  words: RecallText,
): Promise<string> {
  const { page } = reference
  const session = history.sessions.find(({ handoffsAgo }) => handoffsAgo === reference.session)
  const index = reference.passage - 1
  const logged = session?.passages[index]
  if (!session || !logged) throw new Error(session?.gap ?? words.badRef)
  const parts = await history.show(logged)
  const count = pageCount(parts)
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
    render({ parts: partsOnPage(parts, page), session, index, page, remark }, words),
    page < count && words.nextPage(formatReference({ ...reference, page: page + 1 })),
    ...(page === count ? await neighbours(words.after, index + 1, index + 1 + NEIGHBOURS) : []),
  ])
}
