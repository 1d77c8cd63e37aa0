import { ask } from '../data/server.ts'
import { useQuery } from '../data/use-query.ts'
import { linksIn } from '../handoff/links.tsx'
import type { MessageProps } from '../host/chat-slots.tsx'
import { useListed } from '../host/sessions.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'
import { ChatRow } from '../ui/Disclosure.tsx'
import { goTo } from '../ui/go-to.ts'
import { LaidOut } from './LaidOut.tsx'

/** The first row of a successor. It names the session that was handed off, and opens to the brief. */
export function BriefRow({ sessionId, message, fromId }: MessageProps & { fromId: string }) {
  const title = useListed(fromId, 'title')
  const label = title === undefined ? t('brief.fromId', { id: fromId }) : t('brief.from', { title })
  async function goBack() {
    // Only the server has the address of a subagent.
    const answer = await ask('handoff', { sessionId })
    const known = answer.ok && linksIn(answer.value).find((link) => link.sessionId === fromId)
    goTo(known || { sessionId: fromId, subagent: null })
  }
  const back = (
    <Button icon="back" onClick={goBack}>
      {t('brief.back')}
    </Button>
  )
  return (
    <ChatRow name="brief" className="pacer-panel pacer-framed" icon="forward" label={label} aside={back}>
      <p className="pacer-small">{t('brief.told')}</p>
      <LaidOut text={message.text} />
    </ChatRow>
  )
}

/** A subagent's first prompt is a brief only if its own parent handed off to it. */
export function SubagentBriefRow(props: MessageProps) {
  const parentId = useListed(props.sessionId, 'parentId')
  const from = useQuery('handoff', { sessionId: props.sessionId }).data?.from
  return from && from.sessionId === parentId ? <BriefRow {...props} fromId={from.sessionId} /> : null
}
