import type { ButtonHTMLAttributes, Ref } from 'react'
import { Icon, type IconName } from './Icon.tsx'

export interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  variant?: 'primary' | 'ghost' | 'outline'
  size?: 'md' | 'sm'
  icon?: IconName | false
}

/** Drawn with dsh's theme like its own button. Importing that one would lose the whole UI on a dsh that has moved it. */
export function Button({ variant = 'ghost', size = 'md', icon, className = '', children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`pacer-button ${className}`} data-variant={variant} data-size={size} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  )
}

interface PlainProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  buttonRef?: Ref<HTMLButtonElement>
}

/** A button with no looks but those of its class. */
export function Plain({ className = '', buttonRef, ...rest }: PlainProps) {
  return <button ref={buttonRef} type="button" className={`pacer-plain ${className}`} {...rest} />
}
