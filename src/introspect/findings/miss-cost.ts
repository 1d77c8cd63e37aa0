/** What the requests that missed the prompt cache cost more than if they had not. */
import type { Prices } from '../../shared/spend/prices.ts'
import type { TimeSummary } from '../../shared/wire.ts'
import type { CacheMiss } from '../ledger/spans.ts'
import type { TurnDetail } from './turn-analysis.ts'

/** NaN if the model has no price. Where a provider bills for writing to the cache, the missed tokens were written. */
function extraCostOf({ tokens: missed, call }: CacheMiss, prices: Prices): number {
  const { input, output, cacheRead, cacheWrite } = call.tokens
  const written = Math.min(missed, cacheWrite)
  const tokens = {
    input: input - (missed - written),
    output,
    cacheRead: cacheRead + missed,
    cacheWrite: cacheWrite - written,
  }
  return (prices.costOf(call) ?? NaN) - (prices.costOf({ ...call, tokens }) ?? NaN)
}

/** The turn's summary, with money on its cache misses if each of them has a price. */
export function withMissCost({ summary, misses }: TurnDetail, prices: Prices): TimeSummary {
  const amount = misses.reduce((sum, miss) => sum + extraCostOf(miss, prices), 0)
  if (misses.length === 0 || Number.isNaN(amount)) return summary
  const extraCost = { amount, currency: prices.currency }
  return {
    ...summary,
    evidence: summary.evidence.map((row) => (row.kind === 'cache-miss' ? { ...row, extraCost } : row)),
  }
}
