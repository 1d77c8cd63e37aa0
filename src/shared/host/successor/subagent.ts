/** A successor that is a subagent. */
import type { Attachment } from '../../log/content.ts'
import type { Route } from '../../log/events.ts'
import type { Prepared, SuccessorKind, SuccessorOrder } from '../../ports/successors.ts'
import type { HostAgent } from '../agent/agent.ts'
import { optional, required } from '../dsh/services.ts'
import type { DshContext } from '../dsh/shapes.ts'
import { contentOf } from '../log/messages.ts'
import { subagentEnding } from './ending.ts'
import { chooseRoute } from './model-choice.ts'
import { setTodosInFirstStep } from './todos.ts'

type Kind = Extract<SuccessorKind, { target: 'subagent' }>

/** Any other provider starts another program, such as Codex, and chooses the child's id itself. */
export const runsInProcess = ({ provider }: Kind): boolean => provider === 'spawn' || provider === 'fork'

/** dsh refuses a model for a provider that has its own. */
export const childTakesModel = (ctx: DshContext, { provider }: Kind): boolean =>
  required(ctx, 'subagents').getProvider(provider)?.capabilities?.agentOptions !== false

export function checkSubagent(ctx: DshContext, { provider }: Kind): void {
  const subagents = required(ctx, 'subagents')
  if (typeof subagents.startActivation !== 'function')
    throw new Error('this dsh starts subagents in a way that dsh-pacer does not know')
  if (!subagents.getProvider(provider)) throw new Error(`dsh has no subagent provider "${provider}"`)
}

/** dsh refuses to start a child with an image that its model cannot take, and another program cannot read any attachment. */
async function attachmentFilter(
  ctx: DshContext,
  kind: Kind,
  route: Route | undefined,
): Promise<(attachment: Attachment) => boolean> {
  if (!route || !runsInProcess(kind)) return () => false
  const { inputModalities } = await required(ctx, 'llm').resolveModelInfo(route.provider, route.model)
  return ({ isImage }) => !isImage || (inputModalities?.includes('image') ?? true)
}

export async function prepareSubagent(
  ctx: DshContext,
  source: HostAgent,
  kind: Kind,
  { id, title: label, todos }: SuccessorOrder,
): Promise<Prepared> {
  const subagents = required(ctx, 'subagents')
  const route = childTakesModel(ctx, kind) ? (await chooseRoute(ctx, source, kind)).route : undefined
  const canTake = await attachmentFilter(ctx, kind, route)
  return {
    id,
    async start(brief, signal) {
      signal.throwIfAborted()
      const { provider, delivery } = kind
      const head = { provider, delivery, label, signal, ...(runsInProcess(kind) && { childId: id }) }
      const prompt = contentOf({ ...brief, attachments: brief.attachments?.filter(canTake) ?? [] })
      const request = { parent: source.raw, prompt, ...(route && { agentOptions: route }) }
      const stopWaiting = setTodosInFirstStep(ctx, id, todos)
      // 0.2.1 reads the request nested and later releases read it flat; the wrong shape is a bare TypeError.
      const launched = subagents.startActivation({ ...head, ...request, request })
      launched.catch(stopWaiting)
      const { childId: sessionId, result } = await launched
      const child = optional(ctx, 'agents')?.get(sessionId)
      return {
        link: { sessionId, subagent: { parentSessionId: source.raw.id, mode: 'continuable' } },
        firstTurnEnded: Promise.allSettled([result]).then(() => void stopWaiting()),
        ending: () => subagentEnding(child, result),
      }
    },
  }
}
