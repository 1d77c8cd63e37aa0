/** Puts a price on billed calls, from the config's prices and the built-in ones. */
import type { ModelPrice } from '@pydantic/genai-prices'
import { type Route, tokenCount } from '../log/events.ts'
import type { BilledCall } from '../ports/model.ts'
import type { Spend, Tokens } from '../wire.ts'
import { loadPriceList, PRICE_LIST, PRICE_PERIOD_MS, type PriceList } from './price-list.ts'

/** For a million tokens. A cache price that is not given is that of input. */
export type Rates = Pick<Tokens, 'input' | 'output'> & Partial<Tokens>

/** The person's own prices. A key is `model` or `provider/model`, in lower case. */
export interface PriceTable {
  currency: string
  models: ReadonlyMap<string, Rates>
}

/** A long prompt can put the whole request in a dearer tier. */
function rateAt(price: ModelPrice[string], promptTokens: number): number | undefined {
  if (typeof price !== 'object') return price
  return price.tiers.findLast(({ start }) => promptTokens > start)?.price ?? price.base
}

function costAt(price: ModelPrice, { input, output, cacheRead, cacheWrite }: Tokens): number {
  const rate = (key: string): number => rateAt(price[key] ?? price.input_mtok, input + cacheRead + cacheWrite) ?? 0
  const uncached = input * rate('input_mtok') + output * rate('output_mtok')
  return (uncached + cacheRead * rate('cache_read_mtok') + cacheWrite * rate('cache_write_mtok')) / 1e6
}

/** Nearly three months of half hours. */
const MAX_PERIODS = 4096

interface Quote extends Route {
  price: ModelPrice | undefined
  isListed: boolean
}

/** All in one currency: if that is not the built-in list's, only the config's prices are used. */
export class Prices {
  readonly currency: string
  readonly #own: PriceTable['models']
  readonly #list: PriceList | undefined
  /** By half hour. A look-up in the list is slow, and sessions that ran at the same time need the same ones. */
  readonly #quotes = new Map<number, Quote[]>()

  constructor({ currency, models }: PriceTable, list: PriceList | undefined) {
    this.currency = currency
    this.#own = models
    this.#list = list
  }

  #quote({ provider, model }: Route, at: number): Quote {
    const period = Math.floor(at / PRICE_PERIOD_MS)
    const quotes = this.#quotes.get(period) ?? []
    const known = quotes.find((quote) => quote.model === model && quote.provider === provider)
    if (known) return known
    const own = this.#own.get(`${provider}/${model}`.toLowerCase()) ?? this.#own.get(model.toLowerCase())
    const price = own
      ? {
          input_mtok: own.input,
          output_mtok: own.output,
          cache_read_mtok: own.cacheRead,
          cache_write_mtok: own.cacheWrite,
        }
      : this.#list?.({ provider, model }, at)
    const quote = { provider, model, price, isListed: !own }
    if (this.#quotes.size >= MAX_PERIODS) this.#quotes.clear()
    this.#quotes.set(period, [...quotes, quote])
    return quote
  }

  /** Undefined if the model has no price. */
  costOf(call: BilledCall): number | undefined {
    const { price } = this.#quote(call, call.at)
    return price && costAt(price, call.tokens)
  }

  /** The spend of the calls from the time `since` on. */
  spendOf(calls: readonly BilledCall[], since = 0): Spend {
    const unpriced = new Map<string, number>()
    let tokens = 0
    let cost: number | null = null
    let pricesOf: string | null = null
    for (const call of calls) {
      const count = tokenCount(call.tokens)
      if (call.at < since || count === 0) continue
      tokens += count
      const { price, isListed } = this.#quote(call, call.at)
      if (price) cost = (cost ?? 0) + costAt(price, call.tokens)
      else unpriced.set(call.model, (unpriced.get(call.model) ?? 0) + count)
      if (price && isListed) pricesOf = PRICE_LIST.date
    }
    return {
      tokens,
      cost: tokens === 0 ? 0 : cost,
      currency: this.currency,
      unpriced: Object.fromEntries(unpriced),
      pricesOf,
    }
  }
}

/** Loads the built-in list on first use. If that fails it tells `onFault` once, and only the config's models have a price. */
export class PriceBook {
  /** Undefined until `load` has resolved. */
  loaded: Prices | undefined
  /** The config's prices alone, which is enough to count tokens. */
  readonly withoutList: Prices
  readonly currency: string
  readonly #table: PriceTable
  readonly #onFault: (error: unknown) => void
  #loading: Promise<Prices> | undefined

  constructor(table: PriceTable, onFault: (error: unknown) => void) {
    this.currency = table.currency
    this.withoutList = new Prices(table, undefined)
    this.#table = table
    this.#onFault = onFault
  }

  /** It never rejects. */
  load(): Promise<Prices> {
    return (this.#loading ??= this.#load())
  }

  async #load(): Promise<Prices> {
    const list = this.currency === PRICE_LIST.currency ? await loadPriceList().catch(this.#onFault) : undefined
    return (this.loaded = new Prices(this.#table, list ?? undefined))
  }
}
