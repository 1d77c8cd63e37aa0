import { formatPercents } from '../../src/shared/shares.ts'
import type { Buckets } from '../../src/shared/wire.ts'

/** In stacking order. The person's time comes last, so the rest can be read against the estimate. */
export const BUCKETS = ['model', 'tool', 'introspect', 'human'] as const
export type Bucket = (typeof BUCKETS)[number]

export const msIn = (buckets: Buckets, bucket: Bucket): number => buckets[`${bucket}Ms`]
export const activeMs = (buckets: Buckets): number => buckets.modelMs + buckets.toolMs + buckets.introspectMs
export const totalMs = (buckets: Buckets): number => activeMs(buckets) + buckets.humanMs

/** Rounded as `/time` does, so that the four add up to 100. */
export const percentIn = (buckets: Buckets, bucket: Bucket): string =>
  formatPercents(BUCKETS.map((each) => msIn(buckets, each)))[BUCKETS.indexOf(bucket)] ?? ''

export const usedBuckets = (buckets: Buckets): Bucket[] => BUCKETS.filter((bucket) => msIn(buckets, bucket) > 0)
