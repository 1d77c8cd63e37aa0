/** Reads the model that a session is set to, and sets a new session to the same. */
import type { Route } from '../agent-ports.ts'
import type { JsonObject } from '../json.ts'
import { type HostAgent, routeOf } from './agent.ts'
import { required } from './services.ts'
import type { ApiCall, DshAgent, DshContext } from './shapes.ts'

/** Calls rc.8's web API in process. */
export async function callApi<T>(call: ApiCall<T>, payload: JsonObject): Promise<T> {
  const { result } = await call({ rpcId: crypto.randomUUID(), payload })
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}

/** The person may have picked another model since the last request. */
export async function currentRoute(ctx: DshContext, agent: HostAgent): Promise<Route> {
  const api = agent.session.isSubagent ? undefined : ctx.get('apiProxy')?.sessions
  const picked = api ? (await callApi(api.models, { sessionId: agent.raw.id })).current : agent.raw.model?.current()
  const route = picked ?? agent.lastRoute()
  if (!route) throw new Error('the session has no model yet')
  return routeOf(route)
}

async function sameRoute(ctx: DshContext, a: Route, b: Route): Promise<boolean> {
  if (a.provider !== b.provider || a.model !== b.model) return false
  const usual = (await required(ctx, 'llm').resolveModelInfo(a.provider, a.model)).reasoning?.defaultEffort
  return (a.reasoningEffort ?? usual) === (b.reasoningEffort ?? usual)
}

/** rc.8 also saves a session's choice as the user's default, so the default is put back afterwards. */
async function selectThroughApi(ctx: DshContext, sessionId: string, route: Route): Promise<void> {
  const api = required(ctx, 'apiProxy').sessions
  if (await sameRoute(ctx, (await callApi(api.models, { sessionId })).current, route)) return
  const defaults = required(ctx, 'agentDefaultModel')
  const before = defaults.currentSelection()
  await callApi(api.selectModel, { sessionId, ...route })
  await defaults.saveSelection(before)
}

/** One at a time: a second handoff must not take the first one's choice for the user's default. */
let selecting: Promise<unknown> = Promise.resolve()

export async function selectRoute(ctx: DshContext, agent: DshAgent, route: Route): Promise<void> {
  if (agent.model) return agent.model.select(route)
  if (!ctx.get('apiProxy')) throw new Error("this dsh offers no way to set a new session's model")
  const turn = selecting.then(() => selectThroughApi(ctx, agent.id, route))
  selecting = turn.catch(() => undefined)
  return turn
}
