import { mock } from 'node:test'

let users = 0

/** A mocked `Date` that moves only when told to. Timers stay real. There is one time for the whole process. */
export class Clock {
  #sleepers = []
  #scheduled = false

  constructor() {
    if (users++ === 0) mock.timers.enable({ apis: ['Date'], now: Date.UTC(2026, 0, 1) })
  }

  /** Moves the time at once. A negative `ms` steps it back. */
  advance(ms) {
    mock.timers.setTime(Date.now() + ms)
  }

  /**
   * Resolves `ms` later in mocked time. Overlapping sleeps end in order, each at its own time. Time moves as soon as
   * the process is otherwise idle, or once `together` sleeps are waiting, for callers that arrive from another thread.
   */
  async sleep(ms = 0, together = 1) {
    if (ms === 0 && together === 1) return
    await new Promise((wake) => {
      this.#sleepers.push({ at: Date.now() + ms, wake })
      if (this.#sleepers.length >= together) this.#schedule()
    })
  }

  release() {
    if (--users === 0) mock.timers.reset()
  }

  #schedule() {
    if (this.#scheduled || this.#sleepers.length === 0) return
    this.#scheduled = true
    setImmediate(() => {
      this.#scheduled = false
      const { at, wake } = this.#sleepers.sort((a, b) => a.at - b.at).shift()
      if (at > Date.now() && users > 0) mock.timers.setTime(at)
      wake()
      this.#schedule()
    })
  }
}
