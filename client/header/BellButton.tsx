import { useLayoutEffect, useRef } from 'react'
import { useApp } from '../data/app.ts'
import { useStore } from '../data/store.ts'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Notice } from '../ui/Notice.tsx'

const GAP_PX = 8

/** The bell's switch. While the browser stands in its way, a panel under it says why. */
export function BellButton() {
  const { bell } = useApp()
  const { on, obstacle } = useStore(bell.switch)
  const button = useRef<HTMLButtonElement>(null)
  const panel = useRef<HTMLDivElement>(null)

  // A popover lies above the whole page, so the header cannot clip it.
  useLayoutEffect(() => {
    if (!panel.current || !button.current) return
    // Until it is a popover it takes room in the header, which moves the button.
    panel.current.popover = 'manual'
    const { bottom, right } = button.current.getBoundingClientRect()
    panel.current.style.setProperty('--pacer-top', `${bottom + GAP_PX}px`)
    panel.current.style.setProperty('--pacer-right', `${window.innerWidth - right}px`)
    panel.current.togglePopover(true)
  }, [obstacle])

  return (
    <>
      <Plain
        buttonRef={button}
        className="pacer-round pacer-icon-button"
        aria-label={t('notify.label')}
        aria-pressed={on}
        title={t('notify.hint')}
        onClick={on ? bell.switch.turnOff : bell.switch.turnOn}
      >
        <Icon name={obstacle ? 'alert' : 'bell'} />
      </Plain>
      {obstacle && (
        <div ref={panel} className="pacer-floating pacer-bell-panel" data-pacer="bell-obstacle">
          <Notice tone="warn" action={{ label: t('notify.leaveOff'), onClick: bell.switch.turnOff }}>
            {t(`notify.${obstacle}`)}
          </Notice>
        </div>
      )}
    </>
  )
}
