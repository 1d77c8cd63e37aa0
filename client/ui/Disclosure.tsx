import { type ReactNode, useState } from 'react'
import { Icon, type IconName } from './Icon.tsx'
import { useReveal } from './use-reveal.ts'

interface Props {
  icon?: IconName
  label: ReactNode
  /** Shown beside the line, outside its button. */
  aside?: ReactNode
  startsOpen?: boolean
  children: ReactNode
}

/** A line that opens to a panel, which is mounted only while open and comes into sight. */
export function Disclosure({ icon, label, aside, startsOpen = false, children }: Props) {
  const [chosen, setChosen] = useState<boolean>()
  const open = chosen ?? startsOpen
  const ref = useReveal<HTMLDivElement>(chosen === true)
  return (
    <div ref={ref} className="pacer-disclosure">
      <div className="pacer-row pacer-wrap">
        <button className="pacer-line" aria-expanded={open} onClick={() => setChosen(!open)}>
          {icon && <Icon name={icon} />}
          <span className="pacer-grow">{label}</span>
          <Icon name="chevron" />
        </button>
        {aside}
      </div>
      {open && <div className="pacer-panel">{children}</div>}
    </div>
  )
}

/** A disclosure that is a row of Chat by itself, quiet like dsh's own. `name` is its `data-pacer` name. */
export function ChatRow({ name, className = '', ...props }: Props & { name: string; className?: string }) {
  return (
    <div className={`pacer pacer-content ${className}`} data-pacer={name}>
      <Disclosure {...props} />
    </div>
  )
}
