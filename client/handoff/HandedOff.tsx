import { useApp } from '../app.ts'
import { Button } from '../host/primitives.ts'
import type { SessionProps } from '../host/slots.tsx'
import { Icon } from '../ui/Icon.tsx'
import { useHandoff, useOpenSession } from './use-handoff.ts'

/** Above the composer, where the person is about to type into the old session. */
export function HandedOff(props: SessionProps) {
  const { t } = useApp()
  const successor = useHandoff(props).data?.to
  const { open, missing } = useOpenSession()
  if (!successor) return null
  return (
    <div className="pacer pacer-row pacer-dock" data-pacer="handed-off" role="status">
      <Icon name="forward" />
      <span className="pacer-grow">
        <b>{t('link.handedOff')}</b>{' '}
        <span className="pacer-muted">{t(missing ? 'link.missing' : 'link.continues')}</span>
      </span>
      <Button variant="outline" size="sm" onClick={() => open(successor)}>
        {t('link.open')}
      </Button>
    </div>
  )
}
