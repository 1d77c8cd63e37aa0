import type { WorkProgress } from '../../src/shared/wire.ts'
import { useApp } from '../data/app.ts'
import { useQuery } from '../data/use-query.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'

/** A command that a restart cut off never gets its answer, so polling ends when nothing is being read. */
const whileReading = (progress: WorkProgress | null, answers: number) => (progress || answers === 1 ? 400 : undefined)

/** How far a command has got with other sessions' logs, and a way to stop it. It is empty while none are being read. */
export function ReadingProgress({ sessionId }: { sessionId: string }) {
  const { server } = useApp()
  const progress = useQuery('work-progress', { sessionId }, { again: whileReading }).data
  if (!progress) return null
  return (
    <span className="pacer-row">
      {progress.total > 0 && <span className="pacer-muted pacer-small">{t('command.reading', { ...progress })}</span>}
      <Button size="sm" onClick={() => void server.ask('work-cancel', { sessionId })}>
        {t('cancel')}
      </Button>
    </span>
  )
}
