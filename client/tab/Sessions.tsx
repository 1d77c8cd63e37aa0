import { useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import { formatCost } from '../../src/shared/spend/spend.ts'
import type { SessionShare } from '../../src/shared/wire.ts'
import { useApp } from '../data/app.ts'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'
import { count, folderName, notes, timed, tokensNote } from '../ui/words.ts'
import { Notice } from '../ui/Notice.tsx'
import { totalMs } from './buckets.ts'
import { Panel, useShowMore } from './Panel.tsx'
import { SplitBar } from './Split.tsx'

const FIRST_SESSIONS = 10

export const titleOf = (session: SessionShare | undefined): string => session?.title || t('sessions.untitled')

function about({ workspace, turns, tokens, subagents, spend }: SessionShare): string {
  return notes(
    workspace !== null && folderName(workspace),
    count('turns', turns),
    tokensNote(tokens),
    subagents.ms > 0 && timed('sessions.subagents', subagents.ms),
    formatCost(spend),
  )
}

/** Each session but the one with `currentId` is a link. */
export function Sessions({ sessions, currentId }: { sessions: SessionShare[]; currentId: string }) {
  const { server, openSession } = useApp()
  const [problem, setProblem] = useState<{ sessionId: string; key: 'link.archived' | 'sessions.unopened' }>()
  const { shown, toggle } = useShowMore(sessions, FIRST_SESSIONS)
  const fullMs = Math.max(...sessions.map(totalMs))
  async function open({ sessionId, subagent }: SessionShare) {
    setProblem(undefined)
    const archived = await server.ask('archived', { sessionId })
    if (archived.ok && archived.value) return setProblem({ sessionId, key: 'link.archived' })
    await openSession({ sessionId, subagent }).catch(() => setProblem({ sessionId, key: 'sessions.unopened' }))
  }

  return (
    <Panel name="sessions" title={t('sessions.title')} aside={toggle}>
      <ul className="pacer-grid pacer-costs">
        {shown.map((session) => (
          <li key={session.sessionId}>
            <span>
              {session.sessionId === currentId ? (
                <b>{titleOf(session)}</b>
              ) : (
                <Plain className="pacer-link" onClick={() => open(session)}>
                  {titleOf(session)}
                </Plain>
              )}
              <span className="pacer-small">{about(session)}</span>
            </span>
            <SplitBar buckets={session} fullMs={fullMs} />
            <span>{formatDuration(totalMs(session))}</span>
            {problem?.sessionId === session.sessionId && <Notice tone="error">{t(problem.key)}</Notice>}
          </li>
        ))}
      </ul>
    </Panel>
  )
}
