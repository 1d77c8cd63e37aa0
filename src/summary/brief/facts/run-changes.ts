/** What a run has changed, found as for a brief. It needs nothing of a running subsystem, so the report can use it. */
import type { Session } from '../../../shared/ports/session.ts'
import type { Changes, Workspace } from '../../../shared/ports/workspace.ts'
import { runInSlices } from '../../../shared/slices.ts'
import { readEntries } from '../../log/entries.ts'
import { collectFacts } from './collect.ts'
import { NO_FACTS } from './facts.ts'
import { readRepositories } from './git.ts'

const MAX_FILES = 100

export async function changesOf(
  logs: readonly Session[],
  workspace: Workspace,
  directory: string | undefined,
): Promise<Changes> {
  let facts = NO_FACTS
  for (const log of logs) facts = await runInSlices(collectFacts(await readEntries(log), { earlier: facts, directory }))
  const files = facts.files.length > MAX_FILES ? ['…', ...facts.files.slice(-MAX_FILES)] : facts.files
  return { repositories: await readRepositories(workspace, facts), files }
}
