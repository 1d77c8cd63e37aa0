import { useRef } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import { formatCost } from '../../src/shared/spend/spend.ts'
import type { RunRow } from '../../src/shared/wire.ts'
import { LaidOut } from '../chat/LaidOut.tsx'
import { ask, serverNow } from '../data/server.ts'
import { useQuery } from '../data/use-query.ts'
import { pick, t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { goTo } from '../ui/go-to.ts'
import { Icon } from '../ui/Icon.tsx'
import { LoadState } from '../ui/Notice.tsx'
import { toast } from '../ui/toast.ts'
import { useRedraw } from '../ui/use-redraw.ts'
import { count, folderName, formatTime, notes, timed, tokensNote } from '../ui/words.ts'

const LOOKS = {
  working: { tone: 'info', icon: 'spinner' },
  'needs-you': { tone: 'warn', icon: 'bell' },
  stopped: { tone: 'error', icon: 'alert' },
  finished: { tone: 'good', icon: 'check' },
} as const

function Elapsed({ since }: { since: number }) {
  useRedraw(1000)
  return formatDuration(Math.max(1000, serverNow() - since))
}

function figuresOf({ workspace, todos, sessionIds, workedMs, spend, isAway }: RunRow): string {
  return notes(
    workspace && folderName(workspace),
    isAway && t('runs.away'),
    todos.total > 0 && t('runs.todos', todos),
    sessionIds.length > 1 && count('sessions', sessionIds.length),
    timed('runs.worked', workedMs),
    tokensNote(spend.tokens),
    formatCost(spend),
  )
}

interface Props {
  row: RunRow
  /** A run that has ended or begun to wait after this is marked as new. */
  seenAt: number
  onChange: () => void
}

function Report({ row, onChange }: Pick<Props, 'row' | 'onChange'>) {
  const { sessionId, link, state, cause, since, todos } = row
  const revision = state === 'working' ? `${todos.done} ${todos.total} ${cause === 'outage'}` : since
  const loaded = useQuery('run-report', { sessionId }, { revision })
  const isBusy = useRef(false)
  const action = row.canStop ? 'run-stop' : row.canGoOn ? 'run-go-on' : undefined

  async function act(endpoint: 'run-stop' | 'run-go-on'): Promise<void> {
    if (isBusy.current) return
    isBusy.current = true
    const answer = await ask(endpoint, { sessionId })
    isBusy.current = false
    if (!answer.ok) toast(answer.text)
    onChange()
  }

  return (
    <div className="pacer-grid" data-pacer="run-report">
      <div className="pacer-row pacer-actions">
        <p>{pick(row.next)}</p>
        <span className="pacer-row">
          {action && (
            <Button variant="outline" onClick={() => act(action)}>
              {t(action)}
            </Button>
          )}
          {link && (
            <Button variant="primary" onClick={() => goTo(link)}>
              {t('runs.open')}
            </Button>
          )}
        </span>
      </div>
      <LoadState {...loaded} />
      {loaded.data && <LaidOut text={pick(loaded.data)} />}
    </div>
  )
}

export function Run({ row, seenAt, onChange }: Props) {
  const { state, since, detail, title } = row
  const label = (
    <span className="pacer-stacked">
      <span className="pacer-inline">
        <span className="pacer-tag" data-tone={LOOKS[state].tone}>
          <Icon name={LOOKS[state].icon} />
          {t(`runs.${state}`)}
        </span>
        <b className="pacer-run-title">{title || row.sessionId}</b>
        <span className="pacer-small" data-new={state !== 'working' && since > seenAt}>
          {state === 'working' ? <Elapsed since={since} /> : formatTime(since)}
        </span>
      </span>
      <span>
        {pick(row.reason)} {detail && <code>{detail}</code>}
      </span>
      <span className="pacer-small">{figuresOf(row)}</span>
    </span>
  )
  return (
    <li className="pacer-card pacer-run">
      <Disclosure label={label}>
        <Report row={row} onChange={onChange} />
      </Disclosure>
    </li>
  )
}
