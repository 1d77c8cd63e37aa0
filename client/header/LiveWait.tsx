import { formatDuration } from '../../src/shared/duration.ts'
import type { Wait } from '../../src/shared/wire.ts'
import { useNow } from '../data/app.ts'
import { t } from '../text/index.ts'
import { Icon } from '../ui/Icon.tsx'
import { BellButton } from './BellButton.tsx'

export function LiveWait({ wait }: { wait: Wait }) {
  const seconds = Math.floor((useNow(500) - wait.since) / 1000)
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
