/** Long work that shares the event loop with dsh. */

/** Work written as a generator, which yields wherever it may be paused. */
export type Work<T> = Generator<void, T, void>

const SLICE_MS = 5

/** Runs `work` to its end, and lets the event loop run every few milliseconds. Rejects once `signal` has aborted. */
export async function runInSlices<T>(work: Work<T>, signal?: AbortSignal): Promise<T> {
  for (;;) {
    signal?.throwIfAborted()
    const deadline = performance.now() + SLICE_MS
    do {
      const step = work.next()
      if (step.done) return step.value
    } while (performance.now() < deadline)
    await new Promise((resolve) => setImmediate(resolve))
  }
}

/** Runs `work` to its end with no pause. */
export function runAtOnce<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next()
    if (step.done) return step.value
  }
}
