import { type DialogHTMLAttributes, useEffect, useId, useRef } from 'react'
import { t } from '../text/index.ts'
import { Plain } from './Button.tsx'
import { Icon } from './Icon.tsx'

interface Props extends DialogHTMLAttributes<HTMLDialogElement> {
  title: string
  /** The first field takes the focus at the start, and again when this changes. */
  stage?: string
}

/** A native dialog, because it traps and returns focus. */
export function Dialog({ title, stage, className = '', children, ...rest }: Props) {
  const titleId = useId()
  const ref = useRef<HTMLDialogElement>(null)
  useEffect(() => ref.current?.showModal(), [])
  useEffect(() => ref.current?.querySelector<HTMLElement>('.pacer-input')?.focus({ preventScroll: true }), [stage])
  return (
    <dialog ref={ref} className={`pacer-dialog ${className}`} aria-labelledby={titleId} {...rest}>
      <div className="pacer-row">
        <h2 id={titleId} className="pacer-grow">
          {title}
        </h2>
        <Plain className="pacer-chip" aria-label={t('close')} onClick={() => ref.current?.close()}>
          <Icon name="close" />
        </Plain>
      </div>
      {children}
    </dialog>
  )
}
