import { type ReactNode, useState } from 'react'
import { Plain } from './Button.tsx'
import { Icon, type IconName } from './Icon.tsx'
import { useReveal } from './use-reveal.ts'

interface Props {
  icon?: IconName | 'dot'
  label: ReactNode
  /** Shown beside the line, outside its button. */
  aside?: ReactNode
  startsOpen?: boolean
  children: ReactNode
}

/** A quiet line like dsh's own in Chat. It opens to a panel, which is mounted only while open and comes into sight. */
export function Disclosure({ icon, label, aside, startsOpen = false, children }: Props) {
  const [chosen, setChosen] = useState<boolean>()
  const open = chosen ?? startsOpen
  const ref = useReveal<HTMLDivElement>(chosen === true)
  return (
    <div ref={ref} className="pacer-disclosure pacer-revealed">
      <div className="pacer-row">
        <Plain className="pacer-line" aria-expanded={open} onClick={() => setChosen(!open)}>
          {icon && (
            <span className="pacer-line-icon">
              {icon === 'dot' ? <span className="pacer-round pacer-dot" /> : <Icon name={icon} />}
            </span>
          )}
          <span className="pacer-grow">{label}</span>
          <Icon name="chevron" />
        </Plain>
        {aside}
      </div>
      {open && <div className="pacer-panel">{children}</div>}
    </div>
  )
}

/** A disclosure that is a row of Chat by itself. `name` is its `data-pacer` name. */
export function ChatRow({ name, ...props }: Props & { name: string }) {
  return (
    <div className="pacer pacer-content" data-pacer={name}>
      <Disclosure {...props} />
    </div>
  )
}
