/** The kinds of config value. Schemastery checks each; we add the typed forms and the words for what it accepts. */
import Schema from '@deepseek-ai/schemastery'
import type { SettingKind } from '../wire.ts'
import { normalize, readMilliseconds, readNumber, readRatio, readScaled, readSwitch } from './typed-values.ts'

export interface Field<T, Default = undefined> {
  readonly schema: Schema<T>
  /** How the settings card and `/pacer` show a value. */
  readonly kind: SettingKind
  /** Completes "expected ...". */
  readonly accepts: string
  /** What a string in the patch means. Undefined refuses it. */
  readonly fromText: (text: string) => unknown
  readonly default: Default
  /** For a list: what each of its items is. */
  readonly item?: Pick<Field<unknown>, 'accepts' | 'fromText'>
  /** The value may hold a token, so no message repeats it. */
  readonly isPrivate?: true
  /** The settings card may change it on a running host. */
  readonly live?: true
  /** `off`, like any other way to write a switch that is off, leaves it unset. */
  readonly canBeOff?: true
}

export const withDefault = <T>(field: Field<T>, value: NoInfer<T>): Field<T, T> => ({ ...field, default: value })
export const live = <T, Default>(field: Field<T, Default>): Field<T, Default> => ({ ...field, live: true })
export const orOff = <T>(field: Field<T>): Field<T> => ({ ...field, canBeOff: true })

function field<T>(kind: SettingKind, schema: Schema<T>, accepts: string, fromText: Field<T>['fromText']): Field<T> {
  return { kind, schema, accepts, fromText, default: undefined }
}

const whole = (min: number, max = Number.MAX_SAFE_INTEGER): Schema<number> => Schema.natural().min(min).max(max)
const range = (min: number, max?: number): string => (max === undefined ? `${min} or more` : `from ${min} to ${max}`)

export const flag = field<boolean>('switch', Schema.boolean(), 'true or false', readSwitch)

export function integer(min: number, max?: number): Field<number> {
  return field('count', whole(min, max), `a whole number, ${range(min, max)}`, readNumber)
}

export function amount(min: number): Field<number> {
  return field('count', whole(min), `a whole number, ${min} or more, such as 48000, 48k or 100M`, readScaled)
}

export function milliseconds(min: number, max?: number): Field<number> {
  const accepts = `whole milliseconds, ${range(min, max)}, or a duration such as 45s or 2m`
  return field('time', whole(min, max), accepts, readMilliseconds)
}

export function factor(min: number): Field<number> {
  return field('share', Schema.number().min(min).max(Number.MAX_VALUE), `a number, ${min} or more`, readRatio)
}

export const share = field<number>(
  'share',
  Schema.number().min(Number.MIN_VALUE).max(1),
  'a share above 0 and up to 1, such as 0.5 or 50%',
  readRatio,
)

export function text(maxChars: number): Field<string> {
  const accepts = `text of at most ${maxChars} characters, in quotes if it is a number or starts with { or [`
  return field('text', Schema.string().max(maxChars), accepts, (value) => value)
}

export function choice<const T extends string>(values: readonly T[], aliases: Record<string, T> = {}): Field<T> {
  const spellings = new Map([
    ...values.map((value) => [value.toLowerCase(), value] as const),
    ...Object.entries(aliases),
  ])
  const schema = Schema.union(values.map((value) => Schema.const(value))) as Schema<T>
  return field('choice', schema, `one of ${values.join(', ')}`, (value) => spellings.get(normalize(value)))
}

/** Schemastery would give a list that is not written the default `[]`. */
const listOf = <T>(item: Schema<T>): Schema<T[]> => Schema.array(item).default(undefined as never)

/** A list of choices. Text names them with commas or spaces between. */
export function choices<T extends string>(item: Field<T>): Field<T[]> {
  const accepts = `a list, each item ${item.accepts}`
  return {
    ...field('text', listOf(item.schema), accepts, (value) =>
      normalize(value)
        .split(/[ ,、]+/)
        .filter(Boolean),
    ),
    item,
  }
}

/** A program and its arguments. Text is read only if it is one word, since to split a line would be to guess at a shell. */
export const commandLine: Field<string[]> = {
  ...field(
    'text',
    listOf(Schema.string()),
    'a list of a program and its arguments, such as [notify-send, dsh]. No shell runs it: for a shell line write [sh, -c, "…"]',
    (value) => (/\s/.test(value.trim()) ? undefined : [value.trim()]),
  ),
  item: { accepts: 'text; put it in quotes if it holds ": " or is in { } or [ ]', fromText: (value) => value },
  isPrivate: true,
  canBeOff: true,
}

export const locale = choice(['auto', 'zh-CN', 'en-US'], { zh: 'zh-CN', zh_cn: 'zh-CN', en: 'en-US', en_us: 'en-US' })
