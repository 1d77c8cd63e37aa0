import { useState } from 'react'
import type { Overview } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import type { SessionProps } from '../host/slots.tsx'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { Empty } from '../ui/Empty.tsx'
import { LoadState } from '../ui/Notice.tsx'
import { Downloads } from './Downloads.tsx'
import { lessOften, progressOf } from './running.ts'
import { SessionView } from './SessionView.tsx'
import { WorkView } from './WorkView.tsx'

const SCOPES = ['session', 'chain', 'week'] as const

/** The projection is silent within a turn, so that it stays small. An open tab follows the turn, and its subagents, by asking. */
const soon = () => 2000
const followTurn = ({ running, hasRunningChild }: Overview) => (running || hasRunningChild ? soon() : undefined)

export function IntrospectionTab({ sessionId, isSubagent, pulse }: SessionProps) {
  const [scope, setScope] = useState<(typeof SCOPES)[number]>('session')
  const revision = `${pulse?.revision} ${pulse?.wait?.since}`
  const { data: overview, failure } = useQuery('overview', { sessionId }, { revision, again: followTurn })
  // It is the slowest answer, so it is asked for at once and not after the overview.
  const content = useQuery('explanation', scope === 'session' ? { sessionId } : undefined, {
    revision: `${revision} ${progressOf(overview?.running)}`,
    again: overview?.hasRunningChild ? soon : overview?.running ? lessOften : undefined,
  })
  const shown = scope === 'session' ? content : { data: overview, failure }
  const isEmpty = overview?.turns === 0 && !overview.running

  return (
    // The attribute has dsh give the tab a scroller of its own, under a floating composer.
    <div className="pacer pacer-content pacer-page" data-pacer="tab" data-conversation-composer-overlay="">
      <div className="pacer-grid">
        {overview && !isEmpty && (
          <div className="pacer-row pacer-wrap">
            <div className="pacer-scopes" role="group" aria-label={t('scope.title')}>
              {SCOPES.map((each) => (
                <Button key={each} aria-pressed={each === scope} onClick={() => setScope(each)}>
                  {t(`scope.${each}`)}
                </Button>
              ))}
            </div>
            {scope === 'session' && <Downloads sessionId={sessionId} overview={overview} />}
          </div>
        )}
        <LoadState data={overview && shown.data} failure={failure ?? shown.failure} />
        {isEmpty && <Empty title={t('empty.title')} text={t('empty.text')} />}
        {overview && scope !== 'session' && (
          <WorkView key={scope} sessionId={sessionId} scope={scope} revision={overview.turns} />
        )}
        {overview && !isEmpty && scope === 'session' && content.data && (
          <SessionView sessionId={sessionId} isSubagent={isSubagent} overview={overview} content={content.data} />
        )}
      </div>
    </div>
  )
}
