import { formatDuration } from '../../src/shared/duration.ts'
import type { Injection, ReportOutcome } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { useQuery } from '../data/use-query.ts'
import { Button } from '../host/primitives.ts'
import { percent } from '../ui/format.ts'
import { Icon, type IconName } from '../ui/Icon.tsx'
import { LoadFailure, Loading } from '../ui/Notice.tsx'
import { useLimit } from './use-limit.ts'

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
  revision: string
  pageSize: number
  onChoose: (turn: number) => void
}

function Report({ report, onChoose }: { report: Injection } & Pick<Props, 'onChoose'>) {
  const { t } = useApp()
  const [icon, tone] = LOOKS[report.outcome]
  return (
    <tr>
      <td>
        <button type="button" className="pacer-plain" onClick={() => onChoose(report.aboutTurn)}>
          {t('turn', { n: report.aboutTurn })}
        </button>
      </td>
      <td>{formatDuration(report.estimate_ms)}</td>
      <td>
        {formatDuration(report.actual_ms)}{' '}
        <span className="pacer-small">+{percent(report.overrun_ms, report.estimate_ms)}</span>
      </td>
      <td>
        <span className="pacer-tag" data-tone={tone}>
          <Icon name={icon} />
          {t(`outcome.${report.outcome}`, { time: formatDuration(report.introspection_ms) })}
        </span>
      </td>
    </tr>
  )
}

export function Reports({ sessionId, revision, pageSize, onChoose }: Props) {
  const { t } = useApp()
  const { limit, showMore } = useLimit(pageSize)
  const { data, failure } = useQuery('reports', { sessionId, limit }, { revision })

  return (
    <section className="pacer-section" data-pacer="reports">
      <h3>{t('reports.title')}</h3>
      {failure && <LoadFailure failure={failure} />}
      {!data && !failure && <Loading />}
      {data?.items.length === 0 && <p className="pacer-muted">{t('reports.none')}</p>}
      {data && data.items.length > 0 && (
        <table className="pacer-list">
          <thead className="pacer-small">
            <tr>
              <th>{t('reports.about')}</th>
              <th>{t('chart.estimate')}</th>
              <th>{t('reports.actual')}</th>
              <th>{t('reports.outcome')}</th>
            </tr>
          </thead>
          <tbody>
            {data.items.map((report) => (
              <Report key={report.turn} report={report} onChoose={onChoose} />
            ))}
          </tbody>
        </table>
      )}
      {data?.more && (
        <Button size="sm" onClick={showMore}>
          {t('reports.more')}
        </Button>
      )}
    </section>
  )
}
