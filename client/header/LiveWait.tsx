import { useEffect, useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { Wait } from '../../src/shared/wire.ts'
import { useApp } from '../data/app.ts'
import { t } from '../text/index.ts'
import { Icon } from '../ui/Icon.tsx'
import { BellButton } from './BellButton.tsx'

export function LiveWait({ wait }: { wait: Wait }) {
  const { server } = useApp()
  const [now, setNow] = useState(server.now)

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
      <BellButton />
    </span>
  )
}
