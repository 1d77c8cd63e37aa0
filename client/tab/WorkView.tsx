/** Asks for a chain's or a week's summary, and shows the progress while dsh's logs are read. */
import { useState } from 'react'
import type { WorkScope, WorkSummary } from '../../src/shared/wire.ts'
import { useApp } from '../data/app.ts'
import { useQuery } from '../data/use-query.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { Meter } from '../ui/Meter.tsx'
import { LoadState, Notice } from '../ui/Notice.tsx'
import { WorkReport } from './WorkReport.tsx'

interface Props {
  sessionId: string
  scope: WorkScope
  /** It changes when one of this session's turns ends. */
  revision: number
}

const pollProgress = () => 400

/** This session's projection says nothing of the others, and one of them can start to work at any time. */
const followOthers = ({ scope, runningTurns }: WorkSummary): number =>
  (scope === 'chain' ? 2000 : 10_000) * (runningTurns > 0 ? 1 : 3)

function Progress({ sessionId, onCancel }: { sessionId: string; onCancel: () => void }) {
  const { read = 0, total = 0 } = useQuery('work-progress', { sessionId }, { again: pollProgress }).data ?? {}
  return (
    <div className="pacer-stacked pacer-reading" data-pacer="work-progress">
      <div className="pacer-row pacer-wrap">
        <span role="status">{total > 0 ? t('work.reading', { read, total }) : t('work.listing')}</span>
        <Button variant="outline" size="sm" onClick={onCancel}>
          {t('cancel')}
        </Button>
      </div>
      <Meter value={read} max={total} />
    </div>
  )
}

export function WorkView({ sessionId, scope, revision }: Props) {
  const { server } = useApp()
  const [isCancelled, setCancelled] = useState(false)
  const work = useQuery('work', isCancelled ? undefined : { sessionId, scope }, { revision, again: followOthers })
  function cancel() {
    setCancelled(true)
    void server.ask('work-cancel', { sessionId })
  }
  // It takes the focus from the Cancel button, which it replaces.
  const resume = { label: t('work.resume'), autoFocus: true, onClick: () => setCancelled(false) }
  if (isCancelled) return <Notice action={resume}>{t('work.cancelled')}</Notice>
  if (!work.data && !work.failure) return <Progress sessionId={sessionId} onCancel={cancel} />
  return (
    <>
      <LoadState {...work} />
      {work.data && <WorkReport sessionId={sessionId} work={work.data} />}
    </>
  )
}
