import { useState } from 'react'
import type { Overview } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { useQuery } from '../data/use-query.ts'
import { Button } from '../host/primitives.ts'
import { LoadFailure, Loading } from '../ui/Notice.tsx'
import { type Choice, TurnCard } from './TurnCard.tsx'

interface Props {
  sessionId: string
  overview: Overview
  topMs: number
  limit: number
  choice: Choice | undefined
  onMore: () => void
}

export function Turns({ sessionId, overview: { turns, bars, running }, topMs, limit, choice, onMore }: Props) {
  const { t } = useApp()
  const { data, failure } = useQuery('turns', { sessionId, limit }, { revision: turns })
  // A turn that has just ended keeps its card, open or not, until the list has caught up with it.
  const [latest, setLatest] = useState(running)
  if (running && running !== latest) setLatest(running)
  const closed = data?.items ?? []
  const cards = latest && latest.turn > (closed[0]?.turn ?? 0) ? [latest, ...closed] : closed

  return (
    <section className="pacer-section" data-pacer="turns">
      <h3>{t('turns.title')}</h3>
      {failure && <LoadFailure failure={failure} />}
      {data ? (
        <ul className="pacer-list">
          {cards.map((turn) => (
            <TurnCard
              key={turn.turn}
              turn={turn}
              topMs={topMs}
              choice={choice?.turn === turn.turn ? choice : undefined}
            />
          ))}
        </ul>
      ) : (
        !failure && <Loading />
      )}
      {data?.more && (
        <Button size="sm" onClick={onMore}>
          {t('turns.more')}
        </Button>
      )}
      {data?.more === false && turns > bars.length && (
        <p className="pacer-small">{t('turns.kept', { n: bars.length })}</p>
      )}
    </section>
  )
}
