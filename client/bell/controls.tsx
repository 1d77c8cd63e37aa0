/** The bell's switch, as a button and as a row of a form. It belongs to the browser, and not to the config. */
import { useId } from 'react'
import { useStore } from '../store.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { Field, SWITCH } from '../ui/Field.tsx'
import { Notice } from '../ui/Notice.tsx'
import { bell, turnOff, turnOn } from './switch.ts'

/** A popover lies above the whole page, so the header cannot clip it. */
function float(panel: HTMLElement | null): void {
  panel?.setAttribute('popover', 'manual')
  panel?.showPopover()
}

/** While the browser stands in the bell's way, a panel says why. */
export function BellButton() {
  const { on, obstacle } = useStore(bell)
  const id = useId()
  function leaveOff(): void {
    document.getElementById(id)?.focus()
    turnOff()
  }
  return (
    <>
      <Button
        id={id}
        icon={obstacle ? 'alert' : 'bell'}
        aria-label={t('notify.label')}
        aria-pressed={on}
        title={t('notify.hint')}
        onClick={on ? turnOff : turnOn}
      />
      {obstacle && (
        <div ref={float} className="pacer" data-pacer="bell-obstacle">
          <Notice tone="warn" action={{ label: t('notify.leaveOff'), onClick: leaveOff }}>
            {t(`notify.${obstacle}`)}
          </Notice>
        </div>
      )}
    </>
  )
}

export function BellField() {
  const { on, obstacle } = useStore(bell)
  return (
    <Field label={t('notify.label')} hint={t('notify.hint')} error={obstacle && t(`notify.${obstacle}`)}>
      {(control) => <input {...control} {...SWITCH} checked={on} onChange={on ? turnOff : turnOn} />}
    </Field>
  )
}
