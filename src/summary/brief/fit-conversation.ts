/** Fits the person's messages, what they replied to, and the instructions that they did not type. Each has its own room. */
import { runInSlices, type Work } from '../../shared/slices.ts'
import { keepEnds } from '../../shared/text.ts'
import { type Assessed, essentialsOf } from './essentials.ts'
import { type ConversationFacts, type Instruction, isRequest, type Said } from './facts.ts'
import {
  isShort,
  type Measured,
  RANK,
  type Rank,
  selectToFit,
  type Shorten,
  shortenerFor,
  TIGHTEST_CAP,
  totalCost,
} from './fit-quotes.ts'
import { invitesReply, isDecision } from './replies.ts'
import { mayHoldRule } from './rules.ts'

export const MAX_REQUEST_CHARS = 200_000
const MAX_OTHERS_CHARS = 80_000
const MAX_INSTRUCTIONS_CHARS = 40_000
const MAX_ALL_REPLIED_CHARS = 40_000
const MAX_REPLIED_CHARS = 4000
const MAX_REPORT_CHARS = 600
const MAX_QUESTION_CHARS = 300

/** Short messages may take this many times the room of any other part of a brief. */
const SHORT_MESSAGES_WEIGHT = 24

/** A person who writes through another plugin, such as a chat bridge, gives their rules as instructions. */
const SHORT_INSTRUCTIONS_WEIGHT = 8

/** The first and the current request get this many times the room of another part. */
const REQUEST_WEIGHT = 4

/** A text that is cut below this says too little to work from. Under a lower cap, only fewer texts are kept. */
export const MIN_CUT_CHARS = 100

/** The cap of the shortest brief, at which the requests too are cut as far as they may be. */
export const MIN_CAP_CHARS = MIN_CUT_CHARS / REQUEST_WEIGHT

/** A longer request is taken for a paste, which must not take the room of short rules. */
const MAX_TYPED_REQUEST_CHARS = 4000

const FENCE_CHARS = 10
const LABEL_CHARS = 60

type Quoted = Pick<ConversationFacts, 'said' | 'omitted' | 'instructions' | 'omittedInstructions'>

/** Nobody can search for a rule that they do not know of, so rules go first. A note in a draft was written for the brief. */
function rankOf(entry: Said, essentials: Assessed | undefined): Rank {
  const { kind, text } = entry
  if (kind === 'edit' || (isShort(text) && mayHoldRule(text)) || essentials?.rank === RANK.rule) return RANK.rule
  if (!isShort(text)) return essentials?.rank ?? RANK.long
  return isDecision(entry) ? RANK.decision : RANK.short
}

type MeasuredSaid = Measured & { essentials: Assessed | undefined }

/** A brief is fitted many times over in the search for its size, and each message is read only once. */
const measured = new WeakMap<Said, MeasuredSaid>()

function measureSaid(entry: Said): MeasuredSaid {
  const known = measured.get(entry)
  if (known) return known
  const { kind, text, question = '' } = entry
  const label = kind === 'message' ? 0 : LABEL_CHARS + Math.min(question.length, MAX_QUESTION_CHARS)
  const essentials = isShort(text) ? undefined : essentialsOf(text)
  const result = { text, overhead: FENCE_CHARS + label, rank: rankOf(entry, essentials), essentials }
  measured.set(entry, result)
  return result
}

function* measureEach(said: readonly Said[]): Work<void> {
  for (const entry of said) yield void measureSaid(entry)
}

/** Reads the messages of `facts` with pauses, so that fitting them later does not hold the event loop. */
export async function readAhead<T extends Pick<Quoted, 'said'>>(facts: T): Promise<T> {
  await runInSlices(measureEach(facts.said))
  return facts
}

const measureInstruction = ({ text }: Instruction): Measured => ({
  text,
  overhead: FENCE_CHARS + LABEL_CHARS,
  rank: isShort(text) ? RANK[mayHoldRule(text) ? 'rule' : 'short'] : RANK.long,
})

/** A short message after an answer that offers no choice is mostly a new request, so less of that answer is kept. */
const limitReplied = ({ kind }: Said, text: string): string =>
  keepEnds(text, kind === 'answer' || invitesReply(text) ? MAX_REPLIED_CHARS : MAX_REPORT_CHARS)

/** Many models end every answer with a question, so a question alone ranks below a list of choices. */
function measureReplied(entry: Said): Measured {
  const { repliesTo = [] } = entry
  return {
    text: repliesTo.map((text) => limitReplied(entry, text)).join('\n'),
    overhead: FENCE_CHARS + LABEL_CHARS,
    rank: isDecision(entry) ? RANK.decision : RANK[repliesTo.some(invitesReply) ? 'short' : 'long'],
  }
}

export interface QuoteLimits {
  /** The messages that are never left out, and take no room from the others. */
  apart(said: readonly Said[]): (Said | undefined)[]
  /** Each of those is cut to `cap`, or to `pasteCap` if it is mostly a paste. */
  cap: number
  pasteCap: number
  /** The room for all other messages, given how many characters the short ones among them need. */
  messages(shortChars: number): number
  replied: number
  instructions(shortChars: number): number
}

