import { formatDuration } from '../../src/shared/duration.ts'
import type { TurnView } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import { t } from '../text/index.ts'
import { LoadState } from '../ui/Notice.tsx'
import { count, formatTime, notes, timed } from '../ui/words.ts'
import { activeMs, totalMs } from './buckets.ts'
import { commandRows, modelRows, toolRows, waitRows } from './cost-rows.ts'
import { CostList } from './CostList.tsx'
import { lessOften, progressOf } from './running.ts'
import { SplitFigures } from './Split.tsx'

const REASONS = ['running', 'aborted', 'error', 'interrupted', 'blocked', 'max-tokens', 'forked'] as const

export function reasonText(reason: string): string {
  const known = REASONS.find((name) => name === reason)
  return known ? t(`reason.${known}`) : reason
}

const whileRunning = (turn: TurnView, answers: number) =>
  turn.reason === 'running' ? lessOften(turn, answers) : undefined

const factsOf = (turn: TurnView): string =>
  notes(
    t('turn.started', { time: formatTime(turn.startedAt) }),
    turn.reason !== 'completed' && reasonText(turn.reason),
    turn.estimateMs !== null &&
      t('turn.estimated', { estimate: formatDuration(turn.estimateMs), time: formatDuration(activeMs(turn)) }),
    turn.overrunMs !== null && timed('over', turn.overrunMs),
    turn.waits > 0 && count('waits', turn.waits),
    turn.wakenReason !== null && t('turn.waken', { reason: turn.wakenReason }),
    turn.asleepMs > 0 && timed('asleep', turn.asleepMs),
    turn.mayMissTime && t('turn.incomplete'),
  )

interface Props {
  sessionId: string
  turn: number
  /** The session's running turn, where the caller follows it. Its figures are newer than its lists. */
  running?: TurnView | null | undefined
  /** Chat shows the prompt by itself. */
  showsPrompt?: boolean
}

/** The lists of work share one scale. The waits have their own, because one wait can outlast all the work. */
export function TurnDetails({ sessionId, turn, running, showsPrompt = true }: Props) {
  const live = running?.turn === turn ? running : undefined
  const { data, failure } = useQuery('turn', { sessionId, turn }, { revision: progressOf(live), again: whileRunning })
  if (!data) return <LoadState failure={failure} />
  const reflection = [{ name: t('bucket.model'), ms: data.reflection.modelMs }, ...toolRows(data.reflection.tools)]
  const workMs = activeMs(data)
  return (
    <div className="pacer-grid pacer-details">
      <LoadState data={data} failure={failure} />
      {showsPrompt && data.prompt && <p className="pacer-prompt">{data.prompt}</p>}
      <SplitFigures buckets={live ?? data} />
      <p className="pacer-small">{factsOf(live ?? data)}</p>
      <div className="pacer-cards">
        <CostList kind="commands" rows={commandRows(data.commands)} turnMs={workMs} />
        <CostList kind="waited" rows={waitRows(data.waitCosts)} turnMs={totalMs(data)} />
        <CostList kind="tools" rows={toolRows(data.tools)} turnMs={workMs} />
        <CostList kind="model" rows={modelRows(data.model)} turnMs={workMs} />
        <CostList kind="reflection" rows={reflection} turnMs={workMs} />
      </div>
    </div>
  )
}
