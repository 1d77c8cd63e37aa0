import { formatDuration } from '../../src/shared/duration.ts'
import type { Buckets } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { extent } from '../ui/format.ts'
import { msIn, percentIn, totalMs, usedBuckets } from './buckets.ts'

export function Swatch({ fill }: { fill: string }) {
  return <span className="pacer-swatch" data-fill={fill} />
}

/** `fullMs` is the time that takes the whole width. A longer bar shows a break. */
export function SplitBar({ buckets, fullMs = totalMs(buckets) }: { buckets: Buckets; fullMs?: number }) {
  return (
    <span
      className="pacer-meter pacer-split"
      aria-hidden="true"
      data-cut={totalMs(buckets) > fullMs}
      style={{ width: extent(totalMs(buckets), fullMs) }}
    >
      {usedBuckets(buckets).map((bucket) => (
        <span key={bucket} data-fill={bucket} style={{ flexGrow: msIn(buckets, bucket) }} />
      ))}
    </span>
  )
}

export function SplitFigures({ buckets }: { buckets: Buckets }) {
  return (
    <dl className="pacer-figures">
      {usedBuckets(buckets).map((bucket) => (
        <div key={bucket} data-bucket={bucket}>
          <dt className="pacer-row pacer-small">
            <Swatch fill={bucket} />
            {t(`bucket.${bucket}`)}
          </dt>
          <dd>
            <b>{formatDuration(msIn(buckets, bucket))}</b>{' '}
            <span className="pacer-small">{percentIn(buckets, bucket)}</span>
          </dd>
        </div>
      ))}
    </dl>
  )
}
