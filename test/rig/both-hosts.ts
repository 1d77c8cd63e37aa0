import { describe, test } from 'node:test'
import { DEFAULT_DSH, type Generation, GENERATIONS } from './dsh.ts'

type Register = (...args: Parameters<typeof test>) => unknown

/**
 * Declares a suite once for each generation of dsh. `declare` passes `dsh` on to `Host.create` or `sharedWeb`. It
 * declares the cases that cross the host seam with `test`, and the others with `testOnce`, which only the default
 * host runs.
 */
export function onBothHosts(declare: (dsh: Generation, testOnce: Register) => void): void {
  for (const dsh of GENERATIONS) {
    void describe(`dsh ${dsh}`, () => declare(dsh, dsh === DEFAULT_DSH.generation ? test : () => {}))
  }
}
