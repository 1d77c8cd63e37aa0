import { useRef, useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import { formatCost } from '../../src/shared/spend/spend.ts'
import type { RunRow } from '../../src/shared/wire.ts'
import { LaidOut } from '../chat/LaidOut.tsx'
import { useApp, useNow } from '../data/app.ts'
import { useQuery } from '../data/use-query.ts'
import { t } from '../text/index.ts'
import { Button, Plain } from '../ui/Button.tsx'
import { count, failureText, folderName, formatTime, notes, pick, timed, tokensNote } from '../ui/words.ts'
import { Icon } from '../ui/Icon.tsx'
import { LoadState, Notice } from '../ui/Notice.tsx'

const LOOKS = {
  working: { tone: 'info', icon: 'spinner' },
  'needs-you': { tone: 'warn', icon: 'bell' },
  stopped: { tone: 'error', icon: 'alert' },
  finished: { tone: 'good', icon: 'check' },
} as const

const Elapsed = ({ since }: { since: number }) => formatDuration(Math.max(1000, useNow(1000) - since))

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
  /** It has ended or begun to wait since the page was last seen. */
  isNew: boolean
  onChange: () => void
}

function Report({ row, onChange }: Pick<Props, 'row' | 'onChange'>) {
  const { server, openSession } = useApp()
  const { sessionId, link, state, cause, since, todos } = row
  const loaded = useQuery(
    'run-report',
    { sessionId },
    { revision: state === 'working' ? `${todos.done} ${todos.total} ${cause === 'outage'}` : since },
  )
  const [problem, setProblem] = useState('')
  const isBusy = useRef(false)
  const action = row.canStop ? 'run-stop' : row.canGoOn ? 'run-go-on' : undefined

  async function act(endpoint: 'run-stop' | 'run-go-on'): Promise<void> {
    if (isBusy.current) return
    isBusy.current = true
    const answer = await server.ask(endpoint, { sessionId })
    isBusy.current = false
    setProblem(answer.ok ? '' : failureText(answer))
    onChange()
  }

  return (
    <div className="pacer-grid pacer-run-report" data-pacer="run-report">
      <div className="pacer-row">
        <p className="pacer-grow">{pick(row.next)}</p>
        {action && (
          <Button variant="outline" size="sm" onClick={() => void act(action)}>
            {t(action)}
          </Button>
        )}
        {link && (
          <Button
            variant="primary"
            size="sm"
            onClick={() => void openSession(link).catch(() => setProblem(t('runs.cannotOpen')))}
          >
            {t('runs.open')}
          </Button>
        )}
      </div>
      {problem && <Notice tone="error">{problem}</Notice>}
      <LoadState {...loaded} />
      {loaded.data && <LaidOut text={pick(loaded.data)} />}
    </div>
  )
}

export function Run({ row, isNew, onChange }: Props) {
  const [isOpen, setOpen] = useState(false)
  const { state, since, detail, title } = row
  return (
    <li className="pacer-run" data-state={state} data-new={isNew}>
      <Plain aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span className="pacer-tag" data-tone={LOOKS[state].tone}>
          <Icon name={LOOKS[state].icon} />
          {t(`runs.${state}`)}
        </span>
        <span className="pacer-run-title">{title || row.sessionId}</span>
        <span className="pacer-run-time pacer-small">
          {state === 'working' ? <Elapsed since={since} /> : formatTime(since)}
        </span>
        <Icon name="chevron" />
        <span className="pacer-run-cause">
          {pick(row.reason)} {detail && <code>{detail}</code>}
        </span>
        <span className="pacer-small">{figuresOf(row)}</span>
      </Plain>
      {isOpen && <Report row={row} onChange={onChange} />}
    </li>
  )
}
