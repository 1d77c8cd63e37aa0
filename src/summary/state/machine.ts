/** Holds every session's handoff state. The only way to change a record is to give it an event through here. */
import { type Language, Refusal } from '../../shared/language.ts'
import type { Alert, Alerts } from '../../shared/ports/alerts.ts'
import type { Host } from '../../shared/ports/host.ts'
import type { Bilingual } from '../../shared/wire.ts'
import { because, joined } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import type { HandoffRecord, OfferCause } from './record.ts'
import type { FileStore } from './store.ts'
import { type Attempt, canHappen, type HandoffEvent, phaseOf, type State, transition } from './transition.ts'

type Kinds = Set<HandoffEvent['kind']>

/** What happens to a crossing or an offer outside any attempt. A dry run keeps these in memory. */
const PRETENDED: Kinds = new Set(['offered', 'dry-run-reported', 'dismissed', 'crossing-ended', 'compaction-offered'])

/** These say that a successor has, or may have, the work. To forget that could start a second one. */
const NEVER_REFUSED: Kinds = new Set(['handed-off', 'successor-unconfirmed', 'took-over'])

export const offerText = (record: HandoffRecord, cause: OfferCause): Bilingual =>
  TEXT.both((t) => t.reason.offer[cause](record))

/** An offer whose cause changes is still the same offer, and a preview that fails is no handoff. */
function alertFor(before: State, event: HandoffEvent, record: HandoffRecord): Alert | undefined {
  const { sessionId, last } = record
  if (event.kind === 'offered' && !before.record.offer)
    return { event: 'handoff-offered', sessionId, text: offerText(record, event.cause) }
  if (!last || last === before.record.last || before.attempt?.purpose === 'preview') return undefined
  if (last.kind === 'failed' || last.kind === 'overdue') return { event: 'handoff-failed', sessionId, text: last.text }
  // The successor's need for a shorter brief is no second handoff.
  if (event.kind !== 'handed-off') return undefined
  const { title } = event
  return {
    event: 'handoff-made',
    sessionId,
    text: joined(last.text, title && ((t) => t.outcome.successorTitle(title))),
  }
}

interface Parts {
  host: Host & Alerts
  store: FileStore
  language: Language
  isDryRun(): boolean
}

export class Machine {
  /** By session id. `runAttempt` alone changes it. */
  readonly attempts = new Map<string, Attempt>()
  readonly #parts: Parts
  /** What a dry run has done to each session's trigger. The rest of a record, such as its draft, is always the real one. */
  readonly #pretended = new Map<string, Partial<HandoffRecord>>()

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** It reads no file for a loaded session. During a dry run it includes what the dry run has done. */
  stateOf(sessionId: string, isPretended = this.#parts.isDryRun()): State {
    const { record, damage } = this.#parts.store.known(sessionId)
    const pretended = isPretended && this.#pretended.get(sessionId)
    return { record: pretended ? { ...record, ...pretended } : record, damage, attempt: this.attempts.get(sessionId) }
  }

  /** The state changes in this tick. The promise never rejects: if the write fails, the change holds until a restart. */
  apply(sessionId: string, event: HandoffEvent): Promise<void> {
    return this.applyDurably(sessionId, event).catch(() => undefined)
  }

  /**
   * Like `apply`, for a change that must be on disk before the caller goes on. It rejects if the write fails, or if the
   * event cannot happen in the session's phase. Such an event is a fault of ours, and changes nothing.
   */
  applyDurably(sessionId: string, event: HandoffEvent): Promise<void> {
    const { host, store, language, isDryRun } = this.#parts
    const isPretended = isDryRun() && PRETENDED.has(event.kind)
    store.read(sessionId)
    const before = this.stateOf(sessionId, isPretended)
    if (!canHappen(event, phaseOf(before))) {
      const error = new Error(`the handoff event "${event.kind}" cannot happen in the phase "${phaseOf(before)}"`)
      host.fault(error)
      if (!NEVER_REFUSED.has(event.kind)) return Promise.reject(error)
    }
    const record = transition(before, event)
    if (record === before.record) return Promise.resolve()

    const outcome = record.last === before.record.last ? undefined : record.last?.text
    const news = event.kind === 'offered' ? offerText(record, event.cause) : outcome
    // In the headless profile nobody can look at the header or run `/pacer`.
    if (news && !host.successors.hostsSessions()) host.say(news[language])
    if (isPretended) {
      const { baseTokens, spent, failures, offer, compactionOffer, last } = record
      this.#pretended.set(sessionId, { baseTokens, spent, failures, offer, compactionOffer, last })
      return Promise.resolve()
    }

    const written = this.#write(record)
    const alert = alertFor(before, event, record)
    // A change that could not be written still holds, so it is told too.
    const isSettled = Promise.allSettled([written]).then(() => true)
    if (alert) host.alert(alert, isSettled)
    return written
  }

  /** Writes the record as it is, and rejects if that fails. */
  checkWritable(sessionId: string): Promise<void> {
    return this.#write(this.#parts.store.read(sessionId).record)
  }

  /** Forgets what a dry run has done, unless it is still on. */
  forgetEndedDryRun(): void {
    if (!this.#parts.isDryRun()) this.#pretended.clear()
  }

  async #write(record: HandoffRecord): Promise<void> {
    const { host, store } = this.#parts
    const logFolder = (record.draft || record.sentChanges?.length) && host.logFolderOf(record.sessionId)
    try {
      await store.write(logFolder ? { ...record, logFolder } : record)
    } catch (error) {
      const failure = because(error, (t) => t.outcome.unwritable)
      host.limit('store', failure)
      throw new Refusal(failure, 'failed')
    }
    host.limit('store', undefined)
  }
}
