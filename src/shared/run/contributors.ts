/** The callbacks that subsystems have given the run model. */
import { orNothing } from '../health.ts'
import type { Host } from '../ports/host.ts'

export type Owner = Pick<Host, 'fault' | 'onUnload'>

/** Each stays until its subsystem unloads. A throw is that subsystem's fault, and reaches nobody else. */
export class Contributors<T> {
  readonly #all = new Set<{ owner: Owner; item: T }>()

  get isEmpty(): boolean {
    return this.#all.size === 0
  }

  add(owner: Owner, item: T): void {
    const entry = { owner, item }
    this.#all.add(entry)
    owner.onUnload(async () => void this.#all.delete(entry))
  }

  /** Asks each in the order in which they were added, and gives the answers that are not undefined. */
  ask<Answer>(question: (item: T) => Answer | undefined): Answer[] {
    const answers: Answer[] = []
    for (const { owner, item } of this.#all) {
      const answer = orNothing(owner, () => question(item))
      if (answer !== undefined) answers.push(answer)
    }
    return answers
  }
}
