import { formatDuration } from '../../src/shared/duration.ts'
import type { Buckets, Spend, TimeSummary } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { timed } from '../ui/words.ts'
import { activeMs, BUCKETS, msIn, percentIn, totalMs, usedBuckets } from './buckets.ts'
import { SpendLines } from './SpendLines.tsx'
import { SplitBar, SplitFigures } from './Split.tsx'

/** A shorter wait between turns is not worth a line. */
const MIN_BACKGROUND_MS = 1000

interface Props {
  buckets: Buckets
  /** What the time covers, such as "across 3 turns". */
  across: string
  summary: TimeSummary | undefined
  spend: Spend | undefined
  chainSpend?: Spend | null | undefined
}

export function Glance({ buckets, across, summary, spend, chainSpend }: Props) {
  const largest = BUCKETS.reduce((best, bucket) => (msIn(buckets, bucket) > msIn(buckets, best) ? bucket : best))
  const { asleepMs = 0, incompleteTurns = 0 } = summary ?? {}
  const backgroundMs = summary?.between.backgroundMs ?? 0

  return (
    <section className="pacer-glance" data-pacer="glance">
      <h2>
        <b>{formatDuration(totalMs(buckets))}</b> <span className="pacer-muted">{across}</span>
      </h2>
      {usedBuckets(buckets).length > 1 && (
        <p>
          {t(`glance.${largest}`, { share: percentIn(buckets, largest) })}{' '}
          {largest === 'human' && timed('glance.worked', activeMs(buckets))}
        </p>
      )}
      <SplitBar buckets={buckets} />
      <SplitFigures buckets={buckets} />
      {backgroundMs >= MIN_BACKGROUND_MS && <p className="pacer-small">{timed('glance.background', backgroundMs)}</p>}
      {asleepMs > 0 && <p className="pacer-small">{timed('asleep', asleepMs)}</p>}
      {incompleteTurns > 0 && <p className="pacer-small">{t('glance.incomplete', { n: incompleteTurns })}</p>}
      <SpendLines spend={spend} of="all" />
      {chainSpend && spend && chainSpend.tokens > spend.tokens && <SpendLines spend={chainSpend} of="chain" />}
    </section>
  )
}
