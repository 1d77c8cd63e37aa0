import { formatDuration } from '../../src/shared/duration.ts'
import type { TurnBar } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import type { TurnProps } from '../host/chat-slots.tsx'
import { activeMs } from '../tab/buckets.ts'
import { TurnDetails } from '../tab/TurnDetails.tsx'
import { t } from '../text/index.ts'
import { ChatRow } from '../ui/Disclosure.tsx'
import { timed } from '../ui/words.ts'

/** Of the turns that are older than those in the overview, this many in a row share one request. */
const OLD_TURNS_PAGE = 100

function describe(bar: TurnBar): string {
  const time = formatDuration(activeMs(bar))
  return bar.estimateMs === null
    ? t('sign.reflected', { time, reflection: formatDuration(bar.introspectMs) })
    : t('sign.estimated', { time, estimate: formatDuration(bar.estimateMs) })
}

/** Under a finished turn in which the agent estimated or reflected. dsh itself gives the time of any other. */
export function TurnSign({ sessionId, turn }: TurnProps) {
  const latest = useQuery('overview', { sessionId }).data?.bars
  const isOld = turn < (latest?.[0]?.turn ?? 0)
  const before = Math.ceil(turn / OLD_TURNS_PAGE) * OLD_TURNS_PAGE + 1
  const old = useQuery('turns', isOld ? { sessionId, before, limit: OLD_TURNS_PAGE } : undefined).data?.items
  const bar = (old ?? latest)?.find((each) => each.turn === turn)
  if (!bar || (bar.estimateMs === null && bar.introspectMs === 0)) return null
  const over = bar.overrunMs !== null && <span className="pacer-bad">{timed('over', bar.overrunMs)}</span>
  const label = (
    <>
      {describe(bar)}
      {over && ' · '}
      {over}
    </>
  )
  return (
    <ChatRow name="turn-sign" icon="dot" label={label}>
      <TurnDetails sessionId={sessionId} turn={turn} showsPrompt={false} />
    </ChatRow>
  )
}
