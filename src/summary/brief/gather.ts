/** Gathers the facts of a brief from the log, the workspace and the live agent. They still hold their secrets. */
import { resolve } from 'node:path'
import type { Entry } from '../log/entry.ts'
import { visitEntries } from '../log/entries.ts'
import type { Agent, WorkItem } from '../../shared/ports/agent.ts'
import type { Workspace } from '../../shared/ports/workspace.ts'
import { SECRET_MARKER } from '../../shared/secrets/secrets.ts'
import { FactCollector } from './facts/collect.ts'
import type { Facts } from './facts/facts.ts'
import { readRepositories } from './facts/git.ts'

/** Only the most recently changed files are looked for. */
const MAX_FILES_CHECKED = 500

/** The agent may be in a turn: nothing here needs it idle. */
interface FactSource {
  agent: Agent
  /** The id of the brief that this session's log opens with, and what the session before handed over. */
  briefId: string | undefined
  earlier: Facts | undefined
  /** dsh's goal starts rounds by itself, or did so until this handoff held it back. */
  goalIsArmed: boolean
  /** What this session and those before it still have going. */
  work: readonly WorkItem[]
}

function dshGoal({ agent, earlier, goalIsArmed }: FactSource, entries: readonly Entry[]): Facts['goal'] {
  // A goal that was cleared here must not come back from the session before.
  const goal = entries.some(({ kind }) => kind === 'goal') ? agent.goal() : earlier?.goal
  // After a restart dsh still calls a goal active, though it runs only once the person resumes it.
  return goal && { objective: goal.objective, phase: goal.phase === 'active' && !goalIsArmed ? 'disarmed' : goal.phase }
}

function workLines(work: readonly WorkItem[]): Pick<Facts, 'subagents' | 'jobs' | 'reminders' | 'teamTasks'> {
  const lineOf = ({ title, purpose, state }: WorkItem): string =>
    [state && `[${state}]`, title, purpose !== title && purpose && `— ${purpose}`].filter(Boolean).join(' ')
  const lines = (kind: WorkItem['kind']): string[] => work.filter((item) => item.kind === kind).map(lineOf)
  return {
    subagents: lines('subagent'),
    jobs: lines('job'),
    reminders: lines('reminder'),
    teamTasks: lines('team-task'),
  }
}

/** Sets apart the files that the successor could not open. */
async function checkPaths(
  workspace: Workspace,
  facts: Facts,
): Promise<Pick<Facts, 'files' | 'missingFiles' | 'reads'>> {
  const { directory, files, reads } = facts
  const missing = new Set<string>()
  const check = async (path: string): Promise<void> => {
    if (directory === undefined || path.includes(SECRET_MARKER)) return
    if (!(await workspace.exists(resolve(directory, path)))) missing.add(path)
  }
  await Promise.all([...files.slice(-MAX_FILES_CHECKED), ...reads.map(({ path }) => path)].map(check))
  return {
    files: files.filter((path) => !missing.has(path)),
    missingFiles: files.filter((path) => missing.has(path)),
    reads: reads.filter(({ path }) => !missing.has(path)),
  }
}

export async function gatherFacts(source: FactSource): Promise<{ entries: Entry[]; facts: Facts }> {
  const { agent, earlier, briefId } = source
  const workspace = agent.workspace()
  const directory = await workspace.directory()
  const collector = new FactCollector({ earlier, briefId, directory })
  const entries: Entry[] = []
  await visitEntries(agent.session, (entry) => {
    entries.push(entry)
    collector.read(entry)
  })
  const logged = collector.facts()
  const [paths, repositories] = await Promise.all([checkPaths(workspace, logged), readRepositories(workspace, logged)])
  return {
    entries,
    facts: { ...logged, ...paths, repositories, goal: dshGoal(source, entries), ...workLines(source.work) },
  }
}