/** `cap` lowers every limit that is above it. */
export const briefLimits = (cap: number): QuoteLimits => ({
  apart: (said) => [said[0], said.findLast(isRequest)],
  cap: Math.min(MAX_REQUEST_CHARS, cap * REQUEST_WEIGHT),
  pasteCap: Math.max(cap, MIN_CUT_CHARS),
  messages: (shortChars) => Math.min(MAX_OTHERS_CHARS, cap + Math.min(shortChars, cap * SHORT_MESSAGES_WEIGHT)),
  replied: Math.min(MAX_ALL_REPLIED_CHARS, cap * 2),
  instructions: (shortChars) =>
    Math.min(MAX_INSTRUCTIONS_CHARS, cap + Math.min(shortChars, cap * SHORT_INSTRUCTIONS_WEIGHT)),
})

function shortCharsOf(quotes: readonly Measured[]): number {
  const short = quotes.filter(({ rank }) => rank < RANK.long)
  return totalCost(short, TIGHTEST_CAP)
}

const instructionsRoom = ({ instructions }: Quoted, limits: QuoteLimits): number =>
  limits.instructions(shortCharsOf(instructions.map(measureInstruction)))

/** The messages that share a room, the replies among them, and the size of that room. */
function sharing(said: readonly Said[], limits: QuoteLimits): { others: Said[]; replies: Said[]; room: number } {
  const apart = limits.apart(said)
  const others = said.filter((entry) => !apart.includes(entry))
  const replies = others.filter(({ repliesTo }) => repliesTo?.length)
  return { others, replies, room: limits.messages(shortCharsOf(others.map(measureSaid))) }
}

function leftOut(said: readonly Said[], measure: (entry: Said) => Measured, room: number): Set<Said> {
  const kept = new Set(selectToFit(said, measure, room))
  return new Set(said.filter((entry) => !kept.has(entry)))
}

/**
 * Leaves out what cannot fit however it is shortened, and cuts no text. A reply that has lost the words that it answered
 * is left with an empty `repliesTo`.
 */
export function selectQuotes(facts: Quoted, limits: QuoteLimits): Quoted {
  const { others, replies, room } = sharing(facts.said, limits)
  // What was said since the current request is part of it, however it is worded.
  const amendments = new Set(facts.said.slice(facts.said.findLastIndex(isRequest) + 1))
  const measure = (entry: Said): Measured => ({
    ...measureSaid(entry),
    ...(amendments.has(entry) && { rank: RANK.rule }),
  })
  const dropped = leftOut(others, measure, room)
  const bare = leftOut(
    replies.filter((entry) => !dropped.has(entry)),
    measureReplied,
    limits.replied,
  )
  const instructions = selectToFit(facts.instructions, measureInstruction, instructionsRoom(facts, limits))
  return {
    said: facts.said
      .filter((entry) => !dropped.has(entry))
      .map((entry) => (bare.has(entry) ? { ...entry, repliesTo: [] } : entry)),
    omitted: facts.omitted + dropped.size,
    instructions,
    omittedInstructions: facts.omittedInstructions + facts.instructions.length - instructions.length,
  }
}

function shortenSaid(entry: Said, cutText: Shorten, cutReplied: Shorten): Said {
  const { text, question, repliesTo } = entry
  return {
    ...entry,
    text: cutText(text),
    ...(question && { question: keepEnds(question, MAX_QUESTION_CHARS) }),
    ...(repliesTo && { repliesTo: repliesTo.map(cutReplied) }),
  }
}

function shortenApart(entry: Said, { cap, pasteCap }: QuoteLimits): Said {
  const { essentials } = measureSaid(entry)
  const room = essentials?.isPaste || entry.text.length > MAX_TYPED_REQUEST_CHARS ? pasteCap : cap
  return shortenSaid(
    entry,
    (text) => essentials?.cutTo(room) ?? keepEnds(text, room),
    (text) => keepEnds(text, Math.min(MAX_REPLIED_CHARS, cap)),
  )
}

/** Selects, and then cuts the longest texts until all fit. */
export function fitQuotes(whole: Quoted, limits: QuoteLimits): Quoted {
  const facts = selectQuotes(whole, limits)
  const { others, replies, room } = sharing(facts.said, limits)
  const shared = new Set(others)
  const cutOther = shortenerFor(others.map(measureSaid), room)
  const cutReplied = shortenerFor(replies.map(measureReplied), limits.replied)
  const cutInstruction = shortenerFor(facts.instructions.map(measureInstruction), instructionsRoom(facts, limits))
  const fitSaid = (entry: Said): Said =>
    shared.has(entry)
      ? shortenSaid(entry, cutOther, (text) => cutReplied(limitReplied(entry, text)))
      : shortenApart(entry, limits)
  return {
    ...facts,
    said: facts.said.map(fitSaid),
    instructions: facts.instructions.map((entry) => ({ ...entry, text: cutInstruction(entry.text) })),
  }
}
