import { formatDuration } from '../../src/shared/duration.ts'
import type { Buckets, Overview } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { count } from '../ui/format.ts'
import { activeMs, BUCKETS, msIn, percentIn, totalMs } from './buckets.ts'
import { DownloadButton } from './DownloadButton.tsx'
import { SplitBar, SplitFigures } from './Split.tsx'

/** The closed turns and the running one together. */
function sessionTotals({ totals, running }: Overview): Buckets {
  const sum = (key: keyof Buckets) => totals[key] + (running?.[key] ?? 0)
  return { modelMs: sum('modelMs'), toolMs: sum('toolMs'), introspectMs: sum('introspectMs'), humanMs: sum('humanMs') }
}

export function Glance({ sessionId, overview }: { sessionId: string; overview: Overview }) {
  const { t } = useApp()
  const totals = sessionTotals(overview)
  const largest = BUCKETS.reduce((best, bucket) => (msIn(totals, bucket) > msIn(totals, best) ? bucket : best))

  return (
    <section className="pacer-glance" data-pacer="glance">
      <div className="pacer-row">
        <h2 className="pacer-grow">
          <b>{formatDuration(totalMs(totals))}</b>{' '}
          <span className="pacer-muted">
            {t('glance.across', { turns: count(t, 'turns', overview.turns + (overview.running ? 1 : 0)) })}
          </span>
        </h2>
        <DownloadButton sessionId={sessionId} />
      </div>
      <p>
        {t(`glance.${largest}`, { share: percentIn(totals, largest) })}{' '}
        {largest === 'human' && t('glance.worked', { time: formatDuration(activeMs(totals)) })}
      </p>
      <SplitBar buckets={totals} />
      <SplitFigures buckets={totals} />
    </section>
  )
}
