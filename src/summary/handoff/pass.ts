/** The frame around a pass: the agent is held idle, its goal is held back, and a new message ends it at once. */
import { Refusal } from '../../shared/language.ts'
import type { Agent, HeldGoal, Stops } from '../../shared/ports/agent.ts'
import { untilAborted } from '../abort.ts'
import type { BriefSource } from '../brief/write.ts'
import type { Desk } from './desk.ts'
import { REFUSE, STOP } from './outcome-text.ts'

export interface Pass {
  readonly desk: Desk
  readonly agent: Agent
  readonly signal: AbortSignal
  /** Whoever takes the goal away clears this. What is left is armed again when the pass ends. */
  goal: HeldGoal | undefined
}

export async function briefSource({ desk, agent, goal, signal }: Pass): Promise<BriefSource> {
  const { host, language } = desk.office
  const { turn, endReason, hasGoal, heirId } = desk.usage
  const maxTokens = await untilAborted(desk.briefRoom(), signal)
  const log = { turn, endReason, hasGoal, briefId: heirId, earlier: desk.inheritance }
  const goalIsArmed = goal?.wasArmed ?? false
  return { agent, model: host, config: desk.office.config(), language, ...log, goalIsArmed, maxTokens }
}

export class Passes {
  readonly #running = new Map<AbortController, Promise<unknown>>()
  #closed = false

  /** Starts in this tick, or throws a Refusal in it. `caller` cancels the pass. */
  run<T>(desk: Desk, agent: Agent, job: (pass: Pass) => Promise<T>, caller?: AbortSignal): Promise<T> {
    if (this.#closed) throw STOP.unload
    if (desk.pass) throw new Refusal(REFUSE.pass)
    const controller = new AbortController()
    const framed = async ({ byPerson, byHost }: Stops): Promise<T> => {
      const pass: Pass = { desk, agent, signal: controller.signal, goal: agent.holdGoal() }
      const cancelled = AbortSignal.any([byPerson, byHost, ...(caller ? [caller] : [])])
      const cancel = (): void => controller.abort(STOP.cancel)
      cancelled.addEventListener('abort', cancel)
      desk.pass = { stage: 'writing', controller }
      try {
        return await job(pass)
      } finally {
        desk.pass = undefined
        cancelled.removeEventListener('abort', cancel)
        pass.goal?.rearm()
      }
    }
    const running = agent.hasInput() ? undefined : agent.whileIdle(framed)
    if (!running) throw new Refusal(REFUSE.running)
    this.#running.set(controller, running)
    return running.finally(() => this.#running.delete(controller))
  }

  /** Refuses new passes, drops those under way and waits for them. */
  async close(): Promise<void> {
    this.#closed = true
    for (const controller of this.#running.keys()) controller.abort(STOP.unload)
    await Promise.allSettled(this.#running.values())
  }
}
