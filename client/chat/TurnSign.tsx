import { formatDuration } from '../../src/shared/duration.ts'
import type { TurnBar } from '../../src/shared/wire.ts'
import { type Translate, useApp } from '../app.ts'
import { useQuery } from '../data/use-query.ts'
import type { TurnProps } from '../host/chat-slots.tsx'
import { activeMs } from '../tab/buckets.ts'
import { TurnDetails } from '../tab/TurnCard.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { LoadFailure, Loading } from '../ui/Notice.tsx'

function describe(t: Translate, bar: TurnBar): string {
  const time = formatDuration(activeMs(bar))
  return bar.estimateMs === null
    ? t('sign.reflected', { time, reflection: formatDuration(bar.introspectMs) })
    : t('sign.estimated', { time, estimate: formatDuration(bar.estimateMs) })
}

function Breakdown({ sessionId, turn }: TurnProps) {
  const { data, failure } = useQuery('turns', { sessionId, before: turn + 1, limit: 1 })
  if (failure) return <LoadFailure failure={failure} />
  return data ? data.items.map((item) => <TurnDetails key={item.turn} turn={item} />) : <Loading />
}

/** Under a finished turn in which the agent estimated or reflected. dsh itself gives the time of any other. */
export function TurnSign(props: TurnProps) {
  const { t } = useApp()
  const bar = useQuery('overview', { sessionId: props.sessionId }).data?.bars.find(({ turn }) => turn === props.turn)
  if (!bar || (bar.estimateMs === null && bar.introspectMs === 0)) return null
  const label = (
    <>
      {describe(t, bar)}
      {bar.overrunMs !== null && (
        <>
          {' · '}
          <span className="pacer-bad">{t('over', { time: formatDuration(bar.overrunMs) })}</span>
        </>
      )}
    </>
  )
  return (
    <div className="pacer pacer-content pacer-sign" data-pacer="turn-sign">
      <Disclosure icon={<span className="pacer-dot" />} label={label}>
        <Breakdown {...props} />
      </Disclosure>
    </div>
  )
}
