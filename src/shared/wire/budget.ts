/** Limits on a run's time, tokens and money. */

export interface Amounts {
  ms: number
  tokens: number
  cost: number
}

/** At least one amount is given. `currency` comes with `cost`, and is an ISO 4217 code. */
export type Limits = { [Measure in keyof Amounts]?: number | undefined } & { currency?: string | undefined }

export interface BudgetUse {
  limits: Limits
  /** It can be more than the limits. */
  used: Amounts
  /** A model of the run that has no price in the limit's currency. The money then counts as used up, and never as free. */
  unpriced?: string | undefined
}

/** One limit and its use, written out. `rest` is what is left or, once `share` is above 1, by how much it is exceeded. */
export interface BudgetLine {
  isTime: boolean
  share: number
  used: string
  total: string
  rest: string
  /** As in `BudgetUse`, on the line of the money. */
  unpriced?: string | undefined
}

const inMyriads = (millions: number): string =>
  millions >= 100 ? `${Math.round(millions * 100) / 10_000} 亿` : `${Math.round(millions * 100)} 万`

/** Amounts are written as logs store them and as people type them, such as `8h, 5M tokens`. This words them for Chinese. */
export const inChinese = (amounts: string): string =>
  amounts.replaceAll(/(\d[\d,.]*)(M?) tokens/g, (_, count: string, isMillions: string) =>
    isMillions ? `${inMyriads(Number(count))}个 token` : `${count} 个 token`,
  )
