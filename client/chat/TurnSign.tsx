import { formatDuration } from '../../src/shared/duration.ts'
import type { TurnBar } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import type { TurnProps } from '../host/chat-slots.tsx'
import { activeMs } from '../tab/buckets.ts'
import { TurnDetails } from '../tab/TurnDetails.tsx'
import { t } from '../text/index.ts'
import { Disclosure } from '../ui/Disclosure.tsx'

/** Signs of this many turns in a row share one request. */
const OLD_TURNS_PAGE = 100

function describe(bar: TurnBar): string {
  const time = formatDuration(activeMs(bar))
  return bar.estimateMs === null
    ? t('sign.reflected', { time, reflection: formatDuration(bar.introspectMs) })
    : t('sign.estimated', { time, estimate: formatDuration(bar.estimateMs) })
}

function Sign({ bars, ...props }: TurnProps & { bars: TurnBar[] | undefined }) {
  const bar = bars?.find(({ turn }) => turn === props.turn)
  if (!bar || (bar.estimateMs === null && bar.introspectMs === 0)) return null
  const label = (
    <>
      {describe(bar)}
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
        <TurnDetails sessionId={props.sessionId} turn={props.turn} showsPrompt={false} />
      </Disclosure>
    </div>
  )
}

/** For a turn that is older than those in the overview. */
function OldSign(props: TurnProps) {
  const before = Math.ceil(props.turn / OLD_TURNS_PAGE) * OLD_TURNS_PAGE + 1
  const { data } = useQuery('turns', { sessionId: props.sessionId, before, limit: OLD_TURNS_PAGE })
  return <Sign {...props} bars={data?.items} />
}

/** Under a finished turn in which the agent estimated or reflected. dsh itself gives the time of any other. */
export function TurnSign(props: TurnProps) {
  const bars = useQuery('overview', { sessionId: props.sessionId }).data?.bars
  return props.turn < (bars?.[0]?.turn ?? 0) ? <OldSign {...props} /> : <Sign {...props} bars={bars} />
}
