/** Stacked bars on a time axis. The chart of turns and the chart of days are both drawn with it. */
import { type KeyboardEvent, useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { Buckets } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { extent } from '../ui/format.ts'
import { timed } from '../ui/words.ts'
import { msIn, totalMs, usedBuckets } from './buckets.ts'
import { stackOf } from './scale.ts'
import { Swatch } from './Split.tsx'

/** With more bars than this, the marks are drawn finer. */
const ROOMY_BARS = 60

export interface PlotBar extends Buckets {
  /** It tells the bars apart, so each has its own. */
  name: string
  /** What is written under it. */
  label: string | number | undefined
  estimateMs?: number | null
  overrunMs?: number | null
  onChoose?: () => void
}

interface BarProps {
  bar: PlotBar
  topMs: number
  /** Only the tallest bar past the top says its time, so that two such labels never collide. */
  isPeak: boolean
  isTabStop: boolean
  onPoint: () => void
}

function Bar({ bar, topMs, isPeak, isTabStop, onPoint }: BarProps) {
  const { estimateMs, overrunMs } = bar
  const time = formatDuration(totalMs(bar))
  const name = [bar.name, time, ...(overrunMs ? [timed('over', overrunMs)] : [])]
  return (
    <button
      className="pacer-bar"
      aria-label={name.join(', ')}
      tabIndex={isTabStop ? 0 : -1}
      data-label={bar.label}
      onPointerEnter={onPoint}
      onFocus={onPoint}
      onClick={bar.onChoose ?? onPoint}
    >
      {totalMs(bar) > 0 && <span className="pacer-stack" data-cut={totalMs(bar) > topMs} style={stackOf(bar, topMs)} />}
      {estimateMs ? (
        <span className="pacer-estimate" data-cut={estimateMs > topMs} style={{ bottom: extent(estimateMs, topMs) }} />
      ) : null}
      {overrunMs ? <span className="pacer-flag" style={{ bottom: extent(totalMs(bar), topMs) }} /> : null}
      {isPeak && <span className="pacer-small pacer-peak">{time}</span>}
    </button>
  )
}

const line = (name: string, ms: number, fill?: string) => (
  <span key={name} className="pacer-row">
    {fill && <Swatch fill={fill} />}
    <span className="pacer-grow">{name}</span>
    {formatDuration(ms)}
  </span>
)

/** Sits beside its bar, on the side with more room, and never leaves the plot. */
function Tip({ bar, index, bars }: { bar: PlotBar; index: number; bars: number }) {
  const side = (offset: number) =>
    `min(${extent(offset + 0.5, bars)} + min(${extent(0.5, bars)}, 24px) + 6px, 100% - var(--pacer-tip-width))`
  return (
    <div
      className="pacer-tip"
      aria-hidden="true"
      style={index < bars / 2 ? { left: side(index) } : { right: side(bars - 1 - index) }}
    >
      <b>{line(bar.name, totalMs(bar))}</b>
      {usedBuckets(bar).map((bucket) => line(t(`bucket.${bucket}`), msIn(bar, bucket), bucket))}
      {bar.estimateMs ? line(t('chart.estimate'), bar.estimateMs) : null}
      {bar.overrunMs ? <span className="pacer-bad">{timed('over', bar.overrunMs)}</span> : null}
    </div>
  )
}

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

export function Plot({ title, bars, topMs }: { title: string; bars: PlotBar[]; topMs: number }) {
  const [pointed, setPointed] = useState<string>()
  const [peak] = bars.filter((bar) => totalMs(bar) > topMs).toSorted((a, b) => totalMs(b) - totalMs(a))
  const index = bars.findIndex(({ name }) => name === pointed)
  const tip = bars[index]
  return (
    <div className="pacer-chart" data-dense={bars.length > ROOMY_BARS}>
      <div className="pacer-axis pacer-small" aria-hidden="true">
        <span>{formatDuration(topMs)}</span>
        <span>{formatDuration(topMs / 2)}</span>
        <span>0</span>
      </div>
      <div
        className="pacer-plot"
        role="toolbar"
        aria-label={title}
        onKeyDown={moveFocus}
        onPointerLeave={() => setPointed(undefined)}
        onBlur={() => setPointed(undefined)}
      >
        {bars.map((bar) => (
          <Bar
            key={bar.name}
            bar={bar}
            topMs={topMs}
            isPeak={bar === peak}
            isTabStop={bar === (tip ?? bars.at(-1))}
            onPoint={() => setPointed(bar.name)}
          />
        ))}
        {tip && <Tip bar={tip} index={index} bars={bars.length} />}
      </div>
    </div>
  )
}
