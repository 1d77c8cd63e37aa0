/** A model's real window. dsh assumes its default model's for a server that it does not know, and an overflow corrects that. */
import type { Agent } from '../../shared/ports/agent.ts'
import type { ModelPorts } from '../../shared/ports/model.ts'

/** A guess below this could refuse a brief that would have fitted, while one that is too high costs only a retry. */
const MIN_GUESSED_TOKENS = 8192

/** The window on the agent's last route. If the provider did not name it, it lies between what fitted and what did not. */
export function realWindow(
  model: Pick<ModelPorts, 'overflowOf'>,
  agent: Agent,
  assumed: number | undefined,
): number | undefined {
  const overflow = model.overflowOf(agent)
  if (!overflow) return assumed
  const shown =
    overflow.statedWindow ?? Math.max(overflow.acceptedTokens, (agent.contextTokens() ?? 0) / 2, MIN_GUESSED_TOKENS)
  return Math.floor(Math.min(shown, assumed ?? Infinity))
}
