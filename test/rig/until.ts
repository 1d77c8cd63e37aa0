import { setTimeout as sleep } from 'node:timers/promises'

export type Check<T> = () => T | Promise<T>
export type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>

/** Polls until `check` returns something truthy, and returns that. Unaffected by a mocked `Date`. */
export async function until<T>(check: Check<T>, what: string, timeoutMs = 60_000): Promise<Truthy<T>> {
  const deadline = performance.now() + timeoutMs
  for (let start = performance.now(); start < deadline; start = performance.now()) {
    const value = await check()
    if (value) return value as Truthy<T>
    // A costly check is made less often, so that it leaves the processor to the work that it waits for.
    await sleep(Math.min(200, Math.max(10, 2 * (performance.now() - start))))
  }
  throw new Error(`timed out after ${timeoutMs} ms waiting for ${what}`)
}
