import type { Overview } from '../../src/shared/wire.ts'
import { useApp } from '../app.ts'
import { useQuery } from '../data/use-query.ts'
import { Button } from '../host/primitives.ts'
import { LoadFailure, Loading } from '../ui/Notice.tsx'
import { type Choice, TurnCard } from './TurnCard.tsx'

interface Props {
  sessionId: string
  overview: Overview
  limit: number
  choice: Choice | undefined
  onMore: () => void
}

export function Turns({ sessionId, overview: { turns, bars, running }, limit, choice, onMore }: Props) {
  const { t } = useApp()
  const { data, failure } = useQuery('turns', { sessionId, limit }, { revision: turns })
  const closed = data?.items.filter((turn) => turn.turn !== running?.turn) ?? []

  return (
    <section className="pacer-section" data-pacer="turns">
      <h3>{t('turns.title')}</h3>
      {failure && <LoadFailure failure={failure} />}
      {data ? (
        <ul className="pacer-list">
          {[...(running ? [running] : []), ...closed].map((turn) => (
            <TurnCard key={turn.turn} turn={turn} choice={choice?.turn === turn.turn ? choice : undefined} />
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
