/** Reads the model that a session is set to, and sets a new session to the same. */
import type { JsonObject } from '../../json.ts'
import type { Route } from '../../ports/model.ts'
import { type HostAgent, routeOf } from '../agent.ts'
import { required } from '../services.ts'
import type { ApiCall, DshContext } from '../shapes.ts'

/** Calls rc.8's web API in process. */
export async function callApi<T>(call: ApiCall<T>, payload: JsonObject): Promise<T> {
  const { result } = await call({ rpcId: crypto.randomUUID(), payload })
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}

/** 0.2 logs a choice when it is made, and the next request supersedes it. */
function loggedChoice({ session }: HostAgent): Route | undefined {
  const last = session.events().findLast(({ type }) => type === 'model/selection' || type === 'request/header')
  return last?.type === 'model/selection' ? (last.data as unknown as Route) : undefined
}

async function pickedRoute(ctx: DshContext, agent: HostAgent): Promise<Route | undefined> {
  if (agent.raw.model) return agent.raw.model.current()
  const api = agent.session.isSubagent ? undefined : ctx.get('apiProxy')?.sessions
  return api ? (await callApi(api.models, { sessionId: agent.raw.id })).current : loggedChoice(agent)
}

/** The person may have picked another model since the last request. */
export async function currentRoute(ctx: DshContext, agent: HostAgent): Promise<Route> {
  const route = (await pickedRoute(ctx, agent)) ?? agent.lastRoute()
  if (!route) throw new Error('the session has no model yet')
  return routeOf(route)
}

export async function pickedWindow(ctx: DshContext, agent: HostAgent): Promise<number | undefined> {
  const [picked, last] = [await pickedRoute(ctx, agent), agent.lastRoute()]
  if (!picked || (picked.provider === last?.provider && picked.model === last.model)) return undefined
  return (await required(ctx, 'llm').resolveModelInfo(picked.provider, picked.model)).context?.contextWindow
}

async function sameRoute(ctx: DshContext, a: Route, b: Route): Promise<boolean> {
  if (a.provider !== b.provider || a.model !== b.model) return false
  const usual = (await required(ctx, 'llm').resolveModelInfo(a.provider, a.model)).reasoning?.defaultEffort
  return (a.reasoningEffort ?? usual) === (b.reasoningEffort ?? usual)
}

/** The web API also saves a session's choice as the user's default, so the default is put back afterwards. */
async function selectThroughApi(ctx: DshContext, agent: HostAgent, route: Route): Promise<void> {
  const defaults = required(ctx, 'agentDefaultModel')
  if (await sameRoute(ctx, (await pickedRoute(ctx, agent)) ?? defaults.currentSelection(), route)) return
  const before = defaults.currentSelection()
  const payload = { sessionId: agent.raw.id, ...route }
  const controller = ctx.get('sessionController')
  await (controller?.selectModel(payload) ?? callApi(required(ctx, 'apiProxy').sessions.selectModel, payload))
  await defaults.saveSelection(before)
}

/** One at a time: a second handoff must not take the first one's choice for the user's default. */
let selecting: Promise<unknown> = Promise.resolve()

export async function selectRoute(ctx: DshContext, agent: HostAgent, route: Route): Promise<void> {
  if (agent.raw.model) return agent.raw.model.select(route)
  const turn = selecting.then(() => selectThroughApi(ctx, agent, route))
  selecting = turn.catch(() => undefined)
  return turn
}
