import { useLayoutEffect, useRef, useState } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { TurnView } from '../../src/shared/wire.ts'
import { type Translate, useApp } from '../app.ts'
import { count, extent, formatTime } from '../ui/format.ts'
import { Icon } from '../ui/Icon.tsx'
import { activeMs, totalMs } from './buckets.ts'
import { SplitBar, SplitFigures, ToolList } from './Split.tsx'

/** A request to open a turn. Each is a new object, so that choosing the same turn twice works. */
export interface Choice {
  turn: number
}

const REASONS = ['running', 'aborted', 'error', 'interrupted', 'blocked', 'max-tokens'] as const

function reasonText(t: Translate, reason: string): string {
  const known = REASONS.find((name) => name === reason)
  return known ? t(`reason.${known}`) : reason
}

export function TurnDetails({ turn }: { turn: TurnView }) {
  const { t } = useApp()
  const time = (ms: number) => ({ time: formatDuration(ms) })
  const facts = [
    turn.estimateMs === null
      ? t('turn.unestimated')
      : t('turn.estimated', { estimate: formatDuration(turn.estimateMs), ...time(activeMs(turn)) }),
    turn.waits > 0 && count(t, 'waits', turn.waits),
    turn.retryMs > 0 && t('turn.retry', time(turn.retryMs)),
    turn.compactionMs > 0 && t('turn.compaction', time(turn.compactionMs)),
    turn.wakenReason !== null && t('turn.waken', { reason: turn.wakenReason }),
  ]
  return (
    <div className="pacer-details">
      <SplitFigures buckets={turn} />
      <p className="pacer-small pacer-grow">{facts.filter(Boolean).join(' · ')}</p>
      {turn.tools.length > 0 ? (
        <ToolList tools={turn.tools} fullMs={activeMs(turn)} />
      ) : (
        <p className="pacer-small">{t('turn.noTools')}</p>
      )}
      {turn.introspectMs > 0 && (
        <p className="pacer-small">
          {t('turn.reflection', { model: formatDuration(turn.reflection.modelMs), ...time(turn.introspectMs) })}
        </p>
      )}
      {turn.reflection.tools.length > 0 && (
        <ToolList tools={turn.reflection.tools} fullMs={activeMs(turn)} fill="introspect" />
      )}
    </div>
  )
}

export function TurnCard({ turn, topMs, choice }: { turn: TurnView; topMs: number; choice: Choice | undefined }) {
  const { t } = useApp()
  // Once toggled, the card ignores the choice that was current then.
  const [toggled, setToggled] = useState<{ open: boolean; choice?: Choice | undefined }>({ open: false })
  const open = choice && choice !== toggled.choice ? true : toggled.open
  const head = useRef<HTMLButtonElement>(null)

  useLayoutEffect(() => {
    if (!choice) return
    head.current?.focus({ preventScroll: true })
    head.current?.parentElement?.scrollIntoView({ block: 'center' })
  }, [choice])

  return (
    <li data-pacer-turn={turn.turn}>
      <button
        ref={head}
        type="button"
        className="pacer-plain pacer-turn"
        aria-expanded={open}
        onClick={() => setToggled({ open: !open, choice })}
      >
        <b>{t('turn', { n: turn.turn })}</b>
        <span className="pacer-row">
          <span className="pacer-small">{formatTime(t, turn.startedAt)}</span>
          {turn.reason !== 'completed' && (
            <span className="pacer-tag" data-tone={turn.reason === 'running' ? 'info' : undefined}>
              {reasonText(t, turn.reason)}
            </span>
          )}
          {turn.overrunMs !== null && (
            <span className="pacer-tag" data-tone="error">
              {t('over', { time: formatDuration(turn.overrunMs) })}
            </span>
          )}
        </span>
        <SplitBar buckets={turn} width={extent(totalMs(turn), topMs)} />
        <span>{formatDuration(totalMs(turn))}</span>
        <Icon name="chevron" />
      </button>
      {open && <TurnDetails turn={turn} />}
    </li>
  )
}
