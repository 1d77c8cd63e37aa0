import { type ReactNode, useEffect, useId, useLayoutEffect, useRef } from 'react'
import { t } from '../text/index.ts'
import { Button } from './Button.tsx'

interface Props {
  title: string
  size?: 'medium' | 'large' | undefined
  /** The first field takes the focus at the start, and again when this changes. */
  stage?: string
  onClose: () => void
  children: ReactNode
}

/** It is open for as long as it is mounted. A native dialog, because that traps and returns focus. */
export function Dialog({ title, size, stage, onClose, children }: Props) {
  const titleId = useId()
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const dialog = ref.current
    dialog?.showModal()
    return () => dialog?.close()
  }, [])
  useEffect(() => ref.current?.querySelector<HTMLElement>('.pacer-input')?.focus({ preventScroll: true }), [stage])
  // `close` comes a frame after Escape, too late for a press that opens the dialog again. `cancel` comes at once.
  const closing = { onCancel: onClose, onClose }
  return (
    <dialog ref={ref} className="pacer pacer-dialog" data-size={size} aria-labelledby={titleId} {...closing}>
      <div className="pacer-row">
        <h2 id={titleId} className="pacer-grow">
          {title}
        </h2>
        <Button icon="close" aria-label={t('close')} onClick={onClose} />
      </div>
      {children}
    </dialog>
  )
}
