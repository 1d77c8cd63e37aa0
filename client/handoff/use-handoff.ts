import { useEffect, useRef, useState } from 'react'
import { type HandoffView, type LinkedSession, POLLED_ENDPOINT, type SessionLink } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import type { Loaded } from '../data/server.ts'
import { useQuery } from '../data/use-query.ts'
import type { SessionProps } from '../host/slots.tsx'

const POLL_MS = 2000

/** An attempt or offer begins just after the turn's end that made us ask, so a crossing gets a second look. */
function whilePassing({ pass, progress }: HandoffView, answers: number): number | undefined {
  const crossed = progress !== null && progress.used >= progress.armedAt
  return pass || (crossed && answers === 1) ? 1000 : undefined
}

/** dsh pushes only what is in a session's log, so a change that another tab made has to be asked for. */
function useChangeCount(sessionId: string, shown: { current: string | undefined }): number {
  const { server } = useApp()
  const [count, setCount] = useState(0)
  useEffect(() => {
    let asking = false
    async function check() {
      if (asking || document.hidden || shown.current === undefined) return
      asking = true
      const answer = await server.ask(POLLED_ENDPOINT, { sessionId })
      asking = false
      if (answer.ok && answer.value !== shown.current) setCount((before) => before + 1)
    }
    const timer = setInterval(check, POLL_MS)
    document.addEventListener('visibilitychange', check)
    return () => {
      clearInterval(timer)
      document.removeEventListener('visibilitychange', check)
    }
  }, [server, sessionId, shown])
  return count
}

export function useHandoff({ sessionId, pulse }: SessionProps): Loaded<HandoffView> {
  const shown = useRef<string>()
  const revision = `${pulse?.revision}/${useChangeCount(sessionId, shown)}`
  const loaded = useQuery('handoff', { sessionId }, { revision, again: whilePassing })
  useEffect(() => {
    shown.current = loaded.data?.revision
  }, [loaded])
  return loaded
}

/** The key of the sentence that says why dsh cannot open the session, if that is known before anyone tries. */
export function whyDead({ state }: LinkedSession): 'link.missing' | 'link.unreadable' | undefined {
  return state === 'missing' || state === 'unreadable' ? `link.${state}` : undefined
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
