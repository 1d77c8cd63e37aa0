import { useApp } from '../app.ts'
import { useStore } from '../data/store.ts'
import { HandoffControl } from '../handoff/HandoffControl.tsx'
import type { SessionProps } from '../host/slots.tsx'
import { LiveWait } from './LiveWait.tsx'

export function SessionHeader(props: SessionProps) {
  const { data: status } = useStore(useApp().server.status)
  const wait = status?.approval && props.pulse?.wait
  if (!wait && !status?.summary) return null
  return (
    <div className="pacer pacer-header" data-pacer="header">
      {wait && <LiveWait sessionId={props.sessionId} title={props.title} wait={wait} />}
      {status?.summary && <HandoffControl {...props} />}
    </div>
  )
}
