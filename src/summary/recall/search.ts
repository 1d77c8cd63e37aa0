/** Chooses the passages that best answer a query. */
import { type Pausable, runInSlices } from '../../shared/slices.ts'
import { isByPerson } from '../log/entry.ts'
import type { RecallHistory, PastSession } from './history.ts'
import { type Part, partsOf, type Passage } from './passages.ts'
import { isLong, PHRASE, type Query, type TermSet } from './query.ts'

const MAX_HITS = 8
/** Besides the newest, a hit must reach this share of the best score. */
const GOOD_SHARE = 0.7
const PASSAGES_PER_STEP = 50

interface Match {
  session: PastSession
  index: number
  passage: Passage
  terms: TermSet
}

interface Results {
  /**
   * Oldest first, so that a revision follows what it revises. The parts are as `RecallHistory.show` gives them. A hit is
   * `partial` when it lacks some of the query's terms.
   */
  hits: (Match & { parts: Part[]; partial: boolean })[]
  hasMore: boolean
  scoreOf(terms: TermSet): number
}

function* termsIn(parts: readonly Part[], query: Query): Pausable<TermSet> {
  let terms = 0
  for (const { text } of parts) terms |= isLong(text) ? yield* query.termsOfLong(text) : query.termsOf(text)
  return terms
}

/** The passages that hold any term, newest first, and how many hold each set of terms. */
function* matchAll(sessions: readonly PastSession[], query: Query): Pausable<[Match[], Map<TermSet, number>]> {
  const matches: Match[] = []
  const counts = new Map<TermSet, number>()
  for (const session of sessions.toReversed())
    for (const [index, passage] of session.passages.entries()) {
      const terms = yield* termsIn(partsOf(passage), query)
      if (terms !== 0) matches.push({ session, index, passage, terms })
      counts.set(terms, (counts.get(terms) ?? 0) + 1)
      if (index % PASSAGES_PER_STEP === 0) yield
    }
  return [matches.reverse(), counts]
}

/** A term counts for more the fewer passages hold it. The whole phrase counts for a little more than its terms. */
function scorer(counts: ReadonlyMap<TermSet, number>, query: Query): Results['scoreOf'] {
  const passageCount = [...counts.values()].reduce((sum, count) => sum + count, 0)
  const weights = Array.from({ length: query.termCount }, (_, bit) => {
    const holders = [...counts].reduce((sum, [terms, count]) => (terms & (1 << bit) ? sum + count : sum), 0)
    return Math.log(1 + passageCount / Math.max(holders, 1))
  })
  return (terms) =>
    weights.reduce((sum, weight, bit) => (terms & (1 << bit) ? sum + weight : sum), terms & PHRASE ? 0.01 : 0)
}

const countOf = (terms: TermSet): number => (terms & ~PHRASE).toString(2).replaceAll('0', '').length

/** A long paste holds many words by chance. 0 is for terms in one line in the query's order, 1 in one line, and 2 apart. */
function* distanceOf({ passage, terms }: Match, query: Query): Pausable<number> {
  if (terms & PHRASE || countOf(terms) === 1) return 0
  let distance = 2
  for (const { text } of partsOf(passage))
    for (const [line] of text.matchAll(/.{1,1000}/g)) {
      if (query.termsOf(line) === terms) distance = query.isInOrder(line, terms) ? 0 : 1
      if (distance === 0) return 0
      yield
    }
  return distance
}

/**
 * The matches that have one of these sets of terms, in the sets' order. Within one set nearer terms come first, then the
 * person's words, other words and calls, and then the newest.
 */
function* bestFirst(matches: readonly Match[], sets: readonly TermSet[], query: Query): Pausable<Match[]> {
  const ranks = new Map(sets.map((terms) => [terms, Array.from({ length: 9 }, (): Match[] => [])]))
  for (const match of matches) {
    const speaker = isByPerson(match.passage) ? 0 : match.passage.kind === 'call' ? 2 : 1
    yield void ranks.get(match.terms)?.[3 * (yield* distanceOf(match, query)) + speaker]?.push(match)
  }
  return [...ranks.values()].flat(2)
}

/**
 * The best matches, and always the newest: of those with every term, and of those with about half of them, since a
 * revision such as "make it 9090" repeats little of what it revises.
 */
export async function search(history: RecallHistory, query: Query, signal: AbortSignal): Promise<Results> {
  const [matches, counts] = await runInSlices(matchAll(history.sessions, query), signal)
  const scoreOf = scorer(counts, query)
  const sets = [...counts.keys()].sort((a, b) => scoreOf(b) - scoreOf(a))
  const bestScore = scoreOf(sets[0] ?? 0)
  const isWhole = (terms: TermSet): boolean => countOf(terms) === query.termCount
  const isClose = (terms: TermSet): boolean => scoreOf(terms) * 2 >= bestScore || countOf(terms) * 2 >= query.termCount
  function having(test: (terms: TermSet) => boolean): Match[] {
    const passing = new Set(sets.filter(test))
    return matches.filter(({ terms }) => passing.has(terms))
  }

  const hits = new Map<Match, Results['hits'][number]>()
  /** Takes the first `count` matches that still match once they are cleaned, so that no search can find a secret. */
  async function take(candidates: readonly Match[], count: number): Promise<void> {
    let left = count
    for (const match of candidates) {
      if (left <= 0 || hits.size > MAX_HITS) return
      const parts = await history.show(match.passage)
      const terms = await runInSlices(termsIn(parts, query), signal)
      if (!isClose(terms)) continue
      hits.set(match, { ...match, parts, partial: !isWhole(terms) })
      left--
    }
  }
  const close = having(isClose)
  for (const newest of [having(isWhole), close, close.filter(({ passage }) => isByPerson(passage))])
    await take(newest, 1)
  const good = sets.filter((terms) => scoreOf(terms) >= bestScore * GOOD_SHARE)
  await take(await runInSlices(bestFirst(matches, good, query), signal), Infinity)

  const taken = [...hits.values()].slice(0, MAX_HITS)
  taken.sort((a, b) => b.session.handoffsAgo - a.session.handoffsAgo || a.index - b.index)
  return { hits: taken, hasMore: hits.size > MAX_HITS, scoreOf }
}
