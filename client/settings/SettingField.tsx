import { type KeyboardEvent, useState } from 'react'
import { formatFullDuration } from '../../src/shared/duration.ts'
import { exactPercent } from '../../src/shared/shares.ts'
import type { Setting } from '../../src/shared/wire.ts'
import type { Failure } from '../data/server.ts'
import { t } from '../text/index.ts'
import { failureText, pick } from '../ui/words.ts'
import { Switch } from '../ui/Switch.tsx'
import { afterPress } from './after-press.ts'
import { type ControlProps, Field } from './Field.tsx'
import { type Saver, useSaver } from './use-saver.ts'

interface Props {
  setting: Setting
  notes: string[]
  disabled: boolean
  /** What holds while the field is empty. */
  placeholder?: string | undefined
}

type NumberKind = 'time' | 'share' | 'count'

const isNumber = (kind: Setting['kind']): kind is NumberKind => kind === 'time' || kind === 'share' || kind === 'count'

/** A time this long is hard to read in seconds. */
const MIN_MS_WITH_UNITS = 600_000

/** A number in the unit that stands beside its field, or a long time with units of its own. */
function inCardUnit(kind: Setting['kind'], value: Setting['value']): string {
  if (typeof value !== 'number') return String(value ?? '')
  if (kind === 'time') return value >= MIN_MS_WITH_UNITS ? formatFullDuration(value) : String(value / 1000)
  return kind === 'share' ? String(exactPercent(value)) : value.toLocaleString('en-US')
}

/** What a number field takes, in the card's units. */
function expected(kind: NumberKind, { min, max }: Setting): string {
  if (kind === 'count' || max >= Number.MAX_SAFE_INTEGER) return t(`invalid.${kind}`, { min: inCardUnit(kind, min) })
  if (kind === 'share') return t('invalid.shareRange', { max: exactPercent(max) })
  return t('invalid.timeRange', { min: formatFullDuration(min), max: formatFullDuration(max) })
}

export function causeOf(setting: Setting, failure: Failure): string {
  return failure.code === 'bad-request' && isNumber(setting.kind)
    ? expected(setting.kind, setting)
    : failureText(failure)
}

function errorOf(setting: Setting, failure: Failure): string {
  const cause = causeOf(setting, failure)
  return failure.code === 'bad-request' ? cause : t('settings.notSaved', { cause })
}

interface InputProps extends ControlProps, Omit<Props, 'notes'> {
  saver: Saver
  onDrop: (isDropped: boolean) => void
}

/** Saves on Enter or blur. What was typed stays until the server has taken it, or Escape drops it. */
function TextInput({ setting: { kind, value, isSaved }, saver, onDrop, ...input }: InputProps) {
  const [typed, setTyped] = useState<string>()
  const inForce = inCardUnit(kind, value)
  // A Reset that failed has no text to try again.
  const refused = (saver.outcome?.failure && saver.outcome.text) || undefined
  const text = typed ?? saver.pending ?? refused ?? inForce

  function commit(unsaved: string | undefined) {
    setTyped(undefined)
    if (unsaved === undefined) return
    // A default that is typed is saved too, since some keys act by being written.
    const isStored = unsaved.trim() === inForce && (isSaved || value === null)
    if (isStored && saver.pending === undefined) saver.forget()
    else void saver.save(unsaved)
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Enter') commit(typed ?? refused)
    if (event.key !== 'Escape' || (typed ?? refused) === undefined) return
    // dsh would close the settings, and the person would not see what became of the text.
    event.stopPropagation()
    setTyped(undefined)
    saver.forget()
    onDrop(true)
  }

  /** A save can move the rows or flip a switch, which must not happen under a click that has begun. */
  function onBlur() {
    afterPress(() => {
      onDrop(false)
      commit(typed)
    })
  }

  function onType(next: string) {
    setTyped(next)
    onDrop(false)
    if (!saver.outcome?.failure) saver.forget()
  }

  return (
    <span className="pacer-row pacer-input pacer-number">
      <input
        {...input}
        autoComplete="off"
        aria-invalid={refused !== undefined}
        value={text}
        // React raises no change for text that is replaced by the same text.
        onInput={(event) => onType(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onBlur={onBlur}
      />
      {isNumber(kind) && /^[\d.,]+$/.test(text) && <span className="pacer-small">{t(`unit.${kind}`)}</span>}
    </span>
  )
}

/** The row of one live key, with the control that suits its kind. */
export function SettingField({ setting, notes, disabled, placeholder }: Props) {
  const saver = useSaver(setting)
  const [isDropped, setDropped] = useState(false)
  const error = saver.outcome?.failure && errorOf(setting, saver.outcome.failure)
  const chosen = saver.pending || String(setting.value)

  function state() {
    if (saver.pending !== undefined) return 'saving'
    if (isDropped) return 'dropped'
    if (!saver.outcome || error) return undefined
    return 'saved'
  }

  function control(props: ControlProps) {
    const { kind, options } = setting
    if (kind === 'switch') {
      const [on = '', off = ''] = options.map(({ value }) => value)
      return (
        <Switch
          {...props}
          disabled={disabled}
          checked={chosen === on}
          onChange={(next) => saver.save(next ? on : off)}
        />
      )
    }
    if (kind !== 'choice')
      return <TextInput {...props} {...{ setting, saver, disabled, placeholder }} onDrop={setDropped} />
    return (
      <select
        {...props}
        className="pacer-input"
        disabled={disabled}
        value={chosen}
        onChange={(event) => saver.save(event.target.value)}
      >
        {options.map(({ value, name }) => (
          <option key={value} value={value}>
            {pick(name)}
          </option>
        ))}
      </select>
    )
  }

  return (
    <Field
      label={pick(setting.label)}
      hint={pick(setting.hint)}
      error={error}
      notes={notes}
      state={state()}
      reset={setting.isSaved ? { run: () => saver.save(''), disabled } : undefined}
    >
      {control}
    </Field>
  )
}
