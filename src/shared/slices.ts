/** Long work that shares the event loop with dsh. */

/** Work written as a generator, which yields wherever it may be paused. */
export type Pausable<T> = Generator<void, T, void>

const SLICE_MS = 5

/** All runs share it, or many short ones in a row would never pause. */
let sliceEnd = 0

/** Lets the event loop run once. */
export const pause = (): Promise<void> => new Promise((resolve) => setImmediate(resolve))

/** Runs `work` to its end, and lets the event loop run every few milliseconds. Rejects once `signal` has aborted. */
export async function runInSlices<T>(work: Pausable<T>, signal?: AbortSignal): Promise<T> {
  signal?.throwIfAborted()
  for (;;) {
    if (performance.now() >= sliceEnd) {
      await pause()
      signal?.throwIfAborted()
      sliceEnd = performance.now() + SLICE_MS
    }
    const step = work.next()
    if (step.done) return step.value
  }
}

/** Runs `work` to its end with no pause. */
export function runAtOnce<T>(work: Pausable<T>): T {
  for (;;) {
    const step = work.next()
    if (step.done) return step.value
  }
}
