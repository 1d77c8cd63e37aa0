import { formatDuration } from '../../src/shared/duration.ts'
import type { TurnBar } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { extent } from '../ui/format.ts'
import { msIn, totalMs, usedBuckets } from './buckets.ts'
import { Swatch } from './Split.tsx'

/** Sits beside its bar, on the side with more room. */
export function ChartTip({ bar, index, bars }: { bar: TurnBar; index: number; bars: number }) {
  const { t } = useApp()
  const side = (offset: number) => `calc(${extent(offset + 0.5, bars)} + min(${extent(0.5, bars)}, 24px))`
  return (
    <div
      className="pacer-tip"
      aria-hidden="true"
      style={index < bars / 2 ? { left: side(index) } : { right: side(bars - 1 - index) }}
    >
      <b className="pacer-row">
        <span className="pacer-grow">{t('turn', { n: bar.turn })}</span>
        {formatDuration(totalMs(bar))}
      </b>
      {usedBuckets(bar).map((bucket) => (
        <span key={bucket} className="pacer-row">
          <Swatch fill={bucket} />
          <span className="pacer-grow pacer-muted">{t(`bucket.${bucket}`)}</span>
          {formatDuration(msIn(bar, bucket))}
        </span>
      ))}
      {bar.estimateMs !== null && (
        <span className="pacer-row">
          <span className="pacer-grow pacer-muted">{t('chart.estimate')}</span>
          {formatDuration(bar.estimateMs)}
        </span>
      )}
      {bar.overrunMs !== null && (
        <span className="pacer-bad">{t('over', { time: formatDuration(bar.overrunMs) })}</span>
      )}
    </div>
  )
}
