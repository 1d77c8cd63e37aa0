/** Copies what a person has set on a session. Each function throws rather than leave the successor different. */
import { asText, type JsonObject } from '../../json.ts'
import type { Substitute } from '../../ports/successors.ts'
import type { HostAgent } from '../agent/agent.ts'
import { optional, required } from '../dsh/services.ts'
import type { DshContext } from '../dsh/shapes.ts'

const lastData = (agent: HostAgent, type: string): JsonObject | undefined => agent.session.ofType(type).at(-1)?.data

export function presetOf(agent: HostAgent): string | undefined {
  return asText(lastData(agent, 'agent-preset/selected')?.agentPreset) || agent.raw.session.header.agentPreset
}

const permissionPresetOf = (agent: HostAgent): string => asText(lastData(agent, 'permission/preset')?.preset)

/** Throws if the source's agent preset or permission preset has been removed since the source began. */
export async function checkPresets(ctx: DshContext, source: HostAgent): Promise<void> {
  const [agentPreset, permissionPreset] = [presetOf(source), permissionPresetOf(source)]
  if (agentPreset) await required(ctx, 'agentPresets').resolve(agentPreset)
  if (permissionPreset) required(ctx, 'permissionPresets').resolve(permissionPreset)
}

/** The preset goes first and by name: a preset can mean more than its two values, such as a reviewer. */
export function copyPermissions(ctx: DshContext, source: HostAgent, successor: HostAgent): void {
  const preset = permissionPresetOf(source)
  if (preset) required(ctx, 'permissionPresets').set(successor.raw.session, preset)
  for (const [type, key] of Object.entries({ 'sandbox/mode': 'mode', 'approval/policy': 'policy' })) {
    const wanted = lastData(source, type)?.[key]
    if (wanted === lastData(successor, type)?.[key]) continue
    if (wanted === undefined) throw new Error(`the session's ${type} is unknown, so it cannot be copied`)
    successor.raw.session.append(type, { [key]: wanted })
  }
}

export function copyPlanMode(source: HostAgent, successor: HostAgent): void {
  const active = source.isPlanning()
  const service = successor.planMode()
  if (active && !service) throw new Error('the session is in plan mode, and the successor has no plan mode')
  service?.set(successor.raw, active)
}

/** A session can move, into a worktree for one. If that folder is gone, dsh takes it back to where it began. */
export async function settleDirectory(ctx: DshContext, source: HostAgent): Promise<Substitute | undefined> {
  const directories = optional(ctx, 'workingDirectory')
  if (!directories) return undefined
  const wanted = directories.get(source.raw.session)
  const used = await directories.ensure(source.raw)
  return used === wanted ? undefined : { wanted, used }
}

/** A session's header does not show where it has moved. */
export async function copyDirectory(ctx: DshContext, source: HostAgent, successor: HostAgent): Promise<void> {
  const directories = optional(ctx, 'workingDirectory')
  await directories?.set(successor.raw, await directories.ensure(source.raw))
}

/** From 0.2.2 the person turns Agent Teams on for each session. */
export async function copyTeamMode(ctx: DshContext, source: HostAgent, successor: HostAgent): Promise<void> {
  const teams = optional(ctx, 'agentTeams')
  const enabled = teams?.isEnabled?.(source.raw)
  if (enabled !== teams?.isEnabled?.(successor.raw)) await teams?.setEnabled(successor.raw, enabled === true)
}
