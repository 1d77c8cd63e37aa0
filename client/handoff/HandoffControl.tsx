import { useEffect } from 'react'
import type { LinkedSession } from '../../src/shared/wire.ts'
import type { SessionProps } from '../host/slots.tsx'
import { useStore } from '../store.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { percent } from '../ui/format.ts'
import { goTo } from '../ui/go-to.ts'
import type { IconName } from '../ui/Icon.tsx'
import { draftingOf } from './drafts.ts'
import { HandoffDialog } from './HandoffDialog.tsx'
import { metricText, progressText } from './HandoffState.tsx'
import { titleOf, whyClosed } from './links.tsx'
import { activityOf, canCancel, useHandoff } from './use-handoff.ts'

const LOOKS = {
  writing: ['spinner', 'info'],
  starting: ['spinner', 'info'],
  queued: ['clock', 'info'],
  unsaved: ['alert', 'error'],
  offer: ['info', 'info'],
  failed: ['alert', 'error'],
  overdue: ['clock', 'warn'],
  blocked: ['alert', 'warn'],
  draft: ['check', 'info'],
} satisfies Record<string, [IconName, tone: string]>

function Ring({ share }: { share: number }) {
  return (
    <svg className="pacer-icon pacer-ring" viewBox="0 0 16 16" aria-hidden="true">
      <circle cx="8" cy="8" r="6" opacity="0.25" />
      <circle cx="8" cy="8" r="6" pathLength="1" strokeDasharray={`${share} 1`} stroke="var(--pacer-blue)" />
    </svg>
  )
}

function Link({ side, link }: { side: 'from' | 'to'; link: LinkedSession }) {
  const label = t(`link.${side}`)
  const closed = whyClosed(link)
  return (
    <Button
      className="pacer-chain-link"
      icon={closed ? 'alert' : side === 'from' ? 'back' : 'forward'}
      aria-label={label}
      title={closed ?? `${label} · ${titleOf(link)}`}
      onClick={() => goTo(link)}
    >
      <span className="pacer-wide">{label}</span>
    </Button>
  )
}

export function HandoffControl(props: SessionProps) {
  const drafting = draftingOf(props.sessionId)
  const { isOpen, busy, refusal, syncFailure, unsaved } = useStore(drafting.state)
  const handoff = useHandoff(props, isOpen)
  // Leaving the session closes its dialog.
  useEffect(() => drafting.close, [drafting])
  const view = handoff.data
  const successor = view?.successors.at(-1)

  function attention(): keyof typeof LOOKS | undefined {
    const activity = activityOf(view, busy)
    if (activity) return activity
    if (syncFailure && Object.keys(unsaved).length > 0) return 'unsaved'
    if (view?.offer) return 'offer'
    if (view?.last?.kind === 'failed' || (refusal && !isOpen)) return 'failed'
    if (view?.overdue) return 'overdue'
    if (view?.blocked) return 'blocked'
    return view?.hasDraft ? 'draft' : undefined
  }
  const state = attention()
  const share = view?.share ?? undefined

  return (
    <>
      {view?.predecessor && <Link side="from" link={view.predecessor} />}
      {successor && <Link side="to" link={successor} />}
      {/* dsh unloads a subagent as soon as it is idle, so a person cannot hand one off. */}
      {(state !== undefined || !props.isSubagent) && (
        <Button
          icon={state && LOOKS[state][0]}
          data-pacer="handoff"
          data-tone={state && LOOKS[state][1]}
          title={view && `${metricText(view)} · ${progressText(view)}`}
          aria-haspopup="dialog"
          onClick={() => drafting.open()}
        >
          {!state && <Ring share={share ?? 0} />}
          {state || share === undefined ? (
            t(state ? `handoff.${state}` : 'handoff')
          ) : (
            <span>
              {percent(share, 1)}
              <span className="pacer-ring-label">{` · ${t('handoff')}`}</span>
            </span>
          )}
        </Button>
      )}
      {view && canCancel(view) && <Button onClick={() => drafting.send('handoff-cancel')}>{t('cancel')}</Button>}
      {isOpen && <HandoffDialog pulse={props.pulse} handoff={handoff} drafting={drafting} />}
    </>
  )
}
