import { useEffect } from 'react'
import { type HandoffView, POLLED_ENDPOINT } from '../../src/shared/wire.ts'
import { poll } from '../data/poll.ts'
import { ask, type Loaded } from '../data/server.ts'
import { useQuery } from '../data/use-query.ts'
import type { SessionProps } from '../host/slots.tsx'
import { stoppable } from '../store.ts'

const POLL_MS = 2000
const ATTEMPT_POLL_MS = 1000

/** The session's handoff state, kept current. Opening the dialog fetches it again. */
export function useHandoff({ sessionId, pulse }: SessionProps, isOpen = false): Loaded<HandoffView> {
  const { data, failure, reload } = useQuery('handoff', { sessionId }, { revision: `${pulse?.revision} ${isOpen}` })
  const [shown, pass] = [data?.revision, data?.pass]
  // dsh pushes only what is in a session's log, so an attempt or another tab's change has to be asked for.
  useEffect(() => {
    async function check(): Promise<number> {
      const answer = await ask(POLLED_ENDPOINT, { sessionId })
      if (answer.ok && answer.value !== shown) reload()
      return pass ? ATTEMPT_POLL_MS : POLL_MS
    }
    if (shown !== undefined) return stoppable((until) => poll(check, until))
  }, [sessionId, shown, pass, reload])
  return { data, failure }
}

/** What is under way. `asked` is this page's own request, which the view may not show yet. */
export function activityOf(
  view: HandoffView | undefined,
  asked: 'writing' | 'starting' | undefined,
): 'writing' | 'starting' | 'queued' | undefined {
  return view?.pass ?? (view?.queued ? 'queued' : asked)
}

export const canCancel = ({ pass, queued }: HandoffView): boolean => (pass ? pass === 'writing' : queued)
