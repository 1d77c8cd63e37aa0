import { useApp } from '../data/app.ts'
import { useStore } from '../data/store.ts'
import { t } from '../text/index.ts'
import { pick } from '../ui/words.ts'
import { LoadState, Notice } from '../ui/Notice.tsx'
import { causeOf } from './SettingField.tsx'
import { unsaved } from './use-saver.ts'

/** Above the composer: what went wrong with the config where neither the card nor `/pacer` can say it. */
export function ConfigNotices() {
  const { server } = useApp()
  const status = useStore(server.status)
  const [first, ...rest] = useStore(unsaved)

  // dsh runs on without a bundle whose config it refused.
  if (!status.data && status.failure?.code === 'not-running') {
    return (
      <div className="pacer pacer-docked pacer-config-notice" data-pacer="not-started">
        <LoadState failure={status.failure} />
      </div>
    )
  }
  if (!first) return null
  const { setting, failure } = first

  return (
    <div className="pacer pacer-docked pacer-config-notice" data-pacer="unsaved">
      <Notice tone="error" action={{ label: t('settings.dismiss'), onClick: () => unsaved.set(rest) }}>
        {t('settings.leftUnsaved', { label: pick(setting.label), cause: causeOf(setting, failure) })}
      </Notice>
    </div>
  )
}
