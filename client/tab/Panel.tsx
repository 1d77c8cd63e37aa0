import { type ReactNode, useState } from 'react'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'

interface Props {
  /** Its `data-pacer` name. */
  name: string
  title: string
  /** Shown at the end of the title's line. */
  aside?: ReactNode
  className?: string | undefined
  children: ReactNode
}

/** A titled part of the tab. Unless it is given another class, it is drawn as a card. */
export function Panel({ name, title, aside, className = 'pacer-panel', children }: Props) {
  return (
    <section className={className} data-pacer={name}>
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
    <Plain className="pacer-small" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
      {t(showsAll ? 'list.fewer' : 'list.more')}
    </Plain>
  )
  return { shown: showsAll ? items : items.slice(0, count), toggle: items.length > count ? toggle : null }
}
