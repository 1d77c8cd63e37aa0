/** Notices the changes in dsh that raise no error, so that `/pacer` can name what no longer works. */
import { contained, type Reporter } from '../health.ts'
import type { EventOf } from '../log/events.ts'
import { oneLine } from '../text.ts'
import type { DshAgent, DshContext, DshSession } from './dsh/shapes.ts'
import { TEXT } from './dsh/text.ts'
import type { Feed } from './log/feed.ts'
import { formatObstacle } from './log/messages.ts'
import { failureIn } from './log/requests.ts'

/** Watches until the bundle unloads. */
export function watchForSilentChanges(ctx: DshContext, feed: Feed, reporter: Reporter): void {
  /** The sessions whose latest request has failed, and whose turn has not called our hook yet. */
  const awaitsHook = new WeakMap<DshSession, boolean>()
  const onHook = contained(reporter, ({ agent }: { agent: DshAgent }) => awaitsHook.set(agent.session, false))
  ctx.on('agent/request-error', (failed, next) => (onHook(failed), next()), { prepend: true })
  ctx.on('session/created', contained(reporter, checkFormat))

  feed.listen((session, logged, event) => {
    if (logged.type === 'turn/start') {
      awaitsHook.delete(session)
      checkFormat(session)
    } else if (logged.type === 'assistant/message') awaitsHook.delete(session)
    // A listener ahead of ours may answer some failures itself, so one call of the hook clears the whole turn.
    else if (failureIn(logged) && !awaitsHook.has(session)) awaitsHook.set(session, true)
    else if (event?.kind === 'turn-end') checkTurnEnd(session, event)
  })

  function checkFormat(session: DshSession): void {
    const obstacle = formatObstacle(session)
    if (obstacle) reporter.limit('format', obstacle)
  }

  function checkTurnEnd(session: DshSession, { reason, unended }: EventOf<'turn-end'>): void {
    if (reason === 'error' && awaitsHook.get(session))
      reporter.limit(
        'error-hook',
        TEXT.both((t) => t.missedErrorHook),
      )
    // dsh logs a result for each of the model's calls before it completes a turn. A nested call can go without one.
    const call = reason === 'completed' && unended?.find(({ parentId }) => parentId === undefined)
    if (call)
      reporter.limit(
        'calls',
        TEXT.both((t) => t.unendedCalls(oneLine(call.name, 64))),
      )
  }
}
