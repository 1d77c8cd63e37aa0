import { type FormEvent, useState } from 'react'
import type { Overview } from '../../src/shared/wire.ts'
import { t } from '../text/index.ts'
import { Plain } from '../ui/Button.tsx'
import { LoadState } from '../ui/Notice.tsx'
import { Panel } from './Panel.tsx'
import { chartTopMs } from './scale.ts'
import { TurnCard } from './TurnCard.tsx'
import type { TurnList } from './use-turn-list.ts'

/** The browser refuses a number outside the session, and says why. */
function GoToTurn({ lastTurn, onChoose }: { lastTurn: number; onChoose: (turn: number) => void }) {
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault()
    onChoose(Number(new FormData(event.currentTarget).get('turn')))
  }
  return (
    <form onSubmit={submit}>
      <label className="pacer-row pacer-small">
        {t('turns.goTo')}
        <input className="pacer-input" name="turn" type="number" min={1} max={lastTurn} required />
      </label>
    </form>
  )
}

export function Turns({ sessionId, overview, list }: { sessionId: string; overview: Overview; list: TurnList }) {
  const { turns, running, pageSize } = overview
  const { isLatest, choice } = list
  const { data, failure } = list.page
  // A turn that has just ended keeps its card, open or not, until the list has caught up with it.
  const [latest, setLatest] = useState(running)
  if (running && running !== latest) setLatest(running)
  const closed = data?.items ?? []
  const [newest, oldest] = [closed[0]?.turn ?? 0, closed.at(-1)?.turn ?? 0]
  const cards = isLatest && latest && latest.turn > newest ? [latest, ...closed] : closed
  const fullMs = chartTopMs(cards)
  const goTo = turns > pageSize && <GoToTurn lastTurn={running?.turn ?? list.lastTurn} onChoose={list.open} />

  return (
    <Panel name="turns" title={t('turns.title')} aside={goTo} className="pacer-grid pacer-section">
      <LoadState data={data} failure={failure} />
      {data && (
        <div className="pacer-list">
          {!isLatest && (
            <Plain className="pacer-more" onClick={() => list.showNewer(newest)}>
              {t('turns.newer')}
            </Plain>
          )}
          <ul>
            {cards.map((turn) => (
              <TurnCard
                key={turn.turn}
                sessionId={sessionId}
                turn={turn}
                fullMs={fullMs}
                choice={choice?.turn === turn.turn ? choice : undefined}
              />
            ))}
          </ul>
          {data.more && (
            <Plain className="pacer-more" onClick={() => list.showOlder(oldest)}>
              {t('turns.older')}
            </Plain>
          )}
        </div>
      )}
    </Panel>
  )
}
