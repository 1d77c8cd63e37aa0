import Schema from '@deepseek-ai/schemastery'
import { duration, flag, kind, integer, live, locale, number, orOff, section } from '../shared/config/schemas.ts'
import { readMilliseconds } from '../shared/config/typed-values.ts'
import { isTimeOnly, readLimits, TIME_LIMIT_MS } from '../shared/run/limits.ts'
import type { Limits } from '../shared/wire.ts'
import { pricesKey } from '../shared/spend/price-table.ts'

/** A time alone becomes milliseconds. Anything with tokens or money stays as it was typed. */
function readBudget(written: string): number | string | undefined {
  const limits = readLimits(written)
  if (limits) return isTimeOnly(limits) ? limits.ms : written.trim()
  return /[a-z]/i.test(written.normalize('NFKC')) ? undefined : readMilliseconds(written)
}

const budget = kind<number | string>(
  'budget',
  Schema.union([Schema.natural().min(TIME_LIMIT_MS.min).max(TIME_LIMIT_MS.max), Schema.string()]),
  readBudget,
  (t) => t.budget,
)

export const limitsIn = ({ budget }: Pick<IntrospectConfig, 'budget'>): Limits | undefined =>
  typeof budget === 'number' ? { ms: budget } : budget === undefined ? undefined : readLimits(budget)

/** How many turns, and how many reports, the archive keeps. */
export const ARCHIVE_SIZE = 200

export const introspectSchema = section({
  enabled: flag.default(true),
  tools: flag
    .default(true)
    .description(
      "`false` removes [the model's six tools](time.md#the-models-tools), and with them estimates and reports",
    ),
  minOverrunRatio: live(
    number.default(0.2).description('A report needs an overrun of at least this share of the estimate'),
  ),
  minOverrunMs: live(duration.default(5000).description('It also needs an overrun at least this long')),
  midTurn: live(flag.default(true).description('[Time checks](time.md#time-checks) inside a turn that runs long')),
  budget: live(
    orOff(budget).description(
      'The [budget](time.md#budgets) of every new main session. A time from `1s` to `30d`, tokens, money or several, such as `2h`, `5M tokens` or `2h $20`, or `off`. A number with no unit is milliseconds, and `/pacer` points out a budget of under a minute',
    ),
  ),
  pauseAtBudget: live(
    flag
      .default(false)
      .description('A budget that is used up [holds whatever you did not start](time.md#pausing-at-the-budget)'),
  ),
  prices: pricesKey.description('Your own [prices](time.md#spend) for a million tokens, by model, in any one currency'),
  maxTurnHistory: integer
    .min(1)
    .max(ARCHIVE_SIZE)
    .default(12)
    .description("The recent turns that calibration and the tab's first page use. Below 3 there is no calibration"),
  locale: locale.description('Overrides `locale` for this subsystem'),
})

export type IntrospectConfig = ReturnType<typeof introspectSchema>
