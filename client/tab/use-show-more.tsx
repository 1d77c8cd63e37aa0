import { type ReactNode, useState } from 'react'
import { useApp } from '../app.ts'

/** The first `count` items, or all of them once the person has asked. `toggle` is null when there are no more. */
export function useShowMore<T>(items: T[], count: number): { shown: T[]; toggle: ReactNode } {
  const { t } = useApp()
  const [showsAll, setShowsAll] = useState(false)
  const toggle = (
    <button
      type="button"
      className="pacer-plain pacer-small"
      aria-expanded={showsAll}
      onClick={() => setShowsAll(!showsAll)}
    >
      {t(showsAll ? 'list.fewer' : 'list.more')}
    </button>
  )
  return { shown: showsAll ? items : items.slice(0, count), toggle: items.length > count ? toggle : null }
}
