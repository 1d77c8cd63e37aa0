/** What a report keeps of each log, so that it reads a log again only after it has changed. */
import type { Language } from '../../shared/language.ts'
import type { Listed, ListedSession } from '../../shared/ports/catalog.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { RunHost } from '../../shared/run/index.ts'
import type { Prices } from '../../shared/spend/prices.ts'
import { addSpends, noSpend } from '../../shared/spend/spend.ts'
import type { SessionLink, Spend, TimeSummary } from '../../shared/wire.ts'
import { mergeSummaries } from '../findings/summary.ts'
import type { Turn } from '../ledger/turn.ts'
import { rawPrompt, shownLine } from './prompts.ts'
import { nowFor } from './replay.ts'
import { dayOf, type DayPart, INHERITED, SessionAnalysis, spendByDay } from './session-analysis.ts'

/** Its texts are as they were typed, also the prompts in `parts`. Show them with `Digests.shown`. */
export interface Digest {
  link: SessionLink
  /** Its title, or else the start of its first prompt. */
  rawTitle: string
  /** The start of its first prompt, which for a subagent is its task. */
  rawTask: string
  /** With its running turn and its summary calls, and without its subagents and what it inherited. */
  parts: DayPart[]
  /** When the log's first turn began. A fork has this in common with its source. */
  firstTurnAt: number | undefined
  /** When its last turn ended, or how far its running one is counted. */
  endedAt: number | undefined
  /** When it was copied from its source, if it is a fork. */
  forkedAt: number | undefined
  hasRunningTurn: boolean
}

export function addParts(parts: readonly DayPart[], currency: string): { summary: TimeSummary; spend: Spend } {
  const spends = parts.flatMap(({ spend }) => spend ?? [])
  return {
    summary: mergeSummaries(parts.map(({ summary }) => summary)),
    spend: spends.reduce(addSpends, noSpend(currency)),
  }
}

/** A result must not be changed. */
export class Digests {
  readonly #host: RunHost
  readonly #language: Language
  readonly #analyses = new WeakMap<Session, SessionAnalysis>()
  /** Only of stored logs. The analysis of a live session goes on from where it stopped anyway. */
  readonly #kept = new Map<string, { revision: string; digest: Digest }>()
  #listed: Listed = new Map()

  constructor(host: RunHost, language: Language) {
    this.#host = host
    this.#language = language
  }

  /** Every session, by its id. What is kept of logs that have changed or gone is freed. */
  async list(signal?: AbortSignal): Promise<Listed> {
    const listed = await this.#host.listSessions(signal)
    for (const [id, { revision }] of this.#kept) if (listed.get(id)?.revision !== revision) this.#kept.delete(id)
    return (this.#listed = listed)
  }

  /** The one analysis of this session or, with `isOwn`, a new one that counts those turns as the session's own. */
  analysisOf(session: Session, prices: Prices, isOwn?: (turn: Turn) => boolean): SessionAnalysis {
    const analysis =
      (!isOwn && this.#analyses.get(session)) ||
      new SessionAnalysis(session, this.#host.run.recorder.store.of(session), this.#language, prices, isOwn)
    if (!isOwn) this.#analyses.set(session, analysis)
    return analysis
  }

  /** They are looked up each time, since one can be made without a change to the log. */
  summaryCallsOf(id: string, prices: Prices): DayPart[] {
    return spendByDay(this.#host.run.links.summaryCallsOf(id), prices)
  }

  /**
   * Undefined if the log cannot be read, which is tried again the next time. It rejects only once `signal` has aborted.
   * With `willBeShown` the log is searched for secrets while it is open, which spares `shown` a second read.
   */
  async of(
    { id, revision }: ListedSession,
    signal: AbortSignal | undefined,
    { willBeShown, isOwn }: { willBeShown?: boolean; isOwn?: (turn: Turn) => boolean },
  ): Promise<Digest | undefined> {
    signal?.throwIfAborted()
    const [host, kept] = [this.#host, this.#kept.get(id)]
    const prices = await host.run.prices.load()
    let digest = !isOwn && kept && kept.revision === revision ? kept.digest : undefined
    try {
      if (!digest) {
        const session = await host.readListed(id)
        // The search goes first because it translates each event as it passes, so memory is walked only once.
        if (willBeShown) await host.secrets.of(session, { listed: this.#listed, signal })
        digest = await this.#digestOf(session, this.analysisOf(session, prices, isOwn), signal)
        if (!isOwn && revision !== undefined) this.#kept.set(id, { revision, digest })
      }
    } catch {
      signal?.throwIfAborted()
      return undefined
    }
    return { ...digest, parts: [...digest.parts, ...this.summaryCallsOf(id, prices)] }
  }

  async #digestOf(session: Session, analysis: SessionAnalysis, signal?: AbortSignal): Promise<Digest> {
    const { parts: all, running } = await analysis.read(signal, () => nowFor(this.#host, session))
    const parts = all.filter(({ day }) => day !== INHERITED)
    // The estimate of a running turn has not yet held or failed.
    if (running)
      parts.push({ day: dayOf(running.turn.endedAt), summary: { ...running.summary, estimates: { made: 0, held: 0 } } })
    const { title, link } = this.#host.captionOf(session)
    const { firstPrompt, firstTurnAt } = analysis
    const [rawTask, forkedAt] = [rawPrompt(firstPrompt), session.forkOf?.time]
    const endedAt = (running?.turn ?? analysis.lastTurn)?.endedAt
    return {
      link,
      rawTitle: title || rawTask,
      rawTask,
      parts,
      firstTurnAt,
      endedAt,
      forkedAt,
      hasRunningTurn: !!running,
    }
  }

  /** A text of that session as a short line with no secret. It is empty if the log can no longer be searched. */
  async shown(raw: string, id: string, signal?: AbortSignal): Promise<string> {
    try {
      return raw && (await shownLine(raw, await this.#host.secrets.of(id, { listed: this.#listed, signal })))
    } catch {
      signal?.throwIfAborted()
      return ''
    }
  }
}
