import { useEffect, useId, useRef, useState } from 'react'
import type { HandoffView } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import type { Loaded } from '../data/server.ts'
import { useStore } from '../data/store.ts'
import { Button } from '../host/primitives.ts'
import { pick } from '../ui/format.ts'
import { Icon } from '../ui/Icon.tsx'
import { LoadFailure, Loading, Notice } from '../ui/Notice.tsx'
import { BriefEditor } from './BriefEditor.tsx'
import type { Drafting } from './drafts.ts'
import { HandoffState } from './HandoffState.tsx'
import { useOpenSession } from './use-handoff.ts'

interface Props {
  handoff: Loaded<HandoffView>
  drafting: Drafting
  running: boolean
  onClose: () => void
}

/** Edits take two clicks to throw away. */
function Discard({ edited, onDiscard }: { edited: boolean; onDiscard: () => void }) {
  const { t } = useApp()
  const [asking, setAsking] = useState(false)
  return (
    <Button onBlur={() => setAsking(false)} onClick={() => (edited && !asking ? setAsking(true) : onDiscard())}>
      <span className={asking ? 'pacer-bad' : undefined}>{t(asking ? 'dialog.discardEdits' : 'dialog.discard')}</span>
    </Button>
  )
}

/** A native dialog, because it traps and returns focus and rc.8's `Modal` does neither. */
export function HandoffDialog({ handoff: { data: view, failure: loadFailure }, drafting, running, onClose }: Props) {
  const { t } = useApp()
  const titleId = useId()
  const dialog = useRef<HTMLDialogElement>(null)
  const { draft, text, setAside } = useStore(drafting.work)
  const { busy, failure } = useStore(drafting.activity)
  const { open, missing } = useOpenSession()
  const pass = busy ?? view?.pass

  useEffect(() => {
    dialog.current?.showModal()
    dialog.current?.querySelector('textarea')?.focus()
  }, [])

  async function start() {
    const successor = await drafting.start()
    if (successor) await open(successor)
  }

  return (
    <dialog ref={dialog} className="pacer-dialog" aria-labelledby={titleId} onClose={onClose}>
      <div className="pacer-row">
        <h2 id={titleId} className="pacer-grow">
          {t('dialog.title')}
        </h2>
        <button
          type="button"
          className="pacer-plain pacer-chip"
          aria-label={t('close')}
          onClick={() => dialog.current?.close()}
        >
          <Icon name="close" />
        </button>
      </div>
      <div className="pacer-dialog-body">
        {!draft && <p className="pacer-muted">{t('dialog.intro')}</p>}
        {loadFailure && !failure && <LoadFailure failure={loadFailure} />}
        {!view && !loadFailure && <Loading />}
        {view && <HandoffState view={view} onDismiss={() => drafting.send('handoff-dismiss')} />}
        <BriefEditor drafting={drafting} />
      </div>
      {running && <Notice>{t('dialog.running')}</Notice>}
      {missing && <Notice tone="error">{t('link.missing')}</Notice>}
      {failure && <Notice tone="error">{pick(t, failure.message)}</Notice>}
      <div className="pacer-row">
        {draft && !pass && <Discard edited={text !== draft.text || setAside !== null} onDiscard={drafting.discard} />}
        <span className="pacer-grow pacer-row pacer-muted" role="status">
          {pass && <Icon name="spinner" />}
          {pass && t(`handoff.${pass}`)}
        </span>
        <Button
          variant={draft || pass ? 'outline' : 'primary'}
          disabled={pass === 'starting' || (running && !pass)}
          onClick={() => (pass ? drafting.send('handoff-cancel') : drafting.write())}
        >
          {t(pass === 'writing' ? 'cancel' : draft ? 'dialog.rewrite' : 'dialog.write')}
        </Button>
        {draft && (
          <Button
            variant="primary"
            disabled={Boolean(pass) || running || view?.dryRun === true || text.trim() === ''}
            onClick={start}
          >
            {t('dialog.start')}
          </Button>
        )}
      </div>
    </dialog>
  )
}
