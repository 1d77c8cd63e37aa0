declare module '*.css' {
  const text: string
  export default text
}

/** dsh supplies this module at run time. Its other exports differ between generations. */
declare module '@deepseek-ai/dsh-client-ui-primitives' {
  import type { ButtonHTMLAttributes, ComponentType, ReactNode } from 'react'

  export const Button: ComponentType<
    ButtonHTMLAttributes<HTMLButtonElement> & {
      variant?: 'primary' | 'ghost' | 'outline'
      size?: 'md' | 'sm'
      icon?: ReactNode
    }
  >
}
