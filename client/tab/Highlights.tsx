import { useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import { type Calibration, type Overview, TOOL_PREFIX } from '../../src/shared/wire.ts'
import { type Translate, useApp } from '../app.ts'
import { Icon } from '../ui/Icon.tsx'
import { Meter } from '../ui/Meter.tsx'
import { ToolList } from './Split.tsx'

const TOP_TOOLS = 5
/** Estimates within this factor of the real time count as about right. */
const CLOSE = 1.25

export function CostliestTools({ tools: called }: Pick<Overview, 'tools'>) {
  const { t } = useApp()
  // Our own tools answer at once, and would fill the list of a short session.
  const tools = called.filter(({ name }) => !name.startsWith(TOOL_PREFIX))
  const [all, setAll] = useState(false)
  return (
    <section className="pacer-panel" data-pacer="tools">
      <div className="pacer-row">
        <h3 className="pacer-grow">{t('tools.title')}</h3>
        {tools.length > TOP_TOOLS && (
          <button type="button" className="pacer-plain pacer-small" aria-expanded={all} onClick={() => setAll(!all)}>
            {t(all ? 'tools.fewer' : 'tools.more')}
          </button>
        )}
      </div>
      {tools.length > 0 ? (
        <ToolList tools={all ? tools : tools.slice(0, TOP_TOOLS)} fullMs={tools[0]?.ms ?? 0} />
      ) : (
        <p className="pacer-muted">{t('tools.none')}</p>
      )}
    </section>
  )
}

function verdict(t: Translate, { medianRatio }: Calibration): string {
  if (medianRatio > CLOSE) return t('sense.short')
  return t(medianRatio < 1 / CLOSE ? 'sense.long' : 'sense.close')
}

function formatRatio(ratio: number): string {
  return ratio < 0.01 ? '<0.01' : String(Number(ratio.toFixed(ratio < 1 ? 2 : 1)))
}

/** Does the agent know where its time goes? */
export function TimeSense({ overview: { calibration, dormant, budget, estimates } }: { overview: Overview }) {
  const { t } = useApp()
  const { made: estimated, held } = estimates
  const leftMs = budget ? budget.totalMs - budget.usedMs : 0

  return (
    <section className="pacer-panel" data-pacer="sense">
      <div className="pacer-row">
        <h3 className="pacer-grow">{t('sense.title')}</h3>
        <span className="pacer-tag" data-tone={dormant ? undefined : 'good'}>
          <Icon name={dormant ? 'moon' : 'check'} />
          {t(dormant ? 'state.dormant' : 'state.active')}
        </span>
      </div>
      <div>
        <p className="pacer-verdict">{calibration ? verdict(t, calibration) : t('sense.unknown')}</p>
        <p className="pacer-small">
          {calibration
            ? t('sense.ratio', { ratio: formatRatio(calibration.medianRatio), n: calibration.turns })
            : t('sense.needs')}
        </p>
        {dormant && <p className="pacer-small">{t('sense.dormant')}</p>}
      </div>
      <div className="pacer-gauges">
        {estimated > 0 && (
          <div className="pacer-stacked">
            <span>{t('sense.kept', { kept: held, estimated })}</span>
            <Meter value={held} max={estimated} />
          </div>
        )}
        {budget && (
          <div className="pacer-stacked" data-pacer="budget">
            <div className="pacer-row">
              <span className="pacer-grow">
                {t('budget.used', { used: formatDuration(budget.usedMs), total: formatDuration(budget.totalMs) })}
              </span>
              <span className={leftMs < 0 ? 'pacer-bad' : 'pacer-small'}>
                {t(leftMs < 0 ? 'over' : 'budget.left', { time: formatDuration(Math.abs(leftMs)) })}
              </span>
            </div>
            <Meter value={budget.usedMs} max={budget.totalMs} fill={leftMs < 0 ? 'over' : 'model'} />
          </div>
        )}
      </div>
    </section>
  )
}
