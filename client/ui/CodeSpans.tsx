import { Fragment, type ReactNode } from 'react'

const CODE_SPAN = /`([^`]+)`/

/** Our sentences mark a command's or a tool's name with backticks. `plain` draws the words between such names. */
export function CodeSpans({ text, plain }: { text: string; plain?: ((text: string) => ReactNode) | undefined }) {
  return text
    .split(CODE_SPAN)
    .map((part, index) =>
      index % 2 === 1 ? <code key={index}>{part}</code> : <Fragment key={index}>{plain?.(part) ?? part}</Fragment>,
    )
}
