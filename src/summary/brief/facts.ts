/** What the log says, copied by code. Nothing here passes through a model. */
import type { LogEntry, Todo } from '../../shared/log-entry.ts'

/** Words of the person's, except for a `task`, which is what another agent started a subagent on. */
export interface Said {
  /** `goal` was given to `/handoff`; `edit` is the lines that they wrote into a draft brief. */
  kind: 'message' | 'answer' | 'goal' | 'edit' | 'task'
  text: string
  /** For an answer: what the agent had asked. */
  question?: string | undefined
}

export interface Facts {
  /** In order. The first is where the work began. */
  said: Said[]
  /** How many older entries of `said` did not fit. */
  omitted: number
  todos: Todo[]
  goal?: { objective: string; phase: string } | undefined
  /** The last one that the person approved. */
  plan?: string | undefined
  jobs: string[]
  /** Both least recent first. */
  files: string[]
  refused: string[]
  /** How many older lines of those two did not fit. */
  unlisted: { files: number; refused: number }
  failure?: { command: string; output: string } | undefined
  /** The answer before the current request, if that request is too short to speak for itself. */
  repliesTo?: string | undefined
  lastAnswer: string
  /** Whether the agent wrote these before the current request. */
  beforeRequest: { todos: boolean; lastAnswer: boolean }
  /** The brief that this session started from, kept only when the facts behind it are gone. */
  earlierBrief?: string | undefined
}

/** As in "yes" or "do 1 and 2, but not 3". */
const SHORT_REPLY_CHARS = 100

export const BOTH_BEFORE: Facts['beforeRequest'] = { todos: true, lastAnswer: true }

export const NO_FACTS: Facts = {
  said: [],
  omitted: 0,
  todos: [],
  jobs: [],
  files: [],
  refused: [],
  unlisted: { files: 0, refused: 0 },
  lastAnswer: '',
  beforeRequest: BOTH_BEFORE,
}

export const isRequest = ({ kind }: Said): boolean => kind === 'message' || kind === 'goal' || kind === 'task'

/** The person's words in one entry. A subagent's task is not among them. */
export function saidIn(entry: LogEntry): Said[] {
  if (entry.kind === 'answers') return entry.answers.map((answer) => ({ kind: 'answer', ...answer }))
  const spoke = entry.kind === 'message' && entry.from === 'person' && entry.text.trim() !== ''
  return spoke ? [{ kind: 'message', text: entry.text }] : []
}

function addLast(lines: Set<string>, line: string): void {
  lines.delete(line)
  lines.add(line)
}

function afterEntry(before: Facts['beforeRequest'], entry: LogEntry): Facts['beforeRequest'] {
  if (entry.kind === 'todos') return { ...before, todos: false }
  if (entry.kind === 'assistant' && entry.text.trim() !== '') return { ...before, lastAnswer: false }
  return saidIn(entry).some(isRequest) ? BOTH_BEFORE : before
}

/** Continues `earlier`, the facts of the session before, through this session's log. */
export function collectFacts(
  entries: Iterable<LogEntry>,
  earlier: Facts | undefined,
  briefId: string | undefined,
): Facts {
  const start = earlier ?? NO_FACTS
  const facts: Facts = { ...start, said: [...start.said], jobs: [] }
  const files = new Set(start.files)
  const refused = new Set(start.refused)
  for (const entry of entries) {
    for (const said of saidIn(entry)) {
      facts.said.push(said)
      if (isRequest(said)) facts.repliesTo = said.text.length <= SHORT_REPLY_CHARS ? facts.lastAnswer : undefined
    }
    facts.beforeRequest = afterEntry(facts.beforeRequest, entry)
    if (entry.kind === 'todos') facts.todos = entry.todos
    else if (entry.kind === 'assistant' && entry.text.trim() !== '') facts.lastAnswer = entry.text
    else if (entry.kind === 'plan' && entry.review === 'approved') facts.plan = entry.text
    else if (entry.kind === 'notice' && entry.id === briefId && !earlier) facts.earlierBrief = entry.text
    // A subagent that was forked from the session before has its messages in the log too, and `earlier` has them all.
    else if (entry.kind === 'message' && entry.from === 'task')
      facts.said = earlier ? [...earlier.said] : [...facts.said, { kind: 'task', text: entry.text }]
    else if (entry.kind === 'call') {
      for (const path of entry.changedFiles) addLast(files, path)
      if (entry.outcome === 'refused') addLast(refused, `${entry.name}: ${entry.subject}`)
      if (entry.outcome === 'failed' && entry.isCommand)
        facts.failure = { command: entry.subject, output: entry.output }
      else if (entry.outcome === 'ok' && entry.subject === facts.failure?.command) facts.failure = undefined
    }
  }
  return { ...facts, files: [...files], refused: [...refused] }
}
