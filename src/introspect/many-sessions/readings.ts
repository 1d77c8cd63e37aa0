/** Makes the report of a chain, a day or a week, and lets the session that asked follow or cancel the reading. */
import type { HandoffLinks } from '../../shared/ports/catalog.ts'
import { type Member, selectChain } from '../../shared/run/chain.ts'
import { runInSlices } from '../../shared/slices.ts'
import type { SkippedLog, WorkProgress, WorkScope, WorkSummary } from '../../shared/wire.ts'
import { dayOf } from '../sessions/session-analysis.ts'
import { TEXT } from '../text/index.ts'
import type { Digest, Digests } from './digests.ts'
import { countLostSources } from './lost-sources.ts'
import { everyId, type ShownIds, withNames } from './names.ts'
import { selectSince } from './selection.ts'
import { type ReadSession, tally } from './tally.ts'

const LOGS_AT_ONCE = 2

const DAYS = { today: 1, week: 7 }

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

export class WorkReports {
  readonly #links: HandoffLinks
  readonly #digests: Digests
  readonly #readings = new Set<Reading>()

  constructor(links: HandoffLinks, digests: Digests) {
    this.#links = links
    this.#digests = digests
  }

  /** Resumes no session. It rejects with a Refusal when it is cancelled, and the logs read until then stay read. */
  async summarize(scope: WorkScope, askerId: string, signal?: AbortSignal, shownIds = everyId): Promise<WorkSummary> {
    const reading = { askerId, progress: { read: 0, total: 0 }, controller: new AbortController() }
    const stop = AbortSignal.any([reading.controller.signal, ...(signal ? [signal] : [])])
    this.#readings.add(reading)
    try {
      return await this.#summarize(scope, reading, stop, shownIds)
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

  /** Reads several logs at a time, so that one is fetched and unpacked while another is added up. */
  async #digestsOf(
    sessions: readonly Member[],
    willBeShown: boolean,
    progress: WorkProgress,
    signal: AbortSignal,
  ): Promise<Map<Member, Digest | 'unreadable'>> {
    const digests = new Map<Member, Digest | 'unreadable'>()
    const unread = sessions.values()
    const readOn = async (): Promise<void> => {
      for (const selected of unread) {
        digests.set(selected, await this.#digests.of(selected.session, signal, { willBeShown }))
        progress.read++
      }
    }
    await Promise.all(Array.from({ length: LOGS_AT_ONCE }, readOn))
    return digests
  }

  async #summarize(
    scope: WorkScope,
    { askerId, progress }: Reading,
    signal: AbortSignal,
    shownIds: ShownIds,
  ): Promise<WorkSummary> {
    const midnights = scope === 'chain' ? undefined : lastMidnights(DAYS[scope])
    const from = midnights?.[0] ?? -Infinity
    const listed = await this.#digests.list(signal)
    const { sessions, missing } = midnights
      ? { sessions: selectSince(from, listed, this.#links), missing: [] }
      : selectChain(askerId, listed, this.#links)

    progress.total = sessions.length
    const read: ReadSession[] = []
    const skipped = missing.map((sessionId): SkippedLog => ({ sessionId, reason: 'missing' }))
    const digests = await this.#digestsOf(sessions, shownIds === everyId, progress, signal)
    for (const selected of sessions) {
      const digest = digests.get(selected) ?? 'unreadable'
      if (typeof digest === 'string') skipped.push({ sessionId: selected.session.id, reason: digest })
      else read.push({ ...selected, digest })
    }
    await countLostSources(read, from, this.#digests, signal)
    const figures = await runInSlices(tally(read, midnights?.map(dayOf), this.#digests.currency), signal)
    return withNames({ scope, ...figures, skipped }, read, shownIds, this.#digests, signal)
  }
}
