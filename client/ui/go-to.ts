import type { LinkedSession, SessionLink } from '../../src/shared/wire.ts'
import { findListed, openSession } from '../host/sessions.ts'
import { t } from '../text/index.ts'
import { toast } from './toast.ts'

/** Opens a session. If dsh cannot, or would show its start page for an archived one, the person stays and is told why. */
export function goTo({ state, ...link }: SessionLink & Partial<LinkedSession>): void {
  if (findListed(link.sessionId)?.isArchived) toast(t('link.archived'))
  else if (state === 'missing' || state === 'unreadable') toast(t(`link.${state}`))
  else openSession(link).catch(() => toast(t('link.missing')))
}
