import type { Overview, SessionBars, TurnBar } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import { t } from '../text/index.ts'
import { LoadState } from '../ui/Notice.tsx'
import { totalMs } from './buckets.ts'
import { Plot } from './Plot.tsx'
import { chartTopMs, turnLabel } from './scale.ts'

interface Props {
  sessionId: string
  overview: Overview
  onChoose: (turn: number) => void
}

function Legend({ bars, topMs }: { bars: TurnBar[]; topMs: number }) {
  const marks = [
    ['estimate', 'pacer-estimate', bars.some(({ estimateMs }) => estimateMs !== null)],
    ['overrun', 'pacer-flag', bars.some(({ overrunMs }) => overrunMs !== null)],
    ['cut', 'pacer-break', bars.some((bar) => totalMs(bar) > topMs)],
  ] as const
  return marks
    .filter(([, , isUsed]) => isUsed)
    .map(([name, className]) => (
      <span key={name} className="pacer-row pacer-small">
        <span className={className} />
        {t(`chart.${name}`)}
      </span>
    ))
}

function Chart({ bars: finished, turnsPerBar, overview, onChoose }: SessionBars & Omit<Props, 'sessionId'>) {
  const { running } = overview
  // The bars of a long session arrive after the overview, so for a moment they may hold the turn that it calls running.
  const bars = running && running.turn !== finished.at(-1)?.turn ? [...finished, running] : finished
  const topMs = chartTopMs(bars)
  const lastTurn = running?.turn ?? overview.bars.at(-1)?.turn ?? 1
  const plotted = bars.map((bar) => ({
    ...bar,
    name: t('turn', { n: bar.turn }),
    label: bar === running && turnsPerBar > 1 ? undefined : turnLabel(bar.turn, lastTurn, turnsPerBar),
    onChoose: () => onChoose(bar.turn),
  }))
  return (
    <section className="pacer-panel" data-pacer="chart">
      <div className="pacer-row pacer-wrap pacer-legend">
        <h3>{t('chart.title')}</h3>
        <Legend bars={bars} topMs={topMs} />
      </div>
      <Plot title={t('chart.title')} bars={plotted} topMs={topMs} />
      {turnsPerBar > 1 && <p className="pacer-small">{t('chart.grouped', { n: turnsPerBar })}</p>}
    </section>
  )
}

function LongChart({ sessionId, ...props }: Props) {
  const { data, failure } = useQuery('bars', { sessionId }, { revision: props.overview.turns })
  if (data) return <Chart {...data} {...props} />
  return <LoadState failure={failure} />
}

/** It covers the whole session, also one with more turns than the overview holds. One turn needs no chart. */
export function TurnChart(props: Props) {
  const { turns, bars, running } = props.overview
  if (turns + (running ? 1 : 0) < 2) return null
  return turns > bars.length ? <LongChart {...props} /> : <Chart bars={bars} turnsPerBar={1} {...props} />
}
