import { useEffect } from 'react'
import { useApp } from '../data/app.ts'
import { useStore } from '../data/store.ts'
import type { SettingsProps } from '../host/slots.tsx'
import { t } from '../text/index.ts'
import { pick } from '../ui/words.ts'
import { LoadState, Notice } from '../ui/Notice.tsx'
import { NotifyField, Section } from './Section.tsx'

const SECTIONS = ['away', 'summary', 'introspect', 'approval'] as const

function Card() {
  const { data: status, failure } = useStore(useApp().server.status)
  if (!status) return <LoadState failure={failure} />
  const { problems, replacedBy } = status.settings
  return (
    <div className="pacer-grid pacer-settings">
      {failure && <LoadState failure={failure} />}
      {problems.map((problem) => (
        <Notice key={problem.en} tone="error">
          {pick(problem)}
        </Notice>
      ))}
      {replacedBy && <Notice>{pick(replacedBy)}</Notice>}
      {SECTIONS.map((name) => (
        <Section key={name} name={name} status={status} disabled={replacedBy !== null} />
      ))}
      <section>
        <h3>{t('settings.notifications')}</h3>
        <NotifyField />
      </section>
      <p className="pacer-small">{t('settings.inPatch')}</p>
    </div>
  )
}

export function Settings({ follow }: SettingsProps) {
  const { server } = useApp()

  // The stored values can also change in their file or in another browser.
  useEffect(() => {
    void server.refreshStatus()
    return follow(server.refreshStatus)
  }, [server, follow])

  return (
    <div className="pacer" data-pacer="settings">
      <Card />
    </div>
  )
}
