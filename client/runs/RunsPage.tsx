import { useEffect, useId, useState, useSyncExternalStore } from 'react'
import { LISTED_DAYS, type RunList } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import { listed } from '../host/sessions.ts'
import { describePageEntry } from '../host/slots.tsx'
import { useStore } from '../store.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { Empty } from '../ui/Empty.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Loading, LoadState } from '../ui/Notice.tsx'
import { seenAt, unarchived, unseen } from './calls.ts'
import { Run } from './Run.tsx'

const PAGE_ROWS = 30
const LIVE_MS = 2000

/** Reads on until every run is known, and then follows only while one is working. */
const again = ({ rows, unread }: RunList): number | undefined =>
  unread > 0 ? 0 : rows.some(({ state }) => state === 'working') ? LIVE_MS : undefined

/** It changes when a turn or a wait begins or ends, with a title, and with archiving. */
const revisionOfRuns = (): string =>
  unarchived()
    .map(({ running, pulse, title }) => [running, pulse?.revision, pulse?.wait?.since, title].join())
    .toSorted()
    .join()

/** The icon of the page's entry in the sidebar. */
export function RunsIcon({ size }: { size: number }) {
  const count = useStore(unseen)
  const noteId = useId()
  return (
    <span className="pacer-runs-icon" ref={(icon) => describePageEntry(icon, noteId)} style={{ fontSize: size }}>
      <Icon name="runs" />
      <small id={noteId} hidden>
        {count > 0 && t('runs.unseen', { n: count })}
      </small>
      {count > 0 && <span data-pacer="runs-count">{count > 9 ? '9+' : count}</span>}
    </span>
  )
}

/** A page in a tab that is out of sight has not been seen. */
function useMarkSeen(at: number | undefined): void {
  useEffect(() => {
    const mark = () => at !== undefined && !document.hidden && at > seenAt.get() && seenAt.set(at)
    mark()
    document.addEventListener('visibilitychange', mark)
    return () => document.removeEventListener('visibilitychange', mark)
  }, [at])
}

export function RunsPage() {
  const loaded = useQuery('runs', {}, { revision: useSyncExternalStore(listed.subscribe, revisionOfRuns), again })
  const { rows = [], unread = 0, at } = loaded.data ?? {}
  const [limit, setLimit] = useState(PAGE_ROWS)
  const [seenBefore] = useState(seenAt.get)
  useMarkSeen(unread === 0 ? at : undefined)

  return (
    <div className="pacer pacer-page pacer-runs" data-pacer="runs">
      <div className="pacer-grid">
        <header>
          <h1>{t('runs')}</h1>
          <p className="pacer-muted">{t('runs.scope', { n: LISTED_DAYS })}</p>
        </header>
        <LoadState {...loaded} />
        {loaded.data && rows.length + unread === 0 && <Empty title={t('runs.none')} text={t('runs.how')} />}
        <ul className="pacer-grid pacer-list">
          {rows.slice(0, limit).map((row) => (
            <Run key={row.sessionId} row={row} seenAt={seenBefore} onChange={loaded.reload} />
          ))}
        </ul>
        {rows.length > limit && (
          <Button onClick={() => setLimit(limit + PAGE_ROWS)}>{t('runs.more', { n: rows.length - limit })}</Button>
        )}
        {unread > 0 && <Loading text={t('runs.unread', { n: unread })} />}
      </div>
    </div>
  )
}
