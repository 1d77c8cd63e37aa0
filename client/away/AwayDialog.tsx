import { type FormEvent, useId, useState } from 'react'
import type { AwayView, Bilingual } from '../../src/shared/wire.ts'
import { BellField } from '../bell/controls.tsx'
import { ask, type Loaded } from '../data/server.ts'
import type { Answer } from '../host/channel.ts'
import { pick, t } from '../text/index.ts'
import { Budget } from '../ui/Budget.tsx'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Field } from '../ui/Field.tsx'
import { LoadState, Notice } from '../ui/Notice.tsx'

interface Props {
  sessionId: string
  away: Loaded<AwayView> & { reload: () => void }
  onClose: () => void
}

const NOTHING_TYPED = { limits: '', until: '' }

/** The fields are sent as they were typed, so they mean what they mean after `/away`. */
export function AwayDialog({ sessionId, away, onClose }: Props) {
  const formId = useId()
  const [typed, setTyped] = useState(NOTHING_TYPED)
  const [isBusy, setBusy] = useState(false)
  const [refusal, setRefusal] = useState<string>()
  const [startWarnings, setStartWarnings] = useState<Bilingual[]>([])
  const view = away.data
  const record = view?.record
  const warnings = [...(view?.warnings ?? []), ...(record ? startWarnings : [])]

  function settle(answer: Answer<AwayView>): void {
    setRefusal(answer.ok ? undefined : answer.text)
    away.reload()
  }

  async function start(event: FormEvent): Promise<void> {
    event.preventDefault()
    if (isBusy) return
    setBusy(true)
    const answer = await ask('away-start', { sessionId, ...typed })
    setBusy(false)
    settle(answer)
    if (!answer.ok) return
    setTyped(NOTHING_TYPED)
    // What the trial of the check showed is in this answer alone.
    setStartWarnings(answer.value.warnings.filter(({ en }) => !view?.warnings.some((known) => known.en === en)))
  }

  async function switchOff(): Promise<void> {
    const answer = await ask('away-off', { sessionId })
    settle(answer)
    if (answer.ok) onClose()
  }

  const field = (name: keyof typeof typed) => (
    <Field label={t(`away.${name}`)} hint={t(record ? `away.${name}Again` : `away.${name}Hint`)}>
      {(control) => (
        <input
          {...control}
          className="pacer-input"
          autoComplete="off"
          autoCapitalize="off"
          autoCorrect="off"
          spellCheck={false}
          value={typed[name]}
          onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
        />
      )}
    </Field>
  )

  return (
    <Dialog title={t('away.dialog')} onClose={onClose}>
      <form id={formId} className="pacer-grid pacer-dialog-body" onSubmit={(event) => void start(event)}>
        <LoadState {...away} />
        <div className="pacer-stacked">
          {view && !record && <p className="pacer-muted">{t('away.intro')}</p>}
          {record && view.lines.map((line, index) => <p key={index}>{pick(line)}</p>)}
        </div>
        <Budget lines={view?.budget} />
        {[...new Set(warnings.map((warning) => pick(warning)))].map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
        {field('limits')}
        {field('until')}
        <BellField />
      </form>
      {refusal && <Notice tone="error">{refusal}</Notice>}
      <div className="pacer-row pacer-actions">
        {record && (
          <Button variant="outline" onClick={switchOff}>
            {t('away.off')}
          </Button>
        )}
        <Button type="submit" form={formId} variant="primary" icon={isBusy && 'spinner'}>
          {t(isBusy && typed.until ? 'away.trying' : record ? 'away.change' : 'away.start')}
        </Button>
      </div>
    </Dialog>
  )
}
