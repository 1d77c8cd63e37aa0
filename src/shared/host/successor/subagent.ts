/** A successor that is a subagent, through whichever of the three start calls this dsh has. */
import type { JsonObject } from '../../json.ts'
import type { Prepared, SuccessorKind, SuccessorOrder } from '../../ports/successors.ts'
import type { HostAgent } from '../agent.ts'
import { textBlocks } from '../log/messages.ts'
import { required } from '../services.ts'
import type { DshContext, Services, SubagentRun } from '../shapes.ts'
import { subagentEnding } from './ending.ts'
import { chooseRoute } from './model-choice.ts'
import { setTodosInFirstStep } from './todos.ts'

type Kind = Extract<SuccessorKind, { target: 'subagent' }>

/** rc.8 has no `delivery`: a continuable child always tells its parent, and a one-shot child never does. */
const isOneShot = (subagents: Services['subagents'], kind: Kind): boolean =>
  !subagents.startActivation && kind.delivery === 'caller'

/** What rc.8's `subagent` tool allows by default. 0.2 has a setting for it, which is 1 by default. */
const RC8_MAX_DEPTH = 3

/** Any other provider starts another program, such as Codex. */
export const runsInProcess = ({ provider }: Kind): boolean => provider === 'spawn' || provider === 'fork'

/** Only dsh's in-process providers let the caller name the child. */
export const childTakesId = (ctx: DshContext, kind: Kind): boolean =>
  runsInProcess(kind) && !isOneShot(required(ctx, 'subagents'), kind)

/** 0.2 refuses a model for a provider that has its own. */
export const childTakesModel = (ctx: DshContext, { provider }: Kind): boolean =>
  required(ctx, 'subagents').getProvider(provider)?.capabilities?.agentOptions !== false

/** The successor stands one level below its source, and a child of its own would stand two below. */
export function childCanDelegate(ctx: DshContext, source: HostAgent, kind: Kind): boolean {
  const maxDepth = ctx.get('subagents')?.resolveMaxDepth?.() ?? RC8_MAX_DEPTH
  return !runsInProcess(kind) || (source.raw.session.header.delegationDepth ?? 0) + 2 <= maxDepth
}

export function checkSubagent(ctx: DshContext, { provider }: Kind): void {
  const subagents = required(ctx, 'subagents')
  if (!subagents.startActivation && !('startContinuable' in subagents))
    throw new Error('this dsh starts subagents in a way that dsh-pacer does not know')
  if (!subagents.getProvider(provider)) throw new Error(`dsh has no subagent provider "${provider}"`)
}

function launch(
  subagents: Services['subagents'],
  kind: Kind,
  head: JsonObject,
  request: JsonObject,
): Promise<SubagentRun> {
  const { provider, delivery } = kind
  // 0.2.1 reads the request nested and later releases read it flat; the wrong shape is a bare TypeError.
  if (subagents.startActivation) return subagents.startActivation({ provider, delivery, ...head, ...request, request })
  if (isOneShot(subagents, kind)) return subagents.start(provider, { ...head, ...request })
  return subagents.startContinuable({ provider, ...head, request })
}

export async function prepareSubagent(
  ctx: DshContext,
  source: HostAgent,
  kind: Kind,
  { id, title: label, todos }: SuccessorOrder,
): Promise<Prepared> {
  const subagents = required(ctx, 'subagents')
  const options = childTakesModel(ctx, kind) && { agentOptions: (await chooseRoute(ctx, source, kind)).route }
  return {
    id,
    async start(brief, signal) {
      signal.throwIfAborted()
      // On rc.8 a one-shot child lives by this signal, so the attempt may abort it only while the child starts.
      const startup = new AbortController()
      const abort = (): void => startup.abort(signal.reason)
      signal.addEventListener('abort', abort)
      const head = { label, signal: startup.signal, ...(childTakesId(ctx, kind) && { childId: id }) }
      const request = { parent: source.raw, prompt: textBlocks(brief.text), ...options }
      const stopWaiting = setTodosInFirstStep(ctx, id, todos)
      const launched = launch(subagents, kind, head, request)
      launched.catch(stopWaiting)
      const run = await launched.finally(() => signal.removeEventListener('abort', abort))
      const sessionId = run.childId ?? run.id ?? id
      const oneShot = isOneShot(subagents, kind)
      const child = ctx.get('agents')?.get(sessionId)
      const ended = Promise.resolve(run.result ?? child?.whenIdle())
      const settled = ended.finally(() => (oneShot ? run.dispose?.() : undefined))
      return {
        link: { sessionId, subagent: { parentSessionId: source.raw.id, mode: oneShot ? 'one-shot' : 'continuable' } },
        firstTurnEnded: Promise.allSettled([settled]).then(() => void stopWaiting()),
        ending: () => subagentEnding(child, ended),
      }
    },
  }
}
