import { useApp } from '../app.ts'
import { Button } from '../host/primitives.ts'
import type { SessionProps } from '../host/slots.tsx'
import { Icon } from '../ui/Icon.tsx'
import { useHandoff, useOpenSession, whyDead } from './use-handoff.ts'

/** Above the composer, where the person is about to type into the old session. */
export function HandedOff(props: SessionProps) {
  const { t } = useApp()
  const successor = useHandoff(props).data?.successors.at(-1)
  const { open, missing } = useOpenSession()
  if (!successor) return null
  const dead = whyDead(successor)
  return (
    <div className="pacer pacer-row pacer-dock" data-pacer="handed-off" role="status">
      <Icon name="forward" />
      <span className="pacer-grow">
        <b>{t('link.handedOff')}</b>{' '}
        <span className="pacer-muted">{t(dead ?? (missing ? 'link.missing' : 'link.continues'))}</span>
      </span>
      {!dead && (
        <Button variant="outline" size="sm" onClick={() => open(successor)}>
          {t('link.open')}
        </Button>
      )}
    </div>
  )
}
