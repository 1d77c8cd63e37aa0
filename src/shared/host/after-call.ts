/** The hook that puts a message after a tool's result. A throw in it would lose that result. */
import { contained, type Reporter } from '../health.ts'
import type { Host } from '../ports/host.ts'
import { formatObstacle, toMessage } from './log/messages.ts'
import { sessionOf } from './log/session.ts'
import type { DshContext, Execution } from './dsh/shapes.ts'

export function afterCallPorts(ctx: DshContext, reporter: Reporter): Pick<Host, 'afterCall'> {
  return {
    afterCall(noticeFor) {
      // dsh holds the next hook back for the other calls of the step, and for their approvals.
      const ends = new WeakMap<Execution['token'], number>()
      const noteEnd = contained(reporter, ({ token }: Execution) => ends.set(token, Date.now()))
      ctx.on('tools/execute', async (execution, next) => {
        try {
          return await next()
        } finally {
          noteEnd(execution)
        }
      })
      ctx.on(
        'tools/post-execute',
        async (execution, result, next) => {
          const decision = await next()
          try {
            const session = execution.agent?.session
            const endedAt = ends.get(execution.token) ?? (result.isError ? undefined : Date.now())
            const notice =
              session && !formatObstacle(session) && noticeFor(sessionOf(session), execution.callId, endedAt)
            if (!notice) return decision
            return {
              ...decision,
              additionalContexts: [...(decision.additionalContexts ?? []), toMessage(session, notice)],
            }
          } catch (error) {
            reporter.fault(error)
            return decision
          }
        },
        // Outermost, so that a listener that blocks without delegating cannot skip us.
        { prepend: true },
      )
    },
  }
}
