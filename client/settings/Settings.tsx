import { useEffect } from 'react'
import { BellField } from '../bell/controls.tsx'
import { refreshStatus, status } from '../data/server.ts'
import type { SettingsProps } from '../host/slots.tsx'
import { useStore } from '../store.ts'
import { pick, t } from '../text/index.ts'
import { LoadState, Notice } from '../ui/Notice.tsx'
import { forgetSettled } from './edits.ts'
import { Section } from './Section.tsx'

const SECTIONS = ['away', 'summary', 'introspect', 'approval'] as const

export function Settings({ follow }: SettingsProps) {
  const { data, failure } = useStore(status)
  // The stored values can also change in their file or in another browser.
  useEffect(() => {
    void refreshStatus()
    return follow(refreshStatus)
  }, [follow])
  useEffect(() => forgetSettled, [])

  return (
    <div className="pacer pacer-grid pacer-settings" data-pacer="settings">
      <LoadState data={data} failure={failure} />
      {data && (
        <>
          {data.settings.problems.map((problem) => (
            <Notice key={problem.en} tone="error">
              {pick(problem)}
            </Notice>
          ))}
          {data.settings.replacedBy && <Notice>{pick(data.settings.replacedBy)}</Notice>}
          {SECTIONS.map((name) => (
            <Section key={name} name={name} status={data} />
          ))}
          <section className="pacer-grid">
            <h3>{t('settings.notifications')}</h3>
            <BellField />
          </section>
          <p className="pacer-small">{t('settings.inPatch')}</p>
        </>
      )}
    </div>
  )
}
