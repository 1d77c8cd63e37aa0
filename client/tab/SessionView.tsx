import type { Buckets, Overview, TabContent } from '../../src/shared/wire.ts'
import type { Loaded } from '../data/server.ts'
import { t } from '../text/index.ts'
import { CodeSpans } from '../ui/CodeSpans.tsx'
import { count } from '../ui/words.ts'
import { LoadState, Notice } from '../ui/Notice.tsx'
import { Costs } from './CostList.tsx'
import { Findings, SlowestTurns, type TurnLinks } from './Findings.tsx'
import { Glance } from './Glance.tsx'
import { Reports } from './Reports.tsx'
import { TimeSense } from './TimeSense.tsx'
import { TurnChart } from './TurnChart.tsx'
import { Turns } from './Turns.tsx'
import { useTurnList } from './use-turn-list.ts'

/** The closed turns and the running one together. */
function sessionTotals({ totals, running }: Overview): Buckets {
  const sum = (key: keyof Buckets) => totals[key] + (running?.[key] ?? 0)
  return { modelMs: sum('modelMs'), toolMs: sum('toolMs'), introspectMs: sum('introspectMs'), humanMs: sum('humanMs') }
}

interface Props {
  sessionId: string
  isSubagent: boolean
  overview: Overview
  explanation: Loaded<TabContent>
}

export function SessionView({ sessionId, isSubagent, overview, explanation }: Props) {
  const { running } = overview
  const turns = overview.turns + (running ? 1 : 0)
  const { data, failure } = explanation
  const unread = data?.unreadSubagents ?? 0
  const list = useTurnList(sessionId, overview, explanation)
  const links: TurnLinks = { nameOf: ({ turn }) => t('turn', { n: turn }), onChoose: ({ turn }) => list.open(turn) }
  // The findings come first, so they would push down whatever was shown before they arrived.
  if (!data && !failure) return <LoadState />

  return (
    <>
      <LoadState {...explanation} />
      {overview.isPaused && (
        <Notice tone="warn">
          <CodeSpans text={t('budget.paused')} />
        </Notice>
      )}
      {[...new Set(running?.openApprovals.map(({ subject }) => subject))].map((subject) => (
        <Notice key={subject} tone="warn">
          <CodeSpans text={t('approval.open', { subject })} />
        </Notice>
      ))}
      {data && <Findings findings={data.findings} {...links} />}
      <Glance
        buckets={sessionTotals(overview)}
        across={t('glance.across', { turns: count('turns', turns) })}
        summary={data?.summary}
        spend={data?.spend}
        chainSpend={data?.chainSpend}
      />
      {data && (
        <Costs summary={data.summary}>
          <TimeSense overview={overview} isSubagent={isSubagent} />
          <SlowestTurns summary={data.summary} {...links} />
        </Costs>
      )}
      {unread > 0 && <p className="pacer-small">{t('subagents.unread', { n: unread })}</p>}
      <TurnChart sessionId={sessionId} overview={overview} onChoose={list.open} />
      <Turns sessionId={sessionId} overview={overview} list={list} />
      {data && <Reports sessionId={sessionId} page={data.reports} onChoose={list.open} />}
    </>
  )
}
