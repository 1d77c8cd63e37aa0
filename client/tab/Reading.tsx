import type { WorkProgress } from '../../src/shared/wire.ts'
import { ask } from '../data/server.ts'
import { useQuery } from '../data/use-query.ts'
import { t } from '../text/index.ts'
import { Button } from '../ui/Button.tsx'

/** A command that a restart cut off never gets its answer, so polling ends if no reading has begun after this many. */
const EMPTY_ANSWERS = 20

const whileReading = (progress: WorkProgress | null, answers: number) =>
  progress || answers < EMPTY_ANSWERS ? 400 : undefined

/**
 * How far the reading of other sessions' logs has got, and a way to stop it. A view that waits for the reading gives
 * `onCancel`. For any other this is empty until a reading has begun.
 */
export function Reading({ sessionId, onCancel }: { sessionId: string; onCancel?: () => void }) {
  const progress = useQuery('work-progress', { sessionId }, { again: whileReading }).data
  if (!progress && !onCancel) return null
  function cancel() {
    void ask('work-cancel', { sessionId })
    onCancel?.()
  }
  return (
    <div className="pacer-row pacer-muted" data-pacer="work-progress">
      <span role="status">{progress?.total ? t('work.reading', { ...progress }) : t('work.listing')}</span>
      <Button variant="outline" onClick={cancel}>
        {t('cancel')}
      </Button>
    </div>
  )
}
