import { type KeyboardEvent, memo, useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { TurnBar } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { extent } from '../ui/format.ts'
import { msIn, totalMs, usedBuckets } from './buckets.ts'
import { ChartTip } from './ChartTip.tsx'

const MAX_LABELS = 16
/** With more bars than this, the marks are drawn finer. */
const ROOMY_BARS = 60

interface BarProps {
  bar: TurnBar
  topMs: number
  labelled: boolean
  /** Only the tallest bar past the top says its time, so that two such labels never collide. */
  peak: boolean
  tabStop: boolean
  onPoint: (turn: number) => void
  onChoose: (turn: number) => void
}

const Bar = memo(function Bar({ bar, topMs, labelled, peak, tabStop, onPoint, onChoose }: BarProps) {
  const { t } = useApp()
  const name = [
    t('turn', { n: bar.turn }),
    formatDuration(totalMs(bar)),
    ...(bar.overrunMs === null ? [] : [t('over', { time: formatDuration(bar.overrunMs) })]),
  ]
  return (
    <button
      type="button"
      className="pacer-plain pacer-bar"
      aria-label={name.join(', ')}
      tabIndex={tabStop ? 0 : -1}
      data-label={labelled ? bar.turn : undefined}
      onPointerEnter={() => onPoint(bar.turn)}
      onFocus={() => onPoint(bar.turn)}
      onClick={() => onChoose(bar.turn)}
    >
      <span className="pacer-stack" data-cut={totalMs(bar) > topMs}>
        {usedBuckets(bar).map((bucket) => (
          <span key={bucket} data-fill={bucket} style={{ height: extent(msIn(bar, bucket), topMs) }} />
        ))}
      </span>
      {bar.estimateMs !== null && (
        <span
          className="pacer-estimate"
          data-cut={bar.estimateMs > topMs}
          style={{ bottom: extent(bar.estimateMs, topMs) }}
        />
      )}
      {bar.overrunMs !== null && <span className="pacer-flag" style={{ bottom: extent(totalMs(bar), topMs) }} />}
      {peak && <span className="pacer-small pacer-peak">{formatDuration(totalMs(bar))}</span>}
    </button>
  )
})

/** The bars are one tab stop; arrows, Home and End move among them. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const bars = [...event.currentTarget.querySelectorAll('button')]
  const at = bars.findIndex((bar) => bar === event.target)
  const targets: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: bars.length - 1 }
  const target = targets[event.key]
  if (target === undefined) return
  event.preventDefault()
  bars[target]?.focus()
}

export function Chart({ bars, topMs, onChoose }: { bars: TurnBar[] } & Pick<BarProps, 'topMs' | 'onChoose'>) {
  const { t } = useApp()
  const [pointed, setPointed] = useState<number>()
  const [peak] = bars.filter((bar) => totalMs(bar) > topMs).toSorted((a, b) => totalMs(b) - totalMs(a))
  const labelEvery = [1, 2, 5, 10].find((step) => bars.length / step <= MAX_LABELS) ?? 20
  const index = bars.findIndex((bar) => bar.turn === pointed)
  const tip = bars[index]

  return (
    <section className="pacer-panel" data-pacer="chart">
      <div className="pacer-row pacer-legend">
        <h3 className="pacer-grow">{t('chart.title')}</h3>
        <span className="pacer-row pacer-small">
          <span className="pacer-estimate" />
          {t('chart.estimate')}
        </span>
        <span className="pacer-row pacer-small">
          <span className="pacer-flag" />
          {t('chart.overrun')}
        </span>
        {peak && (
          <span className="pacer-row pacer-small">
            <span className="pacer-swatch" data-cut />
            {t('chart.cut')}
          </span>
        )}
      </div>
      <div className="pacer-chart" data-dense={bars.length > ROOMY_BARS}>
        <div className="pacer-axis pacer-small" aria-hidden="true">
          <span>{formatDuration(topMs)}</span>
          <span>{formatDuration(topMs / 2)}</span>
          <span>0</span>
        </div>
        <div
          className="pacer-plot"
          role="toolbar"
          aria-label={t('chart.title')}
          onKeyDown={moveFocus}
          onPointerLeave={() => setPointed(undefined)}
          onBlur={() => setPointed(undefined)}
        >
          {bars.map((bar) => (
            <Bar
              key={bar.turn}
              bar={bar}
              topMs={topMs}
              labelled={bar.turn % labelEvery === 0}
              peak={bar === peak}
              tabStop={bar === (tip ?? bars.at(-1))}
              onPoint={setPointed}
              onChoose={onChoose}
            />
          ))}
          {tip && <ChartTip bar={tip} index={index} bars={bars.length} />}
        </div>
      </div>
    </section>
  )
}
