/** Writes one kind of JSON file for each session that has changed, off the turn's path. */
import type { Host } from './ports/host.ts'
import type { Session } from './ports/session.ts'
import { Queue } from './queue.ts'
import { causeOf } from './text.ts'
import type { Bilingual } from './wire.ts'

/** Changes within this time share one write. */
const DELAY_MS = 1000

export interface FileKind {
  folder: readonly string[]
  /** What `/pacer` says while they cannot be written. */
  problem(this: void, cause: string): Bilingual
  contentOf(session: Session): object | Promise<object>
}

export class SessionFiles {
  readonly #host: Pick<Host, 'files' | 'limit' | 'fault'>
  readonly #kind: FileKind
  /** By id, because each read of a stored session is a new object. */
  readonly #changed = new Map<string, Session>()
  #timer: NodeJS.Timeout | undefined
  readonly #writes = new Queue()
  #closed = false

  constructor(host: Pick<Host, 'files' | 'limit' | 'fault'>, kind: FileKind) {
    this.#host = host
    this.#kind = kind
  }

  /** The session's file is written within a second, or at the next `save`. */
  touch(session: Session): void {
    if (this.#closed) return
    this.#changed.set(session.id, session)
    this.#timer ??= setTimeout(() => void this.save(), DELAY_MS).unref()
  }

  /** Writes one file at a time, which keeps each stall short. It never rejects. */
  async save(): Promise<void> {
    clearTimeout(this.#timer)
    this.#timer = undefined
    for (const session of this.#changed.values()) this.#writes.add(() => this.#write(session)).catch(this.#host.fault)
    this.#changed.clear()
    await this.#writes.done
  }

  /** Saves, and writes nothing afterwards. */
  close(): Promise<void> {
    this.#closed = true
    return this.save()
  }

  async #write(session: Session): Promise<void> {
    const { folder, problem } = this.#kind
    try {
      await this.#host.files.write(
        [...folder, `${session.id}.json`],
        JSON.stringify(await this.#kind.contentOf(session)),
      )
      this.#host.limit(folder.join('/'), undefined)
    } catch (error) {
      this.#host.limit(folder.join('/'), problem(causeOf(error)))
    }
  }
}
