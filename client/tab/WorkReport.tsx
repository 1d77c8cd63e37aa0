import { useLayoutEffect, useRef, useState } from 'react'
import type { TurnShare, WorkSummary } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { count } from '../ui/words.ts'
import { Notice } from '../ui/Notice.tsx'
import { useReveal } from '../ui/use-reveal.ts'
import { approvalRows, workspaceRows } from './cost-rows.ts'
import { CostList, Costs } from './CostList.tsx'
import { DayChart } from './DayChart.tsx'
import { Empty } from './Empty.tsx'
import { Findings, SlowestTurns, type TurnLinks } from './Findings.tsx'
import { Glance } from './Glance.tsx'
import { Sessions, titleOf } from './Sessions.tsx'
import { TurnDetails } from './TurnDetails.tsx'

/** A new object for each choice. `link` gets the focus back when the turn is closed. */
interface Chosen extends TurnShare {
  link: Element | null
}

/** A turn of any session opens in place, so that the person stays in the report and no session is resumed. */
function ChosenTurn({ chosen, name, onClose }: { chosen: Chosen; name: string; onClose: () => void }) {
  const panel = useReveal<HTMLElement>(true)
  const heading = useRef<HTMLHeadingElement>(null)
  useLayoutEffect(() => heading.current?.focus(), [chosen])
  function close() {
    if (chosen.link instanceof HTMLElement) chosen.link.focus()
    onClose()
  }
  return (
    <section ref={panel} className="pacer-panel" data-pacer="chosen-turn">
      <div className="pacer-row">
        <h3 ref={heading} className="pacer-grow" tabIndex={-1}>
          {name}
        </h3>
        <Button size="sm" onClick={close}>
          {t('close')}
        </Button>
      </div>
      <TurnDetails sessionId={chosen.sessionId} turn={chosen.turn} />
    </section>
  )
}

export function WorkReport({ sessionId, work }: { sessionId: string; work: WorkSummary }) {
  const [chosen, setChosen] = useState<Chosen>()
  const { scope, summary, sessions, workspaces, skipped } = work
  const links: TurnLinks = {
    nameOf(share) {
      const session = sessions.find((each) => each.sessionId === share.sessionId)
      return t('work.turn', { title: titleOf(session), n: share.turn })
    },
    onChoose: (share) => setChosen({ ...share, link: document.activeElement }),
  }
  const skippedNote = skipped.length > 0 && <Notice tone="warn">{t('work.skipped', { n: skipped.length })}</Notice>
  if (summary.turns === 0) {
    return (
      <>
        {skippedNote}
        <Empty title={t('work.empty.title')} text={t('work.empty.text')} />
      </>
    )
  }
  const extent = { turns: count('turns', summary.turns), sessions: count('sessions', sessions.length) }

  return (
    <>
      {skippedNote}
      {scope === 'chain' && sessions.length + skipped.length === 1 && <Notice>{t('work.noChain')}</Notice>}
      <Findings findings={work.findings} {...links} />
      {chosen && (
        <ChosenTurn
          key={`${chosen.sessionId} ${chosen.turn}`}
          chosen={chosen}
          name={links.nameOf(chosen)}
          onClose={() => setChosen(undefined)}
        />
      )}
      <Glance
        buckets={summary.buckets}
        across={t(scope === 'week' ? 'work.acrossWeek' : 'work.across', extent)}
        summary={summary}
        spend={work.spend}
      />
      {work.runningTurns > 0 && <p className="pacer-small">{t('work.running', { n: work.runningTurns })}</p>}
      <DayChart days={work.days} isWeek={scope === 'week'} />
      {sessions.length > 1 && <Sessions sessions={sessions} currentId={sessionId} />}
      <Costs summary={summary}>
        <CostList kind="approvals" rows={approvalRows(work.approvals)} />
        {workspaces.length > 1 && <CostList kind="workspaces" rows={workspaceRows(workspaces)} />}
        <SlowestTurns summary={summary} {...links} />
      </Costs>
    </>
  )
}
