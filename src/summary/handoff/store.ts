/** Handoff records on disk, one file for each session. */
import type { Host } from '../../shared/ports/host.ts'
import type { Session } from '../../shared/ports/session.ts'
import { causeOf } from '../../shared/text.ts'
import { type HandoffRecord, newRecord, parseRecord } from './record.ts'

interface Entry {
  record: HandoffRecord
  /** Why the file cannot be read. Such a file is never written over. */
  damage?: string
}

const pathOf = (sessionId: string): string[] => ['pacer', 'handoffs', `${sessionId}.json`]

export class Store {
  readonly #loaded = new WeakMap<Session, Entry>()
  readonly #host: Host
  #writing: Promise<unknown> = Promise.resolve()

  constructor(host: Host) {
    this.#host = host
  }

  /** Synchronous, because a pass must be decided in the tick in which the agent goes idle. A loaded session is read once. */
  read(sessionId: string): Entry {
    const session = this.#host.liveSession(sessionId)
    const entry = (session && this.#loaded.get(session)) ?? this.#load(sessionId)
    // A damaged file is tried again each time, so mending or deleting it takes effect at once.
    if (session && entry.damage === undefined) this.#loaded.set(session, entry)
    return entry
  }

  /** The change holds in memory at once, even if the write then fails. */
  update(sessionId: string, change: Partial<HandoffRecord>): Promise<void> {
    const entry = this.read(sessionId)
    entry.record = { ...entry.record, ...change }
    if (entry.damage !== undefined) return Promise.resolve()
    const { record } = entry
    const write = this.#writing.then(() => this.#host.files.write(pathOf(sessionId), JSON.stringify(record)))
    this.#writing = write.catch(() => undefined)
    return write
  }

  async drain(): Promise<void> {
    await this.#writing
  }

  #load(sessionId: string): Entry {
    const path = pathOf(sessionId)
    const { files } = this.#host
    let place = path.join('/')
    try {
      place = files.locate(path)
      const json = files.read(path)
      return { record: json === undefined ? newRecord(sessionId) : parseRecord(json) }
    } catch (error) {
      return { record: newRecord(sessionId), damage: `${place}: ${causeOf(error)}` }
    }
  }
}
