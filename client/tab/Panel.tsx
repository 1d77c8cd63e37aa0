import { type ReactNode, useState } from 'react'
import { t } from '../text/index.ts'

interface Props {
  /** Its `data-pacer` name. */
  name: string
  title: string
  /** Shown at the end of the title's line. */
  aside?: ReactNode
  children: ReactNode
}

/** A titled card of the tab. */
export function Panel({ name, title, aside, children }: Props) {
  return (
    <section className="pacer-card" data-pacer={name}>
      <div className="pacer-row pacer-wrap">
        <h3>{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  )
}

/** The first `count` items, or all of them once the person has asked. `toggle` is null when there are no more. */
export function useShowMore<T>(items: T[], count: number): { shown: T[]; toggle: ReactNode } {
  const [showsAll, setShowsAll] = useState(false)
  const toggle = (
    <button className="pacer-small" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
      {t(showsAll ? 'list.fewer' : 'list.more')}
    </button>
  )
  return { shown: showsAll ? items : items.slice(0, count), toggle: items.length > count ? toggle : null }
}
