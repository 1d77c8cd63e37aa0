import { useQuery } from '../data/use-query.ts'
import type { TurnProps } from '../host/chat-slots.tsx'
import { t } from '../text/index.ts'
import { ChatRow } from '../ui/Disclosure.tsx'

/** Under a finished turn in which `/away` waited out the provider. The session's log does not hold those retries. */
export function Retries({ sessionId, turn }: TurnProps) {
  const retries = useQuery('away', { sessionId }).data?.retries.filter((one) => one.turn === turn) ?? []
  if (retries.length === 0) return null
  const count = retries.reduce((sum, one) => sum + one.count, 0)
  return (
    <ChatRow name="away-retries" icon="clock" label={t('away.retries', { count })}>
      {retries.map((one, index) => (
        <p key={index}>{`${one.cause} ×${one.count}`}</p>
      ))}
    </ChatRow>
  )
}
