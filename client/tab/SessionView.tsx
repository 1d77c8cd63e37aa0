import type { Buckets, Overview, TabContent } from '../../src/shared/wire.ts'
import type { Loaded } from '../data/server.ts'
import { t } from '../text/index.ts'
import { CodeSpans } from '../ui/CodeSpans.tsx'
import { count } from '../ui/words.ts'
import { LoadFailure, Notice } from '../ui/Notice.tsx'
import { Costs } from './Costs.tsx'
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
  const list = useTurnList(sessionId, overview, data?.turns)
  const links: TurnLinks = { nameOf: ({ turn }) => t('turn', { n: turn }), onChoose: ({ turn }) => list.open(turn) }

  return (
    <>
      {failure && <LoadFailure failure={failure} />}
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
        <Costs summary={data.summary} unreadSubagents={data.unreadSubagents}>
          <TimeSense overview={overview} isSubagent={isSubagent} />
          <SlowestTurns summary={data.summary} {...links} />
        </Costs>
      )}
      <TurnChart sessionId={sessionId} overview={overview} onChoose={list.open} />
      <Turns sessionId={sessionId} overview={overview} list={list} />
      {data && <Reports sessionId={sessionId} page={data.reports} onChoose={list.open} />}
    </>
  )
}
