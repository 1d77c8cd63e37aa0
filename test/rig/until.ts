import { setTimeout as sleep } from 'node:timers/promises'

export type Check<T> = () => T | Promise<T>
export type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>

/** Polls until `check` returns something truthy, and returns that. Unaffected by a mocked `Date`. */
export async function until<T>(check: Check<T>, what: string, timeoutMs = 60_000): Promise<Truthy<T>> {
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await sleep(10)) {
    const value = await check()
    if (value) return value as Truthy<T>
  }
  throw new Error(`timed out after ${timeoutMs} ms waiting for ${what}`)
}
