import type { ToolCost } from '../shared/wire.ts'

/** Tool and model time over some stretch of a turn. */
export class Layer {
  modelMs = 0
  /** Both lie inside `modelMs`. */
  retryMs = 0
  compactionMs = 0
  toolMs = 0
  /** A Map, so that any tool name is an ordinary key. */
  readonly tools = new Map<string, ToolCost>()

  get totalMs(): number {
    return this.modelMs + this.toolMs
  }

  row(name: string): ToolCost {
    let row = this.tools.get(name)
    if (!row) this.tools.set(name, (row = { name, calls: 0, ms: 0 }))
    return row
  }

  absorb(other: Layer | undefined): this {
    if (!other) return this
    this.modelMs += other.modelMs
    this.retryMs += other.retryMs
    this.compactionMs += other.compactionMs
    this.toolMs += other.toolMs
    for (const { name, calls, ms } of other.tools.values()) {
      const row = this.row(name)
      row.calls += calls
      row.ms += ms
    }
    return this
  }

  /** By time, then by name. */
  rankedTools(): ToolCost[] {
    const rows = [...this.tools.values()].map(({ name, calls, ms }) => ({ name: name.toWellFormed(), calls, ms }))
    return rows.toSorted((a, b) => b.ms - a.ms || (a.name < b.name ? -1 : 1))
  }
}
