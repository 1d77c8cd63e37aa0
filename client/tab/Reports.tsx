import { useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { Injection, Page, ReportOutcome } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'
import { percent } from '../ui/format.ts'
import { Icon, type IconName } from '../ui/Icon.tsx'
import { LoadState } from '../ui/Notice.tsx'
import { timed } from '../ui/words.ts'
import { Panel } from './Panel.tsx'

const OLDER_PAGE = 50

const LOOKS: Record<ReportOutcome, [IconName, tone?: string]> = {
  pending: ['clock', 'info'],
  open: ['spinner', 'info'],
  completed: ['check', 'good'],
  incomplete: ['alert', 'warn'],
  not_started: ['dash'],
  aborted: ['moon'],
}

interface Props {
  sessionId: string
  onChoose: (turn: number) => void
}

function Report({ report, takesFocus, onChoose }: Props & { report: Injection; takesFocus: boolean }) {
  const [icon, tone] = LOOKS[report.outcome]
  const times = { estimate: formatDuration(report.estimate_ms), time: formatDuration(report.actual_ms) }
  return (
    <li className="pacer-report">
      <Plain className="pacer-link" autoFocus={takesFocus} onClick={() => onChoose(report.aboutTurn)}>
        {t('turn', { n: report.aboutTurn })}
      </Plain>
      <span>
        {t('turn.estimated', times)}{' '}
        <span className="pacer-small">+{percent(report.overrun_ms, report.estimate_ms)}</span>
      </span>
      <span className="pacer-tag" data-tone={tone}>
        <Icon name={icon} />
        {timed(`outcome.${report.outcome}`, report.introspection_ms)}
      </span>
    </li>
  )
}

/** A page, and under it the next one once that is asked for. The button goes away, so the new page takes the focus. */
function ReportPage({ page, isOlder, ...props }: Props & { page: Page<Injection>; isOlder: boolean }) {
  const [showsOlder, setShowsOlder] = useState(false)
  const next = { sessionId: props.sessionId, before: page.items.at(-1)?.turn, limit: OLDER_PAGE }
  const older = useQuery('reports', showsOlder ? next : undefined)
  const [firstAsked] = useState(page.items[0]?.turn)
  return (
    <>
      <ul>
        {page.items.map((report) => (
          <Report key={report.turn} {...props} report={report} takesFocus={isOlder && report.turn === firstAsked} />
        ))}
      </ul>
      {showsOlder && (older.data ? <ReportPage {...props} page={older.data} isOlder /> : <LoadState {...older} />)}
      {page.more && !showsOlder && (
        <Plain className="pacer-more" onClick={() => setShowsOlder(true)}>
          {t('reports.more')}
        </Plain>
      )}
    </>
  )
}

/** It is not shown until a report has been sent. */
export function Reports(props: Props & { page: Page<Injection> }) {
  if (props.page.items.length === 0) return null
  return (
    <Panel name="reports" title={t('reports.title')} className="pacer-grid pacer-section">
      <div className="pacer-list">
        <ReportPage {...props} isOlder={false} />
      </div>
    </Panel>
  )
}
