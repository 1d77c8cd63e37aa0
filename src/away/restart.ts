/** Takes up the runs that an earlier dsh left. */
import type { Agent } from '../shared/ports/agent.ts'
import { ASSIGNMENTS } from '../shared/run/budget/budget-log.ts'
import { currentOf } from '../shared/run/chain.ts'
import { causeOf } from '../shared/text.ts'
import type { AwayContext } from './context.ts'
import { endStoredRun, stopRun } from './endings.ts'
import type { AwayRun } from './runs.ts'

const MAX_RESUMES = 3

/** Loads the session that has the run's work. Undefined if another dsh has it, or if the run stops here. */
async function load(context: AwayContext, run: AwayRun): Promise<Agent | undefined> {
  const { host, unloading } = context
  const id = currentOf(run.record.sessionId, host.run.links)
  if (host.isArchived(id)) return void stopRun(context, run, id, { cause: 'archived' })
  try {
    const agent = await host.loadAgent(id)
    if (agent === 'elsewhere') return undefined
    // The run model takes a damaged file for no budget, and the run must not go on without its limits.
    ASSIGNMENTS.read(host.files, id)
    await host.catchUp(agent.session)
    await host.run.budgets.load(agent.session)
    return unloading.aborted ? undefined : agent
  } catch (error) {
    if (unloading.aborted) return undefined
    host.fault(error)
    return void stopRun(context, run, id, { cause: 'error', failure: { code: 'not-loaded', message: causeOf(error) } })
  }
}

/** Has the idle owner decide for the session that has the work. A crash during a handoff makes that a second one. */
export async function decideAfterRestart(context: AwayContext, run: AwayRun): Promise<void> {
  const agent = await load(context, run)
  if (!agent) return
  context.host.run.idle.unsettle(agent.session)
  context.host.run.idle.decide(agent, 'turn-ended')
}

/** The count is on disk before anything is set going, since the run's own call may be what kills dsh. */
async function resume(context: AwayContext, run: AwayRun, sessionId: string): Promise<void> {
  const { resumes } = run.record
  if (run.isOutOfTime) {
    stopRun(context, run, sessionId, { cause: 'clock' })
    return void (await endStoredRun(context, run, 'clock'))
  }
  if (resumes >= MAX_RESUMES) return stopRun(context, run, sessionId, { cause: 'restarts' })
  run.isResuming = true
  const isCounted = await run.note(sessionId, { kind: 'restart' }, { resumes: resumes + 1 })
  return isCounted ? decideAfterRestart(context, run) : stopRun(context, run, sessionId, { cause: 'restarts' })
}

/** Takes the run whose work this loaded agent has, if there is one. `isNew` is false for an agent from before a reload. */
export function takeRunOf(context: AwayContext, { session }: Agent, isNew: boolean): void {
  const { host, runs } = context
  const found = runs.untaken().find(({ currentId }) => currentId === session.id)
  const run = found && runs.read(found.id)
  if (!run) return
  runs.take(run)
  if (run.record.wait) void run.change({ wait: undefined })
  if (run.record.stop?.cause === 'limit') host.run.idle.unsettle(session)
  if (isNew && run.isDriven && host.successors.hostsSessions()) void runs.work.add(resume(context, run, session.id))
}

/** Loading a session may itself be what kills dsh. The tries are counted beside the record, which another dsh may have. */
async function loadAtBoot(context: AwayContext, run: AwayRun, currentId: string): Promise<void> {
  const { files } = context.host
  const path = ['pacer', 'away', 'loading', `${run.record.sessionId}.json`]
  const tries = Number(files.read(path)) || 0
  if (tries >= MAX_RESUMES) stopRun(context, run, currentId, { cause: 'restarts' })
  else await files.write(path, String(tries + 1)).then(() => load(context, run))
  await files.remove(path)
}

/** Loads each run that was at work, which leads to `takeRunOf`, and ends stopped ones whose time is up. With none it reads no file. */
export function loadRuns(context: AwayContext): void {
  const { host, runs } = context
  for (const { id, currentId } of runs.untaken()) {
    const run = runs.read(id)
    if (run?.isDriven) host.whenHosting(() => void runs.work.add(loadAtBoot(context, run, currentId)))
    else if (run?.isOutOfTime) void runs.work.add(endStoredRun(context, run, 'clock'))
  }
}
