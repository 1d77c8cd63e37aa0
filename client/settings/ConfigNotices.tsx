import { status } from '../data/server.ts'
import { useStore } from '../store.ts'
import { pick, t } from '../text/index.ts'
import { LoadState, Notice } from '../ui/Notice.tsx'
import { edits, setEdit } from './edits.ts'

/** Above the composer: what went wrong with the config where neither the card nor `/pacer` can say it. */
export function ConfigNotices() {
  const { data, failure } = useStore(status)
  const { setting, cause } = Object.values(useStore(edits)).find((edit) => edit?.cause) ?? {}

  // dsh runs on without a bundle whose config it refused.
  if (!data && failure?.code === 'not-running') {
    return (
      <div className="pacer pacer-docked" data-pacer="not-started">
        <LoadState failure={failure} />
      </div>
    )
  }
  if (!setting || !cause) return null
  return (
    <div className="pacer pacer-docked" data-pacer="unsaved">
      <Notice tone="error" action={{ label: t('settings.dismiss'), onClick: () => setEdit(setting) }}>
        {t('settings.leftUnsaved', { label: pick(setting.label), cause })}
      </Notice>
    </div>
  )
}
