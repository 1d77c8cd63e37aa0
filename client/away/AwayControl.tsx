import { useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { AwayView } from '../../src/shared/wire.ts'
import { serverNow } from '../data/server.ts'
import { useQuery } from '../data/use-query.ts'
import type { SessionProps } from '../host/slots.tsx'
import { pick, t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import type { IconName } from '../ui/Icon.tsx'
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

function lookOf(view: AwayView | undefined): Look {
  if (!view?.record) return { icon: 'moon' }
  const { wait } = view.record
  if (view.stopCause) return { icon: 'alert', tone: 'error', label: t('away.stopped'), cause: pick(view.stopCause) }
  if (!wait) return { icon: 'moon', tone: 'info', label: t('away') }
  const time = formatDuration(Math.max(1, Math.ceil((wait.nextTryAt - serverNow()) / 1000)) * 1000)
  return { icon: 'clock', tone: 'warn', label: t('away.nextTry', { time }), cause: wait.message || wait.code }
}

export function AwayControl({ sessionId, pulse }: SessionProps) {
  const [isOpen, setOpen] = useState(false)
  const away = useQuery('away', { sessionId }, { revision: pulse?.revision, again: isOpen ? everySecond : whileAway })
  const { icon, tone, label, cause } = lookOf(away.data)

  return (
    <>
      <Button
        className="pacer-away-chip"
        icon={icon}
        data-pacer="away"
        data-tone={tone}
        aria-label={label ? undefined : t('away.start')}
        aria-haspopup="dialog"
        title={label ? away.data?.lines.map((line) => pick(line)).join('\n') : t('away.start')}
        onClick={() => setOpen(true)}
      >
        {label ?? <span className="pacer-away-offer">{t('away.start')}</span>}
        {cause && <span>{`· ${cause}`}</span>}
      </Button>
      {isOpen && <AwayDialog sessionId={sessionId} away={away} onClose={() => setOpen(false)} />}
    </>
  )
}
