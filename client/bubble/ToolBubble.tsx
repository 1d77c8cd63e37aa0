import { useState } from 'react'
import type { ToolProps } from '../host/slots.tsx'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { parseObject } from '../ui/json.ts'
import { useReveal } from '../ui/use-reveal.ts'
import { timed } from '../ui/words.ts'
import { CallPanel } from './CallPanel.tsx'
import { useHint } from './use-hint.ts'

function describe({ verb, call }: ToolProps): string {
  if (call.state === 'failed') return t('bubble.failed', { name: t(`verb.${verb}`) })
  const estimateMs = verb === 'estimate' && parseObject(call.input)?.estimateMs
  if (typeof estimateMs === 'number') return timed('bubble.estimated', estimateMs)
  return t(`verb.${verb}`)
}

export function ToolBubble(props: ToolProps) {
  const { sessionId, verb, call } = props
  const [open, setOpen] = useState(false)
  const hint = useHint(`${sessionId} ${call.id} ${verb}`, call.time)
  const ref = useReveal<HTMLDivElement>(open)
  const label = describe(props)

  return (
    <div
      ref={ref}
      className="pacer pacer-content pacer-bubble pacer-revealed"
      data-pacer="bubble"
      data-state={call.state}
    >
      <Plain
        className="pacer-row pacer-marker"
        aria-label={label}
        aria-expanded={open}
        data-hint={hint}
        onClick={() => setOpen(!open)}
      >
        <span className="pacer-round pacer-dot">{call.state === 'failed' && <Icon name="close" />}</span>
        <span className="pacer-hint">{label}</span>
      </Plain>
      {open && <CallPanel {...props} />}
    </div>
  )
}
