/** Chooses a successor's model, and sets a new session to it. */
import { isDeepStrictEqual } from 'node:util'
import type { Route } from '../../log/events.ts'
import type { Substitute, SuccessorKind } from '../../ports/successors.ts'
import { type HostAgent, routeOf } from '../agent/agent.ts'
import { optional, required } from '../dsh/services.ts'
import type { DshContext } from '../dsh/shapes.ts'
import { Queue } from '../../queue.ts'

/** Whether dsh can call this route, and, for a session that has to choose it, whether dsh lets it be chosen. */
async function isUsable(ctx: DshContext, route: Route, kind: SuccessorKind): Promise<boolean> {
  const llm = required(ctx, 'llm')
  try {
    await llm.resolveCallConfig(route)
    if (kind.target === 'subagent' || !optional(ctx, 'sessionController')) return true
    if (await sameRoute(ctx, route, required(ctx, 'agentDefaultModel').currentSelection())) return true
    return (await llm.listModels(route.provider)).some(({ id }) => id === route.model)
  } catch {
    // dsh says in no other way that a provider, a model or an effort is gone.
    return false
  }
}

const nameOf = ({ provider, model, reasoningEffort }: Route): string =>
  `${provider}/${model}${reasoningEffort === undefined ? '' : ` (${reasoningEffort})`}`

/**
 * The route for a successor: the one that the source is set to, which the person may have picked since its last request.
 * Failing that, the same model with its usual effort, and then the default model. Throws if none can be used.
 */
export async function chooseRoute(
  ctx: DshContext,
  source: HostAgent,
  kind: SuccessorKind,
): Promise<{ route: Route; substitute?: Substitute }> {
  const current = source.pickedRoute() ?? source.lastRoute()
  if (!current) throw new Error('the session has no model yet')
  const wanted = routeOf(current)
  if (await isUsable(ctx, wanted, kind)) return { route: wanted }
  const { provider, model } = wanted
  for (const route of [{ provider, model }, optional(ctx, 'agentDefaultModel')?.currentSelection()]) {
    if (!route || !(await isUsable(ctx, route, kind))) continue
    return { route: routeOf(route), substitute: { wanted: nameOf(wanted), used: nameOf(route) } }
  }
  throw new Error(`the model ${nameOf(wanted)} is not available, and there is no default model to use instead`)
}

export async function pickedWindow(
  ctx: DshContext,
  source: HostAgent,
  kind: SuccessorKind,
): Promise<number | undefined> {
  const [{ route }, last] = [await chooseRoute(ctx, source, kind), source.lastRoute()]
  if (route.provider === last?.provider && route.model === last.model) return undefined
  return (await required(ctx, 'llm').resolveModelInfo(route.provider, route.model)).context?.contextWindow
}

async function sameRoute(ctx: DshContext, a: Route, b: Route): Promise<boolean> {
  if (a.provider !== b.provider || a.model !== b.model) return false
  const usual = (await required(ctx, 'llm').resolveModelInfo(a.provider, a.model)).reasoning?.defaultEffort
  return (a.reasoningEffort ?? usual) === (b.reasoningEffort ?? usual)
}

/** The web API also saves a session's choice as the user's default, so the default is put back afterwards. */
async function selectThroughApi(ctx: DshContext, agent: HostAgent, route: Route): Promise<void> {
  const defaults = required(ctx, 'agentDefaultModel')
  if (await sameRoute(ctx, agent.pickedRoute() ?? defaults.currentSelection(), route)) return
  const before = defaults.currentSelection()
  await required(ctx, 'sessionController').selectModel({ sessionId: agent.raw.id, ...route })
  await defaults.saveSelection(before).catch((error: unknown) => {
    // Where another patch file fixes the default, dsh has refused its own save as well.
    if (!isDeepStrictEqual(defaults.currentSelection(), before)) throw error
  })
}

/** One at a time: a second handoff must not take the first one's choice for the user's default. */
const selections = new Queue()

export async function selectRoute(ctx: DshContext, agent: HostAgent, route: Route): Promise<void> {
  if (agent.raw.model) return agent.raw.model.select(route)
  return selections.add(() => selectThroughApi(ctx, agent, route))
}
