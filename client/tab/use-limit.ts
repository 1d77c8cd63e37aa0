import { useCallback, useState } from 'react'
import { LIMITS } from '../../src/shared/wire.ts'

const STEP = 50

/** How many of the newest items to fetch. The whole archive fits in one page, so a longer list is still one request. */
export function useLimit(first: number) {
  const [wanted, setWanted] = useState(0)
  const limit = Math.min(LIMITS.pageSize, Math.max(first, wanted))
  const reach = useCallback((count: number) => setWanted((before) => Math.max(before, count)), [])
  return { limit, reach, showMore: () => reach(limit + STEP) }
}
