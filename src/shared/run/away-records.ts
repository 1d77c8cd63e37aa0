/** The stored records of runs that are or were away. They can be read while the away subsystem is switched off. */
import Schema from '@deepseek-ai/schemastery'
import type { HandoffLinks } from '../ports/catalog.ts'
import type { Files } from '../ports/host.ts'
import type { Session } from '../ports/session.ts'
import { Queue } from '../queue.ts'
import type { AwayRecord } from '../wire.ts'
import { chainUpTo } from './chain.ts'
import { Contributors, type Owner } from './contributors.ts'
import { storedKind } from './stored.ts'

/** What a handoff needs to know of the session that has the work of a run that is away. */
export interface AwayStanding {
  /** One of its calls has made progress. */
  hasProgress: boolean
  /** Its last turn ended because the context did not fit. */
  hasOverflowed: boolean
}

const RECORDS = storedKind<AwayRecord>(['pacer', 'away'], () => {
  const [number, name] = [Schema.number().required(), Schema.string().required()]
  const entry = Schema.object({ kind: name, sessionId: name, at: number, lastAt: number, count: number })
  const [limits, timeline] = [Schema.object({}).required(), Schema.array(entry).required()]
  return { sessionId: name, since: number, limits, deadline: number, resumes: number, timeline, dropped: number }
})

export class AwayRecords {
  readonly #drivers = new Contributors<(session: Session) => AwayStanding | undefined>()
  readonly #files: Files
  readonly #links: HandoffLinks
  /** The records that are newer than their files. */
  readonly #unwritten = new Map<string, AwayRecord>()
  readonly #writes = new Queue()

  constructor(files: Files, links: HandoffLinks) {
    this.#files = files
    this.#links = links
  }

  /** False while the away subsystem is switched off, in which case no record is in force. */
  get areInForce(): boolean {
    return !this.#drivers.isEmpty
  }

  /** Puts the records in force until `owner` unloads. */
  drive(owner: Owner, standingOf: (session: Session) => AwayStanding | undefined): void {
    this.#drivers.add(owner, standingOf)
  }

  /** Undefined for any other session, and once the run has stopped. It never throws. */
  standingOf(session: Session): AwayStanding | undefined {
    return this.#drivers.ask((standingOf) => standingOf(session))[0]
  }

  /** The record of this main session, or else of its nearest predecessor that has one. Throws if that file is damaged. */
  of(sessionId: string): AwayRecord | undefined {
    for (const id of chainUpTo(sessionId, this.#links)) {
      const record = this.#unwritten.get(id) ?? RECORDS.read(this.#files, id)
      if (record) return record
    }
    return undefined
  }

  /** `of` gives the record at once. Writes happen in order, and each rejects if it fails. */
  write(record: AwayRecord): Promise<void> {
    const { sessionId } = record
    this.#unwritten.set(sessionId, record)
    return this.#writes.add(async () => {
      const newest = this.#unwritten.get(sessionId)
      if (!newest) return
      await RECORDS.write(this.#files, sessionId, newest)
      if (this.#unwritten.get(sessionId) === newest) this.#unwritten.delete(sessionId)
    })
  }
}
