import { useEffect, useId, useState } from 'react'
import { LISTED_DAYS, type RunList } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { useStore } from '../data/store.ts'
import { useQuery } from '../data/use-query.ts'
import { describePageEntry } from '../host/slots.tsx'
import { Button } from '../ui/Button.tsx'
import { CodeSpans } from '../ui/CodeSpans.tsx'
import { Icon } from '../ui/Icon.tsx'
import { LoadState } from '../ui/Notice.tsx'
import type { Calls } from './calls.ts'
import { Run } from './Run.tsx'

const PAGE_ROWS = 30
const LIVE_MS = 2000

/** Reads on until every run is known, and then follows only while one is working. */
const again = ({ rows, unread }: RunList): number | undefined =>
  unread > 0 ? 0 : rows.some(({ state }) => state === 'working') ? LIVE_MS : undefined

function RunsIcon({ calls, size }: { calls: Calls; size: number }) {
  const unseen = useStore(calls.unseen)
  const noteId = useId()
  return (
    <span
      className="pacer-runs-icon"
      ref={(icon) => describePageEntry(icon, noteId)}
      style={{ width: size, height: size }}
    >
      <Icon name="runs" />
      <small id={noteId} hidden>
        {unseen > 0 && t('runs.unseen', { n: unseen })}
      </small>
      {unseen > 0 && (
        <span className="pacer-round" data-pacer="runs-count">
          {unseen > 9 ? '9+' : unseen}
        </span>
      )}
    </span>
  )
}

/** A page in a tab that is out of sight has not been seen. */
function useMarkSeen({ seenAt }: Calls, at: number | undefined): void {
  useEffect(() => {
    const mark = () => at !== undefined && !document.hidden && at > seenAt.get() && seenAt.set(at)
    mark()
    document.addEventListener('visibilitychange', mark)
    return () => document.removeEventListener('visibilitychange', mark)
  }, [seenAt, at])
}

function RunsPage({ calls }: { calls: Calls }) {
  const loaded = useQuery('runs', {}, { revision: useStore(calls.hints), again })
  const { rows = [], unread = 0, at } = loaded.data ?? {}
  const [limit, setLimit] = useState(PAGE_ROWS)
  const [seenBefore] = useState(calls.seenAt.get)
  useMarkSeen(calls, unread === 0 ? at : undefined)

  return (
    <div className="pacer pacer-runs" data-pacer="runs">
      <div>
        <header>
          <h1>{t('runs')}</h1>
          <p className="pacer-muted">{t('runs.scope', { n: LISTED_DAYS })}</p>
        </header>
        <LoadState {...loaded} />
        {loaded.data && rows.length + unread === 0 && (
          <div className="pacer-runs-empty pacer-stacked">
            <h2>{t('runs.none')}</h2>
            <p className="pacer-muted">
              <CodeSpans text={t('runs.how')} />
            </p>
          </div>
        )}
        <ul>
          {rows.slice(0, limit).map((row) => (
            <Run
              key={row.sessionId}
              row={row}
              isNew={row.state !== 'working' && row.since > seenBefore}
              onChange={loaded.reload}
            />
          ))}
        </ul>
        {rows.length > limit && (
          <Button variant="outline" size="sm" onClick={() => setLimit(limit + PAGE_ROWS)}>
            {t('runs.more', { n: rows.length - limit })}
          </Button>
        )}
        {unread > 0 && (
          <p className="pacer-loading pacer-muted">
            <Icon name="spinner" />
            {t('runs.unread', { n: unread })}
          </p>
        )}
      </div>
    </div>
  )
}

/** The page, and the icon of its entry in the sidebar. */
export const runsViews = (calls: Calls) =>
  [() => <RunsPage calls={calls} />, ({ size }: { size: number }) => <RunsIcon calls={calls} size={size} />] as const
