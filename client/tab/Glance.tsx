import { formatDuration } from '../../src/shared/duration.ts'
import { formatMoney } from '../../src/shared/spend/spend.ts'
import type { Spend, TimeSummary } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { formatTokens, timed } from '../ui/words.ts'
import { activeMs, BUCKETS, msIn, percentIn, totalMs, usedBuckets } from './buckets.ts'
import { SplitBar, SplitFigures } from './Split.tsx'

/** A shorter wait between turns is not worth a line. */
const MIN_BACKGROUND_MS = 1000

/** `of` says whose spend it is. */
function SpendLines({ spend, of }: { spend: Spend; of: 'all' | 'chain' }) {
  const { cost, currency, pricesOf } = spend
  const tokens = t('tokens', { n: formatTokens(spend.tokens) })
  const unpricedTokens = Object.values(spend.unpriced).reduce((sum, count) => sum + count, 0)
  const models = Object.keys(spend.unpriced).join(', ')
  return (
    <div data-pacer={`spend-${of}`}>
      {t(`spend.${of}`)}
      <b>{cost === null ? tokens : t('spend.priced', { money: formatMoney(cost, currency), tokens })}</b>
      <p className="pacer-small">
        {cost !== null && (pricesOf ? t('spend.listed', { date: pricesOf }) : t('spend.own'))}{' '}
        {unpricedTokens > 0 && t('spend.unpriced', { n: formatTokens(unpricedTokens), models })}
      </p>
    </div>
  )
}

interface Props {
  /** What the time covers, such as "across 3 turns". */
  across: string
  summary: TimeSummary
  spend: Spend
  chainSpend?: Spend | null
}

export function Glance({ across, summary, spend, chainSpend }: Props) {
  const { buckets, asleepMs, incompleteTurns } = summary
  const { backgroundMs } = summary.between
  const largest = BUCKETS.reduce((best, bucket) => (msIn(buckets, bucket) > msIn(buckets, best) ? bucket : best))
  return (
    <section className="pacer-grid pacer-glance" data-pacer="glance">
      <div>
        <h2 className="pacer-inline">
          <b>{formatDuration(totalMs(buckets))}</b> <span className="pacer-muted">{across}</span>
        </h2>
        {usedBuckets(buckets).length > 1 && (
          <p>
            {t(`glance.${largest}`, { share: percentIn(buckets, largest) })}{' '}
            {largest === 'human' && timed('glance.worked', activeMs(buckets))}
          </p>
        )}
      </div>
      <SplitBar buckets={buckets} />
      <SplitFigures buckets={buckets} />
      {backgroundMs >= MIN_BACKGROUND_MS && <p className="pacer-small">{timed('glance.background', backgroundMs)}</p>}
      {asleepMs > 0 && <p className="pacer-small">{timed('asleep', asleepMs)}</p>}
      {incompleteTurns > 0 && <p className="pacer-small">{t('glance.incomplete', { n: incompleteTurns })}</p>}
      {spend.tokens > 0 && <SpendLines spend={spend} of="all" />}
      {chainSpend && chainSpend.tokens > spend.tokens && <SpendLines spend={chainSpend} of="chain" />}
    </section>
  )
}
