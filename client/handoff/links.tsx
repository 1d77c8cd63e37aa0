/** Links between the sessions of a chain. */
import type { KeyboardEvent, ReactNode } from 'react'
import type { HandoffView, LinkedSession } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { goTo } from '../ui/go-to.ts'

export const linksIn = (view: HandoffView | undefined): LinkedSession[] =>
  view?.successors.concat(view.predecessor ?? []) ?? []

export function titleOf({ title, state }: LinkedSession): string {
  if (title) return t('link.title', { title })
  return t(state === 'missing' ? 'link.deleted' : 'link.untitled')
}

/** Why dsh cannot open the session. */
export const whyClosed = ({ state }: LinkedSession) => (state === 'available' ? undefined : t(`link.${state}`))

function clickByKey(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== 'Enter' && event.key !== ' ') return
  event.preventDefault()
  event.currentTarget.click()
}

/** The server's sentences name sessions by id. This shows each that the view links to by its title instead. */
export function linked(view: HandoffView | undefined, text: string): ReactNode {
  const to = linksIn(view).find((link) => text.includes(link.sessionId))
  if (!to) return text
  const at = text.indexOf(to.sessionId)
  return (
    <>
      {linked(view, text.slice(0, at))}
      {/* A `button` is a box of its own, so a long title would not wrap with its sentence. */}
      <span role="button" tabIndex={0} className="pacer-link" onClick={() => goTo(to)} onKeyDown={clickByKey}>
        {titleOf(to)}
      </span>
      {linked(view, text.slice(at + to.sessionId.length))}
    </>
  )
}
