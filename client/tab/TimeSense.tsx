import type { BudgetLine, Calibration, Overview } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { Icon } from '../ui/Icon.tsx'
import { Meter } from '../ui/Meter.tsx'
import { amount, budgetText } from '../ui/words.ts'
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

function Budget(line: BudgetLine) {
  const { share, rest, unpriced } = line
  const isOver = share > 1
  if (unpriced !== undefined)
    return (
      <p className="pacer-bad" data-pacer="budget">
        {budgetText(line)}
      </p>
    )
  return (
    <div className="pacer-stacked" data-pacer="budget">
      <div className="pacer-row pacer-wrap">
        <span>{budgetText(line)}</span>
        <span className={isOver ? 'pacer-bad' : 'pacer-small'}>
          {t(isOver ? 'over' : 'budget.left', { time: amount(rest) })}
        </span>
      </div>
      <Meter value={share} fill={isOver ? 'over' : 'model'} />
    </div>
  )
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
          <p className="pacer-verdict">{verdict(calibration)}</p>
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
      {budget?.map((line) => (
        <Budget key={line.total} {...line} />
      ))}
    </Panel>
  )
}
