/** Adds up the digests of many sessions: in all, and by day, workspace and session. */
import { tokenCount } from '../../shared/log/events.ts'
import type { Member } from '../../shared/run/chain.ts'
import type { Pausable } from '../../shared/slices.ts'
import { addSpends, noSpend } from '../../shared/spend/spend.ts'
import type { Spend, TimeSummary, WorkShare, WorkSummary } from '../../shared/wire.ts'
import { findingsOf } from '../findings/findings.ts'
import { addSummary, emptySummary, mergeSummaries } from '../findings/summary.ts'
import { addFigures, noBuckets, totalOf } from '../ledger/figures.ts'
import { addParts, type Digest } from '../sessions/digests.ts'
import { addSubagent } from '../sessions/whole-session.ts'

export interface ReadSession extends Member {
  digest: Digest
}

/** The rows of one table, by their keys. */
class Table<Key> extends Map<Key, WorkShare> {
  /** Call it once for each session and key. A row is added if there is none. */
  add(key: Key, { summary, spend }: { summary: TimeSummary; spend: Spend }, isSubagent = false): void {
    const { buckets, turns } = summary
    const tokens = tokenCount(summary.tokens)
    const none = { ...noBuckets(), turns: 0, tokens: 0, subagents: { count: 0, ms: 0, tokens: 0 } }
    const row = this.get(key) ?? { ...none, spend: noSpend(spend.currency) }
    if (isSubagent) addFigures(row.subagents, { count: Number(turns > 0), ms: totalOf(buckets), tokens })
    else addFigures(row, { ...buckets, turns, tokens })
    this.set(key, { ...row, spend: addSpends(row.spend, spend) })
  }
}

const mostTimeFirst = (a: WorkShare, b: WorkShare): number => totalOf(b) - totalOf(a)

/** The time outside turns, from a chain's first to its last. Its sessions' own gaps overlap, and miss those between them. */
function gapsOf(digests: readonly Digest[], { buckets, between }: TimeSummary): TimeSummary['between'] {
  const times = digests.flatMap(({ firstTurnAt, endedAt }) => [firstTurnAt ?? [], endedAt ?? []].flat())
  const gapsMs = Math.max(0, Math.max(...times) - Math.min(...times) - totalOf(buckets))
  const backgroundMs = Math.min(between.backgroundMs, gapsMs)
  return { backgroundMs, idleMs: gapsMs - backgroundMs }
}

/**
 * With `calendar`, only those days count and each gets a row. Without it, all days count and every owner gets a row.
 * The result has to go through `withNames` before it is shown.
 */
export function* tally(
  read: readonly ReadSession[],
  calendar: readonly string[] | undefined,
  currency: string,
): Pausable<Omit<WorkSummary, 'scope' | 'skipped'>> {
  const byId = new Map(read.map((one) => [one.session.id, one]))
  const total = emptySummary()
  const [byDay, byWorkspace, bySession] = [new Table<string>(), new Table<string | null>(), new Table<ReadSession>()]
  for (const day of calendar ?? []) byDay.add(day, addParts([], currency))

  for (const one of read) {
    // A subagent whose owner's log was skipped stands by itself.
    const owner = byId.get(one.ownerId) ?? one
    const parts = one.digest.parts.filter(({ day }) => calendar?.includes(day) ?? true)
    if (calendar && parts.length === 0) continue
    const sum = addParts(parts, currency)
    bySession.add(owner, sum, owner !== one)
    byWorkspace.add(owner.session.workspace, sum, owner !== one)
    for (const [day, ofDay] of Map.groupBy(parts, (part) => part.day))
      yield byDay.add(day, addParts(ofDay, currency), owner !== one)
    if (owner === one) addSummary(total, sum.summary)
    else if (sum.summary.turns > 0) addSubagent(total, { sessionId: one.session.id, task: '' }, sum)
  }

  const chain = calendar ? [] : [...bySession.keys()].map(({ digest }) => digest)
  const summary = { ...mergeSummaries([total]), between: gapsOf(chain, total) }
  const sessions = [...bySession].map(([{ session, digest }, row]) => ({
    ...digest.link,
    title: '',
    workspace: session.workspace,
    ...row,
  }))
  const sessionsIn = Map.groupBy(sessions, ({ workspace }) => workspace)
  return {
    summary,
    spend: sessions.map(({ spend }) => spend).reduce(addSpends, noSpend(currency)),
    findings: findingsOf(summary),
    days: [...byDay].map(([day, row]) => ({ day, ...row })).toSorted((a, b) => a.day.localeCompare(b.day)),
    workspaces: [...byWorkspace]
      .map(([path, row]) => ({ path, sessions: sessionsIn.get(path)?.length ?? 0, ...row }))
      .toSorted(mostTimeFirst),
    sessions: calendar ? sessions.toSorted(mostTimeFirst) : sessions,
    approvals: summary.evidence
      .filter(({ kind }) => kind === 'repeated-approval')
      .map(({ subject, count, ms }) => ({ label: subject, count, ms })),
    runningTurns: read.filter(({ session, ownerId, digest }) => digest.hasRunningTurn && session.id === ownerId).length,
  }
}
