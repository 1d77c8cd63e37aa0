import { type MouseEvent, useEffect } from 'react'
import type { SessionWait } from '../../src/shared/wire.ts'
import { AwayControl } from '../away/AwayControl.tsx'
import { useApp } from '../data/app.ts'
import { useStore } from '../data/store.ts'
import { useQuery } from '../data/use-query.ts'
import { HandoffControl } from '../handoff/HandoffControl.tsx'
import type { SessionProps } from '../host/slots.tsx'
import { LiveWait } from './LiveWait.tsx'

/** The first click of a double-click changes what lies under the pointer, so the second would press something else. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2) return
  event.preventDefault()
  event.stopPropagation()
}

const whileWaiting = (waits: SessionWait[]) => (waits.length > 0 ? 3000 : undefined)

export function SessionHeader(props: SessionProps) {
  const { server, bell } = useApp()
  const { data: status } = useStore(server.status)
  const revision = props.pulse?.revision
  // A page that never loses the focus still learns of a changed patch file, with the next turn.
  useEffect(() => void server.refreshStatus(), [server, revision])

  // While the page is visible, the bell leaves out the session that it shows.
  useEffect(() => bell.markOnShow(props.sessionId), [bell, props.sessionId])
  // The projection only says when to ask. A browser keeps its last view, which is wrong if the wait ended while dsh was down.
  const since = props.pulse?.wait?.since
  const waits = useQuery('waits', since === undefined ? undefined : {}, { revision: since, again: whileWaiting })
  const wait = !waits.failure && waits.data?.find((one) => one.sessionId === props.sessionId && one.since === since)
  const canGoAway = status?.away && !props.isSubagent
  if (!wait && !canGoAway && !status?.summary) return null
  return (
    <div className="pacer pacer-row pacer-header" data-pacer="header" onClickCapture={dropSecondClick}>
      {wait && <LiveWait wait={wait} />}
      {canGoAway && <AwayControl key={props.sessionId} {...props} />}
      {status?.summary && <HandoffControl {...props} />}
    </div>
  )
}
