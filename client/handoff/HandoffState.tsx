import type { HandoffView } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { Button } from '../host/primitives.ts'
import { formatTime, formatTokens, pick } from '../ui/format.ts'
import { Meter } from '../ui/Meter.tsx'
import { Notice } from '../ui/Notice.tsx'

/** How near the session is to its threshold, and what the last crossing led to. */
export function HandoffState({ view, onDismiss }: { view: HandoffView; onDismiss: () => void }) {
  const { t } = useApp()
  const { progress, offer, last, blocked } = view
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
          <span className="pacer-small">
            {progress
              ? t('dialog.progress', { used: formatTokens(t, progress.used), at: formatTokens(t, progress.armedAt) })
              : t('dialog.unmeasured')}
          </span>
        </div>
        <Meter value={progress?.used ?? 0} max={progress?.armedAt ?? 0} />
        {view.spent && <p className="pacer-small">{t('dialog.spent')}</p>}
      </div>
      {offer && <Notice action={dismiss}>{pick(t, offer)}</Notice>}
      {blocked && <Notice tone="warn">{pick(t, blocked)}</Notice>}
      {view.dryRun && <Notice>{t('dialog.dryRun')}</Notice>}
      {last && (
        <Notice tone={last.kind === 'failed' ? 'warn' : 'info'}>
          {t('dialog.last', { time: formatTime(t, last.at), text: pick(t, last.text) })}
        </Notice>
      )}
    </>
  )
}
