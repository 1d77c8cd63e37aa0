/** Adds up summaries. Every list has a limit, so a summary's size does not grow with the work that it covers. */
import { NO_TOKENS, sumTokens } from '../../shared/log/events.ts'
import type { CommandCost, Evidence, FindingKind, TimeSummary } from '../../shared/wire.ts'
import { addFigures, byTime, noBuckets, noModelSplit } from '../ledger/figures.ts'

/** A model can invent names without end. Later ones share one row. */
const MAX_ROWS = 200
const OTHERS = '(others)'

const MAX_EVIDENCE_TURNS = 10
const MAX_SLOWEST_TURNS = 3

export function emptySummary(): TimeSummary {
  return {
    turns: 0,
    steps: 0,
    buckets: noBuckets(),
    model: noModelSplit(),
    tokens: NO_TOKENS,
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

/** `part` is the key of the part that all of it belongs to, if any. */
export function evidenceOf(kind: FindingKind, subject: string, count: number, ms: number, part = ''): Evidence {
  return { kind, subject, ms, count, failed: 0, tokens: 0, parts: part ? [{ key: part, count, ms }] : [], turns: [] }
}

/** Adds `from` to the row that has the same `key`, or else a copy of it to the list. */
export function addRow<Key extends string, Row extends Record<Key, string>>(rows: Row[], key: Key, from: Row): void {
  const row = rows.find((one) => one[key] === from[key])
  if (row) addFigures(row, from)
  else if (rows.length < MAX_ROWS || from[key] === OTHERS) rows.push({ ...from })
  else addRow(rows, key, { ...from, [key]: OTHERS })
}

/** A subagent's commands rank among those of the session that it worked for. The call that started it is no command. */
export function addSubagentCommands(rows: CommandCost[], commands: readonly CommandCost[]): void {
  for (const row of commands) addRow(rows, 'label', { ...row, ...(row.ms > 0 && { subagentMs: row.ms }) })
}

/** Puts each of `more` in its place in the ranked `list`, which keeps its `limit` longest. */
function keepLongest<T extends { ms: number }>(list: T[], more: readonly T[], limit: number): void {
  for (const item of more) {
    let at = Math.min(list.length, limit)
    for (; at > 0 && (list[at - 1] as T).ms < item.ms; at--) if (at < limit) list[at] = list[at - 1] as T
    if (at < limit) list[at] = item
  }
}

/** Evidence about one subject must never be told of another, so a full list gives up its smallest command instead. */
export function addEvidence(rows: Evidence[], from: Evidence): void {
  let row = rows.find(({ kind, subject }) => kind === from.kind && subject === from.subject)
  if (!row) rows.push((row = evidenceOf(from.kind, from.subject, 0, 0)))
  if (from.extraCost && (row.extraCost ?? row.count === 0))
    row.extraCost = { ...from.extraCost, amount: from.extraCost.amount + (row.extraCost?.amount ?? 0) }
  else if (row.extraCost) row.extraCost = undefined
  row.ms += from.ms
  row.count += from.count
  row.failed += from.failed
  row.tokens += from.tokens
  for (const part of from.parts) addRow(row.parts, 'key', part)
  keepLongest(row.turns, from.turns, MAX_EVIDENCE_TURNS)
  if (rows.length <= MAX_ROWS) return
  const smallest = rows.sort(byTime).findLastIndex(({ subject }) => subject !== '')
  rows.splice(smallest, 1)
}

/** Changes `into` and leaves `from` alone. The lists of `into` are no longer ranked afterwards. */
export function addSummary(into: TimeSummary, from: TimeSummary): void {
  into.turns += from.turns
  into.steps += from.steps
  into.asleepMs += from.asleepMs
  into.incompleteTurns += from.incompleteTurns
  addFigures(into.buckets, from.buckets)
  addFigures(into.model, from.model)
  addFigures(into.between, from.between)
  addFigures(into.estimates, from.estimates)
  into.tokens = sumTokens(into.tokens, from.tokens)
  for (const row of from.tools) addRow(into.tools, 'name', row)
  for (const row of from.commands) addRow(into.commands, 'label', row)
  for (const row of from.evidence) addEvidence(into.evidence, row)
  keepLongest(into.slowestTurns, from.slowestTurns, MAX_SLOWEST_TURNS)
  into.subagents.push(...from.subagents)
}

/** A new summary of all of these, with its lists ranked. */
export function mergeSummaries(summaries: Iterable<TimeSummary | undefined>): TimeSummary {
  const merged = emptySummary()
  for (const summary of summaries) if (summary) addSummary(merged, summary)
  for (const list of [merged.tools, merged.commands, merged.evidence, merged.subagents]) list.sort(byTime)
  return merged
}
