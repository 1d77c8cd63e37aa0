/** The facts that a log gives. */
import type { LogEntry } from '../../shared/log-entry.ts'
import { ConversationCollector } from './collect-conversation.ts'
import { WorkCollector } from './collect-work.ts'
import type { Facts } from './facts.ts'
import { fromStored, type StoredFacts } from './facts-schema.ts'

export interface LogContext {
  /** The facts of the session before, and the id of the brief that this log opens with. */
  earlier?: StoredFacts | undefined
  briefId?: string | undefined
  /** Where the successor will start. */
  directory?: string | undefined
}

/** Give `read` each entry of one log in order, and then ask for the facts of the chain so far. */
export class FactCollector {
  readonly #conversation: ConversationCollector
  readonly #work: WorkCollector
  readonly #earlier: Facts
  #startedAt: number | undefined

  constructor({ earlier, briefId, directory }: LogContext) {
    this.#earlier = fromStored(earlier ?? {})
    this.#conversation = new ConversationCollector(earlier && this.#earlier, briefId)
    this.#work = new WorkCollector(this.#earlier, directory)
    this.#startedAt = earlier?.startedAt
  }

  read(entry: LogEntry): void {
    this.#startedAt ??= entry.time
    this.#conversation.read(entry)
    this.#work.read(entry)
  }

  /** What no log tells, such as git's state and the work that is running, is left empty. */
  facts(): Facts {
    const notLogged = { git: undefined, missingFiles: [], subagents: [], jobs: [], reminders: [], teamTasks: [] }
    return {
      ...this.#earlier,
      ...this.#conversation.facts,
      ...this.#work.facts(),
      ...notLogged,
      startedAt: this.#startedAt,
    }
  }
}
