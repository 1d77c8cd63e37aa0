import { type ReactNode, useId } from 'react'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'

export interface ControlProps {
  id: string
  'aria-describedby': string
}

interface Props {
  label: string
  hint: string
  /** Takes the hint's place. */
  error?: string | undefined
  /** Each says why the value does something other than it seems to. */
  notes?: string[]
  state?: 'saving' | 'saved' | 'dropped' | undefined
  /** Given while the key has a value of its own to clear. */
  reset?: { run: () => void; disabled: boolean } | undefined
  children: (control: ControlProps) => ReactNode
}

/** One row of the card: the words on one side, and a control on the other. */
export function Field({ label, hint, error, notes = [], state, reset, children }: Props) {
  const id = useId()

  function onReset() {
    reset?.run()
    // The button is about to go, and would take the focus with it.
    document.getElementById(id)?.focus()
  }

  return (
    <div className="pacer-row pacer-field">
      <div className="pacer-grow">
        <div className="pacer-row pacer-field-head">
          <label htmlFor={id}>{label}</label>
          {reset && (
            <>
              <span className="pacer-tag">{t('settings.overridden')}</span>
              <Plain
                className="pacer-small pacer-reset"
                aria-label={t('settings.resetField', { label })}
                disabled={reset.disabled}
                onClick={onReset}
              >
                {t('settings.reset')}
              </Plain>
            </>
          )}
          <span className="pacer-row pacer-small pacer-saved" role="status">
            {state === 'saved' && <Icon name="check" />}
            {state && t(`settings.${state}`)}
          </span>
        </div>
        <div id={`${id}hint`} className="pacer-small">
          {error ? (
            <p className="pacer-bad" role="alert">
              {error}
            </p>
          ) : (
            <p>{hint}</p>
          )}
          {notes.map((note) => (
            <Note key={note}>{note}</Note>
          ))}
        </div>
      </div>
      {children({ id, 'aria-describedby': `${id}hint` })}
    </div>
  )
}

export function Note({ children }: { children: string }) {
  return (
    <p className="pacer-small pacer-setting-note">
      <Icon name="alert" />
      <span className="pacer-grow">{children}</span>
    </p>
  )
}
