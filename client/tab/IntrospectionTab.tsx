import { useState } from 'react'
import type { Overview } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import type { SessionProps } from '../host/slots.tsx'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'
import { LoadState } from '../ui/Notice.tsx'
import { Downloads } from './Downloads.tsx'
import { Empty } from './Empty.tsx'
import { SessionView } from './SessionView.tsx'
import { revisionOf } from './TurnDetails.tsx'
import { WorkView } from './WorkView.tsx'

const SCOPES = ['session', 'chain', 'week'] as const
type Scope = (typeof SCOPES)[number]

/** The projection is silent within a turn, so that it stays small. An open tab follows the turn, and its subagents, by asking. */
const soon = () => 2000
const followTurn = ({ running, hasRunningChild }: Overview) => (running || hasRunningChild ? soon() : undefined)

/** Drawn like dsh's segmented control. */
function ScopeSwitch({ scope, onChange }: { scope: Scope; onChange: (scope: Scope) => void }) {
  return (
    <div className="pacer-scopes" role="group" aria-label={t('scope.title')}>
      {SCOPES.map((each) => (
        <Plain key={each} aria-pressed={each === scope} onClick={() => onChange(each)}>
          {t(`scope.${each}`)}
        </Plain>
      ))}
    </div>
  )
}

export function IntrospectionTab({ sessionId, isSubagent, pulse }: SessionProps) {
  const [scope, setScope] = useState<Scope>('session')
  const revision = `${pulse?.revision} ${pulse?.wait?.since}`
  const { data, failure } = useQuery('overview', { sessionId }, { revision, again: followTurn })
  // It is the slowest answer, so it is asked for at once and not after the overview.
  const progress = data?.running ? `${data.turns} ${revisionOf(data.running)}` : ''
  const explanation = useQuery(
    'explanation',
    { sessionId },
    {
      revision: scope === 'session' ? `${pulse?.revision} ${progress}` : scope,
      again: scope === 'session' && data?.hasRunningChild ? soon : undefined,
    },
  )
  const hasTurns = data !== undefined && (data.turns > 0 || data.running !== null)

  return (
    // The attribute has dsh give the tab a scroller of its own, under a floating composer.
    <div className="pacer pacer-content pacer-tab" data-pacer="tab" data-conversation-composer-overlay="">
      <div className="pacer-grid pacer-page">
        <LoadState data={data} failure={failure} />
        {data && !hasTurns && <Empty title={t('empty.title')} text={t('empty.text')} />}
        {hasTurns && (
          <>
            <div className="pacer-row pacer-wrap pacer-toolbar">
              <ScopeSwitch scope={scope} onChange={setScope} />
              {scope === 'session' && <Downloads sessionId={sessionId} overview={data} />}
            </div>
            {scope !== 'session' && <WorkView key={scope} sessionId={sessionId} scope={scope} revision={data.turns} />}
            {scope === 'session' && (
              <SessionView sessionId={sessionId} isSubagent={isSubagent} overview={data} explanation={explanation} />
            )}
          </>
        )}
      </div>
    </div>
  )
}
