import type { HandoffView } from '../../src/shared/wire.ts'
import { type Translate, useApp } from '../app.ts'
import { useStore } from '../data/store.ts'
import { Button } from '../host/primitives.ts'
import { formatTime, formatTokens, pick } from '../ui/format.ts'
import { Meter } from '../ui/Meter.tsx'
import { Notice } from '../ui/Notice.tsx'

export function progressText(t: Translate, { progress }: HandoffView): string {
  if (!progress) return t('dialog.unmeasured')
  return t('dialog.progress', { used: formatTokens(t, progress.used), at: formatTokens(t, progress.armedAt) })
}

/** How near the session is to its threshold, and what the last crossing led to. */
export function HandoffState({ view, onDismiss }: { view: HandoffView; onDismiss: () => void }) {
  const { t, server } = useApp()
  const { progress, offer, last, blocked } = view
  const asksFirst = useStore(server.status).data?.summary?.handoff.confirm
  const armed = progress && progress.used < progress.armedAt && !view.spent && !view.dryRun && !blocked
  const dismiss = (
    <Button variant="outline" size="sm" onClick={onDismiss}>
      {t('dialog.dismiss')}
    </Button>
  )
  return (
    <>
      <div className="pacer-stacked">
        <div className="pacer-row">
          <b className="pacer-grow">{t(`metric.${view.metric}`)}</b>
          <span className="pacer-small">{progressText(t, view)}</span>
        </div>
        <Meter value={progress?.used ?? 0} max={progress?.armedAt ?? 0} />
        {armed && <p className="pacer-small">{t(asksFirst ? 'dialog.willOffer' : 'dialog.willStart')}</p>}
        {view.spent && <p className="pacer-small">{t('dialog.spent')}</p>}
      </div>
      {offer && <Notice action={dismiss}>{pick(t, offer)}</Notice>}
      {blocked && <Notice tone="warn">{pick(t, blocked)}</Notice>}
      {view.dryRun && <Notice>{t('dialog.dryRun')}</Notice>}
      {last && (
        <Notice tone={last.kind === 'failed' ? 'warn' : 'info'}>
          {formatTime(t, last.at)} · {pick(t, last.text)}
        </Notice>
      )}
    </>
  )
}
