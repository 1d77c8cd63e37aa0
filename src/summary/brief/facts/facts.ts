/** What the log and the workspace say, copied by code. Nothing here passes through a model. */
import type { Attachment, InstructionSource, PlanReview, Todo } from '../../../shared/log/content.ts'
import type { Repository } from '../../../shared/ports/workspace.ts'
import type { JudgedOutcome } from './exit-code.ts'

/** Words of the person's, except for a `task`, which is what another agent started a subagent on. */
export interface Said {
  /** `goal` was given to `/handoff`; `edit` is what they wrote into a draft brief. */
  kind: 'message' | 'answer' | 'goal' | 'edit' | 'task'
  text: string
  attachments?: Attachment[] | undefined
  /** For an answer: what the agent had asked. */
  question?: string | undefined
  /** For an edit: it rewords a fact that is gone, so parts of it may be another's words. */
  isRewording?: boolean | undefined
  /** The message was sent into a running turn, so it adds to that turn's request and does not replace it. */
  midTurn?: boolean | undefined
  /** The message was sent while an earlier turn ran, and waited for a turn of its own. */
  queued?: boolean | undefined
  /** For a request whose turn has not run to its end. It is `stopped` if that turn was cancelled. */
  unfinished?: 'open' | 'stopped' | undefined
  /** How an older request's turn had ended when the person sent the next one. Its work may have been taken up since. */
  leftAs?: 'open' | 'stopped' | undefined
  /** For a reply that is too short to speak for itself: the agent's words before it, oldest first. */
  repliesTo?: string[] | undefined
  /** The agent's last words in a request's turn, or its first after a remark. Only the latest messages have one. */
  answer?: string | undefined
}

/** An instruction that the person did not type. */
export interface Instruction {
  source: InstructionSource
  /** The skill's or the channel's name, and empty otherwise. */
  name: string
  text: string
  afterRequest: boolean
}

export interface CommandRun {
  command: string
  /** The folder that it was told to run in, unless that is the session's own. */
  workdir?: string | undefined
  /** The whole script's, if the log gives one. */
  exitCode?: number | undefined
  output: string
}

/** The latest run of one test, build or other check. */
export interface CheckRun extends CommandRun {
  outcome: Exclude<JudgedOutcome, 'refused'>
  /** A file tool has written since, or a command has run that is not known only to read or check. */
  isOutdated: boolean
}

/** The facts that are plain lists with one line for each item, least recent first. */
export const LINE_LISTS = [
  'unknownCalls',
  'neverRun',
  'subagents',
  'jobs',
  'reminders',
  'teamTasks',
  'files',
  'missingFiles',
  'refused',
] as const
export type LineList = (typeof LINE_LISTS)[number]

export interface ConversationFacts {
  /** In order. The first is where the work began. */
  said: Said[]
  /** How many entries of `said` are missing after the first. */
  omitted: number
  instructions: Instruction[]
  omittedInstructions: number
  todos: Todo[]
  /** The last one that the person approved. */
  plan?: string | undefined
  /** A later one that they have not approved. */
  proposedPlan?: { text: string; review: Exclude<PlanReview, 'approved'> } | undefined
  lastAnswer: string
  /** Whether the agent wrote these before the latest request. */
  beforeRequest: { todos: boolean; lastAnswer: boolean }
  /** We asked the agent to end its turn for a handoff. `overtaken` means that the person has written since. */
  wrapUp?: 'asked' | 'overtaken' | undefined
  /** The brief that this session started from, kept only when the facts behind it are gone. */
  earlierBrief?: string | undefined
}

export interface Facts extends ConversationFacts, Record<LineList, string[]> {
  /** When the first session of the chain began. */
  startedAt?: number | undefined
  goal?: { objective: string; phase: string } | undefined
  /** Why the last turn ended, if it did not complete. */
  cutOffBy?: string | undefined
  /** Where the successor starts. A path inside it is relative to it, and any other is absolute. */
  directory?: string | undefined
  /** The absolute folders in which the agent changed files or ran commands, least recent first. No brief shows them. */
  folders: string[]
  repositories: Repository[]
  /** Most often read last. */
  reads: { path: string; count: number }[]
  /** How many older lines each list lacks. */
  unlisted: Partial<Record<LineList, number>>
  /** Least recent first. */
  checks: CheckRun[]
  /** The last failing command that is neither a check nor a search. */
  failure?: CommandRun | undefined
}

export const REMOVED_MARKER = '[deleted or rewritten by the user]'

export const BOTH_BEFORE: Facts['beforeRequest'] = { todos: true, lastAnswer: true }

export const mapLineLists = <T>(valueOf: (list: LineList) => T): Record<LineList, T> =>
  Object.fromEntries(LINE_LISTS.map((list) => [list, valueOf(list)])) as Record<LineList, T>

export const NO_FACTS: Facts = {
  said: [],
  omitted: 0,
  instructions: [],
  omittedInstructions: 0,
  todos: [],
  lastAnswer: '',
  beforeRequest: BOTH_BEFORE,
  ...mapLineLists(() => []),
  folders: [],
  repositories: [],
  reads: [],
  unlisted: {},
  checks: [],
}

export const isRequest = ({ kind, midTurn }: Said): boolean =>
  (kind === 'message' && !midTurn) || kind === 'goal' || kind === 'task'

/** Where the latest messages begin: at the last request that the person wrote with every earlier answer before them. */
export const startOfLatest = (said: readonly Said[]): number =>
  Math.max(
    0,
    said.findLastIndex((entry) => isRequest(entry) && !entry.queued),
  )

/**
 * The request that is the work: the first of the latest that is unfinished. If all were answered, it is the one that the
 * others were queued behind, unless a dsh goal is going on.
 */
export function currentRequest({ said, goal }: { said: readonly Said[]; goal?: Facts['goal'] }): Said | undefined {
  const requests = said.slice(startOfLatest(said)).filter(isRequest)
  const open = requests.find(({ unfinished }) => unfinished === 'open')
  if (open || goal?.phase === 'active') return open
  return requests.find(({ unfinished }) => !unfinished) ?? requests.at(-1)
}

/** Leaves the first message and the `count` newest, and as many of the newest instructions. It counts the rest. */
export function keepNewest<T extends ConversationFacts>(facts: T, count: number): T {
  const messages = Math.max(0, facts.said.length - 1 - count)
  const instructions = Math.max(0, facts.instructions.length - count)
  return {
    ...facts,
    said: facts.said.toSpliced(1, messages),
    omitted: facts.omitted + messages,
    instructions: facts.instructions.slice(instructions),
    omittedInstructions: facts.omittedInstructions + instructions,
  }
}
