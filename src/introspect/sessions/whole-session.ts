/** One session with its subagents, as `/time` and the tab show it. */
import { tokenCount } from '../../shared/log/events.ts'
import type { Listed } from '../../shared/ports/catalog.ts'
import type { Session } from '../../shared/ports/session.ts'
import { descendantsOf } from '../../shared/run/chain.ts'
import { addSpends } from '../../shared/spend/spend.ts'
import type { ExplainedSession, Spend, SubagentCost, TimeSummary } from '../../shared/wire.ts'
import { addSubagentCommands, mergeSummaries } from '../findings/summary.ts'
import { totalOf } from '../ledger/figures.ts'
import { addParts, type Digest } from './digests.ts'
import { shownLine } from './prompts.ts'
import { nowFor } from './replay.ts'
import type { SessionSummary } from './session-analysis.ts'
import type { Sources } from './sources.ts'

/** `summary` is of the finished turns, inherited ones too. The spend runs up to now, and has nothing inherited. */
export type WholeSession = Omit<ExplainedSession, 'findings'> & Pick<SessionSummary, 'running'>

/** Adds a subagent's row and its commands to the summary of the session that it worked for. */
export function addSubagent(
  into: TimeSummary,
  name: Pick<SubagentCost, 'sessionId' | 'task'>,
  { summary: { buckets, tokens, commands }, spend }: { summary: TimeSummary; spend: Spend },
): void {
  addSubagentCommands(into.commands, commands)
  into.subagents.push({ ...name, ms: totalOf(buckets), tokens: tokenCount(tokens), spend })
}

/** Each subagent's row includes its own subagents. */
export async function wholeSession(
  { host, digests }: Sources,
  session: Session,
  signal?: AbortSignal,
): Promise<WholeSession> {
  const { run } = host
  const prices = await run.prices.load()
  const analysis = digests.analysisOf(session, prices)
  const { parts, running } = await analysis.read(signal, () => nowFor(host, session))
  const own = addParts([...parts, ...digests.summaryCallsOf(session.id, prices)], prices.currency)
  const { summary } = own
  const secrets = await host.secrets.of(session, { signal })
  for (const { slowestTurns } of running ? [summary, running.summary] : [summary])
    for (const [index, slow] of slowestTurns.entries())
      slowestTurns[index] = { ...slow, prompt: await shownLine(slow.prompt, secrets) }

  const listed: Listed = analysis.delegates ? await digests.list(signal) : new Map()
  let [{ spend }, unreadSubagents] = [own, 0]
  for (const child of [...listed.values()].filter(({ parentId }) => parentId === session.id)) {
    const family: (Digest | undefined)[] = []
    for (const one of [child, ...descendantsOf(child.id, listed)])
      family.push(await digests.of(one, signal, { willBeShown: one === child }))
    const read = family.filter((digest) => digest !== undefined)
    const theirParts = read.flatMap((digest) => digest.parts)
    const theirs = addParts(theirParts, prices.currency)
    unreadSubagents += family.length - read.length
    spend = addSpends(spend, theirs.spend)
    if (!family[0]) continue
    addSubagent(
      summary,
      { sessionId: child.id, task: await digests.shown(family[0].rawTask, child.id, signal) },
      theirs,
    )
  }
  const isInChain = run.links.predecessorOf(session.id) !== undefined || run.links.successorsOf(session.id).length > 0
  const chainSpend = isInChain ? await run.spendOfChain(session.id, signal) : null
  return { summary: mergeSummaries([summary]), running, unreadSubagents, spend, chainSpend }
}
