import { useState } from 'react'
import type { LinkedSession } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { useStore } from '../data/store.ts'
import type { SessionProps } from '../host/slots.tsx'
import { percent } from '../ui/format.ts'
import { Icon, type IconName } from '../ui/Icon.tsx'
import { HandoffDialog } from './HandoffDialog.tsx'
import { progressText } from './HandoffState.tsx'
import { useHandoff, useOpenSession, whyDead } from './use-handoff.ts'

const LOOKS = {
  writing: ['spinner', 'info'],
  starting: ['spinner', 'info'],
  draft: ['check', 'info'],
  offer: ['info', 'info'],
  failed: ['alert', 'error'],
  blocked: ['alert', 'warn'],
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
  const { t } = useApp()
  const { open, missing } = useOpenSession()
  const dead = whyDead(link)
  const problem = dead ?? (missing ? 'link.missing' : undefined)
  const label = t(problem ?? `link.${side}`)
  return (
    <button
      type="button"
      className="pacer-plain pacer-chip"
      aria-label={label}
      title={label}
      aria-disabled={dead !== undefined}
      onClick={() => dead ?? open(link)}
    >
      <Icon name={problem ? 'alert' : side === 'from' ? 'back' : 'forward'} />
      <span className="pacer-wide">{t(`link.${side}`)}</span>
    </button>
  )
}

export function HandoffControl(props: SessionProps) {
  const { t, drafts } = useApp()
  const handoff = useHandoff(props)
  const drafting = drafts(props.sessionId)
  const { busy, failure } = useStore(drafting.activity)
  const { draft } = useStore(drafting.work)
  // A dialog reports its closing a frame late. Each press counts up and gets a new one, so none is lost in that gap.
  const [opening, setOpening] = useState(0)
  const view = handoff.data
  const successor = view?.successors.at(-1)

  function attention(): keyof typeof LOOKS | undefined {
    const pass = busy ?? view?.pass
    if (pass) return pass
    if (draft) return 'draft'
    if (view?.offer) return 'offer'
    if (failure || view?.last?.kind === 'failed') return 'failed'
    return view?.blocked ? 'blocked' : undefined
  }
  const state = attention()
  // dsh unloads a subagent as soon as it is idle, so a person cannot hand one off.
  const shown = state !== undefined || !props.isSubagent

  function close() {
    setOpening(0)
    drafting.acknowledge()
  }

  return (
    <>
      {view?.predecessor && <Link side="from" link={view.predecessor} />}
      {successor && <Link side="to" link={successor} />}
      {shown && (
        <button
          type="button"
          className="pacer-plain pacer-chip"
          data-pacer="handoff"
          data-tone={state && LOOKS[state][1]}
          title={view && `${t(`metric.${view.metric}`)} · ${progressText(t, view)}`}
          aria-haspopup="dialog"
          onClick={() => setOpening(opening + 1)}
        >
          {state ? <Icon name={LOOKS[state][0]} /> : <Ring share={view?.share ?? 0} />}
          {!state && typeof view?.share === 'number' && `${percent(view.share, 1)} · `}
          {t(state ? `handoff.${state}` : 'handoff')}
        </button>
      )}
      {state === 'writing' && (
        <button type="button" className="pacer-plain pacer-chip" onClick={() => drafting.send('handoff-cancel')}>
          {t('cancel')}
        </button>
      )}
      {opening > 0 && (
        <HandoffDialog
          key={opening}
          handoff={handoff}
          drafting={drafting}
          running={props.pulse?.running ?? false}
          onClose={close}
        />
      )}
    </>
  )
}
