import type { Buckets, Overview, TabContent } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { CodeSpans } from '../ui/CodeSpans.tsx'
import { Notice } from '../ui/Notice.tsx'
import { count } from '../ui/words.ts'
import { BUCKETS, msIn } from './buckets.ts'
import { Costs } from './CostList.tsx'
import { Findings } from './Findings.tsx'
import { Glance } from './Glance.tsx'
import { Reports } from './Reports.tsx'
import { TimeSense } from './TimeSense.tsx'
import { TurnChart } from './TurnChart.tsx'
import { Turns } from './Turns.tsx'
import { useTurnLinks } from './use-turn-links.tsx'

interface Props {
  sessionId: string
  isSubagent: boolean
  overview: Overview
  content: TabContent
}

/** These are newer than the summary's, which is fetched seldom while a turn only waits. */
function totalsOf({ totals, running }: Overview): Buckets {
  const sum = { ...totals }
  if (running) for (const bucket of BUCKETS) sum[`${bucket}Ms`] += msIn(running, bucket)
  return sum
}

export function SessionView({ sessionId, isSubagent, overview, content }: Props) {
  const { summary, unreadSubagents } = content
  const { open, link, dialog } = useTurnLinks(({ turn }) => t('turn', { n: turn }), overview.running)
  const choose = (turn: number) => open({ sessionId, turn })
  const warnings = new Set(overview.running?.openApprovals.map(({ subject }) => t('approval.open', { subject })))
  if (overview.isPaused) warnings.add(t('budget.paused'))

  return (
    <>
      {[...warnings].map((warning) => (
        <Notice key={warning} tone="warn">
          <CodeSpans text={warning} />
        </Notice>
      ))}
      <Findings findings={content.findings} link={link} />
      <Glance
        {...content}
        summary={{ ...summary, buckets: totalsOf(overview) }}
        across={t('glance.across', { turns: count('turns', summary.turns) })}
      />
      <Costs summary={summary} link={link}>
        <TimeSense overview={overview} isSubagent={isSubagent} />
      </Costs>
      {unreadSubagents > 0 && <p className="pacer-small">{t('subagents.unread', { n: unreadSubagents })}</p>}
      <TurnChart sessionId={sessionId} overview={overview} onChoose={choose} />
      <Turns sessionId={sessionId} overview={overview} page={content.turns} onChoose={choose} />
      <Reports sessionId={sessionId} page={content.reports} link={link} />
      {dialog}
    </>
  )
}
