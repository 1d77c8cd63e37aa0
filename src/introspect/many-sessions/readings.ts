/** Makes the report of a chain, a day or a week, and lets the session that asked follow or cancel the reading. */
import type { HandoffLinks, Listed } from '../../shared/ports/catalog.ts'
import { type Member, ownerOf, selectChain } from '../../shared/run/chain.ts'
import { runInSlices } from '../../shared/slices.ts'
import type { SkippedLog, WorkProgress, WorkScope, WorkSummary } from '../../shared/wire.ts'
import type { Digest } from '../sessions/digests.ts'
import { dayOf } from '../sessions/session-analysis.ts'
import type { Sources } from '../sessions/sources.ts'
import { TEXT } from '../text/index.ts'
import { countLostSources } from './lost-sources.ts'
import { everyId, type ShownIds, withNames } from './names.ts'
import { type ReadSession, tally } from './tally.ts'

/** One log is fetched and unpacked while another is added up. */
const LOGS_AT_ONCE = 2

const DAYS = { today: 1, week: 7 }

interface Options {
  shownIds?: ShownIds | undefined
  ownTurnsOnly?: boolean
}

interface Reading {
  askerId: string
  progress: WorkProgress
  controller: AbortController
}

/** The local midnights of the last `count` days, oldest first. A day on which the clocks change has not 24 hours. */
function lastMidnights(count: number): number[] {
  const now = new Date()
  return Array.from({ length: count }, (_, index) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - (count - 1 - index)).getTime(),
  )
}

/** The sessions that may have worked since `from`, and the owners of those that are subagents. It reads no log. */
function selectSince(from: number, listed: Listed, links: HandoffLinks): Member[] {
  const members = new Map<string, Member>()
  for (const session of listed.values()) {
    if (session.changedAt < from) continue
    const ownerId = ownerOf(session.id, listed, links)
    for (const one of [listed.get(ownerId) ?? session, session]) members.set(one.id, { session: one, ownerId })
  }
  return [...members.values()]
}

export class WorkReports {
  readonly #sources: Sources
  readonly #readings = new Set<Reading>()

  constructor(sources: Sources) {
    this.#sources = sources
  }

  /**
   * Resumes no session. It rejects with a Refusal when it is cancelled, and the logs read until then stay read. With
   * `ownTurnsOnly`, a fork's inherited turns are left out even if their source is too.
   */
  async summarize(
    scope: WorkScope,
    askerId: string,
    { signal, ...options }: Options & { signal?: AbortSignal } = {},
  ): Promise<WorkSummary> {
    const reading = { askerId, progress: { read: 0, total: 0 }, controller: new AbortController() }
    const stop = AbortSignal.any([reading.controller.signal, ...(signal ? [signal] : [])])
    this.#readings.add(reading)
    try {
      return await this.#summarize(scope, reading, stop, options)
    } catch (error) {
      if (!stop.aborted) throw error
      throw TEXT.refusal((t) => t.manySessions.cancelled(reading.progress), 'cancelled')
    } finally {
      this.#readings.delete(reading)
    }
  }

  /** Of the latest reading that this session began. */
  progressOf(askerId: string): WorkProgress | null {
    const reading = [...this.#readings].findLast((other) => other.askerId === askerId)
    return reading ? { ...reading.progress } : null
  }

  /** Stops the readings of one session, or of all. Returns whether there were any. */
  cancel(askerId?: string): boolean {
    const readings = [...this.#readings].filter((reading) => askerId === undefined || reading.askerId === askerId)
    for (const { controller } of readings) controller.abort()
    return readings.length > 0
  }

  async #summarize(
    scope: WorkScope,
    { askerId, progress }: Reading,
    signal: AbortSignal,
    { shownIds = everyId, ownTurnsOnly }: Options,
  ): Promise<WorkSummary> {
    const { host, digests } = this.#sources
    const { links, prices } = host.run
    const midnights = scope === 'chain' ? undefined : lastMidnights(DAYS[scope])
    const from = midnights?.[0] ?? -Infinity
    const listed = await digests.list(signal)
    const { sessions, missing } = midnights
      ? { sessions: selectSince(from, listed, links), missing: [] }
      : selectChain(askerId, listed, links)

    progress.total = sessions.length
    const [unread, found] = [sessions.entries(), [] as (Digest | undefined)[]]
    async function readOn(): Promise<void> {
      for (const [index, { session }] of unread) {
        found[index] = await digests.of(session, signal, { willBeShown: shownIds === everyId })
        progress.read++
      }
    }
    await Promise.all(Array.from({ length: LOGS_AT_ONCE }, readOn))

    const read: ReadSession[] = []
    const skipped = missing.map((sessionId): SkippedLog => ({ sessionId, reason: 'missing' }))
    for (const [index, member] of sessions.entries()) {
      const digest = found[index]
      if (digest) read.push({ ...member, digest })
      else skipped.push({ sessionId: member.session.id, reason: 'unreadable' })
    }
    if (!ownTurnsOnly) await countLostSources(this.#sources, read, from, signal)
    const figures = await runInSlices(tally(read, midnights?.map(dayOf), prices.currency), signal)
    return withNames({ scope, ...figures, skipped }, read, shownIds, digests, signal)
  }
}
