import type { Reporter } from './health.ts'

/** Work that goes on with nobody awaiting it. Its errors are reported. */
export class Pending {
  readonly #all = new Set<Promise<unknown>>()
  readonly #reporter: Pick<Reporter, 'fault'>

  constructor(reporter: Pick<Reporter, 'fault'>) {
    this.#reporter = reporter
  }

  /** The promise that it returns never rejects. */
  add<T>(work: Promise<T>): Promise<T | void> {
    const added = work.catch(this.#reporter.fault).finally(() => this.#all.delete(added))
    this.#all.add(added)
    return added
  }

  /** Resolves once there is none, also of what is added meanwhile. Undefined if there is none now. */
  done(): Promise<void> | undefined {
    return this.#all.size === 0 ? undefined : Promise.all(this.#all).then(() => this.done())
  }
}
