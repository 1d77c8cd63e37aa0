/** The hook that keeps a step back, or puts messages before the model. A throw in it would lose a prompt. */
import { untilAborted } from '../abort.ts'
import type { Reporter } from '../health.ts'
import { asList, asObject } from '../json.ts'
import type { Host, NextStep } from '../ports/host.ts'
import { formatObstacle, isFromPerson, toMessage } from './log/messages.ts'
import { isFromBackground } from './log/senders.ts'
import { type HostSession, sessionOf } from './log/session.ts'
import type { DshAgent, DshContext, DshMessage, Hooks } from './dsh/shapes.ts'

/** Some answers need the logs of other sessions, and a read of those can hang. */
const ANSWER_LIMIT_MS = 30_000

/** Rejects when the step is stopped, or has waited too long. */
async function inTime<T>(answer: Promise<T>, stopped?: AbortSignal): Promise<T> {
  const { promise: overdue, reject } = Promise.withResolvers<never>()
  const giveUp = (): void => reject(new Error(`a step waited ${ANSWER_LIMIT_MS / 1000}s for us, and went on without`))
  const timer = setTimeout(giveUp, ANSWER_LIMIT_MS)
  try {
    const first = Promise.race([answer, overdue])
    return await (stopped ? untilAborted(first, stopped) : first)
  } finally {
    clearTimeout(timer)
  }
}

/** The messages that the last turn put back in the queue, last first. dsh empties the queue when it shuts down. */
function keptInLastTurn(session: HostSession): DshMessage[] {
  if (!session.copy.isLoaded || session.copy.lostPast !== undefined) return []
  const [start, end] = [session.ofType('turn/start').at(-1), session.ofType('turn/end').at(-1)]
  if (!start || !end || end.seq < Math.max(start.seq, session.forkPoint)) return []
  if (asObject(end.data.reason).kind !== 'blocked') return []
  const events = session.events().slice(start.seq, end.seq)
  return events
    .slice(events.findLastIndex(({ type }) => type === 'step/end') + 1)
    .filter(({ type, data }) => type === 'agent/inbox/spliced' && data.target === 'next-step' && data.start === 0)
    .flatMap(({ data }) => asList(data.inserted) as DshMessage[])
    .filter((message, index, all) => all.findLastIndex(({ id }) => id === message.id) === index)
}

type Step = Parameters<Hooks['agent/pre-step']>[0]

type Part<Port extends 'beforeStep' | 'holdSteps'> = { ask: Parameters<Host[Port]>[0]; reporter: Reporter }

function describeStep({ agent, messages, step }: Step): NextStep {
  const waiting = step === 1 ? [...messages, ...agent.inbox.nextTurn] : messages
  return {
    step,
    fromPerson: waiting.some(({ source }) => isFromPerson(source)),
    isGoalRound: messages.some(({ source }) => source.kind === 'goal'),
    fromBackground: messages.length > 0 && waiting.every(isFromBackground),
  }
}

/** dsh skips the model call of a first step with no input, and of a later step whose input was taken away. */
const callsModel = (entering: DshMessage[], { messages, step }: Step): boolean =>
  entering.length > 0 || (step > 1 && messages.length === 0)

/**
 * All subsystems share its one listener, since dsh spends time on each listener at every step. Each is asked in the
 * order in which it was added, until its own context unloads, and its throw reaches no other. An answer that is a
 * promise costs a timer, so an ordinary step should get a plain one.
 */
export class Steps {
  readonly #holds = new Set<Part<'holdSteps'>>()
  readonly #notices = new Set<Part<'beforeStep'>>()

  /** Listens until `ctx` unloads. */
  listen(ctx: DshContext, reporter: Reporter): void {
    ctx.on('agent/created', async ({ agent }) => {
      try {
        await this.#restoreKept(agent)
      } catch (error) {
        reporter.fault(error)
      }
    })
    ctx.on(
      'agent/pre-step',
      async (step, next) => {
        try {
          if (await this.#isForbidden(step.agent, describeStep(step))) {
            // dsh has taken them out of the queue, and would drop them with the step.
            for (const message of step.messages.toReversed()) step.agent.inbox.prepend('next-step', message)
            return { kind: 'reject' }
          }
        } catch (error) {
          reporter.fault(error)
        }
        const decision = await next()
        try {
          if (decision.kind !== 'enter' || !callsModel(decision.messages, step)) return decision
          const added = formatObstacle(step.agent.session) ? [] : await this.#messagesFor(step)
          return added.length > 0 ? { ...decision, messages: [...decision.messages, ...added] } : decision
        } catch (error) {
          reporter.fault(error)
          return decision
        }
      },
      // Outermost: a hold comes before dsh's compaction, which calls a model too, and our messages after all others.
      { prepend: true },
    )
  }

  portsFor(owner: DshContext, reporter: Reporter): Pick<Host, 'beforeStep' | 'holdSteps'> {
    function add<T>(parts: Set<T>, part: T): void {
      owner.effect(() => {
        parts.add(part)
        return () => parts.delete(part)
      })
    }
    return {
      beforeStep: (ask) => add(this.#notices, { ask, reporter }),
      holdSteps: (ask) => add(this.#holds, { ask, reporter }),
    }
  }

  async #messagesFor({ agent: { session }, step, signal }: Step): Promise<DshMessage[]> {
    const messages: DshMessage[] = []
    for (const { ask, reporter } of this.#notices) {
      try {
        const answer = ask(sessionOf(session), step)
        const notices = Array.isArray(answer) ? answer : await inTime(answer, signal)
        for (const notice of notices) messages.push(toMessage(session, notice))
      } catch (error) {
        if (error !== signal?.reason) reporter.fault(error)
      }
    }
    return messages
  }

  async #isForbidden(agent: DshAgent, next: NextStep): Promise<boolean> {
    for (const { ask, reporter } of this.#holds) {
      try {
        const answer = ask(sessionOf(agent.session), next)
        if (typeof answer === 'boolean' ? answer : await inTime(answer)) return true
      } catch (error) {
        reporter.fault(error)
      }
    }
    return false
  }

  async #restoreKept(agent: DshAgent): Promise<void> {
    const lost = keptInLastTurn(sessionOf(agent.session))
    if (lost.length === 0 || agent.inbox.nextStep.length > 0) return
    const next = { step: 1, fromPerson: false, isGoalRound: false, fromBackground: lost.every(isFromBackground) }
    if (await this.#isForbidden(agent, next)) for (const message of lost) agent.inbox.prepend('next-step', message)
  }
}
