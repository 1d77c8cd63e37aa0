import { type ReactNode, useId } from 'react'
import { Notice } from './Notice.tsx'

export interface ControlProps {
  id: string
  'aria-describedby': string
}

interface Props {
  label: string
  /** Shown after the label. */
  marks?: ReactNode
  hint: string
  /** Takes the hint's place. */
  error?: string | undefined
  /** Each says why the value does something other than it seems to. */
  notes?: string[]
  children: (control: ControlProps) => ReactNode
}

/** Drawn like dsh's own switch, which cannot be tied to a label or a description. */
export const SWITCH = { type: 'checkbox', role: 'switch', className: 'pacer-switch' }

/** One row of a form: the words on one side, and a control on the other. */
export function Field({ label, marks, hint, error, notes = [], children }: Props) {
  const id = useId()
  return (
    <div className="pacer-row pacer-field">
      <div className="pacer-grow">
        <div className="pacer-inline">
          <label htmlFor={id}>{label}</label>
          {marks}
        </div>
        <div id={`${id}hint`} className="pacer-stacked pacer-small">
          {error ? (
            <p className="pacer-bad" role="alert">
              {error}
            </p>
          ) : (
            hint
          )}
          {notes.map((note) => (
            <Notice key={note} tone="warn">
              {note}
            </Notice>
          ))}
        </div>
      </div>
      {children({ id, 'aria-describedby': `${id}hint` })}
    </div>
  )
}
