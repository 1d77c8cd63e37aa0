/** Makes a text fit a number of tokens. What gives way is chosen by size and position alone, and never by wording. */
import type { Pausable } from '../../../shared/slices.ts'
import { type ConversationFacts, keepNewest } from '../facts/facts.ts'
import { MIN_CUT_CHARS } from './markdown.ts'
import { estimateTokens } from './tokens.ts'

/** However large the window, a fresh start should leave most of it free, and is paid for at every step. */
const MAX_TOKENS = 100_000

/** A longer text is cut whatever the room. */
export const MAX_QUOTE_CHARS = 200_000

/** The oldest messages are left out before any is cut below this. */
const SHORTENED_CHARS = 400

/** How far each part of a text may go. The sizes are in characters. */
export interface Room {
  /** Whether the agent's answers before older replies are quoted, and skills at length. */
  hasExtras: boolean
  /** The size of one message. */
  messageChars: number
  /** The size of one part of the state of the work. */
  stateChars: number
}

/** Gives `facts` as a text. It leaves out no message itself. */
export type Render<Facts> = (facts: Facts, room: Room) => string

/** About the largest whole number up to `high` that passes, to within 2%. `low` if none does. It pauses before each try. */
function* largest(low: number, high: number, passes: (value: number) => boolean): Pausable<number> {
  yield
  if (passes(high)) return high
  while (high - low > Math.max(1, low / 50)) {
    yield
    const middle = Math.ceil(Math.sqrt(Math.max(low, 1) * (high - 1)))
    if (passes(middle)) low = middle
    else high = middle
  }
  return low
}

/** The least that the messages take at this size. It spares rendering megabytes to learn that they do not fit. */
function leastTokens({ said, instructions }: ConversationFacts, messageChars: number): number {
  const quoted = [...said, ...instructions.filter(({ source }) => source !== 'skill')]
  return quoted.reduce((sum, { text }) => sum + (text.length <= messageChars ? text.length : messageChars / 4), 0) / 4
}

/**
 * The fullest text under `maxTokens`, or else the shortest that there is. The state of the work gets up to half of the
 * room. Then old answers go, then the middle of the longest messages, and then the oldest messages after the first.
 */
export function* fit<Facts extends ConversationFacts>(
  whole: Facts,
  maxTokens: number,
  render: Render<Facts>,
): Pausable<string> {
  const limit = Math.min(maxTokens, MAX_TOKENS)
  const fits = (facts: Facts, room: Room, tokens = limit): boolean =>
    leastTokens(facts, room.messageChars) < tokens && estimateTokens(render(facts, room)) < tokens

  const fewest = keepNewest(whole, 1)
  let room: Room = { hasExtras: false, messageChars: MIN_CUT_CHARS, stateChars: 0 }
  const halfway = (limit + estimateTokens(render(fewest, room))) / 2
  const widen = function* (part: 'messageChars' | 'stateChars', facts: Facts, tokens?: number): Pausable<Room> {
    const size = yield* largest(room[part], MAX_QUOTE_CHARS, (chars) => fits(facts, { ...room, [part]: chars }, tokens))
    return { ...room, [part]: size }
  }
  room = yield* widen('stateChars', fewest, halfway)

  const shortened = { ...room, messageChars: SHORTENED_CHARS }
  const most = Math.max(1, whole.said.length - 1, whole.instructions.length)
  const count = yield* largest(1, most, (kept) => fits(keepNewest(whole, kept), shortened))
  const facts = keepNewest(whole, count)
  room = yield* widen('messageChars', facts)

  // What the messages have left goes to the state first.
  room = yield* widen('stateChars', facts)
  const withExtras = { ...room, hasExtras: true }
  const isWhole = count === most && room.messageChars === MAX_QUOTE_CHARS
  return render(facts, isWhole && fits(facts, withExtras) ? withExtras : room)
}
