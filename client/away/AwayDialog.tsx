import { type FormEvent, type MouseEvent, useId, useState } from 'react'
import type { AwayView, Bilingual } from '../../src/shared/wire.ts'
import { useApp } from '../data/app.ts'
import type { Answer, Failure, Loaded } from '../data/server.ts'
import { Field } from '../settings/Field.tsx'
import { NotifyField } from '../settings/Section.tsx'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { budgetText, failureText, pick } from '../ui/words.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Meter } from '../ui/Meter.tsx'
import { LoadState, Notice } from '../ui/Notice.tsx'

interface Props {
  sessionId: string
  away: Loaded<AwayView>
  onChange: () => void
  onClose: () => void
}

const NOTHING_TYPED = { limits: '', until: '' }

/** The fields are sent as they were typed, so they mean what they mean after `/away`. */
export function AwayDialog({ sessionId, away, onChange, onClose }: Props) {
  const { server } = useApp()
  const formId = useId()
  const [typed, setTyped] = useState(NOTHING_TYPED)
  const [isBusy, setBusy] = useState(false)
  const [refusal, setRefusal] = useState<Failure>()
  const [startWarnings, setStartWarnings] = useState<Bilingual[]>([])
  const view = away.data
  const record = view?.record
  const warnings = [...(view?.warnings ?? []), ...(record ? startWarnings : [])]

  function settle(answer: Answer<AwayView>): void {
    setRefusal(answer.ok ? undefined : answer)
    onChange()
  }

  async function start(event: FormEvent): Promise<void> {
    event.preventDefault()
    if (isBusy) return
    setBusy(true)
    const answer = await server.ask('away-start', { sessionId, ...typed })
    setBusy(false)
    settle(answer)
    if (!answer.ok) return
    setTyped(NOTHING_TYPED)
    // What the trial of the check showed is in this answer alone.
    setStartWarnings(answer.value.warnings.filter(({ en }) => !view?.warnings.some((known) => known.en === en)))
  }

  async function switchOff({ currentTarget }: MouseEvent): Promise<void> {
    const answer = await server.ask('away-off', { sessionId })
    settle(answer)
    if (answer.ok) currentTarget.closest('dialog')?.close()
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
    <Dialog title={t('away.dialog')} className="pacer-away" onClose={onClose}>
      <form id={formId} className="pacer-dialog-body" onSubmit={(event) => void start(event)}>
        <LoadState {...away} />
        <div className="pacer-stacked">
          {view && !record && <p className="pacer-muted">{t('away.intro')}</p>}
          {record && view.lines.map((line, index) => <p key={index}>{pick(line)}</p>)}
        </div>
        {view?.budget.map((line) => (
          <div key={line.total} className="pacer-stacked pacer-small">
            {budgetText(line)}
            <Meter value={line.share} fill={line.share > 1 ? 'over' : 'model'} />
          </div>
        ))}
        {[...new Set(warnings.map((warning) => pick(warning)))].map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
        {field('limits')}
        {field('until')}
        <NotifyField />
      </form>
      {refusal && <Notice tone="error">{failureText(refusal)}</Notice>}
      <div className="pacer-row pacer-dialog-actions">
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
