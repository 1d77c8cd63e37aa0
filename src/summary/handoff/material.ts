/** Reads all that a brief is written from: the logs of the chain, the workspace and the live agents. It stores nothing. */
import { untilAborted } from '../../shared/abort.ts'
import type { WorkItem } from '../../shared/ports/agent.ts'
import type { Workspace } from '../../shared/ports/workspace.ts'
import { SECRET_MARKER } from '../../shared/secrets/secrets.ts'
import { runInSlices } from '../../shared/slices.ts'
import type { DraftChanges, DraftEdit } from '../../shared/wire.ts'
import { withChanges, withFactChanges } from '../brief/facts/changes.ts'
import { collectFacts } from '../brief/facts/collect.ts'
import { type Facts, NO_FACTS } from '../brief/facts/facts.ts'
import { readRepositories } from '../brief/facts/git.ts'
import { textsOfFacts } from '../brief/facts/items.ts'
import { absolute } from '../brief/facts/paths.ts'
import { changedTexts, type Removal, removalOf, withoutRemovedLines } from '../brief/facts/removals.ts'
import { readEntries } from '../log/entries.ts'
import type { LoadedSource, Source } from '../source.ts'
import { type Handover, handoversBehind } from '../state/links.ts'
import type { Attempt } from '../state/transition.ts'
import { briefTokenLimit } from '../threshold.ts'

/** Only the most recently changed files are looked for. */
const MAX_FILES_CHECKED = 500

/** A guess below this could refuse a brief that would have fitted, while one that is too high costs only a retry. */
const MIN_GUESSED_WINDOW = 8192

export const textsIn = ({ goal, notes, editedSummary, facts = [] }: DraftEdit): string[] =>
  [goal, notes, editedSummary, ...facts.map(({ text }) => text)].filter((text) => typeof text === 'string')

/**
 * The window on the agent's last route. dsh assumes its default model's for a server that it does not know, and an overflow
 * corrects that. If the provider did not name the window, it lies between what fitted and what did not.
 */
export function realWindow({ host, agent }: LoadedSource, assumed = Infinity): number {
  const overflow = host.overflowOf(agent)
  if (!overflow) return assumed
  const guess = Math.max(overflow.acceptedTokens, (agent.contextTokens() ?? 0) / 2, MIN_GUESSED_WINDOW)
  return Math.floor(Math.min(overflow.statedWindow ?? guess, assumed))
}

/** How many tokens a brief may take. A model that dsh cannot describe is taken to be like the last one. */
export async function briefRoom(source: Source): Promise<number> {
  const [loaded, assumed] = [source.loaded(), source.usage.contextWindow]
  if (!loaded) return briefTokenLimit(source.config, assumed)
  const picked = await source.host.successors.pickedWindow(loaded.agent, source.successorKind).catch(() => undefined)
  return briefTokenLimit(source.config, picked ?? realWindow(loaded, assumed))
}

/** A dev server outlasts many handoffs, and a successor that was not told of it would start another. */
async function ongoingWork({ host, agent, session }: LoadedSource, handovers: Handover[]): Promise<Partial<Facts>> {
  const before = handovers.map(({ link }) => link.sessionId)
  // A session that dsh has not loaded has nothing running.
  const agents = before.flatMap((id) => host.agentOf({ id }) ?? [])
  const earlier = (await Promise.all(agents.map((one) => one.ongoingWork()))).flat()
  // A subagent successor is a running child of its predecessor, and only this session's reminders can move.
  const others = earlier.filter(({ kind, id }) => kind !== 'reminder' && ![...before, session.id].includes(id))
  const work = [...others, ...(await agent.ongoingWork())]
  const lineOf = ({ title, purpose, state }: WorkItem): string =>
    [state && `[${state}]`, title, purpose !== title && purpose && `— ${purpose}`].filter(Boolean).join(' ')
  const of = (kind: WorkItem['kind']): string[] => work.filter((item) => item.kind === kind).map(lineOf)
  return { subagents: of('subagent'), jobs: of('job'), reminders: of('reminder'), teamTasks: of('team-task') }
}

