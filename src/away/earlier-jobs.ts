/** Jobs that outlive a handoff. dsh leaves them with the session that began them, but it is the successor that waits. */
import type { Notice, Session } from '../shared/ports/session.ts'
import { chainUpTo } from '../shared/run/chain.ts'
import { writeSummary } from '../shared/wire/notices.ts'
import type { AwayContext } from './context.ts'
import { TEXT } from './text/index.ts'

export function hasEarlierJob({ host }: AwayContext, { id }: Session): boolean {
  const [, ...earlierIds] = chainUpTo(id, host.run.links)
  return earlierIds.some((earlierId) => host.agentOf({ id: earlierId })?.hasRunningJob())
}

/** It goes with the notice that the person is away, and puts the wait into the log from which progress is judged. */
export function earlierJobNotices(context: AwayContext, session: Session): Notice[] {
  const { host, runs, language } = context
  if (!runs.ledBy(session) || host.run.turnsOf(session).toldAway === true || !hasEarlierJob(context, session)) return []
  return [{ summary: writeSummary('awayEarlierJob', {})[language], text: TEXT[language].notice.earlierJob }]
}
