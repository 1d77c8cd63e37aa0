/** Where the time of a headless run went, and what it cost. Such a run is one turn for each agent, so it never gets a report. */
import { formatDuration } from '../../shared/duration.ts'
import type { Session } from '../../shared/ports/session.ts'
import { runInSlices } from '../../shared/slices.ts'
import { addSpends, noSpend } from '../../shared/spend/spend.ts'
import type { TimeSummary } from '../../shared/wire.ts'
import { findingsOf, TOP_FINDINGS } from '../findings/findings.ts'
import { mergeSummaries } from '../findings/summary.ts'
import { explain } from '../findings/turn-analysis.ts'
import { BUCKETS, totalOf } from '../ledger/figures.ts'
import { replay } from '../sessions/replay.ts'
import type { Sources } from '../sessions/sources.ts'
import { TEXT } from '../text/index.ts'

/**
 * One line of time and spend, and one for each top finding. Only turns that ended from `startedAt` on count, since
 * a session may have been resumed. A subagent runs beside its parent, so only a successor's time is added.
 */
export async function headlessLines(
  { host, language }: Sources,
  { sessions, startedAt }: { sessions: ReadonlyMap<string, Session>; startedAt: number },
  successorIds: readonly string[],
): Promise<string[]> {
  if (sessions.size === 0) return []
  const prices = await host.run.prices.load()
  const [turns, agents] = [[] as TimeSummary[], new Set<string>()]
  let spend = noSpend(prices.currency)
  for (const [id, session] of sessions) {
    spend = addSpends(spend, await host.run.ownSpendOf(session, startedAt))
    if (session.isSubagent && !successorIds.includes(id)) continue
    for (const turn of (await replay(host, session)).history.turns) {
      if (turn.endedAt < startedAt || turn.inherited) continue
      turns.push(await runInSlices(explain(turn, id, prices)))
      agents.add(id)
    }
  }
  if (turns.length === 0) return []
  const summary = mergeSummaries(turns)
  const { buckets, steps } = summary
  const { bucket, sentences, headless } = TEXT[language].session
  const { afterTime, figures } = TEXT[language].spend
  const parts = BUCKETS.filter((name) => buckets[name] > 0).map(
    (name) => `${bucket[name]} ${formatDuration(buckets[name])}`,
  )
  const findings = findingsOf(summary).slice(0, TOP_FINDINGS)
  return [
    headless(totalOf(buckets), steps, agents.size, parts) + (spend.tokens > 0 ? afterTime + figures(spend) : ''),
    ...findings.map(({ text, advice }) => sentences(text[language], advice[language])),
  ]
}
