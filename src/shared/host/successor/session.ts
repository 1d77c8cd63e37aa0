/** A successor that is an ordinary top-level session. */
import type { Route } from '../../log/events.ts'
import type { Prepared, SuccessorOrder } from '../../ports/successors.ts'
import { HostAgent } from '../agent/agent.ts'
import { optional, required } from '../dsh/services.ts'
import type { DshAgent, DshContext, DshWorkspace } from '../dsh/shapes.ts'
import { toMessage } from '../log/messages.ts'
import { sessionEnding } from './ending.ts'
import { chooseRoute, selectRoute } from './model-choice.ts'
import {
  checkPresets,
  copyDirectory,
  copyPermissions,
  copyPlanMode,
  copyTeamMode,
  presetOf,
} from './session-settings.ts'
import { setTodosInFirstStep } from './todos.ts'

export const hostsSessions = (ctx: DshContext): boolean => optional(ctx, 'sessionController') !== undefined

const workspaceOf = (ctx: DshContext, id: string): DshWorkspace | undefined =>
  optional(ctx, 'workspaceRegistry')
    ?.list()
    .find(({ sessionIds }) => sessionIds.includes(id))

export async function checkSession(ctx: DshContext, source: HostAgent): Promise<void> {
  required(ctx, 'agents')
  await checkPresets(ctx, source)
}

/**
 * The session of an earlier attempt that never got its brief. Asked to create it again, dsh would silently make another
 * and leave this one blank.
 */
async function reopenSpare(ctx: DshContext, source: HostAgent, sessionId: string): Promise<DshAgent | undefined> {
  if (optional(ctx, 'workspaceRegistry')?.archivedSessionIds.includes(sessionId)) return undefined
  const { agent, error } = await required(ctx, 'sessionController').resolveAgent(sessionId)
  // Another dsh on the same home has the session open, so creating it again would make a second successor.
  if (error?.code === 'session/writer-held') throw new Error(`${error.code}: ${error.message}`)
  return agent && presetOf(new HostAgent(ctx, agent)) === presetOf(source) ? agent : undefined
}

async function createThroughApi(ctx: DshContext, source: HostAgent, sessionId: string): Promise<DshAgent> {
  const workspace = workspaceOf(ctx, source.raw.id)
  const agentPreset = presetOf(source)
  const place = workspace ? { workspaceId: workspace.id } : { cwd: source.raw.session.header.cwd }
  const payload = { sessionId, ...place, ...(agentPreset && { agentPreset }) }
  const created = await required(ctx, 'sessionController').create(payload)
  const agent = required(ctx, 'agents').get(created.sessionId)
  if (!agent) throw new Error(`dsh created session ${created.sessionId} but has no agent for it`)
  return agent
}

/** Such a session belongs to the host, so it outlives a reload of this plugin. */
async function createHosted(ctx: DshContext, source: HostAgent, sessionId: string): Promise<DshAgent> {
  const agent = (await reopenSpare(ctx, source, sessionId)) ?? (await createThroughApi(ctx, source, sessionId))
  // A spare was taken out of the workspace. So is an id that a crash left there with no log, by dsh's own attaching.
  const workspace = workspaceOf(ctx, source.raw.id)
  if (workspace && !workspace.sessionIds.includes(agent.id)) await workspace.attachSession(agent.id)
  return agent
}

/** With no web host, a bare agent is what dsh's own headless runner uses. */
async function createBare(ctx: DshContext, source: HostAgent, sessionId: string, route: Route): Promise<DshAgent> {
  const agents = required(ctx, 'agents')
  const { cwd } = source.raw.session.header
  const agentPreset = presetOf(source)
  const setup = async (agentCtx: DshContext): Promise<void> => {
    if (agentPreset) await required(ctx, 'agentPresets').mount(agentCtx, agentPreset)
  }
  const meta = { ...(cwd && { cwd }), ...(agentPreset && { agentPreset }) }
  return agents.get(sessionId) ?? (await agents.create({ sessionId, meta, agentOptions: route, setup })).agent
}

/** dsh hands a workspace's blank session to the next person who asks for a new one. */
export async function withdrawSession(ctx: DshContext, id: string): Promise<void> {
  await workspaceOf(ctx, id)?.detachSession(id)
}

export async function prepareSession(ctx: DshContext, source: HostAgent, order: SuccessorOrder): Promise<Prepared> {
  const { id, title, todos } = order
  const { route } = await chooseRoute(ctx, source, { target: 'session' })
  const hosted = hostsSessions(ctx)
  const raw = await (hosted ? createHosted(ctx, source, id) : createBare(ctx, source, id, route))
  const successor = new HostAgent(ctx, raw)
  return {
    id: raw.id,
    async start(brief, signal) {
      if (hosted) await selectRoute(ctx, successor, route)
      await copyDirectory(ctx, source, successor)
      await copyTeamMode(ctx, source, successor)
      // From here to the brief is one tick: no prompt gets in between, and the settings reach the disk with the brief.
      signal.throwIfAborted()
      copyPermissions(ctx, source, successor)
      copyPlanMode(source, successor)
      optional(ctx, 'sessionTitle')?.rename(raw.session, title)
      // The brief's id is the session's, which lets any fork find the stored link. A crash may have left one queued.
      raw.inbox.remove(raw.id)
      const stopWaiting = setTodosInFirstStep(ctx, raw.id, todos)
      raw.followup(toMessage(raw.session, brief, raw.id))
      const firstTurnEnded = Promise.allSettled([raw.whenIdle()]).then(() => void stopWaiting())
      return {
        link: { sessionId: raw.id, subagent: null },
        firstTurnEnded,
        ending: () => sessionEnding(ctx, successor),
      }
    },
  }
}
