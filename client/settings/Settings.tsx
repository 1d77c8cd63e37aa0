import { type ReactNode, useEffect, useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import { type Translate, useApp } from '../app.ts'
import type { InForce } from '../data/server.ts'
import { useStore } from '../data/store.ts'
import type { SettingsProps } from '../host/settings-slot.tsx'
import { formatTokens, percent } from '../ui/format.ts'
import { Icon } from '../ui/Icon.tsx'
import { LoadFailure, Loading, Notice } from '../ui/Notice.tsx'
import { ApprovalFields, HandoffFields, IntrospectFields } from './sections.tsx'

function summarize(t: Translate, status: InForce | undefined): string {
  if (!status) return t('settings.about')
  const { approval, introspect, summary } = status
  const tokens = summary?.thresholdTokens ?? (summary?.metric === 'total' ? summary.defaultTokens : undefined)
  const parts = [
    approval && t('line.approval', { time: formatDuration(approval.thresholds.grantedMs) }),
    introspect && t('line.introspect', { share: percent(introspect.minOverrunRatio, 1) }),
    summary &&
      (tokens === undefined
        ? t('line.window', { share: percent(summary.thresholdRatio, 1) })
        : t('line.tokens', { tokens: formatTokens(t, tokens) })),
  ]
  return parts.filter(Boolean).join(' · ') || t('line.off')
}

/** `children` is null while the subsystem is off. */
function Section({ name, children }: { name: 'approval' | 'introspect' | 'summary'; children: ReactNode }) {
  const { t } = useApp()
  return (
    <section data-pacer-section={name}>
      <div className="pacer-row">
        <h3 className="pacer-grow">{t(`${name}.title`)}</h3>
        <span className="pacer-tag" data-tone={children ? 'good' : undefined}>
          {t(children ? 'settings.on' : 'settings.off')}
        </span>
      </div>
      {children}
    </section>
  )
}

function Page({ form }: Pick<SettingsProps, 'form'>) {
  const { t, server } = useApp()
  const { data: status, failure } = useStore(server.status)
  const snapshot = useStore(form)

  // The stored values can also change in their file or in another browser.
  useEffect(() => {
    void server.refreshStatus()
    return form.subscribe(server.refreshStatus)
  }, [server, form])

  if (!status) return failure ? <LoadFailure failure={failure} /> : <Loading />
  return (
    <div className="pacer-settings">
      {failure && <LoadFailure failure={failure} />}
      {snapshot.status === 'loading' && <Loading />}
      {snapshot.status === 'unavailable' && <Notice>{t('settings.unavailable')}</Notice>}
      {snapshot.status === 'ready' && !snapshot.writable && <Notice>{t('settings.readOnly')}</Notice>}
      <Section name="approval">{status.approval && <ApprovalFields form={form} values={status.approval} />}</Section>
      <Section name="introspect">
        {status.introspect && <IntrospectFields form={form} values={status.introspect} />}
      </Section>
      <Section name="summary">{status.summary && <HandoffFields form={form} values={status.summary} />}</Section>
      <p className="pacer-small">{t('settings.file', { locale: status.locale })}</p>
    </div>
  )
}

export function Settings({ form, view }: SettingsProps) {
  const { t, server } = useApp()
  const line = summarize(t, useStore(server.status).data)
  const [open, setOpen] = useState(false)

  if (view === 'summary') return <span>{line}</span>
  if (view === 'page') {
    return (
      <div className="pacer" data-pacer="settings">
        <Page form={form} />
      </div>
    )
  }
  // Not an `li` like dsh's own cards: dsh puts a `div` between its list and each card.
  return (
    <div className="pacer pacer-card" data-pacer="settings">
      <button type="button" className="pacer-plain pacer-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className="pacer-grow">
          <b>{t('settings.title')}</b>
          <span className="pacer-muted">{line}</span>
        </span>
        <Icon name="chevron" />
      </button>
      {open && <Page form={form} />}
    </div>
  )
}
