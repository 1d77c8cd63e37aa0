/** Chooses the passages that best answer a query. */
import { runInSlices, type Work } from '../../shared/slices.ts'
import type { History, PastSession } from './history.ts'
import { isByPerson, type Passage } from './passages.ts'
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
  /** 0 for the newest match. */
  age: number
}

/** Its passage is as `History.show` gives it. It is `partial` when it lacks some of the query's terms. */
export interface Hit extends Match {
  partial: boolean
}

export interface Results {
  /** Oldest first, so that a revision follows what it revises. */
  hits: Hit[]
  hasMore: boolean
  scoreOf(terms: TermSet): number
}

function* termsIn({ parts }: Passage, query: Query): Work<TermSet> {
  let terms = 0
  for (const { text } of parts) terms |= isLong(text) ? yield* query.termsOfLong(text) : query.termsOf(text)
  return terms
}

/** Groups the passages that hold any term by which terms they hold. Each group is newest first. */
function* matchAll(sessions: readonly PastSession[], query: Query): Work<Map<TermSet, Match[]>> {
  const groups = new Map<TermSet, Match[]>()
  let age = 0
  for (const session of sessions) {
    for (let index = session.passages.length - 1; index >= 0; index--) {
      const passage = session.passages[index]
      const terms = passage ? yield* termsIn(passage, query) : 0
      if (passage && terms !== 0) {
        const group = groups.get(terms) ?? []
        group.push({ session, index, passage, terms, age: age++ })
        groups.set(terms, group)
      }
      if (index % PASSAGES_PER_STEP === 0) yield
    }
  }
  return groups
}

/** A term counts for more the fewer passages hold it. The whole phrase counts for a little more than its terms. */
function scorer(groups: ReadonlyMap<TermSet, Match[]>, query: Query, passageCount: number): Results['scoreOf'] {
  const weights = Array.from({ length: query.termCount }, (_, bit) => {
    const holders = [...groups].reduce((sum, [terms, group]) => (terms & (1 << bit) ? sum + group.length : sum), 0)
    return Math.log(1 + passageCount / Math.max(holders, 1))
  })
  return (terms) =>
    weights.reduce((sum, weight, bit) => (terms & (1 << bit) ? sum + weight : sum), terms & PHRASE ? 0.01 : 0)
}

const countOf = (terms: TermSet): number => (terms & ~PHRASE).toString(2).replaceAll('0', '').length

/** The matches of several groups, newest first. */
function* byAge(groups: readonly Match[][]): Generator<Match> {
  const cursors = groups.map((group) => ({ group, at: 0 }))
  const ageAt = ({ group, at }: (typeof cursors)[number]): number => group[at]?.age ?? Infinity
  while (cursors.length > 0) {
    const cursor = cursors.reduce((newest, other) => (ageAt(other) < ageAt(newest) ? other : newest))
    const match = cursor.group[cursor.at++]
    if (!match) return
    yield match
  }
}

/** From the best: the terms stand in one line in the query's order, in one line, or apart. */
const NEARNESS = ['in-order', 'in-line', 'apart'] as const
type Nearness = (typeof NEARNESS)[number]

function* nearnessOf({ passage, terms }: Match, query: Query): Work<Nearness> {
  if (terms & PHRASE || countOf(terms) === 1) return 'in-order'
  let nearness: Nearness = 'apart'
  for (const { text } of passage.parts) {
    for (const [line] of text.matchAll(/.{1,1000}/g)) {
      if (query.termsOf(line) === terms) {
        if (query.isInOrder(line, terms)) return 'in-order'
        nearness = 'in-line'
      }
      yield
    }
  }
  return nearness
}

/** A long paste holds many words by chance, so each group is split by how near its terms are to each other. */
function* splitByNearness(groups: readonly Match[][], query: Query): Work<Match[][]> {
  const split: Match[][] = []
  for (const group of groups) {
    const byNearness: Record<Nearness, Match[]> = { 'in-order': [], 'in-line': [], apart: [] }
    for (const match of group) byNearness[yield* nearnessOf(match, query)].push(match)
    split.push(...NEARNESS.map((nearness) => byNearness[nearness]))
  }
  return split
}

/** Among equal matches the person's words come first, then other words, then calls. */
function* bySpeaker(groups: readonly Match[][]): Generator<Match> {
  const rankOf = ({ passage }: Match): number => (isByPerson(passage) ? 0 : passage.origin.kind === 'call' ? 2 : 1)
  for (const group of groups) {
    for (const rank of [0, 1, 2]) for (const match of group) if (rankOf(match) === rank) yield match
  }
}

/**
 * The best matches, and always the newest: of those with every term, and of those with about half of them, since a
 * revision such as "make it 9090" repeats little of what it revises.
 */
export async function search(history: History, query: Query, signal: AbortSignal): Promise<Results> {
  const groups = await runInSlices(matchAll(history.sessions, query), signal)
  const passageCount = history.sessions.reduce((sum, { passages }) => sum + passages.length, 0)
  const scoreOf = scorer(groups, query, passageCount)
  const scored = [...groups].map(([terms, group]) => ({ terms, group, score: scoreOf(terms) }))
  const ranked = scored.sort((a, b) => b.score - a.score)
  const bestScore = ranked[0]?.score ?? 0
  const isWhole = (terms: TermSet): boolean => countOf(terms) === query.termCount
  const isClose = (terms: TermSet): boolean => scoreOf(terms) * 2 >= bestScore || countOf(terms) * 2 >= query.termCount
  const groupsThat = (test: (terms: TermSet) => boolean): Match[][] =>
    ranked.filter(({ terms }) => test(terms)).map(({ group }) => group)
  const close = groupsThat(isClose)

  const hits = new Map<number, Hit>()
  /** Takes the first `count` matches that still match once they are cleaned, so that no search can find a secret. */
  async function take(matches: Iterable<Match>, count: number): Promise<void> {
    let left = count
    for (const match of matches) {
      if (left <= 0 || hits.size > MAX_HITS) return
      const passage = await history.show(match.passage)
      const terms = await runInSlices(termsIn(passage, query), signal)
      if (!isClose(terms)) continue
      hits.set(match.age, { ...match, passage, terms, partial: !isWhole(terms) })
      left--
    }
  }
  await take(byAge(groupsThat(isWhole)), 1)
  await take(byAge(close), 1)
  await take(byAge(close.map((group) => group.filter(({ passage }) => isByPerson(passage)))), 1)
  const good = groupsThat((terms) => scoreOf(terms) >= bestScore * GOOD_SHARE)
  await take(bySpeaker(await runInSlices(splitByNearness(good, query), signal)), Infinity)

  const taken = [...hits.values()]
  return { hits: taken.slice(0, MAX_HITS).sort((a, b) => b.age - a.age), hasMore: taken.length > MAX_HITS, scoreOf }
}
