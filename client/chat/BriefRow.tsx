import { useQuery } from '../data/use-query.ts'
import { useOpenSession } from '../handoff/links.tsx'
import type { MessageProps } from '../host/chat-slots.tsx'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { LaidOut } from './LaidOut.tsx'

/** The first row of a successor. It names the session that was handed off, and opens to the brief. */
export function BriefRow({ sessionId, message, fromId, useTitle }: MessageProps & { fromId: string }) {
  const title = useTitle(fromId)
  const { open, explanation } = useOpenSession(sessionId)
  const back = (
    <Button size="sm" icon="back" onClick={() => open({ sessionId: fromId, subagent: null })}>
      {t('brief.back')}
    </Button>
  )
  const label = title === undefined ? t('brief.fromId', { id: fromId }) : t('brief.from', { title })
  return (
    <div className="pacer pacer-content pacer-panel pacer-handoff-row" data-pacer="brief">
      <Disclosure icon="forward" label={label} aside={back}>
        <p className="pacer-small pacer-caption">{t('brief.told')}</p>
        <LaidOut text={message.text} />
      </Disclosure>
      {explanation}
    </div>
  )
}

/** A subagent's first prompt is a brief only if its own parent handed off to it. */
export function SubagentBriefRow(props: MessageProps) {
  const from = useQuery('handoff', { sessionId: props.sessionId }).data?.from
  return from && from.sessionId === props.parentId ? <BriefRow {...props} fromId={from.sessionId} /> : null
}
