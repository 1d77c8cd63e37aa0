import { Icon } from '../ui/Icon.tsx'

export function Empty({ title, text }: { title: string; text: string }) {
  return (
    <div className="pacer-empty">
      <Icon name="clock" />
      <h2 className="pacer-verdict">{title}</h2>
      <p className="pacer-muted">{text}</p>
    </div>
  )
}
