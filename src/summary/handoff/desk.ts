import type { Language } from '../../shared/language.ts'
import type { Host } from '../../shared/ports/host.ts'
import type { Session } from '../../shared/ports/session.ts'
import type { Bilingual, HandoffView } from '../../shared/wire.ts'
import type { SummaryConfig } from '../config.ts'
import { briefTokenLimit, thresholdOf } from '../trigger/trigger.ts'
import type { Usage } from '../trigger/usage.ts'
import { SAY } from './outcome-text.ts'
import type { Arming, HandoffRecord, Outcome } from './record.ts'
import type { Store } from './store.ts'

/** What all sessions' handoffs share. */
export interface Office {
  host: Host
  store: Store
  language: Language
  config(): SummaryConfig
  usageOf(session: Session): Usage
}

/** One session's handoff state: its record, its usage and its progress toward the threshold. */
export class Desk {
  readonly office: Office
  readonly session: Session
  pass: { stage: 'writing' | 'starting'; controller: AbortController } | undefined
  recovery: Promise<void> | undefined
  /** The model's part of the last draft, for the summary after the next. */
  draftSummary = ''
  /** A draft that is still open, in another tab perhaps, would start a second successor on the same work. */
  handedOffSinceDraft = false
  /** What a dry run has changed. It is never stored, and is forgotten when the dry run is switched off. */
  #pretended: Partial<HandoffRecord> = {}

  constructor(office: Office, session: Session) {
    this.office = office
    this.session = session
  }

  get usage(): Usage {
    return this.office.usageOf(this.session)
  }

  get damage(): string | undefined {
    return this.office.store.read(this.session.id).damage
  }

  get record(): HandoffRecord {
    if (!this.office.config().dryRun) this.#pretended = {}
    return { ...this.office.store.read(this.session.id).record, ...this.#pretended }
  }

  /** What came before this session, if its log opens with a brief of ours. */
  get inheritance(): HandoffRecord['from'] {
    const { heirId } = this.usage
    return heirId === undefined ? undefined : this.office.store.read(heirId).record.from
  }

  async update(change: Partial<HandoffRecord>): Promise<void> {
    if (this.office.config().dryRun) Object.assign(this.#pretended, change)
    else await this.office.store.update(this.session.id, change)
  }

  /** For a change that must not fail what it records. If the write fails, the change holds until a restart. */
  async note(change: Partial<HandoffRecord>): Promise<void> {
    const { host } = this.office
    try {
      await this.update(change)
      host.limit('store', undefined)
    } catch (error) {
      host.limit('store', SAY.unwritable(error))
    }
  }

  conclude(kind: Outcome['kind'], text: Bilingual, change: Partial<HandoffRecord> = {}): Promise<void> {
    const { host } = this.office
    if (!host.successors.hostsSessions()) host.say(text[this.office.language])
    return this.note({ ...change, last: { kind, at: Date.now(), text } })
  }

  progress(): HandoffView['progress'] {
    const config = this.office.config()
    const threshold = thresholdOf(config, this.usage.contextWindow)
    if (threshold === undefined) return null
    if (config.metric === 'total') return { used: this.usage.tokens, armedAt: this.record.baseTokens + threshold }
    const used = this.office.host.agentOf(this.session)?.contextTokens()
    return used === undefined ? null : { used, armedAt: threshold }
  }

  /** How many tokens a brief may take. A model that dsh cannot describe is taken to be like the last one. */
  async briefRoom(): Promise<number> {
    const { host } = this.office
    const agent = host.agentOf(this.session)
    const picked = agent && (await host.successors.pickedWindow(agent).catch(() => undefined))
    return briefTokenLimit(this.office.config(), picked ?? this.usage.contextWindow)
  }

  get spent(): boolean {
    return this.office.config().metric === 'context' && this.record.spent
  }

  reached(): boolean {
    const progress = this.progress()
    return progress !== null && progress.used >= progress.armedAt
  }

  /** A crossing ends when the context shrinks or the threshold is raised. The next one starts afresh. */
  watchCrossing(): void {
    const { offer, failures } = this.record
    const progress = this.spent || offer || failures > 0 ? this.progress() : null
    if (progress && progress.used < progress.armedAt) void this.note({ spent: false, ...FRESH })
  }

  /** The arming after this crossing has been dealt with, one way or another. */
  rearmed(): Arming {
    const spent = this.office.config().metric === 'context' && this.reached()
    return { baseTokens: Math.round(this.usage.tokens), spent, unattended: this.record.unattended }
  }
}

/** What goes with a new arming. */
export const FRESH = { failures: 0, offer: undefined } as const
