/** Runs the slow work of handoffs: at most one attempt for each session, which can be stopped from outside. */
import { Refusal } from '../../shared/language.ts'
import type { Agent, HeldGoal, Stops } from '../../shared/ports/agent.ts'
import type { IdleOwner } from '../../shared/run/idle/idle-owner.ts'
import type { Bilingual } from '../../shared/wire.ts'
import type { Machine } from '../state/machine.ts'
import { type DropCause, droppedText, type Purpose } from '../state/transition.ts'

/** The reason with which an attempt is stopped. It is not a failure. */
export class Dropped extends Refusal {
  readonly dropCause: DropCause

  /** `detail` says what has changed. */
  constructor(dropCause: DropCause, detail?: Bilingual) {
    super(droppedText(dropCause, detail), 'cancelled')
    this.dropCause = dropCause
  }
}

export interface Attempt {
  readonly agent: Agent
  readonly purpose: Purpose
  /** Its reason is always a `Dropped`. */
  readonly signal: AbortSignal
  /** The goal that is held back. It is armed again when the attempt ends, unless the attempt has cleared this field. */
  heldGoal: HeldGoal | undefined
}

type Job<T> = (attempt: Attempt) => Promise<T>

export class Attempts {
  readonly #machine: Machine
  readonly #idle: IdleOwner
  readonly #running = new Map<string, { purpose: Purpose; controller: AbortController }>()
  readonly #unsettled = new Set<Promise<unknown>>()
  #closed = false

  constructor(machine: Machine, idle: IdleOwner) {
    this.#idle = idle
    this.#machine = machine
  }

  /**
   * Runs `job` with the agent kept idle and its goal held back, starting in this tick. Returns undefined, and runs
   * nothing, if the agent is at work. The caller has checked that the session has no attempt; `caller` cancels this one.
   */
  holdingAgent<T>(agent: Agent, purpose: Purpose, job: Job<T>, caller?: AbortSignal): Promise<T> | undefined {
    if (this.#closed) throw new Dropped('unload')
    if (agent.hasInput()) return undefined
    const held = async ({ byPerson, byHost }: Stops): Promise<T> => {
      const controller = new AbortController()
      const ended = new AbortController()
      const stopOn = (signal: AbortSignal | undefined, cause: DropCause): void =>
        signal?.addEventListener('abort', () => controller.abort(new Dropped(cause)), { signal: ended.signal })
      stopOn(byPerson, 'cancel')
      stopOn(caller, 'cancel')
      stopOn(byHost, 'unload')
      if (caller?.aborted) controller.abort(new Dropped('cancel'))
      const attempt: Attempt = { agent, purpose, signal: controller.signal, heldGoal: agent.holdGoal() }
      try {
        return await this.#run(attempt, controller, job)
      } finally {
        ended.abort()
        const stop: unknown = controller.signal.reason
        if (stop instanceof Dropped && stop.dropCause === 'cancel') this.#idle.noteCancel(agent.session)
        attempt.heldGoal?.rearm()
      }
    }
    const running = this.#idle.hold(agent, held)
    return running && this.#track(running)
  }

  /** Runs `job` while the agent goes on with its turns. The caller has checked that the session has no attempt. */
  besideAgent<T>(agent: Agent, job: Job<T>): Promise<T> {
    if (this.#closed) throw new Dropped('unload')
    const controller = new AbortController()
    return this.#track(
      this.#run({ agent, signal: controller.signal, purpose: 'summary', heldGoal: undefined }, controller, job),
    )
  }

  isUnderWay(sessionId: string): boolean {
    return this.#running.has(sessionId)
  }

  /** Stops the session's attempt, if it has one. A message stops only an attempt that keeps it waiting. */
  drop(sessionId: string, cause: 'message' | 'cancel'): void {
    const running = this.#running.get(sessionId)
    if (cause === 'cancel' || running?.purpose !== 'summary') running?.controller.abort(new Dropped(cause))
  }

  /** Refuses new attempts, stops those under way and waits for them. */
  async close(): Promise<void> {
    this.#closed = true
    for (const { controller } of this.#running.values()) controller.abort(new Dropped('unload'))
    await Promise.allSettled(this.#unsettled)
  }

  async #run<T>(attempt: Attempt, controller: AbortController, job: Job<T>): Promise<T> {
    const [{ id }, { purpose }] = [attempt.agent.session, attempt]
    this.#running.set(id, { purpose, controller })
    try {
      void this.#machine.apply(id, { kind: 'attempt-began', purpose })
      return await job(attempt)
    } finally {
      this.#running.delete(id)
      void this.#machine.apply(id, { kind: 'attempt-ended' })
    }
  }

  #track<T>(running: Promise<T>): Promise<T> {
    this.#unsettled.add(running)
    return running.finally(() => this.#unsettled.delete(running))
  }
}
