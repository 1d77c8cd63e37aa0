/** How a successor's work ends. None of the promises rejects. */
import { setTimeout as sleep } from 'node:timers/promises'
import { asObject, asText } from '../../json.ts'
import type { Ending } from '../../ports/successors.ts'
import { causeOf } from '../../text.ts'
import type { HostAgent } from '../agent/agent.ts'
import { textOf } from '../log/messages.ts'
import { sessionOf } from '../log/session.ts'
import { optional } from '../dsh/services.ts'
import type { DshAgent, DshContext, DshEvent } from '../dsh/shapes.ts'

/** dsh has no event for a round that will not start, so an idle agent's goal is polled, for ten seconds in all. */
const ROUND_POLL_MS = 50
const ROUND_POLLS = 200

const failedWith = (error: unknown): Ending => ({ answer: '', failure: causeOf(error) })

/** The last text and the end of the last turn, which is what dsh's headless runner takes from its own agent. */
function endingInLog({ session }: DshAgent): Ending {
  const log = sessionOf(session)
  const own = (type: string): DshEvent[] => log.ofType(type).filter(({ seq }) => seq >= log.forkPoint)
  const answerIn = (data: unknown): string => textOf(asObject(asObject(data).message).content)
  const reply = own('assistant/message').findLast(({ data }) => answerIn(data) !== '')
  const answer = answerIn(reply?.data)
  const { kind, error } = asObject(own('turn/end').at(-1)?.data.reason)
  if (kind === 'completed') return { answer, failure: undefined }
  const { code, message } = asObject(error)
  return { answer, failure: error ? `${asText(code)}: ${asText(message)}` : asText(kind) || 'interrupted' }
}

async function nextRoundStarts(agent: HostAgent): Promise<boolean> {
  for (let poll = 0; poll < ROUND_POLLS && agent.goal()?.armed; poll++) {
    await sleep(ROUND_POLL_MS)
    if (agent.raw.status !== 'idle') return true
  }
  return false
}

/** Waits for the agent's turns, for its subagents where dsh's own runner does, and for the rounds of its goal. */
async function untilAtRest(ctx: DshContext, agent: HostAgent): Promise<void> {
  const { raw, session } = agent
  for (;;) {
    await raw.whenIdle()
    const logged = session.events().length
    const waited = (await optional(ctx, 'subagents')?.waitForChildren(raw)) || (await nextRoundStarts(agent))
    if (!waited && raw.status === 'idle' && session.events().length === logged) return
  }
}

export function sessionEnding(ctx: DshContext, agent: HostAgent): Promise<Ending> {
  return untilAtRest(ctx, agent)
    .then(() => endingInLog(agent.raw))
    .catch(failedWith)
}

/** A child that is another program, or that ended before it could be looked up, is known only by its `result`. */
export function subagentEnding(child: DshAgent | undefined, result: Promise<unknown>): Promise<Ending> {
  const inResult = (value: unknown): Ending => {
    const { output, stopReason } = asObject(value)
    return { answer: textOf(output), failure: stopReason === 'completed' ? undefined : asText(stopReason) }
  }
  return result.then((value) => (child ? endingInLog(child) : inResult(value))).catch(failedWith)
}
