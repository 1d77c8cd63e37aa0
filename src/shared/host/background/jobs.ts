/** The background jobs that will wake a session when they end. */
import { asText, parseObject } from '../../json.ts'
import type { WorkItem } from '../../ports/agent.ts'
import { sessionOf } from '../log/session.ts'
import { optional } from '../dsh/services.ts'
import type { DshAgent, DshContext } from '../dsh/shapes.ts'
import type { DshJob } from '../dsh/background-shapes.ts'

export function liveJobs(ctx: DshContext, agent: DshAgent): DshJob[] {
  const jobs = optional(ctx, 'jobs')?.list(agent.id) ?? []
  // The list also has jobs that nobody owns, and those wake no session.
  const owned = jobs.filter((job) => job.owner === agent.id)
  return owned.filter(({ status }) => status === 'running' || status === 'stopping')
}

/** A shell job's label is its command. What it is for is the `description` of the call, direct or nested, that ran it. */
function purposeOf({ id, label }: DshJob, agent: DshAgent): string {
  const session = sessionOf(agent.session)
  const registered = session.ofType('job/registered').findLast(({ data }) => data.jobId === id)
  const start = registered && session.reader.at(registered.seq)
  const { command, description } = parseObject(start?.kind === 'job-start' ? start.call?.args : undefined)
  return command === label ? asText(description) : ''
}

export const runningJobs = (ctx: DshContext, agent: DshAgent): WorkItem[] =>
  liveJobs(ctx, agent).map((job) => ({
    kind: 'job',
    id: job.id,
    title: job.label,
    purpose: purposeOf(job, agent),
    state: '',
  }))
