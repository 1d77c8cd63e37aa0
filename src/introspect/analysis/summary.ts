/** Adds up summaries. Every list has a limit, so a summary's size does not grow with the work that it covers. */
import { NO_TOKENS } from '../../shared/events.ts'
import type { Buckets, CommandCost, Evidence, TimeSummary, ToolCost } from '../../shared/wire.ts'

/** A model can invent names without end. Later ones share one row. */
const MAX_ROWS = 200
const OTHERS = '(others)'

const MAX_EVIDENCE_TURNS = 10
const MAX_SLOWEST_TURNS = 3

export const activeOf = ({ modelMs, toolMs, introspectMs }: Buckets): number => modelMs + toolMs + introspectMs
export const totalOf = (buckets: Buckets): number => activeOf(buckets) + buckets.humanMs

export const byTime = (a: { ms: number }, b: { ms: number }): number => b.ms - a.ms

export function emptySummary(): TimeSummary {
  return {
    turns: 0,
    steps: 0,
    buckets: { modelMs: 0, toolMs: 0, introspectMs: 0, humanMs: 0 },
    model: {
      firstTokenMs: 0,
      thinkingMs: 0,
      answerMs: 0,
      toolArgsMs: 0,
      retryMs: 0,
      compactionMs: 0,
      reviewMs: 0,
      otherMs: 0,
    },
    tokens: { ...NO_TOKENS },
    asleepMs: 0,
    between: { backgroundMs: 0, idleMs: 0 },
    incompleteTurns: 0,
    estimates: { made: 0, held: 0 },
    tools: [],
    commands: [],
    evidence: [],
    slowestTurns: [],
    subagents: [],
  }
}

export function addNumbers<K extends string>(into: Record<K, number>, from: Readonly<Record<K, number>>): void {
  for (const key in into) into[key] += from[key]
}

/** The row with this name. A missing one is added, or in a full list the row of all the others is used. */
function rowOf<R>(rows: R[], name: string, isNamed: (row: R, name: string) => boolean, create: (name: string) => R): R {
  const found = rows.find((row) => isNamed(row, name))
  if (found) return found
  if (rows.length >= MAX_ROWS && name !== OTHERS) return rowOf(rows, OTHERS, isNamed, create)
  const row = create(name)
  rows.push(row)
  return row
}

function addTool(rows: ToolCost[], from: ToolCost): void {
  const row = rowOf(
    rows,
    from.name,
    (known, name) => known.name === name,
    (name) => ({ name, calls: 0, ms: 0 }),
  )
  row.calls += from.calls
  row.ms += from.ms
}

export function addCommand(rows: CommandCost[], from: CommandCost): void {
  const create = (label: string): CommandCost => ({ label, calls: 0, failed: 0, ms: 0, waitMs: 0 })
  const row = rowOf(rows, from.label, (known, label) => known.label === label, create)
  row.calls += from.calls
  row.failed += from.failed
  row.ms += from.ms
  row.waitMs += from.waitMs
  if (from.subagentMs) row.subagentMs = (row.subagentMs ?? 0) + from.subagentMs
}

/** A subagent's commands rank among those of the session that it worked for. The call that started it is no command. */
export function addSubagentCommands(rows: CommandCost[], commands: readonly CommandCost[]): void {
  for (const command of commands) addCommand(rows, { ...command, subagentMs: command.ms })
}

function longest<T extends { ms: number }>(a: T[], b: readonly T[], limit: number): T[] {
  const shortest = a[limit - 1]?.ms ?? -1
  return b.some(({ ms }) => ms > shortest) ? [...a, ...b].toSorted(byTime).slice(0, limit) : a
}

/** Evidence about one subject must never be told of another, so a full list gives up its smallest row instead. */
function addEvidence(rows: Evidence[], from: Evidence): void {
  const row = rows.find(({ kind, subject }) => kind === from.kind && subject === from.subject)
  if (!row) {
    rows.push({ ...from })
    if (rows.length > MAX_ROWS) rows.sort(byTime).pop()
    return
  }
  row.ms += from.ms
  row.count += from.count
  row.failed += from.failed
  row.tokens += from.tokens
  row.turns = longest(row.turns, from.turns, MAX_EVIDENCE_TURNS)
}

/** Changes `into` and leaves `from` alone. The lists of `into` are no longer ranked afterwards. */
export function addSummary(into: TimeSummary, from: TimeSummary): void {
  into.turns += from.turns
  into.steps += from.steps
  into.asleepMs += from.asleepMs
  into.incompleteTurns += from.incompleteTurns
  addNumbers(into.buckets, from.buckets)
  addNumbers(into.model, from.model)
  addNumbers(into.tokens, from.tokens)
  addNumbers(into.between, from.between)
  addNumbers(into.estimates, from.estimates)
  for (const row of from.tools) addTool(into.tools, row)
  for (const row of from.commands) addCommand(into.commands, row)
  for (const row of from.evidence) addEvidence(into.evidence, row)
  into.slowestTurns = longest(into.slowestTurns, from.slowestTurns, MAX_SLOWEST_TURNS)
  into.subagents.push(...from.subagents)
}

/** A new summary of all of these, with its lists ranked. */
export function mergeSummaries(summaries: Iterable<TimeSummary>): TimeSummary {
  const merged = emptySummary()
  for (const summary of summaries) addSummary(merged, summary)
  for (const list of [merged.tools, merged.commands, merged.evidence, merged.subagents]) list.sort(byTime)
  return merged
}
