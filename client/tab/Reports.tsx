import { formatDuration } from '../../src/shared/duration.ts'
import type { Injection, Page, ReportOutcome } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { percent } from '../ui/format.ts'
import { Icon, type IconName } from '../ui/Icon.tsx'
import { timed } from '../ui/words.ts'
import { Pages } from './Pages.tsx'
import { Panel } from './Panel.tsx'
import type { TurnLink } from './use-turn-links.tsx'

const LOOKS: Record<ReportOutcome, [IconName, tone?: string]> = {
  pending: ['clock', 'info'],
  open: ['spinner', 'info'],
  completed: ['check', 'good'],
  incomplete: ['alert', 'warn'],
  not_started: ['dash'],
  aborted: ['moon'],
}

/** It is not shown until a report has been sent. */
export function Reports({ sessionId, page, link }: { sessionId: string; page: Page<Injection>; link: TurnLink }) {
  if (page.items.length === 0) return null
  function row(report: Injection) {
    const [icon, tone] = LOOKS[report.outcome]
    const times = { estimate: formatDuration(report.estimate_ms), time: formatDuration(report.actual_ms) }
    return (
      <li key={report.turn} className="pacer-row pacer-wrap">
        <span className="pacer-inline">
          {link({ sessionId, turn: report.aboutTurn })}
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
  return (
    <Panel name="reports" title={t('reports.title')}>
      <Pages sessionId={sessionId} list="reports" page={page} row={row} />
    </Panel>
  )
}
