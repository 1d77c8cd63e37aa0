import { useEffect, useState } from 'react'
import { type Translate, useApp } from '../app.ts'
import type { InForce } from '../data/server.ts'
import { useStore } from '../data/store.ts'
import type { SettingsProps } from '../host/settings-slot.tsx'
import { formatTokens, percent, pick } from '../ui/format.ts'
import { Icon } from '../ui/Icon.tsx'
import { LoadFailure, Loading, Notice } from '../ui/Notice.tsx'
import { formatThreshold, Section } from './Section.tsx'

const SECTIONS = ['approval', 'introspect', 'summary'] as const

function summarize(t: Translate, status: InForce | undefined): string {
  if (!status) return t('settings.about')
  const { approval, introspect, summary } = status
  const tokens = summary?.thresholdTokens ?? (summary?.metric === 'total' ? summary.defaultTokens : undefined)
  const parts = [
    approval && t('line.approval', { time: formatThreshold(approval.thresholds, approval.thresholds.grantedMs) }),
    introspect && t('line.introspect', { share: percent(introspect.minOverrunRatio, 1) }),
    summary &&
      (tokens === undefined
        ? t('line.window', { share: percent(summary.thresholdRatio, 1) })
        : t('line.tokens', { tokens: formatTokens(t, tokens) })),
    summary?.handoff.confirm && t('line.asks'),
    summary?.dryRun && t('line.dryRun'),
  ]
  return parts.filter(Boolean).join(' · ') || t('line.off')
}

function Page({ form }: Pick<SettingsProps, 'form'>) {
  const { t, server } = useApp()
  const { data: status, failure } = useStore(server.status)
  const access = useStore(form)

  // The stored values can also change in their file or in another browser.
  useEffect(() => {
    void server.refreshStatus()
    return form.subscribe(server.refreshStatus)
  }, [server, form])

  if (!status) return failure ? <LoadFailure failure={failure} /> : <Loading />
  const { problems, replacedBy, editsPatch, dropsComments } = status.settings
  const disabled = access !== 'open' || (editsPatch && replacedBy !== null)
  return (
    <div className="pacer-settings">
      {failure && <LoadFailure failure={failure} />}
      {problems.map((problem) => (
        <Notice key={problem.en} tone="error">
          {pick(t, problem)}
        </Notice>
      ))}
      {access === 'loading' && <Loading />}
      {(access === 'unavailable' || access === 'readOnly') && <Notice>{t(`settings.${access}`)}</Notice>}
      {replacedBy && <Notice>{pick(t, replacedBy)}</Notice>}
      {dropsComments && <Notice tone="warn">{t('settings.dropsComments')}</Notice>}
      {SECTIONS.map((name) => (
        <Section key={name} name={name} status={status} disabled={disabled} />
      ))}
      <p className="pacer-small">{t(editsPatch ? 'settings.inPatch' : 'settings.apart')}</p>
    </div>
  )
}

export function Settings({ form, view }: SettingsProps) {
  const { t, server } = useApp()
  const line = summarize(t, useStore(server.status).data)
  const [open, setOpen] = useState(false)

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
