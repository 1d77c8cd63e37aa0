/** Holds every session's handoff state. The only way to change it is to give `transition` an event through here. */
import { Refusal } from '../../shared/language.ts'
import type { Alert, Alerts } from '../../shared/ports/alerts.ts'
import type { Bilingual } from '../../shared/wire.ts'
import { because, joined } from '../text/compose.ts'
import { TEXT } from '../text/index.ts'
import { canHappen, phaseOf, tellsOfSuccessor } from './phase.ts'
import type { HandoffRecord } from './record.ts'
import type { FileStore } from './store.ts'
import { type HandoffEvent, offerText, type State, transition } from './transition.ts'

export interface MachineOptions extends Pick<Alerts, 'alert'> {
  store: FileStore
  logFolderOf(sessionId: string): string | undefined
  isDryRun(): boolean
  /** Called with each event that cannot happen in its session's phase. */
  fault(error: Error): void
  /** Called with each new offer and outcome. */
  announce(text: Bilingual): void
  /** Called after each write, with the reason if it failed. */
  onWritten(failure: Bilingual | undefined): void
}

/** What happens to a crossing or an offer outside any attempt. A dry run keeps these in memory. */
const PRETENDED = new Set<HandoffEvent['kind']>([
  'offered',
  'dry-run-reported',
  'dismissed',
  'crossing-ended',
  'compaction-offered',
])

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
  const named = title === undefined ? undefined : TEXT.both((t) => t.outcome.successorTitle(title))
  return { event: 'handoff-made', sessionId, text: joined(last.text, named) }
}

export class Machine {
  readonly #options: MachineOptions
  /** What a dry run has done to each session's trigger. The rest of a record, such as its draft, is always the real one. */
  readonly #pretended = new Map<string, Partial<HandoffRecord>>()
  readonly #attempts = new Map<string, NonNullable<State['attempt']>>()

  constructor(options: MachineOptions) {
    this.#options = options
  }

  /** Changes nothing. During a dry run it includes what the dry run has done. */
  stateOf(sessionId: string): State {
    return this.#read(sessionId, this.#options.isDryRun())
  }

  readonly recordOf = (sessionId: string): HandoffRecord => this.stateOf(sessionId).record

  /** The state changes in this tick. The promise never rejects: if the write fails, the change holds until a restart. */
  apply(sessionId: string, event: HandoffEvent): Promise<void> {
    return this.applyDurably(sessionId, event).catch(() => undefined)
  }

  /**
   * Like `apply`, for a change that must be on disk before the caller goes on. It rejects if the write fails, or if the
   * event cannot happen in the session's phase. Such an event is a fault of ours, and changes nothing unless it tells of
   * a successor.
   */
  applyDurably(sessionId: string, event: HandoffEvent): Promise<void> {
    const isPretended = this.#options.isDryRun() && PRETENDED.has(event.kind)
    const before = this.#read(sessionId, isPretended)
    const phase = phaseOf(before)
    if (!canHappen(event, phase)) {
      const error = new Error(`the handoff event "${event.kind}" cannot happen in the phase "${phase}"`)
      this.#options.fault(error)
      if (!tellsOfSuccessor(event)) return Promise.reject(error)
    }
    const { record, attempt } = transition(before, event, Date.now())
    if (attempt) this.#attempts.set(sessionId, attempt)
    else this.#attempts.delete(sessionId)
    if (record === before.record) return Promise.resolve()

    if (record.last && record.last !== before.record.last) this.#options.announce(record.last.text)
    if (event.kind === 'offered') this.#options.announce(offerText(record, event.cause))
    if (isPretended) {
      const { baseTokens, spent, failures, offer, compactionOffer, last } = record
      this.#pretended.set(sessionId, { baseTokens, spent, failures, offer, compactionOffer, last })
      return Promise.resolve()
    }

    const written = this.#write(record)
    const alert = alertFor(before, event, record)
    // A change that could not be written still holds, so it is told too.
    const isSettled = Promise.allSettled([written]).then(() => true)
    if (alert) this.#options.alert(alert, isSettled)
    return written
  }

  /** Writes the record as it is, and rejects if that fails. */
  checkWritable(sessionId: string): Promise<void> {
    return this.#write(this.#options.store.read(sessionId).record)
  }

  /** Forgets what a dry run has done, unless it is still on. */
  forgetEndedDryRun(): void {
    if (!this.#options.isDryRun()) this.#pretended.clear()
  }

  #read(sessionId: string, isPretended: boolean): State {
    const { record, damage } = this.#options.store.read(sessionId)
    const pretended = isPretended && this.#pretended.get(sessionId)
    return { record: pretended ? { ...record, ...pretended } : record, damage, attempt: this.#attempts.get(sessionId) }
  }

  async #write(record: HandoffRecord): Promise<void> {
    const logFolder = (record.draft || record.sentChanges?.length) && this.#options.logFolderOf(record.sessionId)
    try {
      await this.#options.store.write(logFolder ? { ...record, logFolder } : record)
    } catch (error) {
      const failure = because(error, (t) => t.outcome.unwritable)
      this.#options.onWritten(failure)
      throw new Refusal(failure, 'failed')
    }
    this.#options.onWritten(undefined)
  }
}
