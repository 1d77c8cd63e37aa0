import { useState } from 'react'
import type { Caution, HandoffView } from '../../src/shared/wire.ts'
import { useStore } from '../store.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { goTo } from '../ui/go-to.ts'
import { Icon } from '../ui/Icon.tsx'
import type { Drafting } from './drafts.ts'
import { activityOf, canCancel } from './use-handoff.ts'

interface Props {
  view: HandoffView
  drafting: Drafting
  /** The brief is on show, so the next step is to start. */
  showsBrief: boolean
  isRunning: boolean
}

function Confirmation({ label, checked, onChange }: { label: string; checked: boolean; onChange: () => void }) {
  return (
    <label className="pacer-row">
      <input type="checkbox" checked={checked} onChange={onChange} />
      {label}
    </label>
  )
}

export function DialogFooter({ view, drafting, showsBrief, isRunning }: Props) {
  const { busy, unsaved, syncFailure } = useStore(drafting.state)
  const [isDiscarding, setIsDiscarding] = useState(false)
  // A count, so that a successor that another tab starts later has to be confirmed afresh.
  const [knownSuccessors, setKnownSuccessors] = useState(0)
  const [leavePlanMode, setLeavePlanMode] = useState(false)

  const activity = activityOf(view, busy)
  const isUnsaved = Object.keys(unsaved).length > 0
  const hasDraft = view.hasDraft || isUnsaved || showsBrief
  const cautions = (kind: Caution['kind']) => view.cautions.some((caution) => caution.kind === kind)
  const knowsSuccessors = knownSuccessors === view.successors.length
  const isConfirmed = knowsSuccessors && (leavePlanMode || !cautions('plan-mode'))
  const startLabel = view.waitsForRound
    ? 'dialog.startAfterRound'
    : isRunning
      ? 'dialog.startAfterTurn'
      : 'dialog.start'
  const saving = syncFailure ? 'draft.unsaved' : 'draft.saving'
  const status = activity ? (`handoff.${activity}` as const) : isUnsaved ? saving : hasDraft && 'draft.saved'

  async function start() {
    const successor = await drafting.start({ knownSuccessors, leavePlanMode })
    if (successor) goTo(successor)
  }

  if (isDiscarding) {
    const discard = () => drafting.discard().then(() => setIsDiscarding(false))
    return (
      <div key="discard" className="pacer-row pacer-actions">
        <span>{t('draft.askDiscard')}</span>
        <span className="pacer-row">
          <Button variant="outline" onClick={discard}>
            <span className="pacer-bad">{t('draft.confirmDiscard')}</span>
          </Button>
          {/* The button that had the focus is gone, and a second press of Enter must not discard. */}
          <Button variant="outline" autoFocus onClick={() => setIsDiscarding(false)}>
            {t('draft.keep')}
          </Button>
        </span>
      </div>
    )
  }
  return (
    <>
      {showsBrief && cautions('second-successor') && (
        <Confirmation
          label={t('confirm.secondSuccessor')}
          checked={knowsSuccessors}
          onChange={() => setKnownSuccessors(knowsSuccessors ? 0 : view.successors.length)}
        />
      )}
      {showsBrief && cautions('plan-mode') && (
        <Confirmation
          label={t('confirm.planMode')}
          checked={leavePlanMode}
          onChange={() => setLeavePlanMode(!leavePlanMode)}
        />
      )}
      <div className="pacer-row pacer-actions">
        <span className="pacer-row pacer-muted" role="status">
          {activity && <Icon name={activity === 'queued' ? 'clock' : 'spinner'} />}
          {status && t(status)}
        </span>
        {canCancel(view) && (
          <Button variant="outline" onClick={() => drafting.send('handoff-cancel')}>
            {t('cancel')}
          </Button>
        )}
        {hasDraft && !activity && <Button onClick={() => setIsDiscarding(true)}>{t('draft.discard')}</Button>}
        {showsBrief ? (
          <Button
            key="start"
            variant="primary"
            disabled={activity !== undefined || view.dryRun || !isConfirmed}
            onClick={start}
          >
            {t(startLabel)}
          </Button>
        ) : (
          <Button key="write" variant="primary" disabled={activity !== undefined} onClick={drafting.writeSummary}>
            {t('dialog.write')}
          </Button>
        )}
      </div>
    </>
  )
}
