/** Runs jobs one at a time, in the order in which they were added. A job that fails holds up no other. */
export class Queue {
  /** Resolves when the jobs that were added so far have ended. It never rejects. */
  done: Promise<unknown> = Promise.resolve()

  add<T>(job: () => Promise<T>): Promise<T> {
    const result = this.done.then(job)
    this.done = result.catch(() => undefined)
    return result
  }
}
