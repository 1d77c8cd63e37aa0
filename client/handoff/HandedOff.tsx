import type { SessionProps } from '../host/slots.tsx'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { titleOf, useOpenSession, whyClosed } from './links.tsx'
import { useHandoff } from './use-handoff.ts'

/** Above the composer, where the person is about to type into the old session. */
export function HandedOff(props: SessionProps) {
  const successor = useHandoff(props).data?.successors.at(-1)
  const { open, explanation } = useOpenSession(props.sessionId)
  if (!successor) return null
  const closed = whyClosed(successor.state)
  const continues = successor.title ? t('link.continuesIn', { title: titleOf(successor) }) : t('link.continues')
  return (
    <div className="pacer pacer-row pacer-docked pacer-dock" data-pacer="handed-off" role="status">
      <Icon name="forward" />
      <span className="pacer-grow">
        <b>{t('link.handedOff')}</b> <span className="pacer-muted">{closed ?? continues}</span>
      </span>
      {!closed && (
        <Button variant="outline" size="sm" onClick={() => open(successor)}>
          {t('link.open')}
        </Button>
      )}
      {explanation}
    </div>
  )
}
