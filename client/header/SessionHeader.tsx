import { type MouseEvent, useEffect } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { Wait } from '../../src/shared/wire.ts'
import { AwayControl } from '../away/AwayControl.tsx'
import { markOnShow } from '../bell/bell.ts'
import { BellButton } from '../bell/controls.tsx'
import { refreshStatus, serverNow, status } from '../data/server.ts'
import { useQuery } from '../data/use-query.ts'
import { HandoffControl } from '../handoff/HandoffControl.tsx'
import type { SessionProps } from '../host/slots.tsx'
import { stoppable, useStore } from '../store.ts'
import { t } from '../text/index.ts'
import { Icon } from '../ui/Icon.tsx'
import { useRedraw } from '../ui/use-redraw.ts'

/** The first click of a double-click changes what lies under the pointer, so the second would press something else. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2) return
  event.preventDefault()
  event.stopPropagation()
}

const whileWaiting = (waits: Wait[]) => (waits.length > 0 ? 3000 : undefined)

function LiveWait({ wait }: { wait: Wait }) {
  useRedraw(500)
  const seconds = Math.floor((serverNow() - wait.since) / 1000)
  return (
    <span className="pacer-tag pacer-wait" data-tone="warn" data-pacer="wait">
      <Icon name="clock" />
      <span role="timer" title={t(`notify.${wait.kind}`, { tool: wait.tool })}>
        {t('wait', { time: seconds < 1 ? '0s' : formatDuration(seconds * 1000) })}
      </span>
      <BellButton />
    </span>
  )
}

export function SessionHeader(props: SessionProps) {
  const { sessionId, isSubagent, pulse } = props
  const { away, summary } = useStore(status).data ?? {}
  // A page that never loses the focus still learns of a changed patch file, with the next turn.
  useEffect(() => void refreshStatus(), [pulse?.revision])
  // The bell leaves out the session that the page shows.
  useEffect(() => stoppable((until) => markOnShow(sessionId, until)), [sessionId])

  // The projection only says when to ask. A browser keeps its last view, which is wrong if the wait ended while dsh was down.
  const since = pulse?.wait?.since
  const waits = useQuery('waits', since === undefined ? undefined : {}, { revision: since, again: whileWaiting })
  const wait = !waits.failure && waits.data?.find((one) => one.sessionId === sessionId && one.since === since)
  const canGoAway = away && !isSubagent
  if (!wait && !canGoAway && !summary) return null
  return (
    <div className="pacer pacer-row pacer-header" data-pacer="header" onClickCapture={dropSecondClick}>
      {wait && <LiveWait wait={wait} />}
      {canGoAway && <AwayControl {...props} />}
      {summary && <HandoffControl {...props} />}
    </div>
  )
}
