import { type BudgetLine, inChinese } from '../../src/shared/wire.ts'
import { pick, t } from '../text/index.ts'
import { Meter } from './Meter.tsx'

/** The server writes the amounts of a budget in English. */
const amount = (en: string): string => pick({ en, zh: inChinese(en) })

function Limit({ used, total, rest, share, unpriced }: BudgetLine) {
  if (unpriced !== undefined)
    return <p className="pacer-bad">{t('budget.unpriced', { total: amount(total), model: unpriced })}</p>
  const isOver = share > 1
  return (
    <div className="pacer-stacked" data-pacer="budget">
      <div className="pacer-row pacer-wrap">
        {t('budget.used', { used: amount(used), total: amount(total) })}
        <span className={isOver ? 'pacer-bad' : 'pacer-small'}>
          {t(isOver ? 'over' : 'budget.left', { time: amount(rest) })}
        </span>
      </div>
      <Meter value={share} fill={isOver ? 'over' : 'model'} />
    </div>
  )
}

export const Budget = ({ lines }: { lines: BudgetLine[] | null | undefined }) =>
  lines?.map((line) => <Limit key={line.total} {...line} />)
