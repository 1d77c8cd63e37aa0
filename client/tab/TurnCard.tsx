import { useLayoutEffect, useRef, useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { TurnView } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { useReveal } from '../ui/use-reveal.ts'
import { timed } from '../ui/words.ts'
import { totalMs } from './buckets.ts'
import { SplitBar } from './Split.tsx'
import { TurnDetails } from './TurnDetails.tsx'

/** A request to move the focus to a turn. Each is a new object, so that choosing the same turn twice works. */
export interface Choice {
  turn: number
  opens: boolean
}

const REASONS = ['running', 'aborted', 'error', 'interrupted', 'blocked', 'max-tokens', 'forked'] as const

function reasonText(reason: string): string {
  const known = REASONS.find((name) => name === reason)
  return known ? t(`reason.${known}`) : reason
}

interface Props {
  sessionId: string
  turn: TurnView & { prompt?: string }
  /** The time that fills the width of a bar. */
  fullMs: number
  choice: Choice | undefined
}

export function TurnCard({ sessionId, turn, fullMs, choice }: Props) {
  const [open, setOpen] = useState(false)
  const [followed, setFollowed] = useState<Choice>()
  if (choice?.opens && choice !== followed) {
    setFollowed(choice)
    setOpen(true)
  }
  const head = useRef<HTMLButtonElement>(null)
  const card = useReveal<HTMLLIElement>(open)

  useLayoutEffect(() => {
    if (!choice) return
    head.current?.focus({ preventScroll: choice.opens })
    if (choice.opens) head.current?.scrollIntoView({ block: 'center' })
  }, [choice])

  return (
    <li ref={card} data-pacer-turn={turn.turn}>
      <Plain buttonRef={head} className="pacer-turn" aria-expanded={open} onClick={() => setOpen(!open)}>
        <b>{t('turn', { n: turn.turn })}</b>
        <span className="pacer-row pacer-turn-about">
          {turn.prompt && !open && <span className="pacer-muted pacer-shortened">{turn.prompt}</span>}
          {turn.reason !== 'completed' && (
            <span className="pacer-tag" data-tone={turn.reason === 'running' ? 'info' : undefined}>
              {reasonText(turn.reason)}
            </span>
          )}
          {turn.overrunMs !== null && (
            <span className="pacer-tag" data-tone="error">
              {timed('over', turn.overrunMs)}
            </span>
          )}
        </span>
        <SplitBar buckets={turn} fullMs={fullMs} />
        <span className="pacer-turn-time">{formatDuration(totalMs(turn))}</span>
        <Icon name="chevron" />
      </Plain>
      {open && <TurnDetails sessionId={sessionId} turn={turn.turn} view={turn} />}
    </li>
  )
}
