import { type ReactNode, useState } from 'react'
import type { Endpoints, Page } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { LoadState } from '../ui/Notice.tsx'

const OLDER_PAGE = 50

type Item<List extends 'turns' | 'reports'> = Endpoints[List][1]['items'][number]

interface Props<List extends 'turns' | 'reports'> {
  sessionId: string
  list: List
  page: Page<Item<List>>
  isOlder?: boolean
  /** Gives the item's `li`, with its key. */
  row: (item: Item<List>) => ReactNode
}

const focusFirst = (page: HTMLElement | null): void => page?.querySelector('button')?.focus()

/** A page, and under it the next one once that is asked for. The button goes away, so the new page takes the focus. */
export function Pages<List extends 'turns' | 'reports'>({ page, isOlder, ...props }: Props<List>) {
  const { sessionId, list, row } = props
  const [showsOlder, setShowsOlder] = useState(false)
  const next = { sessionId, before: page.items.at(-1)?.turn, limit: OLDER_PAGE }
  const older = useQuery(list, showsOlder ? next : undefined)
  return (
    <>
      <ul ref={isOlder ? focusFirst : undefined} className="pacer-list">
        {page.items.map(row)}
      </ul>
      {showsOlder && (older.data ? <Pages {...props} page={older.data} isOlder /> : <LoadState {...older} />)}
      {page.more && !showsOlder && <Button onClick={() => setShowsOlder(true)}>{t(`${list}.older`)}</Button>}
    </>
  )
}
