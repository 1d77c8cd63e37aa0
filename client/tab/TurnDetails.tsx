import { formatDuration } from '../../src/shared/duration.ts'
import type { ExplainedTurn, TurnView } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import { t } from '../text/index.ts'
import { count, formatTime, notes, timed } from '../ui/words.ts'
import { LoadState } from '../ui/Notice.tsx'
import { activeMs, totalMs } from './buckets.ts'
import { commandRows, modelRows, toolRows, waitRows } from './cost-rows.ts'
import { CostList } from './CostList.tsx'
import { SplitFigures } from './Split.tsx'

/** How often a running turn is explained again while none of its calls or waits begins or ends. */
const REFRESH_MS = 10_000

/** It changes when a running turn is worth explaining again, which costs more than asking for its figures. */
export function revisionOf(turn: TurnView): string {
  const calls = turn.tools.reduce((sum, tool) => sum + tool.calls, 0)
  return `${turn.reason} ${calls} ${turn.waits} ${Math.floor(totalMs(turn) / REFRESH_MS)}`
}

function Facts({ turn }: { turn: TurnView }) {
  const facts = notes(
    t('turn.started', { time: formatTime(turn.startedAt) }),
    turn.estimateMs !== null &&
      t('turn.estimated', { estimate: formatDuration(turn.estimateMs), time: formatDuration(activeMs(turn)) }),
    turn.waits > 0 && count('waits', turn.waits),
    turn.wakenReason !== null && t('turn.waken', { reason: turn.wakenReason }),
  )
  return (
    <div className="pacer-small pacer-grow">
      <p>{facts}</p>
      {turn.asleepMs > 0 && <p>{timed('asleep', turn.asleepMs)}</p>}
      {turn.mayMissTime && <p>{t('turn.incomplete')}</p>}
    </div>
  )
}

/** The lists of work share one scale. The waits have their own, because one wait can outlast all the work. */
function Lists({ turn }: { turn: ExplainedTurn }) {
  const { modelMs, tools } = turn.reflection
  const reflection = [{ name: t('bucket.model'), ms: modelMs }, ...toolRows(tools)]
  const workMs = activeMs(turn)
  return (
    <div className="pacer-turn-lists">
      <CostList kind="commands" rows={commandRows(turn.commands)} turnMs={workMs} />
      <CostList kind="waited" rows={waitRows(turn.waitCosts)} turnMs={totalMs(turn)} />
      <CostList kind="tools" rows={toolRows(turn.tools)} turnMs={workMs} />
      <CostList kind="model" rows={modelRows(turn.model)} turnMs={workMs} />
      <CostList kind="reflection" rows={reflection} turnMs={workMs} />
    </div>
  )
}

interface Props {
  sessionId: string
  turn: number
  /** The figures, where the caller follows them. Those of a running turn are newer than its lists. */
  view?: TurnView
  /** Chat shows the prompt by itself. */
  showsPrompt?: boolean
}

export function TurnDetails({ sessionId, turn, view, showsPrompt = true }: Props) {
  const { data, failure } = useQuery('turn', { sessionId, turn }, { revision: view && revisionOf(view) })
  return (
    <div className="pacer-grid pacer-details">
      <LoadState data={data} failure={failure} />
      {data && (
        <>
          {showsPrompt && data.prompt && <p className="pacer-prompt">{data.prompt}</p>}
          <SplitFigures buckets={view ?? data} />
          <Facts turn={view ?? data} />
          <Lists turn={data} />
        </>
      )}
    </div>
  )
}
