import { useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { AwayView } from '../../src/shared/wire.ts'
import { useApp } from '../data/app.ts'
import { useQuery } from '../data/use-query.ts'
import type { SessionProps } from '../host/slots.tsx'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'
import { pick } from '../ui/words.ts'
import { Icon, type IconName } from '../ui/Icon.tsx'
import { AwayDialog } from './AwayDialog.tsx'

const everySecond = () => 1000

/** A wait or a stop is in no projection, so it has to be asked for. A run that is not away has neither. */
const whileAway = ({ record }: AwayView): number | undefined => (record ? everySecond() : undefined)

interface Look {
  icon: IconName
  tone?: string
  label?: string
  cause?: string
}

function lookOf(view: AwayView | undefined, now: number): Look {
  if (!view?.record) return { icon: 'moon' }
  const { wait } = view.record
  if (view.stopCause) return { icon: 'alert', tone: 'error', label: t('away.stopped'), cause: pick(view.stopCause) }
  if (!wait) return { icon: 'moon', tone: 'info', label: t('away') }
  const time = formatDuration(Math.max(1, Math.ceil((wait.nextTryAt - now) / 1000)) * 1000)
  return { icon: 'clock', tone: 'warn', label: t('away.nextTry', { time }), cause: wait.message || wait.code }
}

export function AwayControl({ sessionId, pulse }: SessionProps) {
  const { server } = useApp()
  // A dialog reports its closing a frame late. Each press counts up and gets a new one, so none is lost in that gap.
  const [opening, setOpening] = useState(0)
  const away = useQuery(
    'away',
    { sessionId },
    { revision: pulse?.revision, again: opening > 0 ? everySecond : whileAway },
  )
  const { icon, tone, label, cause } = lookOf(away.data, server.now())

  return (
    <>
      <Plain
        className="pacer-chip pacer-away-chip"
        data-pacer="away"
        data-tone={tone}
        aria-label={label ? undefined : t('away.start')}
        aria-haspopup="dialog"
        title={label ? away.data?.lines.map((line) => pick(line)).join('\n') : t('away.start')}
        onClick={() => setOpening(opening + 1)}
      >
        <Icon name={icon} />
        {label ?? <span className="pacer-away-offer">{t('away.start')}</span>}
        {cause && <span>{`· ${cause}`}</span>}
      </Plain>
      {opening > 0 && (
        <AwayDialog
          key={opening}
          sessionId={sessionId}
          away={away}
          onChange={away.reload}
          onClose={() => setOpening(0)}
        />
      )}
    </>
  )
}
