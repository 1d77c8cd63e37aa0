/** Links between the sessions of a chain. */
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import type { HandoffView, LinkedSession, SessionLink } from '../../src/shared/wire.ts'
import { useApp } from '../data/app.ts'
import { t } from '../text/index.ts'
import { Icon } from '../ui/Icon.tsx'

export const linksIn = (view: HandoffView | undefined): LinkedSession[] =>
  view?.successors.concat(view.predecessor ?? []) ?? []

export function titleOf({ title, state }: LinkedSession): string {
  if (title) return t('link.title', { title })
  return t(state === 'missing' ? 'link.deleted' : 'link.untitled')
}

/** Why dsh cannot open a session that is in this state. */
export const whyClosed = (state: LinkedSession['state']) => (state === 'available' ? undefined : t(`link.${state}`))

/** A popover, so that it shows wherever the link is, over a dialog too. Escape or a click elsewhere closes it. */
function Explanation({ children }: { children: string }) {
  const ref = useRef<HTMLSpanElement>(null)
  useLayoutEffect(() => {
    ref.current?.setAttribute('popover', 'auto')
    ref.current?.showPopover()
  }, [])
  return (
    <span ref={ref} className="pacer pacer-floating pacer-popover" data-pacer="link-problem" role="alert">
      <Icon name="alert" />
      <span className="pacer-grow">{children}</span>
    </span>
  )
}

/**
 * Opens a session that is linked to `sessionId`. If dsh cannot, the person stays and `explanation` says why. The server
 * is asked first, because dsh would show its start page in place of a session that has just been archived.
 */
export function useOpenSession(sessionId: string): {
  open: (to: SessionLink) => Promise<void>
  explanation: ReactNode
} {
  const app = useApp()
  const [failed, setFailed] = useState<{ state: LinkedSession['state']; tries: number }>()
  const fail = (state: LinkedSession['state']) => setFailed((last) => ({ state, tries: (last?.tries ?? 0) + 1 }))
  const why = failed && whyClosed(failed.state)

  async function open(to: SessionLink): Promise<void> {
    const answer = await app.server.ask('handoff', { sessionId })
    const known = answer.ok ? linksIn(answer.value).find((link) => link.sessionId === to.sessionId) : undefined
    if (known && known.state !== 'available') return fail(known.state)
    await app.openSession(known ?? to).catch(() => fail('missing'))
  }
  return { open, explanation: why && <Explanation key={failed.tries}>{why}</Explanation> }
}

function clickByKey(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== 'Enter' && event.key !== ' ') return
  event.preventDefault()
  event.currentTarget.click()
}

function TitleLink({ sessionId, to }: { sessionId: string; to: LinkedSession }) {
  const { open, explanation } = useOpenSession(sessionId)
  return (
    <>
      {/* A `button` is a box of its own, so a long title would not wrap with its sentence. */}
      <span role="button" tabIndex={0} className="pacer-link" onClick={() => open(to)} onKeyDown={clickByKey}>
        {titleOf(to)}
      </span>
      {explanation}
    </>
  )
}

interface LinkedTextProps {
  sessionId: string
  links: LinkedSession[]
  text: string
}

/** The server's sentences name sessions by id. This shows each of `links` by its title instead. */
export function LinkedText({ sessionId, links, text }: LinkedTextProps): ReactNode {
  const to = links.find((link) => text.includes(link.sessionId))
  if (!to) return text
  const at = text.indexOf(to.sessionId)
  return (
    <>
      <LinkedText sessionId={sessionId} links={links} text={text.slice(0, at)} />
      <TitleLink sessionId={sessionId} to={to} />
      <LinkedText sessionId={sessionId} links={links} text={text.slice(at + to.sessionId.length)} />
    </>
  )
}
