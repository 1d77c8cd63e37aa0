/** The kinds of config value. Schemastery checks each; we add the typed forms and the words for what it accepts. */
import Schema from '@deepseek-ai/schemastery'
import type { Bilingual, SettingKind } from '../wire.ts'
import { ACCEPTS } from './error-text.ts'
import {
  normalize,
  readMilliseconds,
  readNumber,
  readRatio,
  readScaled,
  readSwitch,
  readTokens,
} from './typed-values.ts'

export interface Field<T, Default = undefined> {
  readonly schema: Schema<T>
  /** How the settings card and `/pacer` show a value. */
  readonly kind: SettingKind
  /** Completes "expected ...". */
  readonly accepts: Bilingual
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

function field<T>(kind: SettingKind, schema: Schema<T>, accepts: Bilingual, fromText: Field<T>['fromText']): Field<T> {
  return { kind, schema, accepts, fromText, default: undefined }
}

const whole = (min: number, max = Number.MAX_SAFE_INTEGER): Schema<number> => Schema.natural().min(min).max(max)

export const flag = field<boolean>('switch', Schema.boolean(), ACCEPTS.flag, readSwitch)

export function integer(min: number, max?: number): Field<number> {
  return field('count', whole(min, max), ACCEPTS.integer(min, max), readNumber)
}

export function amount(min: number): Field<number> {
  return field('count', whole(min), ACCEPTS.amount(min), readScaled)
}

export const tokens = (min: number): Field<number> => ({ ...amount(min), fromText: readTokens })

export function milliseconds(min: number, max?: number): Field<number> {
  return field('time', whole(min, max), ACCEPTS.milliseconds(min, max), readMilliseconds)
}

export function factor(min: number): Field<number> {
  return field('share', Schema.number().min(min).max(Number.MAX_VALUE), ACCEPTS.factor(min), readRatio)
}

export const share = field<number>('share', Schema.number().min(Number.MIN_VALUE).max(1), ACCEPTS.share, readRatio)

export function text(maxChars: number): Field<string> {
  return field('text', Schema.string().max(maxChars), ACCEPTS.text(maxChars), (value) => value)
}

export function choice<const T extends string>(values: readonly T[], aliases: Record<string, T> = {}): Field<T> {
  const spellings = new Map([
    ...values.map((value) => [value.toLowerCase(), value] as const),
    ...Object.entries(aliases),
  ])
  const schema = Schema.union(values.map((value) => Schema.const(value))) as Schema<T>
  return field('choice', schema, ACCEPTS.choice(values), (value) => spellings.get(normalize(value)))
}

/** Schemastery would give a list that is not written the default `[]`. */
const listOf = <T>(item: Schema<T>): Schema<T[]> => Schema.array(item).default(undefined as never)

/** A list of choices. Text names them with commas or spaces between. */
export function choices<T extends string>(item: Field<T>): Field<T[]> {
  return {
    ...field('text', listOf(item.schema), ACCEPTS.list(item.accepts), (value) =>
      normalize(value)
        .split(/[ ,、]+/)
        .filter(Boolean),
    ),
    item,
  }
}

/** A program and its arguments. Text is read only if it is one word, since to split a line would be to guess at a shell. */
export const commandLine: Field<string[]> = {
  ...field('text', listOf(Schema.string()), ACCEPTS.commandLine, (value) =>
    /\s/.test(value.trim()) ? undefined : [value.trim()],
  ),
  item: { accepts: ACCEPTS.argument, fromText: (value) => value },
  isPrivate: true,
  canBeOff: true,
}

export const locale = choice(['auto', 'zh-CN', 'en-US'], { zh: 'zh-CN', zh_cn: 'zh-CN', en: 'en-US', en_us: 'en-US' })
