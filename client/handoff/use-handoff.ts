import { useState } from 'react'
import type { HandoffView, SessionLink } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import type { Loaded } from '../data/server.ts'
import { useQuery } from '../data/use-query.ts'
import type { SessionProps } from '../host/slots.tsx'

/** A pass or offer begins just after the turn's end that made us ask, so a crossing gets a second look. */
function whilePassing({ pass, progress }: HandoffView, answers: number): number | undefined {
  const crossed = progress !== null && progress.used >= progress.armedAt
  return pass || (crossed && answers === 1) ? 1000 : undefined
}

export function useHandoff({ sessionId, pulse }: SessionProps): Loaded<HandoffView> {
  return useQuery('handoff', { sessionId }, { revision: pulse?.revision, again: whilePassing })
}

/** Opens a linked session. `missing` is set when dsh could not, as after the session was deleted. */
export function useOpenSession(): { open: (link: SessionLink) => Promise<void>; missing: boolean } {
  const { openSession } = useApp()
  const [missing, setMissing] = useState(false)
  return {
    missing,
    open: (link) =>
      openSession(link).then(
        () => setMissing(false),
        () => setMissing(true),
      ),
  }
}
