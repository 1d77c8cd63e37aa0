/** Limits on a run's time, tokens and money: how people type them, how they are shown, and how much of them is used. */
import { readDuration, readMoney, readTokens } from '../config/typed-values.ts'
import { formatDuration, formatFullDuration } from '../duration.ts'
import { formatMoney } from '../spend/spend.ts'
import { formatCount } from '../text.ts'
import type { Amounts, BudgetLine, BudgetUse, Limits } from '../wire.ts'

export const MEASURES = ['ms', 'tokens', 'cost'] as const
type Measure = (typeof MEASURES)[number]

export const NOTHING_USED: Readonly<Amounts> = { ms: 0, tokens: 0, cost: 0 }

/** The amounts that `of` gives for each measure. */
export const amountsOf = (of: (measure: Measure) => number): Amounts => ({
  ms: of('ms'),
  tokens: of('tokens'),
  cost: of('cost'),
})

export const TIME_LIMIT_MS = { min: 1000, max: 30 * 86_400_000 }

const MAX_TYPED_CHARS = 100

/** What stands between two amounts. It can be nothing, as in `8小时5美元`, but not within `1e6`, `US$` or `1M500k`. */
const GAP = /[\s+、;]|(?<!\d),|,(?!\d)|\band\b|(?<=\p{L})(?:(?<!\d ?[em])(?=\d)|(?<!us)(?=\p{Sc}))/iu

function readOne(text: string): Limits | undefined {
  const tokens = /tokens?$/i.test(text) ? readTokens(text) : undefined
  if (tokens !== undefined) return { tokens }
  const money = readMoney(text)
  if (money?.currency) return { cost: money.amount, currency: money.currency }
  const ms = readDuration(text)
  return ms === undefined ? undefined : { ms }
}

/** Finds a way to cut the words into amounts that are each of another measure. */
function readWords(words: readonly string[], found: Limits): Limits | undefined {
  if (words.length === 0) return found
  for (let end = words.length; end > 0; end--) {
    const one = readOne(words.slice(0, end).join(' '))
    const all =
      one && !Object.keys(one).some((key) => key in found) && readWords(words.slice(end), { ...found, ...one })
    if (all) return all
  }
  return undefined
}

/** Reads back what `formatAmounts` wrote, or what a log shows as accepted. It takes `5M` for minutes, and has no range. */
export function readAmounts(text: string): Limits | undefined {
  if (text.length > MAX_TYPED_CHARS) return undefined
  const words = text.normalize('NFKC').split(GAP).filter(Boolean)
  return words.length > 0 ? readWords(words, {}) : undefined
}

/** The number in a `5M` that stands alone, which could be minutes or millions. */
export const ambiguousIn = (text: string): string | undefined =>
  text.length > MAX_TYPED_CHARS
    ? undefined
    : /(?:^|[\s,+、;\p{Script=Han}])(\d[\d.,_]*) ?M(?![\w分]| ?个? ?[tT][oO][kK])/u.exec(text.normalize('NFKC'))?.[1]

/** `8h`, `200M tokens` and `$10`, alone or together, in any order. Undefined for anything else, or out of range. */
export function readLimits(text: string): Limits | undefined {
  const limits = ambiguousIn(text) === undefined ? readAmounts(text) : undefined
  if (!limits) return undefined
  const { ms = TIME_LIMIT_MS.min, tokens = 1, cost = 1 } = limits
  const isInRange = ms >= TIME_LIMIT_MS.min && ms <= TIME_LIMIT_MS.max && Number.isSafeInteger(tokens) && tokens > 0
  return isInRange && cost > 0 && Number.isFinite(cost) ? limits : undefined
}

const measuresOf = (limits: Limits): Measure[] => MEASURES.filter((measure) => limits[measure] !== undefined)

export const isTimeOnly = ({ tokens, cost }: Limits): boolean => tokens === undefined && cost === undefined

function formatTokens(count: number): string {
  return `${count >= 1e6 && count % 1e4 === 0 ? `${count / 1e6}M` : formatCount(count)} tokens`
}

function format(measure: Measure, amount: number, { currency = '' }: Limits, time = formatDuration): string {
  if (measure === 'ms') return time(amount)
  return measure === 'tokens' ? formatTokens(amount) : formatMoney(amount, currency)
}

/** `8h, 200M tokens, $10.00`: the limits, or these amounts of the measures that they cover. */
export const formatAmounts = (limits: Limits, amounts: Limits = limits): string =>
  measuresOf(limits)
    .map((measure) => format(measure, amounts[measure] ?? 0, limits, formatFullDuration))
    .join(', ')

/** One line for each limit. */
export const linesOf = ({ limits, used, unpriced }: BudgetUse): BudgetLine[] =>
  measuresOf(limits).map((measure) => {
    const total = limits[measure] ?? Infinity
    return {
      isTime: measure === 'ms',
      share: used[measure] / total,
      used: format(measure, used[measure], limits),
      total: format(measure, total, limits),
      rest: format(measure, Math.abs(total - used[measure]), limits),
      ...(measure === 'cost' && unpriced !== undefined && { share: 1, unpriced }),
    }
  })

/** How much is used of the limit that is closest to its end. From 1 on the budget is used up. */
export const shareUsed = ({ limits, used, unpriced }: BudgetUse): number =>
  Math.max(Number(unpriced !== undefined), ...MEASURES.map((measure) => used[measure] / (limits[measure] ?? Infinity)))
