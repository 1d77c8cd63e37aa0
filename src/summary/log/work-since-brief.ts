/** How much a successor has done since its brief. A chain would spin if one could hand off before doing anything. */
import type { PacerEvent } from '../../shared/log/events.ts'

const STEPS_OF_REAL_WORK = 5

/** Fewer steps are real work too, if they have grown the context by this share of the threshold. */
const GROWTH_OF_REAL_WORK = 0.25

/** Give `apply` each event that follows the brief. */
export class WorkSinceBrief {
  /** What the first request was billed: the system prompt, the tools and the brief. */
  #firstTokens: number | undefined
  #peakTokens = 0
  #stepsWithCalls = 0
  #stepHasCall = false

  apply(event: PacerEvent): void {
    if (event.kind === 'usage' && event.source === 'reply') {
      this.#firstTokens ??= event.tokens - event.kinds.output
      this.#peakTokens = Math.max(this.#peakTokens, event.tokens)
    } else if (event.kind === 'step-start') this.#stepHasCall = false
    else if (event.kind === 'call' && !this.#stepHasCall) {
      this.#stepHasCall = true
      this.#stepsWithCalls++
    }
  }

  /** If so, the next successor would start over the threshold too. */
  briefAloneReaches(threshold: number): boolean {
    return (this.#firstTokens ?? 0) >= threshold
  }

  isRealWork(threshold: number): boolean {
    if (this.#stepsWithCalls === 0 || this.briefAloneReaches(threshold)) return false
    const growth = this.#peakTokens - (this.#firstTokens ?? 0)
    return this.#stepsWithCalls >= STEPS_OF_REAL_WORK || growth >= threshold * GROWTH_OF_REAL_WORK
  }
}
