import type { Overview, TurnBar } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import { t } from '../text/index.ts'
import { LoadState } from '../ui/Notice.tsx'
import { totalMs } from './buckets.ts'
import { Panel } from './Panel.tsx'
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

/** It covers the whole session, also one with more turns than the overview holds. One turn needs no chart. */
export function TurnChart({ sessionId, overview, onChoose }: Props) {
  const { turns, running } = overview
  const isLong = turns > overview.bars.length
  const long = useQuery('bars', isLong ? { sessionId } : undefined, { revision: turns })
  if (turns + (running ? 1 : 0) < 2) return null
  if (isLong && !long.data) return <LoadState {...long} />
  const { bars: finished, turnsPerBar } = long.data ?? { bars: overview.bars, turnsPerBar: 1 }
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
    <Panel
      name="chart"
      title={t('chart.title')}
      aside={
        <div className="pacer-row pacer-wrap">
          <Legend bars={bars} topMs={topMs} />
        </div>
      }
    >
      <Plot title={t('chart.title')} bars={plotted} topMs={topMs} />
      {turnsPerBar > 1 && <p className="pacer-small">{t('chart.grouped', { n: turnsPerBar })}</p>}
    </Panel>
  )
}
