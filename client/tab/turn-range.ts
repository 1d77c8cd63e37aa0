/** Which turns the list shows. It is always one page, so a session of any length costs one request. */
import { LIMITS } from '../../src/shared/wire.ts'

export interface TurnRange {
  /** Undefined while the list starts at the latest turn, and so follows the session. */
  before: number | undefined
  limit: number
}

const STEP = 50
/** How many turns are shown on each side of one that was chosen, so that the next turn to end cannot push it off. */
const MARGIN = 5

const newestIn = ({ before }: TurnRange, lastTurn: number): number => (before ?? lastTurn + 1) - 1

function startingAt(newest: number, limit: number, lastTurn: number): TurnRange {
  return { before: newest >= lastTurn ? undefined : newest + 1, limit: Math.min(limit, LIMITS.pageSize) }
}

/** A full page gives up its newest turns. */
export function withOlder(range: TurnRange, lastTurn: number): TurnRange {
  const newest = newestIn(range, lastTurn)
  const limit = Math.min(range.limit + STEP, newest)
  return startingAt(newest - Math.max(0, limit - LIMITS.pageSize), limit, lastTurn)
}

/** A full page gives up its oldest turns. */
export function withNewer(range: TurnRange, lastTurn: number): TurnRange {
  return startingAt(newestIn(range, lastTurn) + STEP, range.limit + STEP, lastTurn)
}

/** The list grows to a turn that is near, and moves to one that is far. `turn` may be the running one. */
export function withTurn(range: TurnRange, turn: number, lastTurn: number): TurnRange {
  const newest = newestIn(range, lastTurn)
  const limit = Math.max(range.limit, newest - turn + 1 + MARGIN)
  const isNear = turn < (range.before ?? Infinity) && limit <= Math.min(range.limit + STEP, LIMITS.pageSize)
  return isNear ? { ...range, limit } : startingAt(turn + MARGIN, 2 * MARGIN + 1, lastTurn)
}
