/** Handoff records on disk, one file for each session. The file counts, since a person may mend or delete it. */
import type { Host } from '../../shared/ports/host.ts'
import type { Session } from '../../shared/ports/session.ts'
import { Queue } from '../../shared/queue.ts'
import { causeOf } from '../../shared/text.ts'
import { TEXT } from '../text/index.ts'
import { type HandoffRecord, newRecord, parseRecord } from './record.ts'

export interface Stored {
  record: HandoffRecord
  /** Why the record's file cannot be read. */
  damage?: string | undefined
}

/** A file as it was found. `json` is undefined when the file is missing or cannot be opened. */
interface Found extends Stored {
  json: string | undefined
}

/** A record that is newer than its file. */
interface Unwritten {
  record: HandoffRecord
  /** What the file may hold while this record is still the newer one. Anything else was put there by someone else. */
  replaces: (string | undefined)[]
}

const FOLDER = ['pacer', 'handoffs']
const pathOf = (sessionId: string): string[] => [...FOLDER, `${sessionId}.json`]

export class FileStore {
  readonly writes = new Queue()
  readonly #host: Pick<Host, 'files' | 'liveSession'>
  readonly #loaded = new WeakMap<Session, Stored>()
  readonly #unwritten = new Map<string, Unwritten>()
  /** One request reads the same file several times, and parsing costs far more than reading. */
  #lastParsed: Found | undefined

  constructor(host: Pick<Host, 'files' | 'liveSession'>) {
    this.#host = host
  }

  /** Looks at the file. It is synchronous, because a handoff must be decided in the tick in which the agent goes idle. */
  read(sessionId: string): Stored {
    const found = this.#find(sessionId)
    return this.#keep({ record: (this.#newerThan(found) ?? found).record, damage: found.damage })
  }

  /** For a loaded session this is the record as it was last read or written. dsh lets no other process load it meanwhile. */
  known(sessionId: string): Stored {
    const session = this.#host.liveSession(sessionId)
    return (session && this.#loaded.get(session)) ?? this.read(sessionId)
  }

  /**
   * `read` gives the record at once, and goes on giving it if the write then fails. A file that cannot be read is never
   * written over: its record is kept in memory until the file changes.
   */
  write(record: HandoffRecord): Promise<void> {
    const { sessionId } = record
    const found = this.#find(sessionId)
    const unwritten = this.#newerThan(found) ?? { record, replaces: [found.json] }
    unwritten.record = record
    this.#unwritten.set(sessionId, unwritten)
    this.#keep({ record, damage: found.damage })
    if (found.damage !== undefined) return Promise.resolve()
    return this.writes.add(() => this.#writeNewest(sessionId))
  }

  sessionIds(): string[] {
    return this.#host.files.list(FOLDER).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? [])
  }

  async #writeNewest(sessionId: string): Promise<void> {
    const unwritten = this.#unwritten.get(sessionId)
    // An earlier write in the queue has already stored the newest record.
    if (!unwritten) return
    const found = this.#find(sessionId)
    if (!this.#newerThan(found)) throw TEXT.refusal((t) => t.outcome.fileChanged)
    const { record } = unwritten
    const json = JSON.stringify(record)
    unwritten.replaces = [found.json, json]
    await this.#host.files.write(pathOf(sessionId), json)
    unwritten.replaces = [json]
    if (this.#unwritten.get(sessionId)?.record === record) this.#unwritten.delete(sessionId)
  }

  #keep(stored: Stored): Stored {
    const session = this.#host.liveSession(stored.record.sessionId)
    if (session) this.#loaded.set(session, stored)
    return stored
  }

  #newerThan({ record, json }: Found): Unwritten | undefined {
    const unwritten = this.#unwritten.get(record.sessionId)
    return unwritten?.replaces.includes(json) ? unwritten : undefined
  }

  #find(sessionId: string): Found {
    const path = pathOf(sessionId)
    let place = path.join('/')
    let json: string | undefined
    try {
      place = this.#host.files.locate(path)
      json = this.#host.files.read(path)
      if (json === undefined) return { json, record: newRecord(sessionId) }
      if (this.#lastParsed?.json === json && this.#lastParsed.record.sessionId === sessionId) return this.#lastParsed
      // The file's name says whose record it is, even if the person has copied it from another session.
      this.#lastParsed = { json, record: { ...parseRecord(json), sessionId } }
      return this.#lastParsed
    } catch (error) {
      return { json, record: newRecord(sessionId), damage: `${place}: ${causeOf(error)}` }
    }
  }
}
