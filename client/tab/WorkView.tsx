/** The time of a chain or a week, and the progress while dsh's logs are read for it. */
import { useState } from 'react'
import type { SessionShare, WorkScope, WorkSummary } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import { t } from '../text/index.ts'
import { Empty } from '../ui/Empty.tsx'
import { goTo } from '../ui/go-to.ts'
import { LoadState, Notice } from '../ui/Notice.tsx'
import { count } from '../ui/words.ts'
import { approvalRows, sessionRows, workspaceRows } from './cost-rows.ts'
import { CostList, Costs } from './CostList.tsx'
import { DayChart } from './DayChart.tsx'
import { Findings } from './Findings.tsx'
import { Glance } from './Glance.tsx'
import { Reading } from './Reading.tsx'
import { useTurnLinks } from './use-turn-links.tsx'

/** This session's projection says nothing of the others, and one of them can start to work at any time. */
const followOthers = ({ scope, runningTurns }: WorkSummary): number =>
  (scope === 'chain' ? 2000 : 10_000) * (runningTurns > 0 ? 1 : 3)

const titleOf = (session: SessionShare | undefined): string => session?.title || t('sessions.untitled')

function Report({ sessionId, work }: { sessionId: string; work: WorkSummary }) {
  const { scope, summary, sessions, workspaces, skipped } = work
  const { link, dialog } = useTurnLinks((id) =>
    t('work.turn', { title: titleOf(sessions.find((each) => each.sessionId === id.sessionId)), n: id.turn }),
  )
  if (summary.turns === 0) return <Empty title={t('work.empty.title')} text={t('work.empty.text')} />
  const extent = { turns: count('turns', summary.turns), sessions: count('sessions', sessions.length) }
  const nameOf = (session: SessionShare) =>
    session.sessionId === sessionId ? (
      <b>{titleOf(session)}</b>
    ) : (
      <button className="pacer-link" onClick={() => goTo(session)}>
        {titleOf(session)}
      </button>
    )

  return (
    <>
      {scope === 'chain' && sessions.length + skipped.length === 1 && <Notice>{t('work.noChain')}</Notice>}
      <Findings findings={work.findings} link={link} />
      <Glance {...work} across={t(scope === 'week' ? 'work.acrossWeek' : 'work.across', extent)} />
      {work.runningTurns > 0 && <p className="pacer-small">{t('work.running', { n: work.runningTurns })}</p>}
      <DayChart days={work.days} isWeek={scope === 'week'} />
      {sessions.length > 1 && <CostList kind="sessions" rows={sessionRows(sessions, nameOf)} />}
      <Costs summary={summary} link={link}>
        <CostList kind="approvals" rows={approvalRows(work.approvals)} />
        {workspaces.length > 1 && <CostList kind="workspaces" rows={workspaceRows(workspaces)} />}
      </Costs>
      {dialog}
    </>
  )
}

/** `revision` changes when one of this session's turns ends. */
export function WorkView({ sessionId, scope, revision }: { sessionId: string; scope: WorkScope; revision: number }) {
  const [isCancelled, setCancelled] = useState(false)
  const work = useQuery('work', isCancelled ? undefined : { sessionId, scope }, { revision, again: followOthers })
  // It takes the focus from the Cancel button, which it replaces.
  const resume = { label: t('work.resume'), autoFocus: true, onClick: () => setCancelled(false) }
  if (isCancelled) return <Notice action={resume}>{t('work.cancelled')}</Notice>
  if (!work.data && !work.failure) return <Reading sessionId={sessionId} onCancel={() => setCancelled(true)} />
  const skipped = work.data?.skipped.length ?? 0
  return (
    <>
      <LoadState {...work} />
      {skipped > 0 && <Notice tone="warn">{t('work.skipped', { n: skipped })}</Notice>}
      {work.data && <Report sessionId={sessionId} work={work.data} />}
    </>
  )
}
