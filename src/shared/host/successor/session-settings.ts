/** Copies what a person has set on a session. Each function throws rather than leave the successor different. */
import { asText, type JsonObject } from '../../json.ts'
import type { HostAgent } from '../agent.ts'
import { required } from '../services.ts'
import type { DshContext } from '../shapes.ts'

const lastData = (agent: HostAgent, type: string): JsonObject | undefined =>
  agent.session.events().findLast((event) => event.type === type)?.data

export function presetOf(agent: HostAgent): string | undefined {
  return asText(lastData(agent, 'agent-preset/selected')?.agentPreset) || agent.raw.session.header.agentPreset
}

/** The preset goes first and by name: on 0.2 a preset can mean more than its two values, such as a reviewer. */
export function copyPermissions(ctx: DshContext, source: HostAgent, successor: HostAgent): void {
  const preset = asText(lastData(source, 'permission/preset')?.preset)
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

/** On 0.2 a session can move, into a worktree for one, and its header does not show it. */
export async function copyDirectory(ctx: DshContext, source: HostAgent, successor: HostAgent): Promise<void> {
  const directories = ctx.get('workingDirectory')
  await directories?.set(successor.raw, directories.get(source.raw.session))
}

/** From 0.2.2 the person turns Agent Teams on for each session. */
export async function copyTeamMode(ctx: DshContext, source: HostAgent, successor: HostAgent): Promise<void> {
  const teams = ctx.get('agentTeams')
  const enabled = teams?.isEnabled?.(source.raw)
  if (enabled !== teams?.isEnabled?.(successor.raw)) await teams?.setEnabled(successor.raw, enabled === true)
}
