import { useEffect, useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { Pulse } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { Icon } from '../ui/Icon.tsx'
import { useNotifySwitch, useWaitNotification } from './notify.ts'

interface Props {
  sessionId: string
  title: string
  wait: NonNullable<Pulse['wait']>
}

export function LiveWait({ sessionId, title, wait }: Props) {
  const { t, server } = useApp()
  const notify = useNotifySwitch()
  const [now, setNow] = useState(server.now)
  useWaitNotification(sessionId, title, wait)

  useEffect(() => {
    const timer = setInterval(() => setNow(server.now()), 500)
    return () => clearInterval(timer)
  }, [server])

  const seconds = Math.floor((now - wait.since) / 1000)
  return (
    <span className="pacer-tag pacer-wait" data-tone="warn" data-pacer="wait">
      <span className="pacer-row" role="timer" title={t(`notify.${wait.kind}`, { tool: wait.tool })}>
        <Icon name="clock" />
        {t('wait', { time: seconds < 1 ? '0s' : formatDuration(seconds * 1000) })}
      </span>
      <button
        type="button"
        className="pacer-plain"
        aria-label={t('notify.label')}
        aria-pressed={notify.on}
        title={t(notify.refused ? 'notify.refused' : 'notify.hint')}
        onClick={notify.toggle}
      >
        <Icon name={notify.refused ? 'alert' : 'bell'} />
      </button>
    </span>
  )
}
