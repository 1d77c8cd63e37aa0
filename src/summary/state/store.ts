/** Handoff records on disk, one file for each session. The file counts: it is read each time. */
import type { Files } from '../../shared/ports/host.ts'
import { causeOf } from '../../shared/text.ts'
import { TEXT } from '../text/index.ts'
import { type HandoffRecord, newRecord, parseRecord } from './record.ts'
import type { State } from './transition.ts'

type Stored = Pick<State, 'record' | 'damage'>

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
  readonly #files: Files
  readonly #onSeen: ((record: HandoffRecord) => void) | undefined
  readonly #unwritten = new Map<string, Unwritten>()
  /** One decision reads the same file several times, and parsing costs far more than reading. */
  #lastParsed: Found | undefined
  #writing: Promise<unknown> = Promise.resolve()

  /** `onSeen` is called with each record that is read or written. */
  constructor(files: Files, onSeen?: (record: HandoffRecord) => void) {
    this.#files = files
    this.#onSeen = onSeen
  }

  /** Synchronous, because a handoff must be decided in the tick in which the agent goes idle. */
  read(sessionId: string): Stored {
    const found = this.#find(sessionId)
    const { record } = this.#newerThan(found) ?? found
    this.#onSeen?.(record)
    return { record, damage: found.damage }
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
    this.#onSeen?.(record)
    if (found.damage !== undefined) return Promise.resolve()
    const written = this.#writing.then(() => this.#writeNewest(sessionId))
    this.#writing = written.catch(() => undefined)
    return written
  }

  sessionIds(): string[] {
    return this.#files.list(FOLDER).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? [])
  }

  /** Resolves when every write that has been asked for has ended. */
  async drain(): Promise<void> {
    await this.#writing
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
    await this.#files.write(pathOf(sessionId), json)
    unwritten.replaces = [json]
    if (this.#unwritten.get(sessionId)?.record === record) this.#unwritten.delete(sessionId)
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
      place = this.#files.locate(path)
      json = this.#files.read(path)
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
