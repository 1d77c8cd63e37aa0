import type { SessionProps } from '../host/slots.tsx'
import { t } from '../text/index.ts'
import { goTo } from '../ui/go-to.ts'
import { Notice } from '../ui/Notice.tsx'
import { titleOf, whyClosed } from './links.tsx'
import { useHandoff } from './use-handoff.ts'

/** Above the composer, where the person is about to type into the old session. */
export function HandedOff(props: SessionProps) {
  const successor = useHandoff(props).data?.successors.at(-1)
  if (!successor) return null
  const closed = whyClosed(successor)
  const continues = successor.title ? t('link.continuesIn', { title: titleOf(successor) }) : t('link.continues')
  const open = { label: t('link.open'), onClick: () => goTo(successor) }
  return (
    <div className="pacer pacer-docked" data-pacer="handed-off">
      <Notice tone="plain" icon="forward" action={closed ? undefined : open}>
        <b>{t('link.handedOff')}</b> {closed ?? continues}
      </Notice>
    </div>
  )
}
