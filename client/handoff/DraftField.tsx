import { type TextareaHTMLAttributes, useState } from 'react'

interface Props extends Omit<TextareaHTMLAttributes<HTMLTextAreaElement>, 'onChange'> {
  value: string
  onChange: (text: string) => void
}

/** The server takes secrets out of what it stores, so its text replaces the typed one only after the field is left. */
export function DraftField({ value, onChange, ...field }: Props) {
  const [typed, setTyped] = useState<string>()
  return (
    <textarea
      {...field}
      className="pacer-input"
      value={typed ?? value}
      onBlur={() => setTyped(undefined)}
      onChange={({ target }) => {
        setTyped(target.value)
        onChange(target.value)
      }}
    />
  )
}
