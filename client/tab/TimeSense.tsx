import type { Calibration, Overview } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { Budget } from '../ui/Budget.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Meter } from '../ui/Meter.tsx'
import { Panel } from './Panel.tsx'

/** Estimates within this factor of the real time count as about right. */
const CLOSE = 1.25

function verdict({ medianRatio }: Calibration): string {
  if (medianRatio > CLOSE) return t('sense.short')
  return t(medianRatio < 1 / CLOSE ? 'sense.long' : 'sense.close')
}

function formatRatio(ratio: number): string {
  return ratio < 0.01 ? '<0.01' : String(Number(ratio.toFixed(ratio < 1 ? 2 : 1)))
}

/** How the agent's estimates and its budget compare with the real time. A subagent is never sent a report. */
export function TimeSense({ overview, isSubagent }: { overview: Overview; isSubagent: boolean }) {
  const { calibration, budget, estimates } = overview
  const dormantBy = isSubagent ? null : overview.dormantBy
  const isBudgetOnly = estimates.made === 0 && !dormantBy
  if (isBudgetOnly && !budget) return null
  const state = !isSubagent && !isBudgetOnly && (
    <span className="pacer-tag" data-tone={dormantBy ? undefined : 'good'}>
      <Icon name={dormantBy ? 'moon' : 'check'} />
      {t(dormantBy ? 'state.dormant' : 'state.active')}
    </span>
  )

  return (
    <Panel name="sense" title={t(isBudgetOnly ? 'sense.budget' : 'sense.title')} aside={state}>
      {calibration && (
        <div>
          <b className="pacer-large">{verdict(calibration)}</b>
          <p className="pacer-small">
            {t('sense.ratio', { ratio: formatRatio(calibration.medianRatio), n: calibration.turns })}
          </p>
        </div>
      )}
      {dormantBy && <p className="pacer-small">{t(`sense.dormant.${dormantBy}`)}</p>}
      {estimates.made > 0 && (
        <div className="pacer-stacked">
          <span>{t('sense.kept', { kept: estimates.held, estimated: estimates.made })}</span>
          <Meter value={estimates.held} max={estimates.made} />
        </div>
      )}
      <Budget lines={budget} />
    </Panel>
  )
}
