/** A proxy may end a request that is silent for longer. */
const HOLD_MS = 25_000

/** The browser's requests that are held open until there is news. */
export class LongPoll {
  readonly #held = new Set<() => void>()

  get isHeld(): boolean {
    return this.#held.size > 0
  }

  /** Resolves at the next `answer`, or after `HOLD_MS`. */
  async news(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>()
    const timer = setTimeout(resolve, HOLD_MS).unref()
    this.#held.add(resolve)
    await promise
    this.#held.delete(resolve)
    clearTimeout(timer)
  }

  answer(): void {
    for (const resolve of this.#held) resolve()
  }
}
