/** What the log and the workspace say, copied by code. Nothing here passes through a model. */
import type { InstructionSource, PlanReview, Todo } from '../../shared/log-entry.ts'
import type { JudgedOutcome } from './exit-code.ts'

/** Words of the person's, except for a `task`, which is what another agent started a subagent on. */
export interface Said {
  /** `goal` was given to `/handoff`; `edit` is the notes that they wrote into a draft brief. */
  kind: 'message' | 'answer' | 'goal' | 'edit' | 'task'
  text: string
  /** For an answer: what the agent had asked. */
  question?: string | undefined
  /** The message was sent into a running turn, so it adds to that turn's request and does not replace it. */
  midTurn?: boolean | undefined
  /** For a reply that is too short to speak for itself: the agent's words that it answered, oldest first. */
  repliesTo?: string[] | undefined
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
  output: string
}

/** The latest run of one test, build or other check. */
export interface CheckRun extends CommandRun {
  outcome: Exclude<JudgedOutcome, 'refused'>
  /** A file tool, or a command that is known to edit, has run since. */
  isOutdated: boolean
}

export interface GitState {
  /** The repository's top folder, where git's paths start. */
  root: string
  /** Empty when HEAD is detached. */
  branch: string
  /** The hash and subject of HEAD. Empty before the first commit. */
  head: string
  /** Made since the chain began, oldest first, each with its files. */
  commits: string[]
  /** Lines of `git status --short`. */
  changes: string[]
  /** Whether git has more of each than these lists hold. */
  hasMore: { commits: boolean; changes: boolean }
}

/** The facts that are plain lists with one line for each item, least recent first. */
export const LINE_LISTS = [
  'unknownCalls',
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
  /** How many entries of `said` did not fit. */
  omitted: number
  instructions: Instruction[]
  omittedInstructions: number
  todos: Todo[]
  /** The last one that the person approved. */
  plan?: string | undefined
  /** A later one that they have not approved. */
  proposedPlan?: { text: string; review: Exclude<PlanReview, 'approved'> } | undefined
  /** An answer that asked the person something, when the agent has said more since and the person has been silent. */
  openQuestion?: string | undefined
  lastAnswer: string
  /** Whether the agent wrote these before the current request. */
  beforeRequest: { todos: boolean; lastAnswer: boolean }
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
  /** `unreadable` means that there is a repository, and that git failed or was too slow. */
  git?: GitState | 'unreadable' | undefined
  /** Most often read last. */
  reads: { path: string; count: number }[]
  /** How many older lines of each list did not fit. */
  unlisted: Partial<Record<LineList, number>>
  /** Least recent first. */
  checks: CheckRun[]
  /** The last failing command that is neither a check nor a search. */
  failure?: CommandRun | undefined
}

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
  reads: [],
  unlisted: {},
  checks: [],
}

export const isRequest = ({ kind, midTurn }: Said): boolean =>
  (kind === 'message' && !midTurn) || kind === 'goal' || kind === 'task'
