import { type ReactNode, useState } from 'react'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'

/** The first `count` items, or all of them once the person has asked. `toggle` is null when there are no more. */
export function useShowMore<T>(items: T[], count: number): { shown: T[]; toggle: ReactNode } {
  const [showsAll, setShowsAll] = useState(false)
  const toggle = (
    <Plain className="pacer-small" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
      {t(showsAll ? 'list.fewer' : 'list.more')}
    </Plain>
  )
  return { shown: showsAll ? items : items.slice(0, count), toggle: items.length > count ? toggle : null }
}
