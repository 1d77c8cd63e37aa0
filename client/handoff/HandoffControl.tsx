import { useState } from 'react'
import type { LinkedSession } from '../../src/shared/wire.ts'
import { useApp } from '../data/app.ts'
import { useStore } from '../data/store.ts'
import type { SessionProps } from '../host/slots.tsx'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'
import { percent } from '../ui/format.ts'
import { Icon, type IconName } from '../ui/Icon.tsx'
import { HandoffDialog } from './HandoffDialog.tsx'
import { metricText, progressText } from './HandoffState.tsx'
import { titleOf, useOpenSession, whyClosed } from './links.tsx'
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

function Link({ sessionId, side, link }: { sessionId: string; side: 'from' | 'to'; link: LinkedSession }) {
  const { open, explanation } = useOpenSession(sessionId)
  const label = t(`link.${side}`)
  const closed = whyClosed(link.state)
  return (
    <>
      <Plain
        className="pacer-chip pacer-chain-link"
        aria-label={label}
        title={closed ?? `${label} · ${titleOf(link)}`}
        onClick={() => open(link)}
      >
        <Icon name={closed ? 'alert' : side === 'from' ? 'back' : 'forward'} />
        <span className="pacer-wide">{label}</span>
      </Plain>
      {explanation}
    </>
  )
}

export function HandoffControl(props: SessionProps) {
  const { sessionId, pulse, isSubagent } = props
  const { drafts } = useApp()
  // A dialog reports its closing a frame late. Each press counts up and gets a new one, so none is lost in that gap.
  const [opening, setOpening] = useState(0)
  const handoff = useHandoff(props, opening)
  const drafting = drafts(sessionId)
  const { busy, refusal, syncFailure, unsaved, typedGoal } = useStore(drafting.state)
  if (typedGoal !== undefined && opening === 0) setOpening(1)
  const view = handoff.data
  const successor = view?.successors.at(-1)

  function attention(): keyof typeof LOOKS | undefined {
    const activity = activityOf(view, busy)
    if (activity) return activity
    if (syncFailure && Object.keys(unsaved).length > 0) return 'unsaved'
    if (view?.offer) return 'offer'
    if (view?.last?.kind === 'failed' || (refusal && opening === 0)) return 'failed'
    if (view?.overdue) return 'overdue'
    if (view?.blocked) return 'blocked'
    return view?.hasDraft ? 'draft' : undefined
  }
  const state = attention()
  const share = view?.share ?? undefined

  return (
    <>
      {view?.predecessor && <Link sessionId={sessionId} side="from" link={view.predecessor} />}
      {successor && <Link sessionId={sessionId} side="to" link={successor} />}
      {/* dsh unloads a subagent as soon as it is idle, so a person cannot hand one off. */}
      {(state !== undefined || !isSubagent) && (
        <Plain
          className="pacer-chip"
          data-pacer="handoff"
          data-tone={state && LOOKS[state][1]}
          title={view && `${metricText(view)} · ${progressText(view)}`}
          aria-haspopup="dialog"
          onClick={() => setOpening(opening + 1)}
        >
          {state ? <Icon name={LOOKS[state][0]} /> : <Ring share={share ?? 0} />}
          {state || share === undefined ? (
            t(state ? `handoff.${state}` : 'handoff')
          ) : (
            <span>
              {percent(share, 1)}
              <span className="pacer-ring-label">{` · ${t('handoff')}`}</span>
            </span>
          )}
        </Plain>
      )}
      {view && canCancel(view) && (
        <Plain className="pacer-chip" onClick={() => drafting.send('handoff-cancel')}>
          {t('cancel')}
        </Plain>
      )}
      {opening > 0 && (
        <HandoffDialog
          key={opening}
          sessionId={sessionId}
          pulse={pulse}
          handoff={handoff}
          drafting={drafting}
          onClose={() => {
            drafting.dropTypedGoal()
            setOpening(0)
          }}
        />
      )}
    </>
  )
}
