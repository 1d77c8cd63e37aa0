/** Stop and Go on, for any run, by the id of any of its sessions. Each rejects with a Refusal if it cannot be done. */
import { contained } from '../shared/health.ts'
import type { Language } from '../shared/language.ts'
import type { Session } from '../shared/ports/session.ts'
import { chainUpTo, currentOf } from '../shared/run/chain.ts'
import type { RunHost } from '../shared/run/index.ts'
import { writeSummary } from '../shared/wire/notices.ts'
import { TEXT } from './text/index.ts'

export function runControls(
  host: RunHost,
  language: Language,
): Record<'stop' | 'goOn', (sessionId: string) => Promise<null>> {
  const { links, budgets, idle } = host.run
  /**
   * A job or a subagent that is stopped wakes its session with that news, which must set nothing going. The value says
   * whether a turn has begun since the stop, because dsh also logs the calls that the stopped turn skips.
   */
  const stopped = new WeakMap<Session, boolean>()

  function lineOf(session: Session): string[] {
    const parent = session.parentId === undefined ? undefined : host.liveSession(session.parentId)
    return [session.id, ...(parent ? lineOf(parent) : [])]
  }

  host.run.onEvent(host, (session, event) => {
    if (!stopped.has(session)) return
    const { kind } = event
    if (kind === 'turn-start') stopped.set(session, true)
    const isAtWork = kind === 'goal-round' || (kind === 'call' && stopped.get(session))
    if (isAtWork || (kind === 'input' && event.fromPerson)) stopped.delete(session)
    const agent = kind === 'background-news' && host.agentOf(session)
    // dsh is still writing the event, and the person's message may come next.
    if (agent) queueMicrotask(contained(host, () => stopped.has(session) && host.cancel(agent)))
  })

  idle.join(host, {
    act(agent, { kind }) {
      if (kind !== 'resume') return
      stopped.delete(agent.session)
      agent.wake({ summary: writeSummary('awayGoOn', {})[language], text: TEXT[language].report.goOn })
      host.resumeGoal(agent)
    },
  })

  return {
    /** Ends the turns, jobs and subagents of every loaded session of the run. */
    async stop(sessionId) {
      const agent = host.agentOf({ id: currentOf(sessionId, links) })
      if (!agent) throw TEXT.refusal((t) => t.report.notRunning)
      idle.noteStop(agent)
      const chain = new Set(chainUpTo(agent.session.id, links))
      for (const one of host.agents()) {
        if (!lineOf(one.session).some((id) => chain.has(id))) continue
        stopped.set(one.session, false)
        host.cancel(one)
        one.holdGoal()
        host.endBackgroundWork(one)
      }
      return null
    },

    /** Loads the session that has the work, and leaves the rest to the idle owner. */
    async goOn(sessionId) {
      const id = currentOf(sessionId, links)
      if (host.isArchived(id)) throw TEXT.refusal((t) => t.report.archived)
      const agent = await host.loadAgent(id)
      if (agent === 'elsewhere') throw TEXT.refusal((t) => t.report.elsewhere)
      await budgets.load(agent.session)
      if (budgets.isHeld(agent.session)) throw TEXT.refusal((t) => t.report.held)
      idle.decide(agent, 'person-resumed')
      return null
    },
  }
}
