import { type ReactNode, useId, useState } from 'react'
import { useApp } from '../app.ts'
import { Icon } from '../ui/Icon.tsx'
import type { Setting } from './use-setting.ts'

interface Labels {
  label: string
  hint: string
  /** The control's id. */
  id?: string
  /** The control that takes the focus after a reset, where that may disable this one. */
  resetTo?: string
}

interface FieldProps extends Labels {
  setting?: Setting | undefined
  problem?: string | undefined
  onReset?: () => void
  children: (control: { id: string; 'aria-describedby': string }) => ReactNode
}

export function Field({ label, hint, id: given, resetTo, setting, problem, onReset, children }: FieldProps) {
  const { t } = useApp()
  const own = useId()
  const id = given ?? own
  const error = problem ?? (setting?.state === 'refused' ? t('settings.refused') : undefined)

  function reset() {
    onReset?.()
    void setting?.reset()
    // The button is about to go, and would take the focus with it.
    document.getElementById(resetTo ?? id)?.focus()
  }

  return (
    <div className="pacer-row pacer-field">
      <div className="pacer-grow">
        <div className="pacer-row">
          <label htmlFor={id}>{label}</label>
          {setting?.overridden && (
            <>
              <span className="pacer-tag">{t('settings.overridden')}</span>
              <button
                type="button"
                className="pacer-plain pacer-small pacer-reset"
                aria-label={t('settings.resetField', { label })}
                disabled={setting.disabled}
                onClick={reset}
              >
                {t('settings.reset')}
              </button>
            </>
          )}
          <span className="pacer-row pacer-small pacer-saved" role="status">
            {!error && setting?.state === 'saved' && <Icon name="check" />}
            {!error && setting?.state && t(setting.state === 'saved' ? 'settings.saved' : 'settings.saving')}
          </span>
        </div>
        <p id={`${id}hint`} className="pacer-small">
          {error ? (
            <span className="pacer-bad" role="alert">
              {error}
            </span>
          ) : (
            hint
          )}
        </p>
      </div>
      {children({ id, 'aria-describedby': `${id}hint` })}
    </div>
  )
}

interface SwitchProps extends Labels, Pick<FieldProps, 'setting' | 'problem'> {
  checked: boolean
  onChange: (checked: boolean) => void
}

export function SwitchField({ checked, onChange, ...field }: SwitchProps) {
  return (
    <Field {...field}>
      {(control) => (
        <button
          {...control}
          type="button"
          className="pacer-plain pacer-switch"
          role="switch"
          aria-checked={checked}
          disabled={field.setting?.disabled}
          onClick={() => onChange(!checked)}
        />
      )}
    </Field>
  )
}

interface NumberProps extends Labels {
  setting: Setting
  /** The value in force, as the person would type it. */
  shown: string
  unit: string
  placeholder?: string
  disabled?: boolean
  parse: (text: string) => number | undefined
  /** Says what `parse` accepts. */
  invalid: string
  onSave: (value: number) => Promise<boolean>
}

/** Saves on Enter or blur. What was typed stays until the host has taken it. */
export function NumberField({ shown, unit, placeholder, disabled, parse, invalid, onSave, ...field }: NumberProps) {
  const [typed, setTyped] = useState<{ text: string; rejected?: boolean }>()
  const off = disabled || field.setting.disabled
  const rejected = !off && typed?.rejected === true

  async function commit() {
    if (!typed) return
    if (typed.text.trim() === shown) return setTyped(undefined)
    const value = parse(typed.text)
    if (value === undefined) return setTyped({ ...typed, rejected: true })
    if (await onSave(value)) setTyped((latest) => (latest === typed ? undefined : latest))
  }

  return (
    <Field {...field} problem={rejected ? invalid : undefined} onReset={() => setTyped(undefined)}>
      {(control) => (
        <span className="pacer-number">
          <input
            {...control}
            className="pacer-input"
            inputMode="decimal"
            autoComplete="off"
            placeholder={placeholder}
            disabled={off}
            aria-invalid={rejected}
            value={off ? shown : (typed?.text ?? shown)}
            onChange={(event) => setTyped({ text: event.target.value })}
            onKeyDown={(event) => event.key === 'Enter' && !event.nativeEvent.isComposing && commit()}
            onBlur={commit}
          />
          <span className="pacer-small">{unit}</span>
        </span>
      )}
    </Field>
  )
}
