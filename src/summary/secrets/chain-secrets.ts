/** The secrets of a whole chain. They are held in memory only, and after a restart are found again in the logs. */
import type { Session } from '../../shared/ports/session.ts'
import { findValues, KEEP_SECRETS, type Secrets, secretsFrom } from '../../shared/secrets/secrets.ts'
import { type ChainPorts, type EarlierSession, earlierSessions } from '../chain.ts'

/** What has been found for one session. It dies with the session. */
interface Found {
  values: Set<string>
  /** How far into the log the search has come. */
  position: number
  /** The values of each session before it, once all of those have been searched. */
  inherited?: Set<string>[]
}

export interface SecretSearch {
  /** Texts that are in no log, such as a draft's notes. What they label is remembered with the session. */
  extra?: Iterable<string>
  /** The sessions before, from a caller that has opened them already. */
  earlier?: readonly EarlierSession[]
  signal?: AbortSignal | undefined
}

export class ChainSecrets {
  readonly #found = new WeakMap<Session, Found>()
  readonly #ports: ChainPorts
  readonly #isOn: () => boolean

  constructor(ports: ChainPorts, isOn: () => boolean) {
    this.#ports = ports
    this.#isOn = isOn
  }

  /** Searches what is new in the session's log, and the first time also the logs before it. Calls may overlap. */
  async of(session: Session, search?: SecretSearch): Promise<Secrets> {
    return this.#isOn() ? this.evenIfOff(session, search) : KEEP_SECRETS
  }

  /** The same whatever `redactSecrets` says, for a text that may leave the machine. */
  async evenIfOff(session: Session, { extra = [], earlier, signal }: SecretSearch = {}): Promise<Secrets> {
    const found = await this.#search(session, signal)
    await findValues(extra, found.values, signal)
    const inherited =
      found.inherited ?? (await this.#inherit(found, earlier ?? earlierSessions(this.#ports, session), signal))
    return secretsFrom([found.values, ...inherited])
  }

  async #search(session: Session, signal: AbortSignal | undefined): Promise<Found> {
    const found = this.#found.get(session) ?? { values: new Set(), position: 0 }
    this.#found.set(session, found)
    const { texts, end } = session.textsFrom(found.position)
    await findValues(texts, found.values, signal)
    found.position = Math.max(found.position, end)
    return found
  }

  /** A log that cannot be read is no reason to fail a handoff. It is tried again the next time. */
  async #inherit(
    successor: Found,
    earlier: Iterable<EarlierSession> | AsyncIterable<EarlierSession>,
    signal: AbortSignal | undefined,
  ): Promise<Set<string>[]> {
    const inherited: Set<string>[] = []
    let isComplete = true
    for await (const { log, unreadable } of earlier) {
      isComplete &&= unreadable === undefined
      if (!log) continue
      const found = await this.#search(log, signal)
      inherited.push(found.values, ...(found.inherited ?? []))
      if (found.inherited) break
    }
    if (isComplete) successor.inherited = inherited
    return inherited
  }
}
