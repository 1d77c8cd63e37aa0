/** Waits out a provider that is down or wants money, inside the turn. */
import { formatDuration } from '../shared/duration.ts'
import type { FailedRequest } from '../shared/ports/unattended.ts'
import { currentOf } from '../shared/run/chain.ts'
import { oneLine } from '../shared/text.ts'
import { type AwayContext, withoutSecrets } from './context.ts'
import { tellOfWait } from './endings.ts'
import { TEXT } from './text/index.ts'

const FIRST_WAIT_MS = 5000
const LONGEST_WAIT_MS = 300_000

/** Resolves with whether to send the request again. */
export async function waitOut(context: AwayContext, failed: FailedRequest): Promise<boolean> {
  const { host, runs, config, unloading } = context
  const { session, turn, code, outage, signal } = failed
  const run = runs.of(session)
  const kind = host.kindOfFailure(code)
  if (!run?.isDriven || (kind !== 'outage' && kind !== 'no-credit')) return false
  // A failed request can be billed, and no step begins between retries at which the budget would be looked at.
  if (run.isOutOfTime || host.run.budgets.isHeld(session)) return false

  const message = oneLine(await withoutSecrets(context, session, failed.message), 400)
  const wantedMs = Math.max(failed.retryAfterMs, Math.min(FIRST_WAIT_MS * 2 ** outage.retries, LONGEST_WAIT_MS))
  const nextTryAt = Math.min(Date.now() + wantedMs, run.record.deadline)
  const wait = { code, message, since: outage.since, nextTryAt }
  void run.note(session.id, { kind: 'outage', code, message, turn }, { wait })

  const lastsMs = nextTryAt - outage.since
  const event = kind === 'no-credit' ? 'stopped-no-credit' : lastsMs > config().waitMs ? 'stopped-outage' : undefined
  if (event) {
    const text = TEXT.both(({ alert }) =>
      kind === 'no-credit' ? alert.noCredit(message) : alert.outage(formatDuration(lastsMs), message),
    )
    tellOfWait(context, run, session, { event, text, cause: code })
  }

  await host.sleepUntil(nextTryAt, signal, run.over.signal, unloading)
  if (unloading.aborted) {
    // After a reload the next failure must find the new listener in place.
    await host.sleepUntil(Math.min(nextTryAt, Date.now() + FIRST_WAIT_MS), signal)
    return true
  }
  if (run.record.wait === wait) void run.change({ wait: undefined })
  return !run.isOutOfTime && !host.isArchived(currentOf(run.record.sessionId, host.run.links))
}
