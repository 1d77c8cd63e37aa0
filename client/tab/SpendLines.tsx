import { formatMoney } from '../../src/shared/spend/spend.ts'
import type { Spend } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { formatTokens } from '../ui/words.ts'

/** `of` says whose spend it is. */
export function SpendLines({ spend, of }: { spend: Spend | null | undefined; of: 'all' | 'chain' }) {
  if (!spend?.tokens) return null
  const { cost, currency, pricesOf } = spend
  const tokens = t('tokens', { n: formatTokens(spend.tokens) })
  const unpricedTokens = Object.values(spend.unpriced).reduce((sum, count) => sum + count, 0)
  const models = Object.keys(spend.unpriced).join(', ')
  return (
    <div className="pacer-spend" data-pacer={`spend-${of}`}>
      <p>
        {t(`spend.${of}`)}
        <b>{cost === null ? tokens : t('spend.priced', { money: formatMoney(cost, currency), tokens })}</b>
      </p>
      <p className="pacer-small">
        {cost !== null && (pricesOf ? t('spend.listed', { date: pricesOf }) : t('spend.own'))}{' '}
        {unpricedTokens > 0 && t('spend.unpriced', { n: formatTokens(unpricedTokens), models })}
      </p>
    </div>
  )
}
