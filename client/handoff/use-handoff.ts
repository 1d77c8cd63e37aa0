import { useEffect } from 'react'
import { type HandoffView, POLLED_ENDPOINT } from '../../src/shared/wire.ts'
import { useApp } from '../data/app.ts'
import { poll } from '../data/poll.ts'
import type { Loaded } from '../data/server.ts'
import { useQuery } from '../data/use-query.ts'
import type { SessionProps } from '../host/slots.tsx'

const POLL_MS = 2000

/** An attempt or offer begins just after the turn's end that made us ask, so a crossing gets a second look. */
function whilePassing({ pass, progress }: HandoffView, answers: number): number | undefined {
  const crossed = progress !== null && progress.used >= progress.armedAt
  return pass || (crossed && answers === 1) ? 1000 : undefined
}

/** The session's handoff state, kept current. A change of `refresh` fetches it again. */
export function useHandoff({ sessionId, pulse }: SessionProps, refresh = 0): Loaded<HandoffView> {
  const { server } = useApp()
  const handoff = useQuery('handoff', { sessionId }, { revision: `${pulse?.revision}/${refresh}`, again: whilePassing })
  const [shown, reload] = [handoff.data?.revision, handoff.reload]
  // dsh pushes only what is in a session's log, so a change that another tab made has to be asked for.
  useEffect(() => {
    if (shown === undefined) return
    return poll(async () => {
      const answer = await server.ask(POLLED_ENDPOINT, { sessionId })
      if (answer.ok && answer.value !== shown) reload()
      return POLL_MS
    }, POLL_MS)
  }, [server, sessionId, shown, reload])
  return handoff
}

/** What is under way. `asked` is this page's own request, which the view may not show yet. */
export function activityOf(
  view: HandoffView | undefined,
  asked: 'writing' | 'starting' | undefined,
): 'writing' | 'starting' | 'queued' | undefined {
  return view?.pass ?? (view?.queued ? 'queued' : asked)
}

export const canCancel = ({ pass, queued }: HandoffView): boolean => (pass ? pass === 'writing' : queued)
