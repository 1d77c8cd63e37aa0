import { useCallback, useMemo, useState } from 'react'
import type { Overview } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { useQuery } from '../data/use-query.ts'
import type { SessionProps } from '../host/slots.tsx'
import { Icon } from '../ui/Icon.tsx'
import { LoadFailure, Loading } from '../ui/Notice.tsx'
import { activeMs } from './buckets.ts'
import { Chart } from './Chart.tsx'
import { Glance } from './Glance.tsx'
import { CostliestTools, TimeSense } from './Highlights.tsx'
import { Reports } from './Reports.tsx'
import { chartTopMs } from './scale.ts'
import type { Choice } from './TurnCard.tsx'
import { Turns } from './Turns.tsx'
import { useLimit } from './use-limit.ts'

/** The projection is silent within a turn, so that it stays small. An open tab follows the turn by asking. */
const followTurn = (overview: Overview) => (overview.running ? (document.hidden ? 30_000 : 2000) : undefined)

function Session({ sessionId, overview }: { sessionId: string; overview: Overview }) {
  const { running, turns, pageSize } = overview
  const bars = useMemo(() => (running ? [...overview.bars, running] : overview.bars), [overview.bars, running])
  const topMs = useMemo(() => chartTopMs(bars), [bars])
  const { limit, showMore, reach } = useLimit(pageSize)
  const [choice, setChoice] = useState<Choice>()
  const choose = useCallback(
    (turn: number) => {
      // A page beyond it, so that the next turn to end does not push it off the list.
      reach(bars.filter((bar) => bar.turn >= turn).length + pageSize)
      setChoice({ turn })
    },
    [bars, reach, pageSize],
  )

  return (
    <>
      <Glance sessionId={sessionId} overview={overview} />
      <div className="pacer-pair">
        <CostliestTools tools={overview.tools} />
        <TimeSense overview={overview} />
      </div>
      <Chart bars={bars} topMs={topMs} onChoose={choose} />
      <Turns sessionId={sessionId} overview={overview} topMs={topMs} limit={limit} choice={choice} onMore={showMore} />
      <Reports
        sessionId={sessionId}
        revision={`${turns} ${running && activeMs(running)}`}
        pageSize={pageSize}
        onChoose={choose}
      />
    </>
  )
}

export function IntrospectionTab({ sessionId, pulse }: SessionProps) {
  const { t } = useApp()
  const revision = `${pulse?.revision} ${pulse?.wait?.since}`
  const { data, failure } = useQuery('overview', { sessionId }, { revision, again: followTurn })
  const empty = data && data.turns === 0 && !data.running

  return (
    // The attribute has dsh give the tab a scroller of its own, under a floating composer.
    <div className="pacer pacer-content pacer-tab" data-pacer="tab" data-conversation-composer-overlay="">
      <div className="pacer-page">
        {failure && <LoadFailure failure={failure} />}
        {!data && !failure && <Loading />}
        {empty && (
          <div className="pacer-empty">
            <Icon name="clock" />
            <h2 className="pacer-verdict">{t('empty.title')}</h2>
            <p className="pacer-muted">{t('empty.text')}</p>
          </div>
        )}
        {data && !empty && <Session sessionId={sessionId} overview={data} />}
      </div>
    </div>
  )
}
