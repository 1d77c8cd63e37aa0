import { useState } from 'react'
import type { Overview, TabContent } from '../../src/shared/wire.ts'
import type { Loaded } from '../data/server.ts'
import { useQuery } from '../data/use-query.ts'
import { type TurnRange, withNewer, withOlder, withTurn } from './turn-range.ts'
import type { Choice } from './TurnCard.tsx'

export type TurnList = ReturnType<typeof useTurnList>

/**
 * Which turns are listed, and which one gets the focus. Every change moves the focus, since its button may go away.
 * The page that came with `content` is listed until the person asks for other turns.
 */
export function useTurnList(sessionId: string, { turns, bars, pageSize }: Overview, content: Loaded<TabContent>) {
  const first = content.data?.turns
  const [asked, setRange] = useState<TurnRange>()
  const [choice, setChoice] = useState<Choice>()
  const range = asked ?? { before: undefined, limit: pageSize }
  const isLatest = range.before === undefined
  const payload = asked || content.failure ? { sessionId, ...range } : undefined
  const { data = first, failure } = useQuery('turns', payload, { revision: isLatest ? turns : undefined })
  const lastTurn = bars.at(-1)?.turn ?? 0
  const show = (next: TurnRange, turn: number, opens: boolean) => {
    setRange(next)
    setChoice({ turn, opens })
  }
  return {
    page: payload ? { data, failure } : { data: first },
    isLatest,
    choice,
    lastTurn,
    open: (turn: number) => show(withTurn(range, turn, lastTurn), turn, true),
    showOlder: (oldestShown: number) => show(withOlder(range, lastTurn), oldestShown - 1, false),
    showNewer: (newestShown: number) => show(withNewer(range, lastTurn), newestShown + 1, false),
  }
}
