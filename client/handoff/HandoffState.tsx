import type { Bilingual, HandoffView } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { formatTime, formatTokens, pick } from '../ui/words.ts'
import { Meter } from '../ui/Meter.tsx'
import { Notice } from '../ui/Notice.tsx'
import { LinkedText, linksIn } from './links.tsx'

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
  sessionId: string
  view: HandoffView
  showsBrief: boolean
  onDismiss: () => void
}

/** The offer, what a handoff would do now, and what the last attempt led to. The sentences are the server's. */
export function HandoffState({ sessionId, view, showsBrief, onDismiss }: Props) {
  const { offer, last, blocked, successors } = view
  // The last outcome names a successor first, and the caution takes its place once another could be started.
  const showsOutcome = !(showsBrief && last?.kind === 'done') && !view.overdue
  const cautions = view.cautions.filter(
    ({ kind }) => kind !== 'second-successor' || showsBrief || last?.kind !== 'done',
  )
  const linked = (text: string) => <LinkedText sessionId={sessionId} links={linksIn(view)} text={text} />
  const sentence = (text: Bilingual) => linked(pick(text))
  const dismiss = (label: 'dialog.notNow' | 'dialog.dismiss') => ({ label: t(label), onClick: onDismiss })
  const outcome = last && linked(`${formatTime(last.at)} · ${pick(last.text)}`)
  const hasFailed = last?.kind === 'failed'
  const ids = successors.map((successor) => successor.sessionId).join(' · ')
  return (
    <div className="pacer-stacked pacer-handoff-state">
      {offer && <Notice action={dismiss('dialog.notNow')}>{sentence(offer)}</Notice>}
      {/* One request dismisses both an offer and a failure, so only the offer then has the button. */}
      {hasFailed && (
        <Notice tone="warn" action={offer ? undefined : dismiss('dialog.dismiss')}>
          {outcome}
        </Notice>
      )}
      {view.overdue && <Notice tone="warn">{outcome}</Notice>}
      {blocked && <Notice tone="warn">{sentence(blocked)}</Notice>}
      {view.dryRun && <Notice>{t('dialog.dryRun')}</Notice>}
      {cautions.map(({ kind, text }) => (
        <Notice key={kind} tone={kind === 'goal-moves' || kind === 'goal-moved' ? 'info' : 'warn'}>
          {sentence(text)}
        </Notice>
      ))}
      {outcome && showsOutcome && !hasFailed && <p className="pacer-small">{outcome}</p>}
      {successors.length > 1 && <p className="pacer-small">{linked(t('dialog.successors', { ids }))}</p>}
    </div>
  )
}
