import { median } from '../shared/median.ts'
import type { Thresholds } from '../shared/wire.ts'
import { type ApprovalConfig, DEFAULT_THRESHOLD_MS, MAX_SAMPLES } from './config.ts'

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high)

/** How fast the person usually answers. It is never written to disk, on purpose. */
export class Pace {
  readonly #samples: number[] = []

  sample(waitMs: number, { ceilingMs }: ApprovalConfig): void {
    this.#samples.push(Math.min(waitMs, ceilingMs))
    if (this.#samples.length > MAX_SAMPLES) this.#samples.shift()
  }

  thresholds(config: ApprovalConfig): Thresholds {
    const { floorMs, ceilingMs } = config
    const samples = this.#samples.length
    const basis = config.mode === 'fixed' ? 'fixed' : samples < config.minSamples ? 'cold' : 'learned'
    const adaptiveMs = basis === 'learned' ? config.multiplier * median(this.#samples) : DEFAULT_THRESHOLD_MS
    const grantedMs = basis === 'fixed' ? config.fixedMs : clamp(adaptiveMs, floorMs, ceilingMs)
    const rejectedMs = clamp(grantedMs * config.rejectionScale, Math.min(floorMs, grantedMs), grantedMs)
    return { basis, grantedMs, rejectedMs, samples }
  }
}
