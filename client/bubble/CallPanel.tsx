import { formatDuration } from '../../src/shared/duration.ts'
import { TOOL_PREFIX } from '../../src/shared/wire.ts'
import { useQuery } from '../data/use-query.ts'
import type { ToolProps } from '../host/slots.tsx'
import { t } from '../text/index.ts'
import { formatTime } from '../ui/words.ts'
import { indent } from '../ui/json.ts'
import { LoadState } from '../ui/Notice.tsx'

const TONES = { running: 'info', finished: undefined, failed: 'error' }

export function CallPanel({ sessionId, verb, call }: ToolProps) {
  // dsh drops the turn number once a call has settled, and only the server knows a window's cost.
  const { data, failure } = useQuery('call', { sessionId, callId: call.id, time: call.time }, { revision: call.state })
  const input = indent(call.input)
  // A call that is still being streamed is not in the log yet.
  const problem = call.state !== 'running' && failure?.code !== 'not-found' && failure

  return (
    <div className="pacer-panel pacer-call">
      <div className="pacer-row">
        <code className="pacer-grow">{TOOL_PREFIX + verb}</code>
        <span className="pacer-small">
          {data && `${t('turn', { n: data.turn })} · `}
          {formatTime(call.time)}
        </span>
        <span className="pacer-tag" data-tone={TONES[call.state]}>
          {t(`call.${call.state}`)}
        </span>
      </div>
      <dl>
        {data && data.windowMs !== null && (
          <>
            <dt>{t('call.window')}</dt>
            <dd>{formatDuration(data.windowMs)}</dd>
          </>
        )}
        <dt>{t('call.input')}</dt>
        <dd>{input === '' || input === '{}' ? t('call.nothing') : <pre>{input}</pre>}</dd>
        <dt>{t('call.output')}</dt>
        <dd>{call.output === '' ? t('call.nothing') : <pre>{indent(call.output)}</pre>}</dd>
      </dl>
      {problem && <LoadState failure={problem} />}
    </div>
  )
}
