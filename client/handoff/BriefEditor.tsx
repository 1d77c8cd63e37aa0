import { useId } from 'react'
import { LIMITS } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { useStore } from '../data/store.ts'
import { Button } from '../host/primitives.ts'
import { pick } from '../ui/format.ts'
import { Notice } from '../ui/Notice.tsx'
import type { Drafting } from './drafts.ts'

export function BriefEditor({ drafting }: { drafting: Drafting }) {
  const { t } = useApp()
  const id = useId()
  const { goal, draft, text, setAside } = useStore(drafting.work)
  const { busy } = useStore(drafting.activity)
  const restore = (
    <Button variant="outline" size="sm" disabled={busy !== undefined} onClick={drafting.restore}>
      {t('dialog.restore')}
    </Button>
  )

  return (
    <>
      <div className="pacer-stacked">
        <label htmlFor={`${id}goal`}>{t('dialog.goal')}</label>
        <textarea
          id={`${id}goal`}
          className="pacer-input"
          rows={draft ? 1 : 2}
          placeholder={t('dialog.goalHint')}
          aria-invalid={goal.length > LIMITS.goalChars}
          value={goal}
          onChange={(event) => drafting.edit({ goal: event.target.value })}
        />
        {draft && draft.goal.trim() !== goal.trim() && <p className="pacer-small">{t('dialog.goalChanged')}</p>}
      </div>
      {draft?.warning && <Notice tone="warn">{pick(t, draft.warning)}</Notice>}
      {setAside !== null && <Notice action={restore}>{t('dialog.setAside')}</Notice>}
      {draft && (
        <div className="pacer-stacked pacer-brief">
          <div className="pacer-row">
            <label className="pacer-grow" htmlFor={`${id}brief`}>
              {t('dialog.brief')}
            </label>
            <span className="pacer-small">{t(text === draft.text ? 'dialog.briefHint' : 'dialog.edited')}</span>
          </div>
          <textarea
            id={`${id}brief`}
            className="pacer-input"
            spellCheck={false}
            readOnly={busy === 'starting'}
            value={text}
            onChange={(event) => drafting.edit({ text: event.target.value })}
          />
        </div>
      )}
    </>
  )
}
