import { formatDuration } from '../../src/shared/duration.ts'
import { readSummary, type NoticeSummary } from '../../src/shared/wire/notices.ts'
import type { Message } from '../host/chat-events.ts'
import type { MessageProps } from '../host/chat-slots.tsx'
import { pick, t } from '../text/index.ts'
import { ChatRow } from '../ui/Disclosure.tsx'
import { parseObject } from '../ui/json.ts'
import { BriefRow } from './BriefRow.tsx'
import { LaidOut } from './LaidOut.tsx'

/** A kind with no wording of its own here is shown by its summary, so every message of ours gets a line. */
function lineOf(message: Message, summary: NoticeSummary | undefined): string {
  const { turn, overrun_ms: overrunMs } = parseObject(message.text) ?? {}
  const isReport = typeof turn === 'number' && typeof overrunMs === 'number'
  if (isReport) return t('message.overran', { turn, time: formatDuration(overrunMs) })
  if (!summary) return message.summary || t('message.untitled')
  return summary.kind === 'approval' ? t('message.approval', summary.values) : pick(summary.text)
}

/** One line for a message that we sent the model. It opens to the message. */
export function MessageRow(props: MessageProps) {
  const { message } = props
  const summary = readSummary(message.summary)
  const fromId = summary?.kind === 'brief' && summary.values.sessionId
  if (fromId) return <BriefRow {...props} fromId={fromId} />
  return (
    <ChatRow name="message" icon="clock" label={lineOf(message, summary)}>
      <p className="pacer-small">{t('message.told')}</p>
      <LaidOut text={message.text} />
    </ChatRow>
  )
}
