import type { DayShare } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { totalMs } from './buckets.ts'
import { Panel } from './Panel.tsx'
import { Plot } from './Plot.tsx'
import { chartTopMs } from './scale.ts'

/** How many dates fit under the narrowest chart. */
const MAX_DATES = 5

/** A week's days are named. A chain's can lie weeks apart, so they have dates. */
export function DayChart({ days, isWeek }: { days: DayShare[]; isWeek: boolean }) {
  if (days.length < 2) return null
  const format = (options: Intl.DateTimeFormatOptions) => {
    const formatter = new Intl.DateTimeFormat(t('language'), { ...options, timeZone: 'UTC' })
    return (day: string) => formatter.format(new Date(day))
  }
  const nameOf = format({ year: 'numeric', month: 'short', day: 'numeric' })
  const labelOf = format(isWeek ? { weekday: 'short' } : { month: 'numeric', day: 'numeric' })
  const labelEvery = isWeek ? 1 : Math.ceil(days.length / MAX_DATES)
  const bars = days.map((share, index) => ({
    ...share,
    name: nameOf(share.day),
    label: index % labelEvery === 0 ? labelOf(share.day) : undefined,
  }))
  return (
    <Panel name="days" title={t('days.title')}>
      <Plot title={t('days.title')} bars={bars} topMs={chartTopMs(days.filter((day) => totalMs(day) > 0))} />
    </Panel>
  )
}
