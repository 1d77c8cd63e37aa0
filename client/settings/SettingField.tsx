import { type KeyboardEvent, type MouseEvent, useState } from 'react'
import type { Setting } from '../../src/shared/wire.ts'
import { status } from '../data/server.ts'
import { useStore } from '../store.ts'
import { pick, t } from '../text/index.ts'
import { type ControlProps, Field, SWITCH } from '../ui/Field.tsx'
import { afterPress } from './after-press.ts'
import { type Edit, edits, inCardUnit, save, setEdit, unitOf } from './edits.ts'

interface Props {
  setting: Setting
  disabled: boolean
  /** What holds while the field is empty. */
  placeholder: string
}

type InputProps = Props & ControlProps & { edit: Edit | undefined }

/** Saves on Enter or blur. What was typed stays until the server has taken it, or Escape drops it. */
function TextInput({ setting, edit, ...input }: InputProps) {
  const [typed, setTyped] = useState<string>()
  // A Reset that failed has no text to try again.
  const refused = (edit?.cause && edit.text) || undefined
  const pending = edit?.state === 'saving' ? edit.text : undefined
  const text = typed ?? pending ?? refused ?? inCardUnit(setting.kind, setting.value)
  const unit = unitOf(setting)

  /** A default that is typed is saved too, since some keys act by being written. */
  function commit(unsaved: string | undefined) {
    setTyped(undefined)
    if (unsaved !== undefined) void save(setting, unsaved)
    else if (edit?.state === 'dropped') setEdit(setting)
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Enter') commit(typed ?? refused)
    if (event.key !== 'Escape' || (typed ?? refused) === undefined) return
    // dsh would close the settings, and the person would not see what became of the text.
    event.stopPropagation()
    setTyped(undefined)
    if (pending === undefined) setEdit(setting, { setting, text, state: 'dropped' })
  }

  function onType(next: string) {
    setTyped(next)
    if (edit?.state === 'saved' || edit?.state === 'dropped') setEdit(setting)
  }

  return (
    <span className="pacer-row pacer-input">
      <input
        {...input}
        autoComplete="off"
        aria-invalid={refused !== undefined}
        value={text}
        // React raises no change for text that is replaced by the same text.
        onInput={(event) => onType(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        // A save can move the rows or flip a switch, which must not happen under a click that has begun.
        onBlur={() => afterPress(() => commit(typed))}
      />
      {unit && /^[\d.,]+$/.test(text) && <span className="pacer-small">{t(`unit.${unit}`)}</span>}
    </span>
  )
}

/** The control that suits the setting's kind. */
function Control(props: InputProps) {
  const { setting, edit, placeholder: _, ...control } = props
  const chosen = (edit?.state === 'saving' && edit.text) || String(setting.value)
  const [on = '', off = ''] = setting.options.map(({ value }) => value)
  if (setting.kind === 'switch')
    return (
      <input
        {...control}
        {...SWITCH}
        checked={chosen === on}
        onChange={() => save(setting, chosen === on ? off : on)}
      />
    )
  if (setting.kind !== 'choice') return <TextInput {...props} />
  return (
    <select {...control} className="pacer-input" value={chosen} onChange={({ target }) => save(setting, target.value)}>
      {setting.options.map(({ value, name }) => (
        <option key={value} value={value}>
          {pick(name)}
        </option>
      ))}
    </select>
  )
}

/** The row of one live key. */
export function SettingField({ notes, ...props }: Props & { notes: string[] }) {
  const { setting, disabled } = props
  const revision = useStore(status).data?.settings.revision
  const last = useStore(edits)[setting.key]
  // How a save ended lapses when the config files change again, since it may then be untrue.
  const edit = (last?.revision ?? revision) === revision ? last : undefined
  const label = pick(setting.label)
  const error = edit?.state === 'failed' ? t('settings.notSaved', { cause: edit.cause ?? '' }) : edit?.cause

  function reset({ currentTarget }: MouseEvent) {
    void save(setting, '')
    // The button is about to go, and would take the focus with it.
    currentTarget.parentElement?.querySelector('label')?.control?.focus()
  }

  const marks = (
    <>
      {setting.isSaved && <span className="pacer-tag">{t('settings.overridden')}</span>}
      {setting.isSaved && (
        <button
          className="pacer-small pacer-link"
          aria-label={t('settings.resetField', { label })}
          disabled={disabled}
          onClick={reset}
        >
          {t('settings.reset')}
        </button>
      )}
      <span className="pacer-small" role="status">
        {edit && edit.state !== 'invalid' && edit.state !== 'failed' && t(`settings.${edit.state}`)}
      </span>
    </>
  )
  return (
    <Field label={label} marks={marks} hint={pick(setting.hint)} error={error} notes={notes}>
      {(control) => <Control {...control} {...props} edit={edit} />}
    </Field>
  )
}
