/** Joins the subsystems' keys into the one config of the `pacer` row. */
import type Schema from '@deepseek-ai/schemastery'
import { type ApprovalConfig, approvalFields, resolveApproval } from './approval/config.ts'
import { introspectFields } from './introspect/config.ts'
import { notifyFields } from './notify/config.ts'
import { locale, withDefault } from './shared/config/fields.ts'
import { fieldsOf, readSection, toSchema, type Values } from './shared/config/section.ts'
import { causeOf } from './shared/text.ts'
import type { Tunables } from './shared/wire.ts'
import { checkSummary, summaryFields } from './summary/config.ts'

export const configFields = {
  locale: withDefault(locale, 'auto'),
  introspect: introspectFields,
  approval: approvalFields,
  summary: summaryFields,
  notify: notifyFields,
}

/** The keys that the settings card can change on a running host. */
export const liveFields = new Map(fieldsOf(configFields).filter(([, field]) => field.live))

export type PacerConfig = Omit<Values<typeof configFields>, 'approval'> & { approval: ApprovalConfig }

/** Throws an error that gives the full key, the value and the accepted form. */
export function readConfig(raw: unknown): PacerConfig {
  const values = readSection(configFields, raw)
  checkSummary(values.summary)
  return { ...values, approval: resolveApproval(values.approval) }
}

/**
 * The row's Schemastery schema. When dsh validates through it, typed forms are read and errors are ours. dsh prints a
 * refusal at boot, but drops a bad edit on a running host without a word, so `warn` is told of those.
 */
export function configSchema(
  markLive: (schema: Schema<unknown>) => Schema<unknown>,
  warn: (line: string) => void,
): Schema {
  const schema = toSchema(configFields, markLive)
  const standard = schema['~standard']
  let running = false
  const validate = (raw: unknown): unknown => {
    try {
      readConfig(raw)
      running = true
      return standard.validate(readSection(configFields, raw))
    } catch (error) {
      const message = causeOf(error)
      if (running) warn(`${message}. The edit is ignored; mend it before you restart dsh.`)
      return { issues: [{ message }] }
    }
  }
  return Object.defineProperty(schema, '~standard', { value: { ...standard, validate } })
}

export function tunablesOf({ introspect, approval, summary }: PacerConfig): Tunables {
  const { metric, thresholdTokens, dryRun, handoff } = summary
  return {
    introspect: { minOverrunRatio: introspect.minOverrunRatio, minOverrunMs: introspect.minOverrunMs },
    approval: { mode: approval.mode, fixedMs: approval.fixedMs },
    summary: { metric, dryRun, handoff: { confirm: handoff.confirm }, ...(thresholdTokens && { thresholdTokens }) },
  }
}
