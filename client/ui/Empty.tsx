import { CodeSpans } from './CodeSpans.tsx'
import { Icon } from './Icon.tsx'

export function Empty({ title, text }: { title: string; text: string }) {
  return (
    <div className="pacer-stacked pacer-empty">
      <Icon name="clock" />
      <h2>{title}</h2>
      <p className="pacer-muted">
        <CodeSpans text={text} />
      </p>
    </div>
  )
}