/** Sets apart the files that the successor could not open. */
async function checkPaths(workspace: Workspace, { directory, files, reads }: Facts): Promise<Partial<Facts>> {
  const missing = new Set<string>()
  const check = async (path: string): Promise<void> => {
    if (directory === undefined || path.includes(SECRET_MARKER)) return
    if (!(await workspace.exists(absolute(path, directory)))) missing.add(path)
  }
  await Promise.all([...files.slice(-MAX_FILES_CHECKED), ...reads.map(({ path }) => path)].map(check))
  return {
    files: files.filter((path) => !missing.has(path)),
    missingFiles: files.filter((path) => missing.has(path)),
    reads: reads.filter(({ path }) => !missing.has(path)),
  }
}

/** What the logs of the chain say, up to the end of this session's. All of it holds secrets. */
export async function readLogs({ agent, session, usage: { briefId }, context }: LoadedSource, signal?: AbortSignal) {
  const earlier = await context.factsBehind(briefId, signal)
  const directory = await agent.workspace().directory()
  const entries = await readEntries(session, signal)
  return { earlier, entries, inLogs: await runInSlices(collectFacts(entries, { earlier, briefId, directory }), signal) }
}

export type Material = Awaited<ReturnType<typeof readMaterial>>

/** One reading, from which the brief can be made with any summary. It needs no attempt, and the agent may be in a turn. */
export async function readMaterial(source: LoadedSource, changes: DraftChanges, attempt?: Attempt) {
  const { agent } = source
  const { signal, heldGoal, purpose } = attempt ?? {}
  const room = briefRoom(source)
  const maxTokens = await (signal ? untilAborted(room, signal) : room)
  const { turn, endReason, briefId, wrapUp } = source.usage
  const hasNoGoal = changes.goal.trim() === ''
  const ending = {
    turn,
    stopped: endReason === 'aborted' && hasNoGoal,
    wrappedUp: wrapUp.stoppedAt !== undefined && hasNoGoal,
  }

  const { earlier, entries, inLogs } = await readLogs(source, signal)
  const workspace = agent.workspace()
  const [paths, git] = await Promise.all([checkPaths(workspace, inLogs), readRepositories(workspace, inLogs)])
  const handovers = [...handoversBehind(briefId, source.context.store)].reverse()
  // These facts are not inherited but read anew, so the person's changes at earlier handoffs are made again.
  let present: Facts = { ...NO_FACTS, repositories: git, ...(await ongoingWork(source, handovers)) }
  for (const from of handovers) present = withFactChanges(present, from.changes?.facts ?? [])
  const { repositories, subagents, jobs, reminders, teamTasks } = present
  const logged: Facts = { ...inLogs, ...paths, repositories, subagents, jobs, reminders, teamTasks }
  // After a restart dsh still calls a goal active, though it runs only once the person resumes it.
  if (logged.goal?.phase === 'active' && !(heldGoal?.wasArmed ?? agent.goal()?.armed))
    logged.goal = { ...logged.goal, phase: 'disarmed' }

  const { clean } = await source.secrets({ extra: [...textsIn(changes), ...textsOfFacts(logged)], signal })
  const texts = await runInSlices(changedTexts(changes.facts, { logged, earlier, entries }), signal)
  const removed: Removal[] = []
  for (const [old, wording] of texts) removed.push(await runInSlices(removalOf(old, wording), signal))
  const removedInChain = [...handovers.flatMap((from) => from.removed ?? []), ...removed]
  const changed = await runInSlices(withoutRemovedLines(withChanges(logged, changes), removedInChain), signal)
  return {
    ...ending,
    source,
    reason: purpose === 'automatic' ? ('threshold' as const) : ('manual' as const),
    /** How many tokens the brief may take. */
    maxTokens,
    changes,
    /** This session's log, and the facts before the person's changes, to which their ids refer. Both hold secrets. */
    entries,
    logged,
    /** The texts that the person changed, secrets included, each with their wording, and the same as digests. */
    changedTexts: texts,
    removed,
    /** The facts for the brief, free of secrets. */
    facts: await clean(changed),
    /** Those of the messages that the person has left in, oldest first. */
    attachments: changed.said.flatMap(({ attachments = [] }) => attachments),
    redact: clean,
  }
}
