import type { ButtonHTMLAttributes } from 'react'
import { Icon, type IconName } from './Icon.tsx'

export interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  /** Without one, the button is quiet: it has no frame, and only `data-tone` colours it. */
  variant?: 'primary' | 'outline'
  icon?: IconName | false | undefined
}

/** Drawn with dsh's theme like its own button. Importing that one would lose the whole UI on a dsh that has moved it. */
export function Button({ variant, icon, className = '', children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`pacer-button ${className}`} data-variant={variant} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  )
}
