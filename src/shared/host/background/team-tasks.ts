/** The task board of an agent team. */
import type { WorkItem } from '../../ports/agent.ts'
import { optional } from '../dsh/services.ts'
import type { DshAgent, DshContext } from '../dsh/shapes.ts'

export function openTeamTasks(ctx: DshContext, agent: DshAgent): WorkItem[] {
  const teams = optional(ctx, 'agentTeams')
  if (!teams || teams.isEnabled?.(agent) === false || !teams.tryMembership(agent)) return []
  return teams
    .listTasks(agent)
    .filter(({ status }) => status === 'pending' || status === 'in_progress')
    .map(({ id, subject, description, status, ownerName }) => ({
      kind: 'team-task',
      id,
      title: subject,
      purpose: description,
      state: ownerName === undefined ? status : `${status}, owner ${ownerName}`,
    }))
}
