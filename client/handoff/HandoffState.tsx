import type { HandoffView } from '../../src/shared/wire.ts'
import { pick, t } from '../text/index.ts'
import { formatTime, formatTokens } from '../ui/words.ts'
import { Meter } from '../ui/Meter.tsx'
import { Notice } from '../ui/Notice.tsx'
import { linked } from './links.tsx'

export const metricText = ({ metric, countedFrom }: HandoffView): string =>
  t(countedFrom > 0 ? 'metric.rearmed' : `metric.${metric}`)

export function progressText({ progress, countedFrom }: HandoffView): string {
  if (!progress) return t('dialog.unmeasured')
  const counted = (tokens: number) => formatTokens(Math.max(0, tokens - countedFrom))
  return t('dialog.progress', { used: counted(progress.used), at: counted(progress.armedAt) })
}

/** How near the session is to its threshold, and what happens there. */
export function Progress({ view }: { view: HandoffView }) {
  const { progress, spent, dryRun, blocked, notes, onlyOffers } = view
  const isArmed = progress && progress.used < progress.armedAt && !spent && !dryRun && !blocked
  return (
    <div className="pacer-stacked">
      <div className="pacer-row">
        <b className="pacer-grow">{metricText(view)}</b>
        <span className="pacer-small">{progressText(view)}</span>
      </div>
      <Meter value={view.share ?? 0} />
      {isArmed && <p className="pacer-small">{t(onlyOffers ? 'dialog.willOffer' : 'dialog.willStart')}</p>}
      {spent && <p className="pacer-small">{t('dialog.spent')}</p>}
      {notes.map((note) => (
        <p key={note.en} className="pacer-small">
          {pick(note)}
        </p>
      ))}
    </div>
  )
}

interface Props {
  view: HandoffView
  showsBrief: boolean
  onDismiss: () => void
}

/** The offer, what a handoff would do now, and what the last attempt led to. The sentences are the server's. */
export function HandoffState({ view, showsBrief, onDismiss }: Props) {
  const { offer, last, blocked, successors } = view
  // The last outcome names a successor first, and the caution takes its place once another could be started.
  const showsOutcome = !(showsBrief && last?.kind === 'done') && !view.overdue
  const cautions = view.cautions.filter(
    ({ kind }) => kind !== 'second-successor' || showsBrief || last?.kind !== 'done',
  )
  const dismiss = (label: 'dialog.notNow' | 'dialog.dismiss') => ({ label: t(label), onClick: onDismiss })
  const outcome = last && linked(view, `${formatTime(last.at)} · ${pick(last.text)}`)
  const hasFailed = last?.kind === 'failed'
  const ids = successors.map((successor) => successor.sessionId).join(' · ')
  return (
    <>
      {offer && <Notice action={dismiss('dialog.notNow')}>{linked(view, pick(offer))}</Notice>}
      {/* One request dismisses both an offer and a failure, so only the offer then has the button. */}
      {hasFailed && (
        <Notice tone="warn" action={offer ? undefined : dismiss('dialog.dismiss')}>
          {outcome}
        </Notice>
      )}
      {view.overdue && <Notice tone="warn">{outcome}</Notice>}
      {blocked && <Notice tone="warn">{linked(view, pick(blocked))}</Notice>}
      {view.dryRun && <Notice>{t('dialog.dryRun')}</Notice>}
      {cautions.map(({ kind, text }) => (
        <Notice key={kind} tone={kind === 'goal-moves' || kind === 'goal-moved' ? 'info' : 'warn'}>
          {linked(view, pick(text))}
        </Notice>
      ))}
      {outcome && showsOutcome && !hasFailed && <p className="pacer-small">{outcome}</p>}
      {successors.length > 1 && <p className="pacer-small">{linked(view, t('dialog.successors', { ids }))}</p>}
    </>
  )
}
