/** What one session's log says that it was billed. */
import type { PacerEvent, Route } from '../log/events.ts'
import type { BilledCall } from '../ports/model.ts'
import type { Fold } from '../ports/session.ts'
import { type Pausable, runAtOnce } from '../slices.ts'
import type { Spend } from '../wire.ts'
import type { Prices } from './prices.ts'
import { addSpends, noSpend } from './spend.ts'

const CALLS_AT_ONCE = 500

/** Notes each reply, failed attempt and compaction, but for those that a fork took over from its source. It needs no prices. */
export class Bill implements Fold {
  /** Oldest first. */
  readonly calls: BilledCall[] = []
  /** The model of the latest request, which is the one that a failed attempt went to. */
  route: Route = { provider: '', model: '' }
  #sum: { prices: Prices; since: number; counted: number; spend: Spend } | undefined

  apply(event: PacerEvent): void {
    if (event.kind === 'context-window') this.route = event.route
    if (event.kind !== 'usage' || event.inherited || event.tokens === 0) return
    const { provider, model } = event.route ?? this.route
    this.calls.push({ at: event.time, provider, model, tokens: event.kinds })
  }

  /** The spend from the time `since` on. While the arguments stay the same, it prices only the calls that are new. */
  spend(prices: Prices, since = 0): Spend {
    return runAtOnce(this.addUp(prices, since))
  }

  /** The same, with pauses. Run it before the first `spend` of a log that may be long. Runs may overlap. */
  *addUp(prices: Prices, since = 0): Pausable<Spend> {
    if (this.#sum?.prices !== prices || this.#sum.since !== since)
      this.#sum = { prices, since, counted: 0, spend: noSpend(prices.currency) }
    const sum = this.#sum
    while (sum.counted < this.calls.length) {
      const calls = this.calls.slice(sum.counted, sum.counted + CALLS_AT_ONCE)
      sum.spend = addSpends(sum.spend, prices.spendOf(calls, since))
      sum.counted += calls.length
      yield
    }
    return sum.spend
  }
}
