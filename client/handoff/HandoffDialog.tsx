import { useEffect } from 'react'
import { type DraftView, type HandoffView, hasEdits, type Pulse, withEdit } from '../../src/shared/wire.ts'
import { epoch, type Loaded } from '../data/server.ts'
import { useStore } from '../store.ts'
import { t } from '../text/index.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { LoadState, Notice } from '../ui/Notice.tsx'
import { DialogFooter } from './DialogFooter.tsx'
import { DraftFacts } from './DraftFacts.tsx'
import { OwnWords, SummaryPart, WholeBrief } from './DraftParts.tsx'
import type { Drafting } from './drafts.ts'
import { HandoffState, Progress } from './HandoffState.tsx'
import { linked } from './links.tsx'
import { activityOf } from './use-handoff.ts'

interface Props {
  pulse: Pulse | undefined
  handoff: Loaded<HandoffView>
  drafting: Drafting
}

const NO_DRAFT: DraftView = {
  goal: '',
  notes: '',
  facts: [],
  summary: null,
  writing: false,
  warning: null,
  items: [],
  brief: null,
  problem: null,
}

/** The stored draft with the person's latest edits. It is undefined until a draft that the session has is loaded. */
function useDraft({ drafting, pulse, handoff: { data: view } }: Props): DraftView | undefined {
  const currentEpoch = useStore(epoch)
  const { stored, unsaved, typedGoal } = useStore(drafting.state)
  useEffect(() => void drafting.sync(), [drafting, currentEpoch, view?.revision, pulse?.revision])
  const draft = stored ?? (view?.hasDraft === false ? NO_DRAFT : undefined)
  return draft && [...Object.values(unsaved), { goal: typedGoal }].reduce<DraftView>(withEdit, draft)
}

export function HandoffDialog(props: Props) {
  const { pulse, handoff, drafting } = props
  const draft = useDraft(props)
  const { busy, refusal, syncFailure, unsaved, typedGoal } = useStore(drafting.state)
  const view = handoff.data
  const loadFailure = syncFailure ?? handoff.failure
  const hasLoaded = view !== undefined && draft !== undefined
  // The parts stay while one is being edited, or deleting the last word of the only note would take its field away.
  const isBeingEdited = Object.keys(unsaved).some((part) => part !== 'goal')
  // The stored brief lacks a goal that has not been saved, so it is not shown beside one.
  const showsBrief =
    hasLoaded &&
    typedGoal === undefined &&
    (isBeingEdited || hasEdits(draft) || draft.writing || (draft.summary ?? draft.warning) !== null)

  return (
    <Dialog
      title={t('dialog.title')}
      stage={`${hasLoaded} ${showsBrief}`}
      size={showsBrief ? 'large' : undefined}
      onClose={drafting.close}
    >
      <div className="pacer-grid pacer-dialog-body">
        <div className="pacer-grid">
          {hasLoaded && !showsBrief && <p className="pacer-muted">{t('dialog.intro')}</p>}
          {hasLoaded && !showsBrief && <Progress view={view} />}
          {typedGoal !== undefined && <Notice>{t('dialog.typedGoal')}</Notice>}
          {view && (
            <HandoffState view={view} showsBrief={showsBrief} onDismiss={() => drafting.send('handoff-dismiss')} />
          )}
          {!hasLoaded && !loadFailure && <LoadState />}
          {hasLoaded && (
            <fieldset className="pacer-grid" disabled={busy === 'starting' || view.sending}>
              <OwnWords part="goal" draft={draft} drafting={drafting} />
              {showsBrief && (
                <>
                  <OwnWords part="notes" draft={draft} drafting={drafting} />
                  <SummaryPart draft={draft} drafting={drafting} canWrite={activityOf(view, busy) === undefined} />
                  <DraftFacts draft={draft} drafting={drafting} />
                </>
              )}
            </fieldset>
          )}
        </div>
        {showsBrief && <WholeBrief draft={draft} />}
      </div>
      {loadFailure && <LoadState failure={loadFailure} />}
      {refusal && !loadFailure && <Notice tone="error">{linked(view, refusal.text)}</Notice>}
      {hasLoaded && (
        <DialogFooter view={view} drafting={drafting} showsBrief={showsBrief} isRunning={pulse?.running ?? false} />
      )}
    </Dialog>
  )
}
