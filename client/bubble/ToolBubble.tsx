import { TOOL_PREFIX } from '../../src/shared/wire.ts'
import { serverNow } from '../data/server.ts'
import { useQuery } from '../data/use-query.ts'
import type { ToolProps } from '../host/slots.tsx'
import { t } from '../text/index.ts'
import { ChatRow } from '../ui/Disclosure.tsx'
import { indent, parseObject } from '../ui/json.ts'
import { LoadState } from '../ui/Notice.tsx'
import { useRedraw } from '../ui/use-redraw.ts'
import { formatTime, notes, timed } from '../ui/words.ts'

/** A call shows its words for this long after it was made. */
const FRESH_MS = 5000

function describe({ verb, call }: ToolProps): string {
  if (call.state === 'failed') return t('bubble.failed', { name: t(`verb.${verb}`) })
  const estimateMs = verb === 'estimate' && parseObject(call.input)?.estimateMs
  return typeof estimateMs === 'number' ? timed('bubble.estimated', estimateMs) : t(`verb.${verb}`)
}

const shown = (text: string) => (text === '' || text === '{}' ? t('call.nothing') : <pre>{indent(text)}</pre>)

function CallDetails({ sessionId, verb, call }: ToolProps) {
  // dsh drops the turn number once a call has settled, and only the server knows a window's cost.
  const { data, failure } = useQuery('call', { sessionId, callId: call.id, time: call.time }, { revision: call.state })
  // A call that is still being streamed is not in the log yet.
  const problem = call.state !== 'running' && failure?.code !== 'not-found' && failure
  return (
    <>
      <div className="pacer-row pacer-wrap">
        <code>{TOOL_PREFIX + verb}</code>
        <span className="pacer-small">
          {notes(data && t('turn', { n: data.turn }), formatTime(call.time), t(`call.${call.state}`))}
        </span>
      </div>
      {data && data.windowMs !== null && <p>{timed('outcome.completed', data.windowMs)}</p>}
      <dl>
        <dt className="pacer-small">{t('call.input')}</dt>
        <dd>{shown(call.input)}</dd>
        <dt className="pacer-small">{t('call.output')}</dt>
        <dd>{shown(call.output)}</dd>
      </dl>
      {problem && <LoadState failure={problem} />}
    </>
  )
}

/** A red dot. It has words only while it is fresh, pointed at or open, and when the call has failed. */
export function ToolBubble(props: ToolProps) {
  const isFresh = serverNow() - props.call.time < FRESH_MS
  const hasFailed = props.call.state === 'failed'
  useRedraw(isFresh && 500)
  const className = hasFailed || isFresh ? '' : 'pacer-dot-only'
  const label = <span className={hasFailed ? 'pacer-bad' : undefined}>{describe(props)}</span>
  return (
    <ChatRow name="bubble" className={className} icon={hasFailed ? 'alert' : 'dot'} label={label}>
      <CallDetails {...props} />
    </ChatRow>
  )
}
