/** Joins the subsystems' keys into the one config of the `pacer` row. */
import Schema from '@deepseek-ai/schemastery'
import { type ApprovalConfig, approvalSchema, resolveApproval } from './approval/config.ts'
import { awaySchema } from './away/config.ts'
import { introspectSchema, limitsIn } from './introspect/config.ts'
import { notifySchema } from './notify/config.ts'
import { badValue, readWritten } from './shared/config/read.ts'
import { keysOf, locale, section } from './shared/config/schemas.ts'
import { priceTableOf } from './shared/spend/price-table.ts'
import { causeOf } from './shared/text.ts'
import { checkSummary, summarySchema } from './summary/config.ts'

/** The patch, the settings card and the tables of docs/config.md all follow from this. */
export const pacerSchema = section({
  locale: locale
    .default('auto')
    .description(
      "Language of text for the model and of command output. `auto` is Chinese when the process locale is, else English. The Web UI follows dsh's own language",
    ),
  introspect: introspectSchema,
  approval: approvalSchema,
  summary: summarySchema,
  notify: notifySchema,
  away: awaySchema,
})

/** The keys that the settings card can change on a running host. */
export const liveKeys = new Map(keysOf(pacerSchema).filter(([, { meta }]) => meta.isLive))

type Values = ReturnType<typeof pacerSchema>

export type PacerConfig = Omit<Values, 'approval'> & { approval: ApprovalConfig }

/** A budget in another currency than the prices' would count as used up in every new session. */
function checkMoney({ budget, prices }: Values['introspect']): void {
  const { currency } = priceTableOf(prices)
  const asked = limitsIn({ budget })?.currency ?? currency
  if (asked !== currency) throw badValue('introspect.budget', budget, (t) => t.moneyIn(currency))
}

/** Throws an error that gives the full key, the value and the accepted form. */
export function readConfig(raw: unknown): PacerConfig {
  const values = pacerSchema(readWritten(pacerSchema, raw) as Values)
  checkSummary(values.summary)
  checkMoney(values.introspect)
  return { ...values, approval: resolveApproval(values.approval) }
}

type MarkLive = (schema: Schema) => Schema

/** Each key also admits text, since dsh may check the patch as it was typed. None has a default. */
function asWritten(schema: Schema, markLive: MarkLive): Schema {
  const { dict, inner, meta } = schema
  if (dict)
    return Schema.object(
      Object.fromEntries(Object.entries(dict).map(([name, node]) => [name, asWritten(node, markLive)])),
    )
  const key = Schema.union([inner ? Schema.any() : schema, Schema.string()]).extra('description', meta.description)
  return meta.isLive ? markLive(key) : key
}

/**
 * The row's schema for dsh, which gives `apply` only the keys that are written. Typed forms are read, and errors are
 * ours. dsh prints a refusal at boot, but drops a bad edit on a running host without a word, so `warn` is told of those.
 */
export function configSchema(markLive: MarkLive, warn: (line: string) => void): Schema {
  const schema = asWritten(pacerSchema, markLive)
  const standard = schema['~standard']
  let running = false
  const validate = (raw: unknown): unknown => {
    try {
      readConfig(raw)
      running = true
      return standard.validate(readWritten(pacerSchema, raw))
    } catch (error) {
      const message = causeOf(error)
      if (running) warn(`${message}. The edit is ignored; mend it before you restart dsh.`)
      return { issues: [{ message }] }
    }
  }
  return Object.defineProperty(schema, '~standard', { value: { ...standard, validate } })
}
